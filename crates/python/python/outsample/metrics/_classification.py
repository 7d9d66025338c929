"""Metrics of the whole confusion matrix."""

import math
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from outsample._errors import InputError
from outsample.metrics import _kernels
from outsample.metrics._arguments import Array, check_option, read_number, to_array
from outsample.metrics._confusion import (
    MultilabelCounts,
    SingleLabelCounts,
    count_predictions,
    count_single_label,
    warn_if_single_label,
)
from outsample.metrics._kernels import Confusion, Metric
from outsample.metrics._labels import read_label_list
from outsample.metrics._warnings import warn_caller, warn_undefined

_ACCURACY = Metric("accuracy")
_ERROR_RATE = Metric("error_rate")
_BALANCED_ACCURACY = Metric("balanced_accuracy")
_MCC = Metric("mcc")
_LR_POSITIVE = Metric("lr_positive")
_LR_NEGATIVE = Metric("lr_negative")
_KAPPAS = {
    None: Metric("kappa"),
    "linear": Metric("kappa_linear"),
    "quadratic": Metric("kappa_quadratic"),
}


def _measure_matches(
    counts: SingleLabelCounts | MultilabelCounts, *, is_correct: bool, normalize: bool
) -> float:
    """Return the fraction or the total weight of the correct or of the incorrect rows."""
    if isinstance(counts, MultilabelCounts):
        is_selected = _kernels.find_exact_rows(counts.truth, counts.predicted) == is_correct
        aggregate = _kernels.compute_mean if normalize else _kernels.compute_sum
        return aggregate(is_selected.astype(np.float64), counts.weights)
    if normalize:
        return counts.confusion.compute(_ACCURACY if is_correct else _ERROR_RATE)
    return _kernels.compute_sum(counts.count_by_label(None)[:, 3 if is_correct else 2], None)


def _read_replacement(value: Any, name: str, low: float, high: float) -> float:
    is_nan = isinstance(value, (float, np.floating)) and math.isnan(value)
    return math.nan if is_nan else read_number(value, name, low, high)


def accuracy_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    normalize: bool = True,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Compute the fraction of correct samples, or their count with `normalize=False`.

    A multilabel sample is correct only if all its labels are.

    Examples
    --------
    >>> accuracy_score([0, 1, 1, 1], [0, 1, 1, 0])
    0.75
    """
    counts = count_predictions(y_true, y_pred, sample_weight)
    return _measure_matches(counts, is_correct=True, normalize=normalize)


def zero_one_loss(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    normalize: bool = True,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Compute the fraction of incorrect samples, or their count with `normalize=False`.

    Examples
    --------
    >>> zero_one_loss([0, 1, 1, 1], [0, 1, 1, 0])
    0.25
    """
    counts = count_predictions(y_true, y_pred, sample_weight)
    return _measure_matches(counts, is_correct=False, normalize=normalize)


def hamming_loss(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Compute the fraction of labels that are predicted incorrectly.

    Examples
    --------
    >>> hamming_loss([[0, 1], [1, 1]], [[0, 1], [1, 0]])
    0.25
    """
    counts = count_predictions(y_true, y_pred, sample_weight)
    if isinstance(counts, MultilabelCounts):
        return _kernels.compute_hamming_loss(counts.count_by_label(None))
    return counts.confusion.compute(_ERROR_RATE)


def confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    normalize: Literal["true", "pred", "all"] | None = None,
) -> Array:
    """Count the samples by true label (row) and predicted label (column).

    `labels` selects and orders the rows and columns. `normalize` divides by the sum of each row
    ("true"), of each column ("pred") or of the matrix ("all").

    Examples
    --------
    >>> confusion_matrix([0, 1, 1, 1], [0, 1, 1, 0]).tolist()
    [[1, 0], [1, 2]]
    """
    check_option(normalize, "normalize", ("true", "pred", "all", None))
    matrix = count_single_label(y_true, y_pred, sample_weight).build_matrix(labels)
    if normalize is not None:
        _kernels.normalize_matrix(matrix, {"true": 1, "pred": 0, "all": None}[normalize])
    elif sample_weight is None or to_array(sample_weight, "sample_weight").dtype.kind in "biu":
        if sample_weight is not None and matrix.max() >= 2**53:
            raise InputError("`sample_weight` has integer sums of 2**53 or more: pass floats")
        return matrix.astype(np.int64)
    return matrix


def multilabel_confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    samplewise: bool = False,
) -> Array:
    """Count `[[TN, FP], [FN, TP]]` for each label, or for each sample if `samplewise`.

    Examples
    --------
    >>> multilabel_confusion_matrix([0, 1, 1, 1], [0, 1, 1, 0]).tolist()
    [[[2, 1], [0, 1]], [[1, 0], [1, 2]]]
    """
    counts = count_predictions(y_true, y_pred, sample_weight)
    selected = None if labels is None else read_label_list(labels, counts.labels)
    if not samplewise:
        table = counts.count_by_label(selected)
    elif isinstance(counts, MultilabelCounts):
        table = counts.count_by_row(selected)
    else:
        raise InputError("`samplewise` can be true only with multilabel targets")
    return (table.astype(np.int64) if sample_weight is None else table).reshape(-1, 2, 2)


def balanced_accuracy_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    adjusted: bool = False,
) -> float:
    """Compute the mean recall of the classes in `y_true`.

    With `adjusted=True`, the score is rescaled so that chance gives 0.

    Examples
    --------
    >>> balanced_accuracy_score([0, 1, 1, 1], [0, 1, 1, 0])
    0.833...
    """
    counts = count_single_label(y_true, y_pred, sample_weight)
    warn_if_single_label(counts.labels)
    if not _kernels.compute_support(counts.count_by_label(None)).all():
        warn_caller("`y_pred` contains classes that are not in `y_true`")
    if adjusted:
        return counts.confusion.compute_adjusted_balanced_accuracy()
    return counts.confusion.compute(_BALANCED_ACCURACY)


def matthews_corrcoef(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Compute the Matthews correlation coefficient, or 0 if either side has only one class.

    Examples
    --------
    >>> matthews_corrcoef([0, 1, 1, 1], [0, 1, 1, 0])
    0.577...
    """
    counts = count_single_label(y_true, y_pred, sample_weight)
    warn_if_single_label(counts.labels)
    value = counts.confusion.compute(_MCC)
    return 0.0 if math.isnan(value) else value


def cohen_kappa_score(
    y1: ArrayLike,
    y2: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    weights: Literal["linear", "quadratic"] | None = None,
    sample_weight: ArrayLike | None = None,
    replace_undefined_by: float = math.nan,
) -> float:
    """Compute Cohen's kappa: the agreement of two raters, corrected for chance.

    `weights` makes the cost of a disagreement grow with the distance between the labels' indices.
    Samples with a label outside `labels` are excluded. If kappa is undefined, the result is
    `replace_undefined_by`: NaN, or a number from -1 to 1.

    Examples
    --------
    >>> cohen_kappa_score([0, 1, 1, 1], [0, 1, 1, 0])
    0.5
    """
    check_option(weights, "weights", ("linear", "quadratic", None))
    replacement = _read_replacement(replace_undefined_by, "replace_undefined_by", -1, 1)
    counts = count_single_label(y1, y2, sample_weight, ("y1", "y2"))
    if labels is None:
        warn_if_single_label(counts.labels)
        value = counts.confusion.compute(_KAPPAS[weights])
    else:
        matrix = counts.build_matrix(labels)
        value = (
            Confusion.from_matrix(matrix).compute(_KAPPAS[weights]) if matrix.any() else math.nan
        )
    if math.isnan(value):
        warn_undefined(
            "kappa is undefined, because `y1` and `y2` have fewer than two of the labels:"
            f" returning `replace_undefined_by`, which is {replacement}"
        )
        return replacement
    return value


def class_likelihood_ratios(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    replace_undefined_by: float | dict[str, float] = math.nan,
) -> tuple[float, float]:
    """Compute the positive and the negative likelihood ratio of binary predictions.

    `labels` is `[negative, positive]`; by default the greater label is positive. A ratio with a
    denominator of 0 is replaced by `replace_undefined_by`: NaN, 1, or a dict with the keys "LR+"
    and "LR-".

    Examples
    --------
    >>> class_likelihood_ratios([0, 0, 1, 1], [0, 1, 1, 1])
    (2.0, 0.0)
    """
    if isinstance(replace_undefined_by, dict):
        replacements = [
            _read_replacement(
                replace_undefined_by.get(key), f"replace_undefined_by[{key!r}]", *bounds
            )
            for key, bounds in (("LR+", (1, math.inf)), ("LR-", (0, 1)))
        ]
    else:
        replacements = [_read_replacement(replace_undefined_by, "replace_undefined_by", 1, 1)] * 2
    counts = count_single_label(y_true, y_pred, sample_weight)
    if len(counts.labels) > 2 or (matrix := counts.build_matrix(labels)).shape != (2, 2):
        raise InputError("likelihood ratios require binary targets and exactly two labels")
    if not matrix[1].any():
        warn_undefined("the likelihood ratios are undefined: `y_true` has no positive samples")

    def compute_ratio(metric: Metric, name: str, column: int, replacement: float) -> float:
        if matrix[0, column]:
            return Confusion.from_matrix(matrix).compute(metric)
        warn_undefined(
            f"{name} is undefined, because its denominator is 0:"
            f" returning `replace_undefined_by`, which is {replacement}"
        )
        return replacement

    return compute_ratio(_LR_POSITIVE, "LR+", 1, replacements[0]), compute_ratio(
        _LR_NEGATIVE, "LR-", 0, replacements[1]
    )
