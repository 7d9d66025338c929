"""Metrics that compare two clusterings."""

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
    is_sparse,
    read_matrix,
    read_number,
    read_weights,
    to_array,
)
from outsample.metrics._kernels import Contingency, Metric
from outsample.metrics._labels import encode_vectors, to_indicators, to_label_array

Biclusters: TypeAlias = tuple[ArrayLike, ArrayLike]

_RAND = Metric("rand")
_ADJUSTED_RAND = Metric("adjusted_rand")
_FOWLKES_MALLOWS = Metric("fowlkes_mallows")
_MUTUAL_INFO = Metric("mutual_info")
_HOMOGENEITY = Metric("homogeneity")
_COMPLETENESS = Metric("completeness")

_AVERAGE_METHODS = ("min", "geometric", "arithmetic", "max")


def _count_clusterings(labels_true: Any, labels_pred: Any) -> Contingency | None:
    """Return the contingency table, or None if there are no samples."""
    truth = to_label_array(labels_true, "labels_true")
    predicted = to_label_array(labels_pred, "labels_pred")
    if truth.ndim != 1:
        raise InputError(f"`labels_true` must have 1 dimension, but its shape is {truth.shape}")
    check_same_shape(predicted, "labels_pred", truth.shape)
    if not len(truth):
        return None
    (truth,), _ = encode_vectors({"labels_true": truth}, "warn")
    (predicted,), _ = encode_vectors({"labels_pred": predicted}, "warn")
    if truth.dtype != predicted.dtype:
        truth = truth.astype(np.int64, copy=False)
        predicted = predicted.astype(np.int64, copy=False)
    return Contingency(truth, predicted, None)


def _read_contingency(contingency: Any) -> Contingency:
    if is_sparse(contingency):
        cells = contingency.tocoo()
        rows, columns = cells.row, cells.col
        counts = cells.data
    else:
        matrix = read_matrix(contingency, "contingency")
        rows, columns = np.indices(matrix.shape).reshape(2, -1)
        counts = matrix.ravel()
    weights = read_weights(counts, len(counts), "contingency")
    return Contingency(rows.astype(np.int64), columns.astype(np.int64), weights)


def _compute_information_ratio(
    labels_true: Any, labels_pred: Any, average_method: str, *, is_adjusted: bool
) -> float:
    check_option(average_method, "average_method", _AVERAGE_METHODS)
    table = _count_clusterings(labels_true, labels_pred)
    if table is None:
        return 1.0
    if 1 in (shape := table.get_shape()):
        return float(shape == (1, 1))
    return table.compute_information_ratio(average_method, is_adjusted)


def _read_biclusters(biclusters: Any, name: str) -> tuple[Array, Array]:
    if not (isinstance(biclusters, tuple) and len(biclusters) == 2):
        raise InputError(f"`{name}` must be a tuple of two indicator matrices: rows and columns")
    rows, columns = (to_indicators(to_array(part, name), name) for part in biclusters)
    if not (rows.ndim == columns.ndim == 2 and 0 < len(rows) == len(columns)):
        raise InputError(
            f"`{name}` has matrices of shapes {rows.shape} and {columns.shape}, but each must have"
            " one row for each bicluster"
        )
    return rows, columns


def rand_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> float:
    """Compute the fraction of sample pairs on which the two clusterings agree.

    Examples
    --------
    >>> rand_score([0, 0, 1, 1], [0, 0, 1, 2])
    0.833...
    """
    table = _count_clusterings(labels_true, labels_pred)
    return 1.0 if table is None else table.compute(_RAND)


def adjusted_rand_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> float:
    """Compute the Rand index, rescaled so that chance gives 0.

    Examples
    --------
    >>> adjusted_rand_score([0, 0, 1, 1], [0, 0, 1, 2])
    0.571...
    """
    table = _count_clusterings(labels_true, labels_pred)
    return 1.0 if table is None else table.compute(_ADJUSTED_RAND)


def homogeneity_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> float:
    """Compute mutual information over the entropy of `labels_true`: 1 if no cluster mixes classes.

    Examples
    --------
    >>> homogeneity_score([0, 0, 1, 1], [0, 0, 1, 2])
    1.0
    """
    table = _count_clusterings(labels_true, labels_pred)
    return 1.0 if table is None else table.compute(_HOMOGENEITY)


def completeness_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> float:
    """Compute mutual information over the entropy of `labels_pred`: 1 if no class is split.

    Examples
    --------
    >>> completeness_score([0, 0, 1, 1], [0, 0, 1, 2])
    0.666...
    """
    table = _count_clusterings(labels_true, labels_pred)
    return 1.0 if table is None else table.compute(_COMPLETENESS)


def pair_confusion_matrix(labels_true: ArrayLike, labels_pred: ArrayLike) -> Array:
    """Count the ordered sample pairs by whether they share a class (row) and a cluster (column).

    Examples
    --------
    >>> pair_confusion_matrix([0, 0, 1, 1], [0, 0, 1, 2]).tolist()
    [[8, 0], [2, 2]]
    """
    table = _count_clusterings(labels_true, labels_pred)
    return np.array([[0, 0], [0, 0]] if table is None else table.count_ordered_pairs(), np.int64)


def fowlkes_mallows_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> float:
    """Compute the geometric mean of precision and recall over sample pairs.

    It is 0 if no pair shares both a class and a cluster.

    Examples
    --------
    >>> fowlkes_mallows_score([0, 0, 1, 1], [0, 0, 1, 2])
    0.707...
    """
    table = _count_clusterings(labels_true, labels_pred)
    if table is None or not table.count_ordered_pairs()[1][1]:
        return 0.0
    return table.compute(_FOWLKES_MALLOWS)


def homogeneity_completeness_v_measure(
    labels_true: ArrayLike, labels_pred: ArrayLike, *, beta: float = 1.0
) -> tuple[float, float, float]:
    """Compute `homogeneity_score`, `completeness_score` and `v_measure_score` together.

    Examples
    --------
    >>> homogeneity_completeness_v_measure([0, 0, 1, 1], [1, 1, 0, 0])
    (1.0, 1.0, 1.0)
    """
    beta = read_number(beta, "beta", 0)
    table = _count_clusterings(labels_true, labels_pred)
    if table is None:
        return 1.0, 1.0, 1.0
    return table.compute(_HOMOGENEITY), table.compute(_COMPLETENESS), table.compute_v_measure(beta)


def v_measure_score(labels_true: ArrayLike, labels_pred: ArrayLike, *, beta: float = 1.0) -> float:
    """Compute the harmonic mean of homogeneity and completeness, the latter weighted by `beta`.

    Examples
    --------
    >>> v_measure_score([0, 0, 1, 1], [0, 0, 1, 2])
    0.8
    """
    beta = read_number(beta, "beta", 0)
    table = _count_clusterings(labels_true, labels_pred)
    return 1.0 if table is None else table.compute_v_measure(beta)


def mutual_info_score(
    labels_true: ArrayLike | None,
    labels_pred: ArrayLike | None,
    *,
    contingency: ArrayLike | None = None,
) -> float:
    """Compute the mutual information of two clusterings, or of their `contingency` table, in nats.

    Examples
    --------
    >>> mutual_info_score([0, 0, 1, 1], [0, 0, 1, 2])
    0.693...
    """
    if contingency is not None:
        return _read_contingency(contingency).compute(_MUTUAL_INFO)
    table = _count_clusterings(labels_true, labels_pred)
    return 0.0 if table is None else table.compute(_MUTUAL_INFO)


def normalized_mutual_info_score(
    labels_true: ArrayLike,
    labels_pred: ArrayLike,
    *,
    average_method: Literal["min", "geometric", "arithmetic", "max"] = "arithmetic",
) -> float:
    """Compute mutual information over the `average_method` mean of the two entropies.

    Examples
    --------
    >>> normalized_mutual_info_score([0, 0, 1, 1], [0, 0, 1, 2])
    0.8
    """
    return _compute_information_ratio(labels_true, labels_pred, average_method, is_adjusted=False)


def adjusted_mutual_info_score(
    labels_true: ArrayLike,
    labels_pred: ArrayLike,
    *,
    average_method: Literal["min", "geometric", "arithmetic", "max"] = "arithmetic",
) -> float:
    """Compute `normalized_mutual_info_score`, rescaled so that chance gives 0.

    Examples
    --------
    >>> adjusted_mutual_info_score([0, 0, 1, 1], [0, 0, 1, 2])
    0.571...
    """
    return _compute_information_ratio(labels_true, labels_pred, average_method, is_adjusted=True)


def consensus_score(
    a: Biclusters,
    b: Biclusters,
    *,
    similarity: Literal["jaccard"] | Callable[[Array, Array, Array, Array], float] = "jaccard",
) -> float:
    """Compute the mean similarity of two sets of biclusters under their best one-to-one matching.

    `a` and `b` are `(rows, columns)`: indicator matrices with a row for each bicluster. A callable
    `similarity` takes `(a_rows, a_columns, b_rows, b_columns)`. An unmatched bicluster counts 0.

    Examples
    --------
    >>> consensus_score(([[1, 1]], [[1, 0]]), ([[1, 0]], [[1, 0]]))
    0.5
    """
    a_rows, a_columns = _read_biclusters(a, "a")
    b_rows, b_columns = _read_biclusters(b, "b")
    if not callable(similarity):
        check_option(similarity, "similarity", ("jaccard",))
        matrix = _kernels.compute_bicluster_jaccard(a_rows, a_columns, b_rows, b_columns)
    else:
        matrix = np.array(
            [
                [similarity(*lhs, *rhs) for rhs in zip(b_rows, b_columns)]
                for lhs in zip(a_rows, a_columns)
            ]
        )
    return _kernels.compute_consensus(read_matrix(matrix, "similarity").astype(np.float64))
