"""Time scikit-learn for one series of the sweep: `wide.py SERIES DIRECTORY CALL...`.

DIRECTORY has a subdirectory of data for each size. Each output line is [call, row count, seconds].
The peer of the statistical tests is SciPy, and that of the readers is pandas.
"""

import json
import re
import signal
import subprocess
import sys
import warnings
from collections import deque
from collections.abc import Callable
from functools import cache, partial
from inspect import signature
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from sklearn import (
    dummy,
    linear_model,
    metrics,
    model_selection,
    preprocessing,
    svm,
    utils,
)
from sklearn.pipeline import make_pipeline

from harness import Array, Data, measure_min_seconds

# A call is interrupted after this time, and skipped if its extrapolated time exceeds it.
TIMEOUT_SECONDS = 3
# libsvm cannot be interrupted, and takes minutes on more cells than this.
MAX_SVM_CELL_COUNT = 100_000
TimedCall = Callable[[], object]


class CallTimeout(BaseException):
    """Not an Exception, which scikit-learn would catch as a failed fit."""


def measure_with_timeout(call: TimedCall) -> float:
    def raise_timeout(*_: object) -> None:
        raise CallTimeout

    if sys.platform == "win32":
        return measure_min_seconds(call, 0.02)
    signal.signal(signal.SIGALRM, raise_timeout)
    signal.alarm(TIMEOUT_SECONDS)
    try:
        return measure_min_seconds(call, 0.02)
    finally:
        signal.alarm(0)


def convert_layout(column: Array, series: str) -> Array:
    if series.endswith("f32") and column.dtype == float:
        return column.astype("float32")
    if series.endswith("strided"):
        return np.c_[column, column][:, 0]
    if series.endswith("text"):
        return np.char.add("class ", column.astype(str))
    if series == "tags":
        indicators = np.zeros((len(column), 20), dtype=bool)
        for digit in (column % 20, column // 20 % 20, column // 400):
            indicators[np.arange(len(column)), digit] = True
        return indicators
    return column


def bind_metric(call: str, data: Data, series: str) -> TimedCall:
    keywords: dict[str, Any] = dict(re.findall(r'(\w+)="(\w+)"', call))
    name = call.partition("(")[0]
    function = getattr(metrics, name)
    if series.endswith("weights") and "sample_weight" in signature(function).parameters:
        keywords["sample_weight"] = data.weights
    if series.startswith("features"):
        return partial(function, data.matrix, data.labels)
    if data.truth is not None:
        truth = data.truth
        predicted = data.predicted
    elif data.matrix is not None:
        truth = data.labels
        predicted = data.matrix
        keywords |= {"labels": np.arange(predicted.shape[1])}
        keywords = {"multi_class": "ovr"} | keywords if name == "roc_auc_score" else keywords
    elif data.predicted is not None:
        truth = data.labels
        predicted = data.predicted
    else:
        truth = data.labels
        predicted = data.predicted_labels
        keywords |= (
            {"average": "macro"} if name.startswith(("f1", "fb", "pre", "rec", "jac")) else {}
        )
        keywords |= {"beta": 2} if name == "fbeta_score" else {}
    return partial(
        function, convert_layout(truth, series), convert_layout(predicted, series), **keywords
    )


def bind_splitter(name: str, data: Data) -> TimedCall:
    rows = np.arange(len(data.labels))
    labels = data.labels
    if name.endswith("resample"):
        strata = labels if name.startswith("stratified") else None
        resample_rows = partial(utils.resample, rows, stratify=strata)
        return lambda: [
            np.flatnonzero(np.bincount(resample_rows(), minlength=len(rows)) == 0) for _ in range(5)
        ]
    splitter_class = getattr(model_selection, name.split()[-1])
    if name == "PredefinedSplit":
        splits = splitter_class(data.groups % 5)
    elif name.endswith("ShuffleSplit"):
        splits = splitter_class(5, test_size=0.2)
    else:
        splits = splitter_class(shuffle=name.startswith(("shuffled", "Stratified")))
    return lambda: deque(splits.split(rows, labels, data.groups), maxlen=0)


def bind_learner(step: str, spec: str, data: Data) -> TimedCall:
    name, _, setting = spec.partition(":")
    model = {
        "mean": dummy.DummyRegressor(),
        "majority": dummy.DummyClassifier(),
        "linear": linear_model.LinearRegression(),
        "ridge": linear_model.Ridge(),
        "logistic": linear_model.LogisticRegression(),
        "svm": svm.SVC(kernel="linear"),
    }[name]
    if setting:
        transforms = {
            "scale=true": preprocessing.StandardScaler,
            "degree=2": preprocessing.PolynomialFeatures,
        }
        model = make_pipeline(transforms[setting](), model)
    x = data.matrix
    y = data.labels if data.truth is None else data.truth
    weights = {} if data.weights is None else {"sample_weight": data.weights}
    if step == "fit":
        return lambda: model.fit(x, y, **weights).predict(x)
    if step == "tune":
        model = model_selection.GridSearchCV(model, {"alpha": [0.1, 1, 10]})
    folds = model_selection.KFold(shuffle=True)
    return lambda: model_selection.cross_validate(model, x, y, cv=folds, params=weights)


def bind_reader(path: Path) -> TimedCall:
    columns = ["y_true", "y_score"]
    match path.suffix:
        case ".parquet":
            return partial(pd.read_parquet, path, columns=columns)
        case ".xlsx":
            return partial(pd.read_excel, path, usecols=columns)
        case ".json" | ".jsonl":
            return partial(pd.read_json, path, lines=path.suffix == ".jsonl")
        case ".zst":
            import pyarrow as pa

            return lambda: pd.read_csv(pa.input_stream(path), usecols=columns)
    return partial(pd.read_csv, path, sep="\t" if path.suffix == ".tsv" else ",", usecols=columns)


def bind_call(call: str, data: Data, series: str) -> TimedCall:
    truth = data.truth
    predicted = data.predicted
    match call.split():
        case ["nothing"]:
            return lambda: None
        case ["read", extension]:
            return bind_reader(data.directory / f"table.{extension}")
        case ["times"]:
            path = data.directory / "table.csv"
            return lambda: pd.factorize(pd.to_datetime(pd.read_csv(path).time), sort=True)
        case ["RidgeCV"]:
            return partial(linear_model.RidgeCV(alphas=[1.0]).fit, data.matrix, truth)
        case ["script", *words]:
            compute = bind_call(" ".join(words), data, series)
            return lambda: (pd.read_csv(data.directory / "table.csv"), compute())
        case ["fit" | "validate" | "tune" as step, spec]:
            return bind_learner(step, spec, data)
        case ["ttest_rel" | "wilcoxon"]:
            return partial(getattr(stats, call), truth, predicted)
        case ["friedmanchisquare"]:
            return partial(stats.friedmanchisquare, truth, predicted, truth + predicted - 50)
        case ["studentized_range"]:
            return partial(stats.studentized_range.ppf, 0.95, 3, np.inf)
        case ["binomtest"]:
            return partial(stats.binomtest, len(truth) * 3 // 10, len(truth), 0.31)
        case [name] if hasattr(metrics, name.partition("(")[0]):
            return bind_metric(name, data, series)
    return bind_splitter(call, data)


@cache
def measure_startup_seconds() -> float:
    """Return the time that a script takes to start and import its libraries."""
    return measure_min_seconds(
        partial(subprocess.check_call, [sys.executable, "-c", "import pandas, sklearn.metrics"]), 0
    )


def main() -> None:
    warnings.simplefilter("ignore")
    series, root_directory, *calls = sys.argv[1:]
    data_by_row_count = {
        int(directory.name): Data(directory) for directory in Path(root_directory).iterdir()
    }
    for call in calls:
        # The smallest size is constant overhead, so only the time beyond it is extrapolated.
        times: list[float] = []
        for row_count, data in sorted(data_by_row_count.items()):
            if (
                len(times) > 1
                and (times[-1] - times[0]) * row_count / sorted(data_by_row_count)[len(times) - 1]
                > TIMEOUT_SECONDS
            ):
                break
            if call.endswith("svm") and data.matrix.size > MAX_SVM_CELL_COUNT:
                break
            try:
                times.append(measure_with_timeout(bind_call(call, data, series)))
            except CallTimeout:
                break
            startup_seconds = measure_startup_seconds() if call.startswith("script") else 0.0
            print(json.dumps([call, row_count, times[-1] + startup_seconds]), flush=True)


if __name__ == "__main__":
    main()
