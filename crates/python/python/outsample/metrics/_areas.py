"""Areas under the ROC and the precision-recall curve, and their averages over classes."""

import itertools
import math
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from outsample._errors import InputError
from outsample.metrics import _kernels
from outsample.metrics._arguments import (
    Array,
    check_option,
    check_same_shape,
    read_finite,
    read_number,
    read_weights,
    to_vector,
)
from outsample.metrics._labels import (
    EncodedTruth,
    check_positive_label,
    read_target,
    to_indicators,
)
from outsample.metrics._warnings import warn_caller, warn_undefined

Average: TypeAlias = Literal["micro", "macro", "weighted", "samples"] | None
# Takes integer labels, the positive one, scores and weights.
BinaryArea: TypeAlias = Callable[[Array, int, Array, Array | None], float]

_AVERAGES = ("micro", "macro", "weighted", "samples", None)


def _compute_average_precision(
    truth: Array, positive: int, scores: Array, weights: Array | None
) -> float:
    area = _kernels.Ranking(truth, positive, scores, weights).compute_average_precision()
    if math.isnan(area):
        warn_caller("`y_true` has no positive samples, so average precision is set to 0")
        return 0.0
    return area


def _bind_roc_auc(max_fpr: float) -> BinaryArea:
    def compute_area(truth: Array, positive: int, scores: Array, weights: Array | None) -> float:
        area = _kernels.Ranking(truth, positive, scores, weights).compute_roc_auc(max_fpr)
        if math.isnan(area):
            warn_undefined("ROC AUC is undefined if `y_true` has only one class: returning NaN")
        return area

    return compute_area


def _average_over_labels(
    compute_area: BinaryArea,
    indicators: Array,
    scores: Array,
    weights: Array | None,
    average: str | None,
) -> float | Array:
    """Average the areas of the columns, or of the rows, of a boolean indicator matrix."""
    check_same_shape(scores, "y_score", indicators.shape)
    truth = indicators.view(np.uint8)
    if average == "micro":
        cell_weights = None if weights is None else weights.repeat(truth.shape[1])
        return compute_area(truth.ravel(), 1, scores.ravel(), cell_weights)
    if average == "samples":
        areas = [compute_area(labels, 1, row, None) for labels, row in zip(truth, scores)]
        return _kernels.compute_mean(np.array(areas), weights)
    support = None
    if average == "weighted":
        counts = _kernels.count_indicators(indicators, indicators, weights, False)
        support = _kernels.compute_support(counts)
        if not support.any():
            return 0.0
    columns = zip(truth.T, scores.T)
    values = np.array([compute_area(labels, 1, column, weights) for labels, column in columns])
    return values if average is None else _kernels.compute_mean(values, support)


def _encode_one_hot(columns: Array, class_count: int) -> Array:
    """Return an indicator matrix whose columns are contiguous."""
    indicators: Array = np.arange(class_count)[:, np.newaxis] == columns
    return indicators.T


def _average_over_pairs(columns: Array, scores: Array, average: str | None) -> float:
    """Average the AUC over all ordered pairs of the classes that occur."""
    compute_area = _bind_roc_auc(1)
    class_rows = {
        column: np.flatnonzero(columns == column) for column in _kernels.find_distinct(columns)
    }
    if len(class_rows) == 1:
        return compute_area(columns, int(columns[0]), scores[:, 0], None)
    areas = []
    row_counts = []
    for pair in itertools.combinations(class_rows, 2):
        rows = np.concatenate([class_rows[column] for column in pair])
        truth = columns[rows]
        areas += [compute_area(truth, column, scores[rows, column], None) for column in pair]
        row_counts += [float(len(rows))] * 2
    weights = np.array(row_counts) if average == "weighted" else None
    return _kernels.compute_mean(np.array(areas), weights)


def _compute_multiclass_roc_auc(
    truth: EncodedTruth,
    scores: Array,
    weights: Array | None,
    labels: Any,
    multi_class: str,
    average: str | None,
) -> float | Array:
    if multi_class == "raise":
        raise InputError("`multi_class` must be 'ovr' or 'ovo' with multiclass targets")
    classes = truth.read_classes(labels, require_sorted=True)
    columns = truth.to_columns(classes, scores, "y_score")
    minimum, maximum = _kernels.find_row_sum_range(scores)
    if max(1 - minimum, maximum - 1) > 1e-8 + 1e-5:
        raise InputError("each row of `y_score` must sum to 1 with multiclass targets")
    if multi_class == "ovr":
        check_option(average, "average", ("micro", "macro", "weighted", None))
        indicators = _encode_one_hot(columns, len(classes))
        return _average_over_labels(_bind_roc_auc(1), indicators, scores, weights, average)
    check_option(average, "average", ("macro", "weighted"))
    if weights is not None:
        raise InputError("`sample_weight` must be None with multi_class='ovo'")
    return _average_over_pairs(columns, scores, average)


def roc_auc_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: Average = "macro",
    sample_weight: ArrayLike | None = None,
    max_fpr: float | None = None,
    multi_class: Literal["raise", "ovr", "ovo"] = "raise",
    labels: ArrayLike | None = None,
) -> float | Array:
    """Compute the area under the ROC curve. It is NaN, with a warning, if there is one class.

    Parameters
    ----------
    y_true
        A vector of labels, or a multilabel indicator matrix.
    y_score
        With two classes, the score of the greater label. With more, a probability for each class
        in sorted order. With multilabel targets, a score for each label.
    average
        How the classes' areas are combined, as in `precision_recall_fscore_support`.
    sample_weight
        A nonnegative weight for each sample.
    max_fpr
        Gives the area up to this false positive rate, standardized so that chance is 0.5
        (McClish). It is not available with multiclass targets.
    multi_class
        "ovr" scores each class against the rest, and "ovo" each pair of classes.
    labels
        With multiclass targets, the sorted classes of the columns of `y_score`.

    Examples
    --------
    >>> roc_auc_score([0, 1, 0, 1], [0.1, 0.4, 0.5, 0.8])
    0.75
    """
    check_option(multi_class, "multi_class", ("raise", "ovr", "ovo"))
    fpr_limit = 1.0 if max_fpr is None else read_number(max_fpr, "max_fpr", 0, 1)
    if fpr_limit == 0:
        raise InputError("`max_fpr` is 0: it must be above 0 and at most 1")
    check_option(average, "average", _AVERAGES)
    target = read_target(y_true, "y_true")
    scores = read_finite(y_score, "y_score", len(target))
    weights = read_weights(sample_weight, len(target))
    compute_area = _bind_roc_auc(fpr_limit)
    if target.ndim == 2:
        indicators = to_indicators(target, "y_true")
        return _average_over_labels(compute_area, indicators, scores, weights, average)
    truth = EncodedTruth(target)
    if len(truth.labels) <= 2 and (scores.ndim == 1 or scores.shape[1] <= 2):
        return compute_area(truth.values, truth.codes[-1], to_vector(scores, "y_score"), weights)
    if fpr_limit != 1:
        raise InputError("`max_fpr` must be None with multiclass targets")
    return _compute_multiclass_roc_auc(truth, scores, weights, labels, multi_class, average)


def average_precision_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: Average = "macro",
    pos_label: float | str = 1,
    sample_weight: ArrayLike | None = None,
) -> float | Array:
    """Compute the mean precision over the positive samples' thresholds, without interpolation.

    With binary targets, `y_score` is the score of `pos_label`. Otherwise it has a column for each
    class, and `average` combines their values as in `precision_recall_fscore_support`.

    Examples
    --------
    >>> average_precision_score([0, 1, 0, 1], [0.1, 0.4, 0.5, 0.8])
    0.833...
    """
    check_option(average, "average", _AVERAGES)
    target = read_target(y_true, "y_true")
    scores = read_finite(y_score, "y_score", len(target))
    weights = read_weights(sample_weight, len(target))
    if target.ndim == 2:
        indicators = to_indicators(target, "y_true")
    else:
        truth = EncodedTruth(target)
        if len(truth.labels) <= 2:
            check_positive_label(pos_label, truth.labels)
            vector = to_vector(scores, "y_score")
            return _compute_average_precision(*truth.binarize(pos_label), vector, weights)
        columns = truth.to_columns(truth.labels, scores, "y_score")
        indicators = _encode_one_hot(columns, len(truth.labels))
    if pos_label != 1:
        raise InputError(
            f"`pos_label` is {pos_label!r}: it must be 1 unless the targets are binary"
        )
    return _average_over_labels(_compute_average_precision, indicators, scores, weights, average)
