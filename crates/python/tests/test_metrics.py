"""`outsample.metrics` agrees with scikit-learn on seeded random arguments."""

import inspect
import warnings
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
import sklearn.exceptions
import sklearn.metrics

import outsample
from outsample import metrics

CASE_COUNT = 50
FUNCTION_NAMES = sorted(set(metrics.__all__) - {"UndefinedMetricWarning"})
# The functions of `sklearn.metrics` that compute distances or wrap an estimator.
UNSUPPORTED_NAMES = {
    "check_scoring",
    "euclidean_distances",
    "get_scorer",
    "get_scorer_names",
    "make_scorer",
    "nan_euclidean_distances",
    "pairwise_distances",
    "pairwise_distances_argmin",
    "pairwise_distances_argmin_min",
    "pairwise_distances_chunked",
    "pairwise_kernels",
}


class Sampler:
    """Draws arguments in random containers and dtypes."""

    def __init__(self, seed: list[int]) -> None:
        self.rng = np.random.default_rng(seed)
        self.row_count = self.choose(2, 3, 7, 20, 20, 60, 60, 1100)
        self.dtype = self.choose(np.float64, np.float64, np.float32)
        self.class_names: Any = self.choose(
            np.arange(8),
            np.arange(8),
            np.arange(8, dtype=np.uint8),
            np.arange(8, dtype=np.int16) * 2 - 1,
            np.arange(8, dtype=np.int32) + 1,
            np.arange(8) * 10**12,
            np.arange(8.0),
            np.array(["", "a", "ab", "b", "cat", "dog", "zebra", "é"]),
        )

    def choose(self, *options: Any) -> Any:
        return options[self.rng.integers(len(options))]

    def wrap(self, array: np.ndarray) -> Any:
        """Return `array` in a random container or memory layout."""
        kind = self.choose("array", "list", "strided", "reversed", "swapped", "pandas", "polars")
        if kind == "list":
            return array.tolist()
        if kind == "strided":
            return array.repeat(2, axis=0)[::2]
        if kind == "reversed":
            return np.asfortranarray(array[::-1])[::-1]
        if kind == "swapped" and array.dtype.kind == "U":
            return array.astype(object)
        if kind == "pandas":
            return pd.Series(array) if array.ndim == 1 else pd.DataFrame(array)
        if kind == "polars" and array.ndim == 1 and array.dtype.kind != "U":
            return pl.Series(array)
        return array

    def draw_scores(self, *shape: int) -> np.ndarray:
        """Draw values from 0 to 1, which are tied in half of the cases."""
        values = self.rng.random((self.row_count, *shape))
        return self.choose(values, np.ceil(values * 4) / 4).astype(self.dtype)

    def draw_probabilities(self, class_count: int) -> np.ndarray:
        scores = self.draw_scores(class_count)
        return scores / scores.sum(axis=1, keepdims=True)

    def draw_labels(self, class_count: int) -> np.ndarray:
        return self.class_names[self.rng.integers(class_count, size=self.row_count)]

    def draw_indicators(self, label_count: int) -> np.ndarray:
        indicators = self.rng.random((self.row_count, label_count)) < self.choose(0.1, 0.5)
        return indicators.astype(self.choose(bool, np.int64, np.float64))

    def draw_weights(self, *, allow_zero: bool = True) -> Any:
        integers = self.rng.integers(0 if allow_zero else 1, 4, self.row_count)
        integers[0] = 1
        # Multiples of 1/1024 add up exactly, so rounding decides no tie.
        fractions = self.rng.integers(1, 2000, self.row_count) / 1024
        weights = self.choose(None, None, self.wrap(integers), self.wrap(fractions))
        # Some of scikit-learn's functions raise TypeError on Polars weights.
        return weights.to_numpy() if isinstance(weights, pl.Series) else weights


# Two positional arguments, and candidates for the keywords. A function gets those that it has.
Arguments = tuple[tuple[Any, Any], dict[str, Any]]


def draw_regression(sampler: Sampler, name: str) -> Arguments:
    is_multioutput = "multioutput" in inspect.signature(getattr(metrics, name)).parameters
    shape = sampler.choose((), (), (1,), (3,) if is_multioutput else ())
    offset = sampler.choose(0, 0, 0, -2)
    truth = 8 * sampler.draw_scores(*shape) + offset
    predicted = 8 * sampler.draw_scores(*shape)
    if sampler.rng.random() < 0.2 and name != "d2_tweedie_score":
        truth[:] = sampler.choose(0, 2)
        predicted = sampler.choose(predicted, truth)
    averages = ["raw_values", "uniform_average", "uniform_average"]
    averages += [[0.2, 0, 3]] if shape == (3,) else []
    averages += ["variance_weighted"] if name in ("r2_score", "explained_variance_score") else []
    return (sampler.wrap(truth), sampler.wrap(predicted)), {
        "sample_weight": sampler.draw_weights(allow_zero=offset == 0),
        "multioutput": sampler.choose(*averages),
        "alpha": sampler.choose(0, 0.1, 0.5, 0.75, 1),
        "power": sampler.choose(-1.5, 0, 1, 1.3, 1.8, 2, 3),
        "force_finite": sampler.choose(True, True, False),
    }


def draw_predictions(sampler: Sampler, name: str) -> Arguments:
    class_count = 2 if name == "class_likelihood_ratios" else sampler.choose(1, 2, 2, 3, 6)
    averages = [None, "micro", "macro", "weighted"]
    pos_label = 1
    if sampler.rng.random() < 0.25:
        pair = [sampler.draw_indicators(4) for _ in range(2)]
        is_sparse = sampler.rng.random() < 0.3
        arrays = [scipy.sparse.csr_array(y) if is_sparse else sampler.wrap(y) for y in pair]
        labels = sampler.rng.permutation(4)[: sampler.choose(2, 4)]
        average = sampler.choose(*averages, "samples")
    else:
        arrays = [sampler.wrap(sampler.draw_labels(class_count)) for _ in range(2)]
        labels = sampler.rng.permutation(sampler.class_names[: class_count + 1])[1:]
        average = sampler.choose(*averages, *["binary"] * (4 if class_count < 3 else 0))
        if average == "binary":
            pos_label = sampler.class_names[sampler.choose(0, 1)].item()
    keywords = {
        "sample_weight": sampler.draw_weights(),
        "labels": sampler.choose(None, labels, labels.tolist()),
        "average": average,
        "pos_label": pos_label,
        "zero_division": sampler.choose("warn", "warn", 0, 1, np.nan),
        "beta": sampler.choose(0, 0.5, 1, 3, np.inf),
        "normalize": sampler.choose(True, False),
        "samplewise": average == "samples",
        "adjusted": sampler.choose(True, False) and sampler.row_count >= 20 and class_count > 1,
        "weights": sampler.choose(None, "linear", "quadratic"),
        "warn_for": sampler.choose(("precision", "recall", "f-score"), ("recall",), ()),
        "digits": sampler.choose(2, 5),
        # In text, scikit-learn's type of the support varies and a tie may round either way.
        "output_dict": True,
        "replace_undefined_by": sampler.choose(np.nan, 1.0),
    }
    if name == "jaccard_score":
        keywords["zero_division"] = sampler.choose("warn", 0, 1)
    if name == "confusion_matrix":
        keywords["normalize"] = sampler.choose(None, None, "true", "pred", "all")
    if name == "class_likelihood_ratios":
        keywords["replace_undefined_by"] = sampler.choose(np.nan, 1.0, {"LR+": np.inf, "LR-": 0.5})
    return (arrays[0], arrays[1]), keywords


def draw_probabilities(sampler: Sampler, name: str) -> Arguments:
    class_count = sampler.choose(2, 2, 3, 5)
    truth = sampler.draw_labels(class_count)
    truth[:2] = sampler.class_names[:2]
    scores = sampler.draw_probabilities(class_count)
    if class_count == 2 and (
        name in ("hinge_loss", "top_k_accuracy_score") or sampler.choose(0, 1)
    ):
        scores = sampler.draw_scores()
    if name in ("hinge_loss", "top_k_accuracy_score"):
        scores = sampler.choose(scores, 4 * scores - 2)
    elif scores.ndim == 2:
        scores = sampler.choose(scores, scores, scores / 2)
    keywords = {
        "sample_weight": sampler.draw_weights(allow_zero=sampler.row_count > 20),
        "labels": sampler.choose(None, sampler.class_names[:class_count].tolist()),
        "pos_label": sampler.choose(None, *sampler.class_names[:2].tolist()),
        "normalize": sampler.choose(True, False),
        "scale_by_half": sampler.choose("auto", True, False),
        "k": sampler.choose(1, 1, 2, 3),
    }
    if scores.ndim == 2 and ("log_loss" in name or "brier" in name) and sampler.choose(0, 0, 1):
        truth = sampler.draw_indicators(class_count).astype(int)
        truth[:2] = np.eye(2, class_count)
        keywords["labels"] = None
    # A list has no dtype, and float32 probabilities do not sum to 1 as float64.
    return (
        sampler.wrap(truth),
        scores if sampler.dtype is np.float32 else sampler.wrap(scores),
    ), keywords


def draw_binary_scores(sampler: Sampler, name: str) -> Arguments:
    truth = sampler.draw_labels(sampler.choose(1, 2, 2, 2, 2, 3))
    keywords = {
        "sample_weight": sampler.draw_weights(allow_zero=sampler.row_count > 20),
        "pos_label": sampler.choose(None, *sampler.class_names[:2].tolist()),
        "drop_intermediate": sampler.choose(True, False),
    }
    if name == "metric_at_thresholds":
        sampler.row_count = min(sampler.row_count, 20)
        truth = sampler.rng.integers(2, size=sampler.row_count)
        keywords["sample_weight"] = sampler.draw_weights()
        keywords["metric_func"] = metrics.accuracy_score
        keywords["metric_params"] = sampler.choose(None, {"normalize": False})
    return (sampler.wrap(truth), sampler.wrap(sampler.draw_scores())), keywords


def draw_areas(sampler: Sampler, name: str) -> Arguments:
    sampler.row_count = min(sampler.row_count, 60)
    kind = sampler.choose("binary", "multiclass", "multilabel")
    keywords = {
        "sample_weight": sampler.draw_weights(allow_zero=False),
        "average": sampler.choose("micro", "macro", "weighted", None),
        "max_fpr": sampler.choose(None, 0.25, 0.6, 1),
    }
    if kind == "binary":
        truth = sampler.draw_labels(2)
        scores = sampler.draw_scores()
        keywords["pos_label"] = sampler.class_names[sampler.choose(0, 1)].item()
    elif kind == "multilabel":
        sampler.row_count = min(sampler.row_count, 20)
        truth = sampler.draw_indicators(5)
        scores = sampler.draw_scores(5)
        keywords["sample_weight"] = sampler.draw_weights(allow_zero=False)
        keywords["average"] = sampler.choose(keywords["average"], "samples")
    else:
        truth = sampler.draw_labels(4)
        scores = sampler.draw_probabilities(4)
        keywords["max_fpr"] = None
        if name == "roc_auc_score" and sampler.choose(0, 1):
            keywords = {"multi_class": "ovo", "average": sampler.choose("macro", "weighted")}
        keywords.setdefault("multi_class", "ovr")
        keywords["labels"] = sampler.choose(None, sampler.class_names[:4])
        return (sampler.wrap(truth), scores), keywords
    return (sampler.wrap(truth), sampler.wrap(scores)), keywords


def draw_curve(sampler: Sampler, name: str) -> Arguments:
    x = sampler.draw_scores()
    x = sampler.choose(x, np.sort(x), np.sort(x), np.sort(x)[::-1])
    return (sampler.wrap(x), sampler.wrap(sampler.draw_scores())), {}


def draw_label_rankings(sampler: Sampler, name: str) -> Arguments:
    sampler.row_count = min(sampler.row_count, 20)
    label_count = sampler.choose(2, 5, 30)
    truth = sampler.draw_indicators(label_count)
    scores = sampler.draw_scores(label_count)
    if "dcg" in name:
        truth = truth * sampler.rng.integers(1, 5, truth.shape)
    return (sampler.wrap(truth), sampler.wrap(scores)), {
        "sample_weight": sampler.draw_weights(),
        "k": sampler.choose(None, 1, 3, 50),
        "log_base": sampler.choose(2, 10),
        "ignore_ties": len(np.unique(scores)) == scores.size and sampler.choose(True, False),
    }


def draw_clusterings(sampler: Sampler, name: str) -> Arguments:
    # On very few rows, adjusted mutual information can be a ratio of two rounding errors.
    sampler.row_count = max(sampler.row_count, 20 if name.startswith("adjusted_mutual") else 0)
    truth = sampler.draw_labels(sampler.choose(1, 2, 4, 8))
    clusters = sampler.rng.integers(sampler.choose(1, 2, 5, 9), size=sampler.row_count)
    keywords = {
        "beta": sampler.choose(0.3, 1.0, 2),
        "average_method": sampler.choose("min", "geometric", "arithmetic", "max"),
    }
    if name == "mutual_info_score" and sampler.choose(0, 1):
        table = sklearn.metrics.cluster.contingency_matrix(
            truth, clusters, sparse=sampler.choose(True, False)
        )
        return (None, None), {"contingency": table}
    return (sampler.wrap(truth), sampler.wrap(sampler.choose(clusters, clusters, truth))), keywords


def draw_features(sampler: Sampler, name: str) -> Arguments:
    # For a cluster of one row, scikit-learn's distance to the centroid is not exactly 0.
    sampler.row_count = 60 if name == "davies_bouldin_score" else min(sampler.row_count, 60)
    features = sampler.rng.normal(size=(sampler.row_count, 3)).astype(sampler.dtype)
    metric = sampler.choose("euclidean", "l1", "cosine", "precomputed", "chebyshev", "minkowski")
    keywords = {"metric": metric, "sample_size": sampler.choose(None, 15), "random_state": 3}
    if name.startswith("silhouette") and metric == "precomputed":
        features = sklearn.metrics.pairwise_distances(features, metric="l1")
    if name.startswith("silhouette") and metric == "minkowski":
        keywords["kwds"] = {"p": 3}
    return (sampler.wrap(features), sampler.wrap(sampler.draw_labels(3))), keywords


def draw_biclusters(sampler: Sampler, name: str) -> Arguments:
    def draw_set() -> tuple[np.ndarray, np.ndarray]:
        count = sampler.choose(1, 3, 7)
        rows, columns = (sampler.rng.random((count, size)) < 0.5 for size in (9, 6))
        rows[:, 0] = columns[:, 0] = True
        return rows, columns

    def count_shared_rows(a_rows: Any, a_columns: Any, b_rows: Any, b_columns: Any) -> float:
        return float((a_rows & b_rows).sum())

    return (draw_set(), draw_set()), {"similarity": sampler.choose("jaccard", count_shared_rows)}


def select_generator(name: str) -> Callable[[Sampler, str], Arguments]:
    by_name = {"auc": draw_curve, "consensus_score": draw_biclusters}
    by_module = {
        "_regression": draw_regression,
        "_classification": draw_predictions,
        "_rates": draw_predictions,
        "_probability": draw_probabilities,
        "_curves": draw_binary_scores,
        "_areas": draw_areas,
        "_label_ranking": draw_label_rankings,
        "_clustering": draw_clusterings,
        "_cluster_distances": draw_features,
    }
    return by_name.get(name) or by_module[getattr(metrics, name).__module__.rpartition(".")[2]]


def call_recording(function: Any, positional: Any, keywords: Any) -> tuple[Any, set[type]]:
    """Return the result or the ValueError of a call, and the kinds of its warnings."""
    kinds = (sklearn.exceptions.UndefinedMetricWarning, UserWarning, FutureWarning)
    with warnings.catch_warnings(record=True) as records, np.errstate(all="ignore"):
        warnings.simplefilter("always")
        try:
            result = function(*positional, **keywords)
        except ValueError as error:
            return error, set()
    return result, {
        next((kind for kind in kinds if issubclass(record.category, kind)), record.category)
        for record in records
    }


def assert_equivalent(actual: Any, expected: Any, tolerance: float) -> None:
    if isinstance(expected, dict):
        assert list(actual) == list(expected)
        assert_equivalent(tuple(actual.values()), tuple(expected.values()), tolerance)
    elif isinstance(expected, tuple):
        assert type(actual) is tuple
        for actual_item, expected_item in zip(actual, expected, strict=True):
            assert_equivalent(actual_item, expected_item, tolerance)
    elif expected is None:
        assert actual is None
    else:
        assert type(actual) is (np.ndarray if isinstance(expected, np.ndarray) else float)
        assert np.shape(actual) == np.shape(expected)
        np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance / 10)


@pytest.mark.parametrize("name", FUNCTION_NAMES)
def test_result_and_warnings_match_scikit_learn(name: str) -> None:
    function = getattr(metrics, name)
    parameters = inspect.signature(function).parameters
    valid_count = 0
    for case in range(CASE_COUNT):
        sampler = Sampler([zlib.crc32(name.encode()), case])
        positional, candidates = select_generator(name)(sampler, name)
        keywords = {key: value for key, value in candidates.items() if key in parameters}
        keywords |= keywords.pop("kwds", {})
        expected, expected_warnings = call_recording(
            getattr(sklearn.metrics, name), positional, keywords
        )
        actual, actual_warnings = call_recording(function, positional, keywords)
        try:
            if isinstance(expected, ValueError):
                assert isinstance(actual, outsample.InputError), expected
                continue
            assert_equivalent(actual, expected, 1e-4 if sampler.dtype is np.float32 else 1e-9)
            assert actual_warnings == expected_warnings
        except AssertionError as error:
            error.add_note(f"case {case}: {positional!r}, {keywords!r} gave {actual!r}")
            raise
        valid_count += 1
    assert valid_count >= CASE_COUNT // 5


@pytest.mark.parametrize("name", FUNCTION_NAMES)
def test_signature_matches_scikit_learn(name: str) -> None:
    def describe(function: Any) -> list[tuple[str, object, str]]:
        parameters = inspect.signature(function).parameters.values()
        return [
            (parameter.name, parameter.kind, repr(parameter.default)) for parameter in parameters
        ]

    assert describe(getattr(metrics, name)) == describe(getattr(sklearn.metrics, name))


def test_every_scoring_function_of_scikit_learn_is_provided() -> None:
    exported = {name: getattr(sklearn.metrics, name) for name in sklearn.metrics.__all__}
    functions = {name for name, value in exported.items() if inspect.isfunction(value)}
    assert functions - UNSUPPORTED_NAMES == set(FUNCTION_NAMES)


TRUTH = np.array([0, 1, 2, 2, 1, 0, 2])
PREDICTED = np.array([0, 2, 2, 2, 1, 1, 0])
SCORES = np.array([1, 5, 3, 3, 8, 2, 7], np.float32) / 9
WEIGHTS = [1, 2, 1, 3, 1, 1, 2]


@pytest.mark.parametrize(
    ("positional", "keywords"),
    [
        ((TRUTH, PREDICTED), {}),
        ((TRUTH > 0, PREDICTED > 0), {"digits": 14}),
        ((TRUTH * 1.0, PREDICTED * 1.0), {"sample_weight": WEIGHTS}),
        ((TRUTH, PREDICTED), {"labels": [2, 0], "target_names": ["a very long class name", "b"]}),
        ((np.eye(3)[TRUTH], np.eye(3)[PREDICTED]), {"digits": 3}),
    ],
)
def test_report_text_matches_scikit_learn(positional: Any, keywords: Any) -> None:
    expected = sklearn.metrics.classification_report(*positional, **keywords)
    assert metrics.classification_report(*positional, **keywords) == expected


@pytest.mark.parametrize(
    ("name", "positional", "keywords"),
    [
        ("confusion_matrix", (TRUTH, PREDICTED), {}),
        ("confusion_matrix", (TRUTH, PREDICTED), {"sample_weight": WEIGHTS}),
        ("confusion_matrix", (TRUTH, PREDICTED), {"sample_weight": SCORES}),
        ("multilabel_confusion_matrix", (TRUTH, PREDICTED), {}),
        ("multilabel_confusion_matrix", (TRUTH, PREDICTED), {"sample_weight": WEIGHTS}),
        ("precision_recall_fscore_support", (TRUTH, PREDICTED), {}),
        ("pair_confusion_matrix", (TRUTH, PREDICTED), {}),
        ("mean_squared_error", (SCORES, SCORES), {"multioutput": "raw_values"}),
        ("r2_score", (TRUTH, PREDICTED), {"multioutput": "raw_values"}),
        ("roc_curve", (TRUTH > 0, SCORES), {}),
        ("precision_recall_curve", (TRUTH > 0, SCORES), {}),
        ("confusion_matrix_at_thresholds", (TRUTH > 0, PREDICTED), {}),
        ("silhouette_samples", (SCORES[:, np.newaxis], TRUTH), {}),
    ],
)
def test_array_dtypes_match_scikit_learn(name: str, positional: Any, keywords: Any) -> None:
    def list_dtypes(module: Any) -> list[np.dtype]:
        result = getattr(module, name)(*positional, **keywords)
        return [array.dtype for array in (result if isinstance(result, tuple) else [result])]

    assert list_dtypes(metrics) == list_dtypes(sklearn.metrics)
