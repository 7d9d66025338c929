"""Metrics of predicted probabilities and of decision values."""

import math
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from outsample._errors import InputError
from outsample.metrics import _kernels
from outsample.metrics._arguments import (
    Array,
    check_range,
    check_same_shape,
    check_shape,
    read_finite,
    read_integer,
    read_weights,
    to_floats,
    to_vector,
)
from outsample.metrics._kernels import Metric
from outsample.metrics._labels import EncodedTruth, read_label_list, read_target, to_indicators
from outsample.metrics._warnings import warn_caller, warn_undefined

# Integer labels, the positive one, scores and weights. If the positive label is None, the scores
# are a matrix and the labels are its column indices.
Forecasts: TypeAlias = tuple[Array, int | None, Array, Array | None]

_BRIER = Metric("brier")
_HINGE = Metric("hinge")
# By the item size of the probabilities: the machine epsilon, and the log loss clipped at it.
_EPSILONS = {4: 2.0**-23, 8: 2.0**-52}
_LOG_LOSSES = {size: Metric(f"log_loss@{epsilon}") for size, epsilon in _EPSILONS.items()}


def _read_probabilities(y_proba: Any) -> Array:
    """Return a vector of the positive class's probabilities, or a matrix of all classes'."""
    array = to_floats(y_proba, "y_proba")
    check_shape(array, "y_proba")
    check_range(array, "y_proba", 0, 1, "from 0 to 1")
    if array.ndim == 1 or array.shape[1] == 1:
        return to_vector(array, "y_proba")
    minimum, maximum = _kernels.find_row_sum_range(array)
    if max(1 - minimum, maximum - 1) > 1e-8 + math.sqrt(_EPSILONS[array.itemsize]):
        warn_caller("the rows of `y_proba` do not sum to 1, so they are not probabilities")
    return array


def _pair_with_classes(
    truth: EncodedTruth, labels: Any, probabilities: Array, weights: Array | None
) -> Forecasts:
    """Pair `probabilities` with the sorted classes, of which a vector is for the second."""
    classes = truth.read_classes(labels, require_sorted=False)
    if labels is not None and classes != read_label_list(labels, classes):
        warn_caller(f"`labels` is not sorted: the columns of `y_proba` are read as {classes}")
    if len(classes) < 2:
        raise InputError(f"{classes[0]!r} is the only class: pass two or more in `labels`")
    if probabilities.ndim == 1 and len(classes) == 2:
        return (*truth.binarize(classes[1]), probabilities, weights)
    return truth.to_columns(classes, probabilities, "y_proba"), None, probabilities, weights


def _pair_with_positive(
    truth: EncodedTruth, pos_label: Any, probabilities: Array, weights: Array | None
) -> Forecasts:
    """Pair a vector of `probabilities` with `pos_label`: by default 1, or the greater number."""
    if len(truth.labels) > 2:
        raise InputError("`y_true` is multiclass, so `y_proba` must have a column for each class")
    if pos_label is None:
        is_implied = isinstance(truth.labels[0], str) or truth.labels in ([0], [-1])
        pos_label = truth.find_default_positive() if is_implied else truth.labels[-1]
    return (*truth.binarize(pos_label), probabilities, weights)


def _score_probabilities(
    statistic: Literal["mean", "sum", "d2"],
    y_true: Any,
    probabilities: Array,
    sample_weight: Any,
    labels: Any,
    *,
    is_brier: bool = False,
    pos_label: Any = None,
) -> float:
    """Compute a statistic of the log loss, or of the Brier score, which is halved for two classes."""
    target = read_target(y_true, "y_true", len(probabilities))
    weights = read_weights(sample_weight, len(target))
    metric = _BRIER if is_brier else _LOG_LOSSES[probabilities.itemsize]
    if statistic == "d2" and len(target) == 1:
        warn_undefined("the score is undefined with fewer than two samples: returning NaN")
        return math.nan
    if target.ndim == 2:
        return _score_indicators(statistic, metric, target, probabilities, weights, labels)
    if is_brier and probabilities.ndim == 1:
        forecasts = _pair_with_positive(EncodedTruth(target), pos_label, probabilities, weights)
    else:
        forecasts = _pair_with_classes(EncodedTruth(target), labels, probabilities, weights)
    if statistic == "d2":
        return _kernels.compute_forecast_d2(forecasts, metric)
    return _kernels.compute_forecast_loss(forecasts, metric, statistic == "mean")


def _score_indicators(
    statistic: str,
    metric: Metric,
    target: Array,
    probabilities: Array,
    weights: Array | None,
    labels: Any,
) -> float:
    if labels is not None:
        raise InputError("`labels` must be None if `y_true` is an indicator matrix")
    if probabilities.ndim == 1 and target.shape[1] == 2 and metric is not _BRIER:
        probabilities = np.column_stack([1 - probabilities, probabilities])
    check_same_shape(probabilities, "y_proba", target.shape)
    indicators = to_indicators(target, "y_true")
    mean, total, d2 = _kernels.score_multi_hot(indicators, probabilities, weights, metric)
    is_halved = metric is _BRIER and target.shape[1] == 2
    return {"mean": mean / 2 if is_halved else mean, "sum": total, "d2": d2}[statistic]


def _resolve_y_proba(y_proba: Any, y_pred: Any) -> Any:
    """Return the probabilities, under their current or their deprecated name."""
    if isinstance(y_pred, str) and y_pred == "deprecated":
        return y_proba
    if y_proba is not None:
        raise InputError("pass only `y_proba`: `y_pred` is its deprecated name")
    warn_caller("`y_pred` is deprecated: pass `y_proba` instead", FutureWarning)
    return y_pred


def log_loss(
    y_true: ArrayLike,
    y_proba: ArrayLike | None = None,
    *,
    normalize: bool = True,
    sample_weight: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    y_pred: ArrayLike | str = "deprecated",
) -> float:
    """Compute the mean of -ln(probability of the true class), or its sum with `normalize=False`.

    `y_proba` has a column for each class in sorted order, or is the probability of the greater of
    two classes. It is clipped at the machine epsilon of its dtype. Pass `labels` if `y_true` lacks
    a class. `y_pred` is the deprecated name of `y_proba`.

    Examples
    --------
    >>> log_loss([0, 1], [0.25, 0.5])
    0.490...
    """
    probabilities = _read_probabilities(_resolve_y_proba(y_proba, y_pred))
    statistic: Literal["mean", "sum"] = "mean" if normalize else "sum"
    return _score_probabilities(statistic, y_true, probabilities, sample_weight, labels)


def d2_log_loss_score(
    y_true: ArrayLike,
    y_proba: ArrayLike | None = None,
    *,
    sample_weight: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    y_pred: ArrayLike | str = "deprecated",
) -> float:
    """Compute 1 - `log_loss` / that of predicting the class frequencies of `y_true`.

    Examples
    --------
    >>> d2_log_loss_score([0, 1], [0.25, 0.5])
    0.292...
    """
    probabilities = _read_probabilities(_resolve_y_proba(y_proba, y_pred))
    return _score_probabilities("d2", y_true, probabilities, sample_weight, labels)


def brier_score_loss(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    pos_label: float | str | None = None,
    labels: ArrayLike | None = None,
    scale_by_half: bool | Literal["auto"] = "auto",
) -> float:
    """Compute the squared error of the probabilities, summed over classes and averaged over samples.

    `y_proba` is the probability of `pos_label` (by default 1, or else the greater numeric label),
    or has a column for each of the sorted `labels`. `scale_by_half` halves the score, so that it
    is at most 1; "auto" does so for two classes.

    Examples
    --------
    >>> brier_score_loss([0, 1], [0.25, 0.5])
    0.15625
    """
    if isinstance(scale_by_half, str) and scale_by_half != "auto":
        raise InputError(f"`scale_by_half` is {scale_by_half!r}: it must be a bool or 'auto'")
    probabilities = _read_probabilities(y_proba)
    score = _score_probabilities(
        "mean", y_true, probabilities, sample_weight, labels, is_brier=True, pos_label=pos_label
    )
    is_halved = probabilities.ndim == 1 or probabilities.shape[1] == 2
    if scale_by_half == "auto" or bool(scale_by_half) == is_halved:
        return score
    return score * (2 if is_halved else 0.5)


def d2_brier_score(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    pos_label: float | str | None = None,
    labels: ArrayLike | None = None,
) -> float:
    """Compute 1 - `brier_score_loss` / that of predicting the class frequencies of `y_true`.

    Examples
    --------
    >>> d2_brier_score([0, 1], [0.25, 0.5])
    0.375
    """
    probabilities = _read_probabilities(y_proba)
    return _score_probabilities(
        "d2", y_true, probabilities, sample_weight, labels, is_brier=True, pos_label=pos_label
    )


def hinge_loss(
    y_true: ArrayLike,
    pred_decision: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Compute the mean of `max(0, 1 - margin)`.

    With two classes, `pred_decision` is a vector that is positive for the greater label. With
    more, it has a column for each of the sorted `labels`, and the margin is the true class's value
    minus the maximum of the others (Crammer and Singer).

    Examples
    --------
    >>> hinge_loss([0, 1], [-2.0, 0.5])
    0.25
    """
    truth = EncodedTruth(read_target(y_true, "y_true"))
    decisions = read_finite(pred_decision, "pred_decision", len(truth.values))
    weights = read_weights(sample_weight, len(decisions))
    classes = truth.read_classes(labels, require_sorted=False)
    if len(classes) > 2:
        columns = truth.to_columns(classes, decisions, "pred_decision")
        return _kernels.compute_forecast_loss((columns, None, decisions, weights), _HINGE, True)
    values, positive = truth.binarize(classes[1] if len(classes) == 2 else None)
    forecasts = (values, positive, to_vector(decisions, "pred_decision"), weights)
    return _kernels.compute_forecast_loss(forecasts, _HINGE, True)


def top_k_accuracy_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    k: int = 2,
    normalize: bool = True,
    sample_weight: ArrayLike | None = None,
    labels: ArrayLike | None = None,
) -> float:
    """Compute the fraction of samples whose class is among the `k` highest scored.

    `y_score` has a column for each of the sorted `labels`; of tied columns, the later ranks higher.
    With two classes it is a vector, and the threshold is 0.5 if all scores are from 0 to 1, else 0.
    `normalize=False` gives the count.

    Examples
    --------
    >>> top_k_accuracy_score([0, 1, 2], [[3, 2, 1], [3, 2, 1], [3, 2, 1]])
    0.666...
    """
    k = read_integer(k, "k", 1)
    truth = EncodedTruth(read_target(y_true, "y_true"))
    scores = read_finite(y_score, "y_score", len(truth.values))
    weights = read_weights(sample_weight, len(scores))
    classes = truth.read_classes(labels, require_sorted=True)
    if len(classes) < 2:
        raise InputError(f"{classes[0]!r} is the only class: pass two or more in `labels`")
    if len(classes) == 2:
        vector = to_vector(scores, "y_score")
        minimum, maximum = _kernels.find_range(vector)
        # A score that equals the threshold predicts the negative class, so that is the later column.
        scores = np.empty((2, len(vector)), vector.dtype).T
        scores[:, 0] = vector
        scores[:, 1] = 0.5 if minimum >= 0 and maximum <= 1 else 0
        classes = classes[::-1]
    columns = truth.to_columns(classes, scores, "y_score")
    if k >= len(classes):
        warn_undefined(f"`k` is {k}, so with {len(classes)} classes every sample is correct")
    hits = _kernels.find_top_k_hits((columns, None, scores, None), min(k, len(classes)))
    return (_kernels.compute_mean if normalize else _kernels.compute_sum)(hits, weights)
