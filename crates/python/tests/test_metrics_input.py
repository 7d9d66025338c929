"""`outsample.metrics` on unusual and invalid input, and inside scikit-learn's tools."""

import inspect
import pickle
import subprocess
import sys
import tracemalloc
import warnings
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sklearn.exceptions
import sklearn.metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

from outsample import InputError, metrics

LABELS = np.array([0, 1, 1, 0, 1, 0])
OTHER_LABELS = np.array([0, 1, 0, 0, 1, 1])
SCORES = np.array([0.2, 0.9, 0.4, 0.5, 0.7, 0.6])
MATRIX = np.column_stack([SCORES, 1 - SCORES])
INDICATORS = np.column_stack([LABELS, OTHER_LABELS])

# Valid arguments for the functions of each module.
ARGUMENTS = {
    "_regression": (SCORES, SCORES[::-1].copy()),
    "_classification": (LABELS, OTHER_LABELS),
    "_rates": (LABELS, OTHER_LABELS),
    "_probability": (LABELS, SCORES),
    "_curves": (LABELS, SCORES),
    "_areas": (LABELS, SCORES),
    "_label_ranking": (INDICATORS, MATRIX),
    "_clustering": (LABELS, OTHER_LABELS),
    "_cluster_distances": (MATRIX, LABELS),
}
KEYWORDS = {
    "fbeta_score": {"beta": 2},
    "top_k_accuracy_score": {"k": 1},
    "metric_at_thresholds": {"metric_func": metrics.accuracy_score},
}
NAMES = sorted(set(metrics.__all__) - {"UndefinedMetricWarning", "consensus_score"})
WEIGHTED_NAMES = [
    name
    for name in NAMES
    if "sample_weight" in inspect.signature(getattr(metrics, name)).parameters
]


def get_arguments(name: str) -> tuple[np.ndarray, np.ndarray]:
    if name == "auc":
        return np.sort(SCORES), SCORES
    return ARGUMENTS[getattr(metrics, name).__module__.rpartition(".")[2]]


def call_metric(name: str, *positional: Any, **keywords: Any) -> Any:
    return getattr(metrics, name)(*positional, **KEYWORDS.get(name, {}), **keywords)


def replace_last(array: np.ndarray, value: object, dtype: type = object) -> np.ndarray:
    copy = array.astype(dtype)
    copy.flat[-1] = value
    return copy


def convert_to_nullable(array: np.ndarray) -> Any:
    frame = pd.DataFrame(array).convert_dtypes()
    return frame[0] if array.ndim == 1 else frame


def insert_missing(array: np.ndarray) -> Any:
    nullable = convert_to_nullable(array).copy()
    nullable.iloc[-1] = pd.NA
    return nullable


def misalign(array: np.ndarray) -> np.ndarray:
    records = np.zeros(array.shape, [("padding", "u1"), ("value", array.dtype)])
    records["value"] = array
    return records["value"]


INVALID_CONVERSIONS = {
    "nan": lambda array: replace_last(array, np.nan, float),
    "infinity": lambda array: replace_last(array, np.inf, float),
    "none": lambda array: replace_last(array, None).tolist(),
    "mixed types": lambda array: replace_last(array, "a").tolist(),
    "ragged": lambda array: [*array.tolist()[:-1], [0, 1, 1]],
    "missing": insert_missing,
    "masked": lambda array: np.ma.masked_array(array, array == array.max()),
    "short": lambda array: array[:-1],
    "empty": lambda array: array[:0],
    "three dimensions": lambda array: np.ones((len(array), 2, 2)),
    "no columns": lambda array: np.ones((len(array), 0)),
    "complex": lambda array: array + 1j,
    "scalar": lambda array: 1,
    "string": lambda array: "010101",
    "set": lambda array: set(range(len(array))),
}
VALID_CONVERSIONS = {
    "big-endian": lambda array: array.astype(array.dtype.newbyteorder(">")),
    "read-only": lambda array: np.broadcast_to(array, array.shape),
    "misaligned": misalign,
    "object": lambda array: array.astype(object),
    "long double": lambda array: array.astype(np.longdouble if array.dtype == float else np.uint64),
    "tuple": lambda array: tuple(array.tolist()),
    "nullable": convert_to_nullable,
    "arrow": lambda array: pa.array(array) if array.ndim == 1 else pl.DataFrame(array),
}


@pytest.mark.parametrize("name", NAMES)
def test_invalid_array_raises_input_error(name: str) -> None:
    for position in range(2):
        for kind, convert in INVALID_CONVERSIONS.items():
            positional = list(get_arguments(name))
            positional[position] = convert(positional[position])
            with pytest.raises(InputError):
                call_metric(name, *positional)
                pytest.fail(f"argument {position} was accepted although it is {kind}")


@pytest.mark.parametrize("name", NAMES)
def test_result_is_independent_of_array_representation(name: str) -> None:
    expected = call_metric(name, *get_arguments(name))
    for kind, convert in VALID_CONVERSIONS.items():
        actual = call_metric(name, *map(convert, get_arguments(name)))
        np.testing.assert_equal(actual, expected, err_msg=kind)


@pytest.mark.parametrize("name", WEIGHTED_NAMES)
def test_invalid_weights_raise_input_error(name: str) -> None:
    ones = np.ones(len(LABELS))
    for weights in [-ones, 0 * ones, *(convert(ones) for convert in INVALID_CONVERSIONS.values())]:
        with pytest.raises(InputError, match="sample_weight"):
            call_metric(name, *get_arguments(name), sample_weight=weights)


@pytest.mark.parametrize(
    ("name", "keyword", "value"),
    [
        ("mean_squared_error", "multioutput", "variance_weighted"),
        ("mean_squared_error", "multioutput", [1.0]),
        ("mean_pinball_loss", "alpha", 1.5),
        ("mean_tweedie_deviance", "power", 0.5),
        ("f1_score", "average", "mean"),
        ("f1_score", "pos_label", 7),
        ("f1_score", "zero_division", 0.5),
        ("confusion_matrix", "labels", ["a"]),
        ("confusion_matrix", "normalize", True),
        ("cohen_kappa_score", "replace_undefined_by", 2),
        ("classification_report", "target_names", ["a"]),
        ("roc_auc_score", "max_fpr", 0),
        ("ndcg_score", "k", 0),
        ("silhouette_score", "sample_size", 2.5),
    ],
)
def test_invalid_keyword_is_named_in_the_error(name: str, keyword: str, value: Any) -> None:
    with pytest.raises(InputError, match=f"`{keyword}`"):
        call_metric(name, *get_arguments(name), **{keyword: value})


def test_error_names_the_argument_and_row() -> None:
    with pytest.raises(InputError, match="`y_pred` contains NaN at row 1"):
        metrics.mean_squared_error([1, 2], [1, np.nan])
    with pytest.raises(InputError, match="`y_score` contains inf at row 1"):
        metrics.roc_auc_score([0, 1], [1, np.inf])


def test_categorical_and_string_labels_agree() -> None:
    truth = ["b", "a", "c", "a"]
    predicted = ["b", "c", "c", "a"]
    expected = sklearn.metrics.confusion_matrix(truth, predicted)
    for container in (pd.Categorical, pl.Series, pa.array, np.array):
        np.testing.assert_equal(metrics.confusion_matrix(container(truth), predicted), expected)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_contiguous_arrays_are_not_copied(dtype: type) -> None:
    scores = np.linspace(0, 1, 200_000, dtype=dtype)
    labels = np.arange(len(scores)) % 2
    tracemalloc.start()
    try:
        metrics.mean_squared_error(scores, scores, sample_weight=scores)
        metrics.f1_score(labels, labels, sample_weight=scores)
        metrics.roc_auc_score(labels, scores)
        metrics.log_loss(labels, scores)
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak_bytes < len(scores) // 2


def test_warning_points_at_the_caller_and_matches_both_categories() -> None:
    with pytest.warns(sklearn.exceptions.UndefinedMetricWarning) as records:
        metrics.precision_score([0, 1], [0, 0])
    assert records[0].filename == __file__
    assert isinstance(
        pickle.loads(pickle.dumps(records[0].message)), metrics.UndefinedMetricWarning
    )


def test_deprecated_name_of_y_proba_warns() -> None:
    with pytest.warns(FutureWarning):
        assert metrics.log_loss(LABELS, y_pred=SCORES) == metrics.log_loss(LABELS, SCORES)


def test_deprecated_positional_pos_label_warns() -> None:
    with pytest.warns(FutureWarning):
        actual = metrics.confusion_matrix_at_thresholds(LABELS, SCORES, 0)
    np.testing.assert_equal(
        actual, sklearn.metrics.confusion_matrix_at_thresholds(LABELS, SCORES, pos_label=0)
    )


def test_undefined_output_of_weight_zero_gives_nan_without_force_finite() -> None:
    arguments = ([[1, 2], [1, 4]], [[1, 2], [1, 5]])
    assert np.isnan(
        metrics.r2_score(*arguments, multioutput="variance_weighted", force_finite=False)
    )


def test_integer_weights_that_lose_precision_raise_input_error() -> None:
    with pytest.raises(InputError, match="`sample_weight`"):
        metrics.confusion_matrix([0, 1], [0, 1], sample_weight=[2**63 - 1, 1])


def test_coincident_centroids_count_zero_in_davies_bouldin() -> None:
    arguments = ([[-1], [1], [-2], [2], [9], [11]], [0, 0, 1, 1, 2, 2])
    expected = sklearn.metrics.davies_bouldin_score(*arguments)
    assert metrics.davies_bouldin_score(*arguments) == pytest.approx(expected, rel=1e-12)


def test_functions_work_as_scorers() -> None:
    def cross_validate(module: Any) -> np.ndarray:
        scorer = sklearn.metrics.make_scorer(module.roc_auc_score, response_method="predict_proba")
        with warnings.catch_warnings(action="error"):
            return cross_val_score(LogisticRegression(), MATRIX, LABELS, cv=3, scoring=scorer)

    np.testing.assert_allclose(cross_validate(metrics), cross_validate(sklearn.metrics))


def test_numpy_is_the_only_required_package() -> None:
    script = (
        "import sys; sys.modules.update(sklearn=None, scipy=None, pandas=None)\n"
        "from outsample import metrics\n"
        "print(metrics.precision_score([0, 1], [0, 0]),"
        " metrics.silhouette_samples([[0], [1], [4]], [0, 0, 1], metric='l1')[0])"
    )
    process = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert process.stdout.split() == ["0.0", "0.75"]
    assert "UndefinedMetricWarning" in process.stderr
