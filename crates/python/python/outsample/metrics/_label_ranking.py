"""Metrics of how each sample's scores rank its labels or documents."""

import math
import sys
from typing import Any

from numpy.typing import ArrayLike

from outsample._errors import InputError
from outsample.metrics import _kernels
from outsample.metrics._arguments import (
    Array,
    check_range,
    check_same_shape,
    check_shape,
    read_integer,
    read_matrix,
    read_number,
    read_weights,
    to_array,
)
from outsample.metrics._labels import to_indicators


def _read_scores(truth: Array, y_score: Any, min_column_count: int) -> Array:
    if truth.ndim != 2 or truth.shape[1] < min_column_count:
        raise InputError(
            f"`y_true` has shape {truth.shape}, but it must be a matrix of {min_column_count} or"
            " more columns"
        )
    scores = read_matrix(y_score, "y_score")
    check_same_shape(scores, "y_score", truth.shape)
    return scores


def _compute_label_ranking(
    name: str, y_true: Any, y_score: Any, sample_weight: Any, min_column_count: int = 2
) -> float:
    truth = to_array(y_true, "y_true")
    check_shape(truth, "y_true")
    scores = _read_scores(truth, y_score, min_column_count)
    weights = read_weights(sample_weight, len(truth))
    values = _kernels.score_label_rankings(name, to_indicators(truth, "y_true"), scores)
    return _kernels.compute_mean(values, weights)


def _compute_dcg(
    gains: Array, y_score: Any, k: Any, log_base: float | None, sample_weight: Any, ignore_ties: Any
) -> float:
    """Compute the mean DCG, or the mean nDCG if `log_base` is None."""
    scores = _read_scores(gains, y_score, 2)
    weights = read_weights(sample_weight, len(gains))
    cutoff = gains.shape[1] if k is None else min(read_integer(k, "k", 1), gains.shape[1])
    values = _kernels.compute_dcg(gains, scores, cutoff, log_base, bool(ignore_ties))
    return _kernels.compute_mean(values, weights)


def coverage_error(
    y_true: ArrayLike, y_score: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Compute the mean rank of each sample's lowest-scored true label. Ties take the worst rank.

    Examples
    --------
    >>> coverage_error([[1, 0, 0], [0, 1, 1]], [[3, 2, 1], [3, 2, 1]])
    2.0
    """
    return _compute_label_ranking("coverage", y_true, y_score, sample_weight)


def label_ranking_loss(
    y_true: ArrayLike, y_score: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Compute the mean fraction of (true, false) label pairs that are misordered or tied.

    Examples
    --------
    >>> label_ranking_loss([[1, 0, 0], [0, 1, 1]], [[3, 2, 1], [3, 2, 1]])
    0.5
    """
    return _compute_label_ranking("loss", y_true, y_score, sample_weight)


def label_ranking_average_precision_score(
    y_true: ArrayLike, y_score: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Compute the mean average precision of each sample's labels; 1 for a sample without any.

    Examples
    --------
    >>> label_ranking_average_precision_score([[1, 0, 0], [0, 1, 1]], [[3, 2, 1], [3, 2, 1]])
    0.791...
    """
    return _compute_label_ranking("average_precision", y_true, y_score, sample_weight, 1)


def dcg_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    k: int | None = None,
    log_base: float = 2,
    sample_weight: ArrayLike | None = None,
    ignore_ties: bool = False,
) -> float:
    """Compute the mean discounted cumulative gain: the sum of `y_true / log(1 + rank)` to rank `k`.

    Tied scores share their gains equally. With `ignore_ties`, the later column ranks higher.

    Examples
    --------
    >>> dcg_score([[2, 0, 4]], [[3, 2, 1]])
    4.0
    """
    base = read_number(log_base, "log_base", 0, sys.float_info.max)
    return _compute_dcg(read_matrix(y_true, "y_true"), y_score, k, base, sample_weight, ignore_ties)


def ndcg_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    k: int | None = None,
    sample_weight: ArrayLike | None = None,
    ignore_ties: bool = False,
) -> float:
    """Compute the mean ratio of each sample's `dcg_score` to that of its ideal ranking.

    `y_true` must be nonnegative. A sample whose gains are all 0 scores 0.

    Examples
    --------
    >>> ndcg_score([[2, 0, 4]], [[3, 2, 1]], k=1)
    0.5
    """
    gains = read_matrix(y_true, "y_true")
    check_range(gains, "y_true", 0, math.inf, "0 or more")
    return _compute_dcg(gains, y_score, k, None, sample_weight, ignore_ties)
