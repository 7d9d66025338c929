"""The functions take every flag of the command line, and give its JSON."""

import inspect
import json
import pickle
import re
import shlex
import subprocess
import sys

import pytest

import outsample
from outsample._records import Record

COMMANDS = ["score", "validate", "tune", "diagnose", "compare", "split"]
PYTHON_ONLY_KEYWORDS = {"cv", "n_jobs", "figures"}

# A command line, and the keywords that mean the same.
CASES = [
    (
        (
            "score classification churn.csv --truth churned --score old --score new --group customer"
            " --by plan --threshold cost:fp=1,fn=5 --baseline old --require roc_auc.gain.low>=0"
        ),
        dict(truth="churned", score=["old", "new"], group="customer", by="plan")
        | dict(threshold="cost:fp=1,fn=5", baseline="old", require="roc_auc.gain.low>=0"),
    ),
    (
        (
            "score classification screening.csv --truth ill --score quick --threshold 0.1 --level 0.9"
            " --metric recall,ks --bootstrap 50 --seed 3 --labels 1,0 --label-names ill,well"
        ),
        dict(truth="ill", score="quick", threshold=0.1, level=0.9, metric=["recall", "ks"])
        | dict(bootstrap=50, seed=3, labels=[1, 0], label_names=["ill", "well"]),
    ),
    (
        (
            "score regression forecasts.csv --truth sales --pred old --pred new --where week>10"
            " --no-intervals --metric mae,r2 --weight week --drop-missing"
        ),
        dict(truth="sales", pred=["old", "new"], where="week>10", intervals=False)
        | dict(metric="mae,r2", weight="week", drop_missing=True),
    ),
    (
        (
            "score clustering iris-clusters.csv --truth species --pred k3 --map setosa=versicolor"
            " --features petal_length,petal_width"
        ),
        dict(truth="species", pred="k3", map={"setosa": "versicolor"})
        | dict(features=["petal_length", "petal_width"]),
    ),
    (
        (
            "validate iris --model svm:c=1 --model logistic --folds 3 --repeats 2 --seed 7"
            " --no-stratify --threads 1"
        ),
        dict(model=["svm:c=1", "logistic"], folds=3, repeats=2, seed=7, stratify=False, threads=1),
    ),
    (
        (
            "validate forecasts.csv --target sales --model linear --split timeseries --time week"
            " --gap 2 --exclude old"
        ),
        dict(target="sales", model="linear", split="timeseries", time="week", gap=2, exclude="old"),
    ),
    (
        "validate iris --model logistic --split holdout --test-size 0.4",
        dict(model="logistic", split="holdout", test_size=0.4),
    ),
    (
        "validate sine.csv --target y --model linear --split bootstrap --repeats 10",
        dict(target="y", model="linear", split="bootstrap", repeats=10),
    ),
    (
        "tune diabetes --model ridge --grid alpha=0.1,10 --grid scale=true,false --no-shuffle",
        dict(model="ridge", grid={"alpha": [0.1, 10], "scale": [True, False]}, shuffle=False),
    ),
    (
        "diagnose sine.csv --target y --model linear --grid degree=1,3 --permutations 9 --draws 4",
        dict(target="y", model="linear", grid={"degree": [1, 3]}, permutations=9, draws=4),
    ),
    (
        "score regression forecasts.csv --truth sales --pred new --time week --independent",
        dict(truth="sales", pred="new", time="week", independent=True),
    ),
    ("compare folds.csv --over datasets", dict(over="datasets")),
    (
        "compare folds.csv --over folds --folds 5 --models svm,logistic --lower-is-better",
        dict(over="folds", folds=5, models=["svm", "logistic"], lower_is_better=True),
    ),
    (
        "split churn.csv --stratify churned --group customer --folds 4",
        dict(stratify="churned", group="customer", folds=4),
    ),
]


def call_function(line, keywords):
    command, *arguments = shlex.split(line.split(" --")[0])
    return getattr(outsample, command)(*arguments, **keywords)


def assert_attributes_cover(record, fields):
    """Assert that each key of ``fields``, at any depth, is an attribute with its value."""
    if isinstance(record, Record):
        for key, value in fields.items():
            assert_attributes_cover(getattr(record, key), value)
    elif isinstance(record, dict):
        assert record.keys() == fields.keys()
        assert_attributes_cover(list(record.values()), list(fields.values()))
    elif isinstance(record, list):
        for item, value in zip(record, fields, strict=True):
            assert_attributes_cover(item, value)
    elif isinstance(record, tuple):
        assert {key: rows.tolist() for key, rows in record._asdict().items()} == fields
    else:
        assert record == fields


@pytest.fixture(autouse=True)
def enter_examples_directory(monkeypatch, docs_directory):
    monkeypatch.chdir(docs_directory / "examples")


@pytest.mark.parametrize("command", COMMANDS)
def test_keywords_are_the_flags(command, command_line):
    help_text = subprocess.check_output([*command_line, command, "--help"], text=True)
    flags = re.findall(r"^ {6}--([a-z-]+)", help_text, re.MULTILINE)
    expected = {flag.removeprefix("no-").replace("-", "_") for flag in flags}
    parameters = inspect.signature(getattr(outsample, command)).parameters.values()
    keywords = {each.name for each in parameters if each.kind is each.KEYWORD_ONLY}
    assert keywords - PYTHON_ONLY_KEYWORDS == expected


@pytest.mark.parametrize(("line", "keywords"), CASES, ids=[line[:32] for line, _ in CASES])
def test_result_equals_the_json_of_the_binary(line, keywords, command_line, tmp_path):
    # The functions compute figures by default, which can change the last bit of a pooled sum.
    outputs = ["--format", "json", "--report", tmp_path / "report.html"]
    process = subprocess.run(
        [*command_line, *shlex.split(line), *outputs], capture_output=True, check=False
    )
    assert process.stdout, process.stderr
    expected = json.loads(process.stdout)
    result = call_function(line, keywords)
    assert result.to_dict() == expected
    assert result.passed == (process.returncode == 0)
    assert_attributes_cover(result, expected)


@pytest.mark.parametrize(("line", "keywords"), CASES, ids=[line[:32] for line, _ in CASES])
def test_result_renders_the_same_after_pickling(line, keywords):
    result = call_function(line, keywords)
    restored = pickle.loads(pickle.dumps(result))
    assert restored == result
    # A restored note spells an option as the JSON does.
    assert restored.to_html().replace(" = ", "=") == result.to_html().replace(" = ", "=")
    assert restored.to_pandas().equals(result.to_pandas())
    assert not re.search(r"--[a-z]", str(result))


def test_output_files_equal_those_of_the_binary(command_line, tmp_path):
    for name in ("binary", "python"):
        (tmp_path / name).mkdir()
    arguments = "--model svm --predictions p.tsv --plots plots --format markdown --digits 2"
    markdown = subprocess.check_output(
        [*command_line, "validate", "iris", *arguments.split()], cwd=tmp_path / "binary", text=True
    )
    subprocess.check_output([*command_line, "split", "iris", "--out", "s"], cwd=tmp_path / "binary")
    output = tmp_path / "python"
    result = outsample.validate(
        "iris",
        model="svm",
        predictions=output / "p.tsv",
        plots=output / "plots",
        format="markdown",
        digits=2,
    )
    outsample.split("iris", out=output / "s")

    def read_files(directory):
        return {p.relative_to(directory): p.read_bytes() for p in directory.rglob("*.*")}

    assert read_files(output) == read_files(tmp_path / "binary") != {}
    assert str(result) == re.sub(r"- command: .*\n", "", markdown).rstrip("\n")


def test_package_command_reports_errors_with_flags():
    command = [sys.executable, "-m", "outsample", "validate", "sine.csv", "--model", "linear"]
    process = subprocess.run(command, capture_output=True, check=False, text=True)
    assert process.returncode == 2
    assert "--target" in process.stderr
