"""Curves over the thresholds of a binary score."""

import functools
import math
from collections.abc import Callable, Mapping
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from outsample._errors import InputError
from outsample.metrics import _kernels
from outsample.metrics._arguments import (
    Array,
    read_finite,
    read_weights,
    to_array,
    to_floats,
    to_vector,
)
from outsample.metrics._kernels import Ranking
from outsample.metrics._labels import EncodedTruth, read_target
from outsample.metrics._warnings import warn_caller, warn_undefined

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


def _accept_positional_options(
    function: Callable[_Parameters, _Result],
) -> Callable[_Parameters, _Result]:
    """Accept `pos_label` and `sample_weight` by position, which scikit-learn has deprecated."""
    untyped: Callable[..., _Result] = function

    @functools.wraps(function)
    def call(*positional: Any, **keywords: Any) -> _Result:
        if options := dict(zip(("pos_label", "sample_weight"), positional[2:])):
            warn_caller(f"pass {' and '.join(options)} by keyword, not by position", FutureWarning)
        return untyped(*positional[:2], *positional[4:], **options, **keywords)

    return call


def _rank_scores(truth: EncodedTruth, y_score: Any, pos_label: Any, sample_weight: Any) -> Ranking:
    scores = to_vector(read_finite(y_score, "y_score", len(truth.values)), "y_score")
    weights = read_weights(sample_weight, len(scores))
    positive = truth.find_default_positive() if pos_label is None else pos_label
    return Ranking(*truth.binarize(positive), scores, weights)


def _cast_thresholds(thresholds: Array, scores: Array) -> Array:
    """Give `thresholds` the numeric dtype of the `scores` that they were taken from."""
    return thresholds if scores.dtype.kind == "O" else thresholds.astype(scores.dtype, copy=False)


def roc_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: float | str | None = None,
    sample_weight: ArrayLike | None = None,
    drop_intermediate: bool = True,
) -> tuple[Array, Array, Array]:
    """Compute the false positive rates, true positive rates and descending thresholds.

    The first threshold is infinity. `pos_label` is required unless the labels are 0 and 1, or -1
    and 1. `drop_intermediate` omits a point if the steps before and after it are equal.

    Examples
    --------
    >>> roc_curve([0, 1, 0, 1], [0.1, 0.4, 0.5, 0.8])[1].tolist()
    [0.0, 0.5, 0.5, 1.0, 1.0]
    """
    truth = EncodedTruth(read_target(y_true, "y_true"))
    ranking = _rank_scores(truth, y_score, pos_label, sample_weight)
    fpr, tpr, thresholds = ranking.compute_roc_curve(bool(drop_intermediate))
    if math.isnan(fpr[0]):
        warn_undefined("`y_true` has no negative samples, so the false positive rate is NaN")
    if math.isnan(tpr[0]):
        warn_undefined("`y_true` has no positive samples, so the true positive rate is NaN")
    return fpr, tpr, thresholds


def precision_recall_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: float | str | None = None,
    sample_weight: ArrayLike | None = None,
    drop_intermediate: bool = False,
) -> tuple[Array, Array, Array]:
    """Compute the precisions, recalls and ascending thresholds.

    A last point, with precision 1 and recall 0, has no threshold. `drop_intermediate` omits a point
    if both of its neighbors have the same recall as it.

    Examples
    --------
    >>> precision_recall_curve([0, 1, 0, 1], [0.1, 0.4, 0.5, 0.8])[1].tolist()
    [1.0, 1.0, 0.5, 0.5, 0.0]
    """
    truth = EncodedTruth(read_target(y_true, "y_true"))
    scores = to_array(y_score, "y_score")
    ranking = _rank_scores(truth, scores, pos_label, sample_weight)
    precision, recall, thresholds = ranking.compute_precision_recall_curve(bool(drop_intermediate))
    if math.isnan(recall[0]):
        warn_caller("`y_true` has no positive samples, so recall is set to 1 at every threshold")
        recall[:-1] = 1
    return precision, recall, _cast_thresholds(thresholds, scores)


def det_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    pos_label: float | str | None = None,
    sample_weight: ArrayLike | None = None,
    drop_intermediate: bool = False,
) -> tuple[Array, Array, Array]:
    """Compute the false positive rates, false negative rates and ascending thresholds.

    The curve runs from the highest threshold without a false negative to the lowest without a
    false positive. `drop_intermediate` is as in `precision_recall_curve`.

    Examples
    --------
    >>> det_curve([0, 1, 0, 1], [0.1, 0.4, 0.5, 0.8])[1].tolist()
    [0.0, 0.5, 0.5]
    """
    truth = EncodedTruth(read_target(y_true, "y_true"))
    if len(truth.labels) != 2:
        raise InputError(f"`y_true` has {len(truth.labels)} classes, but a DET curve requires 2")
    ranking = _rank_scores(truth, y_score, pos_label, sample_weight)
    fpr, fnr, thresholds = ranking.compute_det_curve(bool(drop_intermediate))
    return fpr, fnr, thresholds


@_accept_positional_options
def confusion_matrix_at_thresholds(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: float | str | None = None,
    sample_weight: ArrayLike | None = None,
) -> tuple[Array, Array, Array, Array, Array]:
    """Count TN, FP, FN and TP at each distinct score. The last array is the descending thresholds.

    Examples
    --------
    >>> confusion_matrix_at_thresholds([0, 1, 0, 1], [0.1, 0.4, 0.5, 0.8])[3].tolist()
    [1.0, 1.0, 2.0, 2.0]
    """
    truth = EncodedTruth(read_target(y_true, "y_true"))
    scores = to_array(y_score, "y_score")
    tn, fp, fn, tp, thresholds = _rank_scores(
        truth, scores, pos_label, sample_weight
    ).compute_counts()
    return tn, fp, fn, tp, _cast_thresholds(thresholds, scores)


def metric_at_thresholds(
    y_true: ArrayLike,
    y_score: ArrayLike,
    metric_func: Callable[..., Any],
    *,
    sample_weight: ArrayLike | None = None,
    metric_params: Mapping[str, Any] | None = None,
) -> tuple[Array, Array]:
    """Call `metric_func(y_true, y_score >= threshold, **metric_params)` at each distinct score.

    Returns the values and the descending thresholds. Predictions are passed as 0 and 1, and
    `sample_weight` as a keyword. Samples of weight 0 are removed first.

    Examples
    --------
    >>> metric_at_thresholds([0, 1], [0.1, 0.4], lambda _, y_pred: y_pred.sum())[0].tolist()
    [1, 2]
    """
    target = to_vector(read_target(y_true, "y_true"), "y_true")
    EncodedTruth(target, "allow")  # Rejects missing and mixed-type labels.
    scores = to_vector(to_array(y_score, "y_score"), "y_score")
    read_finite(scores, "y_score", len(target))
    keywords = dict(metric_params or {})
    rows = np.argsort(-scores.astype(np.float64), kind="stable")
    if (weights := read_weights(sample_weight, len(target))) is not None:
        rows = rows[weights[rows] > 0]
        keywords["sample_weight"] = weights[rows]
    target = target[rows]
    scores = scores[rows]
    thresholds = np.unique(scores)[::-1]
    values = [
        metric_func(target, (scores >= threshold).astype(np.int32), **keywords)
        for threshold in thresholds
    ]
    return np.asarray(values), thresholds


def auc(x: ArrayLike, y: ArrayLike) -> float:
    """Compute the area under a curve by the trapezoidal rule. `x` must be monotonic.

    Examples
    --------
    >>> auc([0, 0.5, 1], [0, 1, 1])
    0.75
    """
    abscissas = to_vector(to_floats(x, "x"), "x")
    return _kernels.compute_trapezoid_area(abscissas, to_vector(to_floats(y, "y"), "y"))
