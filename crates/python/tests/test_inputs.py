"""Every supported container gives the same result, and invalid input gives `InputError`."""

import datetime
import decimal
import tracemalloc

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as np_st
from sklearn import metrics

import outsample
from outsample import InputError

CHURN_KEYWORDS = dict(truth="churned", score=["old", "new"], group="customer", by="plan")
TRUTH = [1, 0, 1, 1, 0, 2]
PREDICTED = [1, 0, 1, 0, 0, 2]


class Tensor:
    """Converts as a tensor that requires a gradient does: only after ``detach``."""

    dtype = "float32"

    def __init__(self, values, is_detached=False):
        self.values = values
        self.is_detached = is_detached

    def detach(self):
        return Tensor(self.values, is_detached=True)

    def __array__(self, dtype=None, copy=None):
        assert self.is_detached
        return np.array(self.values, np.float32)


def create_unaligned(values):
    return np.frombuffer(b"\0" + np.array(values, np.float64).tobytes(), np.float64, offset=1)


FRAME_CONVERTERS = {
    "pandas": lambda frame: frame,
    "pandas object": lambda frame: frame.astype(object),
    "pandas nullable": lambda frame: frame.convert_dtypes(),
    "pandas pyarrow": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "pandas categorical": lambda frame: frame.astype({"plan": "category", "churned": "category"}),
    "polars": pl.from_pandas,
    "polars with an untyped column": lambda frame: pl.from_pandas(frame).with_columns(note=None),
    "pyarrow": pa.table,
    "pyarrow reader": lambda frame: pa.table(frame).to_reader(max_chunksize=97),
    "duckdb": duckdb.from_df,
    "dict": lambda frame: frame.to_dict("list"),
    "structured array": lambda frame: frame.to_records(index=False),
    "list of frames": lambda frame: [frame[:100], pl.from_pandas(frame[100:])],
}
COLUMN_CONVERTERS = {
    "tuple": tuple,
    "generator": iter,
    **{dtype: lambda v, dtype=dtype: np.array(v, dtype) for dtype in "bBhHiIlLqQefdgOUST"},
    "big-endian": lambda values: np.array(values, ">f8"),
    "little-endian": lambda values: np.array(values, np.dtype("i4").newbyteorder("<")),
    "read-only and unaligned": create_unaligned,
    "negative stride": lambda values: np.repeat(values[::-1], 2)[::-2],
    "column vector": lambda values: np.array(values)[:, None],
    "masked": np.ma.array,
    "decimals": lambda values: list(map(decimal.Decimal, values)),
    "pandas": pd.Series,
    "pandas nullable": lambda values: pd.Series(values, dtype="Int8"),
    "pandas sparse": lambda values: pd.Series(values, dtype="Sparse[int]"),
    "pandas categorical": pd.Categorical,
    "polars": pl.Series,
    "pyarrow": pa.array,
    "pyarrow chunks": lambda values: pa.chunked_array([values[:1], [], values[1:]], pa.int64()),
    "tensor": Tensor,
    "list of tensors": lambda values: list(map(Tensor, values)),
}
MISSING_COLUMNS = {
    "None": [1, None, 0],
    "NaN": np.array([1, np.nan, 0]),
    "masked": np.ma.array([1, 1, 0], mask=[False, True, False]),
    "Int64": pd.Series([1, None, 0], dtype="Int64"),
    "boolean": pd.Series([True, None, False], dtype="boolean"),
    "NA object": pd.Series([1, pd.NA, 0], dtype=object),
    "str": pd.Series(["1", None, "0"], dtype="str"),
    "python str": pd.Series(["1", None, "0"], dtype="string[python]"),
    "categorical": pd.Series([1, None, 0], dtype="category"),
    "polars": pl.Series([1, None, 0]),
}


def get_value(result, metric, model_index=0):
    return result.models[model_index].metrics[metric].value


def remove_source(result):
    return result.to_dict() | {"source": None}


@pytest.mark.parametrize("convert", FRAME_CONVERTERS.values(), ids=FRAME_CONVERTERS)
def test_frame_gives_the_result_of_its_file(convert, churn, docs_directory):
    path = docs_directory / "examples/churn.csv"
    expected = outsample.score("classification", path, **CHURN_KEYWORDS)
    result = outsample.score("classification", convert(churn), **CHURN_KEYWORDS)
    assert remove_source(result) == remove_source(expected)


def test_pandas_works_without_pyarrow(run_python):
    code = """
        import sys
        sys.modules["pyarrow"] = None
        import outsample, pandas as pd
        frame = pd.DataFrame({
            "y_true": ["a", "b", "a", "b"],
            "y_pred": pd.Categorical(["a", "b", "b", "b"]),
            "day": pd.to_datetime(["2020-01-01", "2020-01-02"] * 2, utc=True),
            "w": pd.array([1, 1, 1, 2], "Int64"),
        })
        result = outsample.score("classification", frame, weight="w", by="day")
        print(result.to_pandas().value[0], len(result.slices))
    """
    assert run_python(code) == "0.8 2\n"


@pytest.mark.parametrize("convert", COLUMN_CONVERTERS.values(), ids=COLUMN_CONVERTERS)
def test_values_of_any_container_give_the_same_metrics(convert):
    labels = outsample.score("classification", truth=convert(TRUTH), pred=PREDICTED)
    assert get_value(labels, "accuracy") == 5 / 6
    values = outsample.score("regression", truth=TRUTH, pred=convert(PREDICTED))
    assert get_value(values, "mae") == 1 / 6


@pytest.mark.parametrize("truth", MISSING_COLUMNS.values(), ids=MISSING_COLUMNS)
def test_missing_value_is_an_error_unless_dropped(truth):
    with pytest.raises(InputError, match=r"(?s)row 2.*truth.*drop_missing=True"):
        outsample.score("classification", truth=truth, pred=[1, 1, 1])
    result = outsample.score("classification", truth=truth, pred=[1, 1, 1], drop_missing=True)
    assert (result.dropped, get_value(result, "accuracy")) == (1, 0.5)


def test_contiguous_arrays_are_not_copied_in_python():
    truth = np.arange(200_000, dtype=np.float64)
    frame = pd.DataFrame({"y_true": truth, "y_pred": truth.astype(np.float32)})
    outsample.score("regression", frame[:5])
    tracemalloc.start()
    outsample.score("regression", frame, metric="mae", weight=truth, figures=False)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < truth.nbytes / 10


def test_values_combine_with_a_chunked_frame(churn):
    expected = outsample.score("classification", churn, **CHURN_KEYWORDS)
    table = pa.Table.from_batches(pa.table(churn[["old"]]).to_batches(max_chunksize=70))
    result = outsample.score(
        "classification",
        table,
        truth=churn.churned.tolist(),
        score={"old": "old", "new": pa.chunked_array([churn.new[:33], churn.new[33:]])},
        group=churn.customer,
        by=churn.plan,
    )
    assert result == expected


def test_models_are_named_by_dict_series_or_position(churn):
    def list_names(score):
        result = outsample.score(
            "classification", churn[["churned", "old"]], truth="churned", score=score
        )
        return [model.name for model in result.models]

    assert list_names({"a": "old", "b": churn.new}) == ["a", "b"]
    assert list_names(churn.new) == ["new"]
    assert list_names([churn.old.to_numpy(), churn.new.to_numpy()]) == ["score_0", "score_1"]


def test_list_of_strings_is_labels_unless_it_names_columns():
    data = {"y_true": ["a", "b"], "x": ["a", "a"], "z": ["b", "a"]}
    assert get_value(outsample.score("classification", data, pred=["a", "b"]), "accuracy") == 1
    assert len(outsample.score("classification", data, pred=["x", "z"]).models) == 2


def test_probability_columns_are_labeled_by_labels_or_by_name():
    truth = ["cat", "dog", "eel", "dog"]
    matrix = np.array([[0.7, 0.2, 0.1], [0.1, 0.8, 0.1], [0.3, 0.3, 0.4], [0.5, 0.4, 0.1]])
    frame = pd.DataFrame(matrix[:, ::-1], columns=["eel", "dog", "cat"])
    labels = np.array(["cat", "dog", "eel"])
    for keywords in (dict(proba=matrix, labels=labels), dict(proba=frame)):
        result = outsample.score("classification", truth=truth, metric="log_loss", **keywords)
        assert get_value(result, "log_loss") == pytest.approx(metrics.log_loss(truth, matrix))


def test_multilabel_takes_indicator_matrices_and_sets():
    truth = np.array([[1, 0, 1], [0, 1, 0], [1, 1, 0]])
    predicted = np.array([[1, 0, 0], [0, 1, 1], [0, 0, 0]])
    expected = pytest.approx(metrics.f1_score(truth, predicted, average="macro"))

    def convert_to_sets(matrix):
        return [set(np.array(["a", "b", "c"])[row == 1]) for row in matrix]

    converters = (
        np.asfortranarray,
        np.bool_,
        pd.DataFrame,
        scipy.sparse.csr_array,
        convert_to_sets,
    )
    for convert in converters:
        result = outsample.score(
            "multilabel", truth=convert(truth), pred=convert(predicted), metric="f1_macro"
        )
        assert get_value(result, "f1_macro") == expected


def test_clustering_takes_a_feature_matrix():
    features = np.random.default_rng(0).normal(size=(30, 3))
    clusters = np.arange(30) % 3
    result = outsample.score("clustering", pred=clusters, features=features, metric="silhouette")
    expected = metrics.silhouette_score(features, clusters)
    assert get_value(result, "silhouette") == pytest.approx(expected)


@pytest.mark.parametrize(
    "convert",
    [
        lambda days: np.array(days, "M8[D]"),
        lambda days: np.array(days, "M8[s]"),
        lambda days: np.array(days, "M8[D]").tolist(),
        lambda days: pd.to_datetime(days, unit="D", utc=True),
        lambda days: list(pd.to_datetime(days, unit="D", utc=True)),
        lambda days: np.array(days, "m8[h]"),
    ],
)
def test_dates_order_the_rows(convert):
    result = outsample.split({"t": convert([3, 1, 2])}, time="t", split="timeseries", folds=2)
    assert [split.test.tolist() for split in result.splits] == [[2], [0]]


def test_unconvertible_column_is_an_error_only_if_used():
    frame = pd.DataFrame({"y_true": [1, 0], "y_pred": [1, 1], "extra": [1, "a"]})
    assert get_value(outsample.score("classification", frame), "accuracy") == 0.5
    for drop_missing in (False, True):
        with pytest.raises(InputError, match='"extra": the values mix integers and strings'):
            outsample.score("classification", frame, pred="extra", drop_missing=drop_missing)


def test_tables_are_joined_to_the_truth_by_id():
    truth = {"id": [1, 2, 3], "y_true": [1.0, 2.0, 3.0]}
    predictions = pl.DataFrame({"id": [3, 1, 2], "y_pred": [6.0, 1.0, 2.0]})
    result = outsample.score("regression", predictions, truth_file=truth, id="id")
    assert get_value(result, "mae") == 1


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        (dict(pred=[1, 2]), '`pred` has 2 values, but "truth" has 3'),
        (dict(truth=[], pred=[]), "no row"),
        (dict(pred=[1, np.inf, 2]), "row 2"),
        (dict(pred=[1, "a", 2]), "`pred`: the values mix integers and strings"),
        (dict(pred=[[1], [2, 3], [4]]), "pred"),
        (dict(pred=np.ones((3, 2))), "pred"),
        (dict(pred=np.ones((3, 2, 2))), r"`pred`.*shape \(3, 2, 2\)"),
        (dict(pred=np.ones(3, complex)), "complex128"),
        (dict(pred=["\ud800"] * 3), "`pred`"),
        (dict(pred={1, 2, 3}), "not a set"),
        (dict(pred=1.5), "`pred`"),
        (dict(pred=object()), "`pred`"),
        (dict(truth=pd.Series([1, 2, 3]), pred=pd.Series([1, 2, 3], [2, 1, 0])), "indexes"),
        (dict(weight=[1, -1, 1]), "weight"),
        (dict(data=np.ones((3, 2))), "`data` must be a path, a data frame or a dict"),
        (dict(data="file.csv"), "`truth` must name columns"),
        (dict(metric="rsme"), '`metric` cannot be "rsme".*rmse'),
        (dict(level=95), '`level` cannot be "95"'),
        (dict(level=[0.9, 0.95]), "`level` takes one value"),
        (dict(seed=1), "`bootstrap` is required"),
        (dict(logits="yes"), "`logits` must be True or False"),
        (dict(intervals=0), "`intervals` must be True or False"),
        (dict(require="mae.low>=0", intervals=False), "remove `intervals=False`"),
        (dict(threads=0), "`threads` is 0"),
        (dict(format="xml"), "`format` is 'xml'"),
        (dict(task="ranking"), "`task` cannot be .* one of regression"),
    ],
)
def test_invalid_argument_is_named_by_its_keyword(keywords, message):
    with pytest.raises(InputError, match=message) as raised:
        outsample.score(**dict(task="regression", truth=[1, 2, 3], pred=[1, 2, 4]) | keywords)
    assert "--" not in str(raised.value)


def test_missing_file_is_both_an_input_error_and_file_not_found(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent.csv") as raised:
        outsample.score("regression", tmp_path / "absent.csv")
    assert isinstance(raised.value, InputError)


def test_report_cannot_replace_an_input(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("y_true,y_pred\n1,2\n3,4\n")
    result = outsample.score("regression", path)
    with pytest.raises(InputError, match="input"):
        result.write_report(path)
    result.write_report(tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == result.to_html()


SCALARS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.text(max_size=2),
    st.binary(max_size=2),
    st.datetimes(timezones=st.none() | st.just(datetime.UTC)),
)
ANY_VALUES = st.one_of(
    np_st.arrays(np_st.scalar_dtypes(), st.sampled_from([(3,), (3, 0), (3, 1), (3, 2), (0,), ()])),
    st.lists(SCALARS | st.lists(SCALARS, max_size=2), min_size=3, max_size=3),
)


@settings(max_examples=500, deadline=None, derandomize=True, database=None)
@given(
    task=st.sampled_from(["regression", "classification", "multilabel", "clustering"]),
    keyword=st.sampled_from(["truth", "pred", "score", "proba", "weight", "group", "by", "fold"]),
    values=ANY_VALUES,
)
def test_any_values_give_a_result_or_an_input_error(task, keyword, values):
    try:
        result = outsample.score(task, **{"truth": [0, 1, 1], "pred": [0, 1, 0], keyword: values})
    except InputError as error:
        assert str(error)
    else:
        assert result.models and result.to_html()
