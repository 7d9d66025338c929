"""Metrics of a clustering that use the distances between samples."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from outsample._errors import InputError
from outsample.metrics import _kernels
from outsample.metrics._arguments import (
    Array,
    check_range,
    check_same_shape,
    check_shape,
    is_sparse,
    read_integer,
    read_matrix,
    to_array,
    to_floats,
    to_vector,
)
from outsample.metrics._labels import encode_vectors, read_target

Distance: TypeAlias = str | Callable[..., float]

# The distances that the kernels compute, by each of their names.
_NATIVE_DISTANCES = {
    "euclidean": "euclidean",
    "l2": "euclidean",
    "manhattan": "manhattan",
    "cityblock": "manhattan",
    "l1": "manhattan",
    "cosine": "cosine",
}


def _encode_clusters(labels: Any, row_count: int) -> Array:
    """Return dense cluster codes, of which there must be from 2 to `row_count - 1`."""
    vector = to_vector(read_target(labels, "labels", row_count), "labels")
    (values,), _ = encode_vectors({"labels": vector}, "allow")
    cluster_count = len(_kernels.find_distinct(values))
    if not 2 <= cluster_count < row_count:
        raise InputError(
            f"`labels` has {cluster_count} distinct values, but it must have from 2 to"
            f" {row_count - 1}, one fewer than the number of samples"
        )
    return _kernels.encode_integers(values, list(range(cluster_count)))


def _read_features(features: Any) -> Any:
    """Return a sparse matrix in CSR format, or else a dense array."""
    if is_sparse(features):
        return features.tocsr()
    array = to_array(features, "X")
    check_shape(array, "X")
    return array


def _read_distance_matrix(features: Any) -> Array:
    distances = to_floats(features, "X")
    check_same_shape(distances, "X", (len(distances), len(distances)))
    check_range(distances, "X", 0, float(np.finfo(distances.dtype).max), "a finite distance")
    if distances.diagonal().max() > 100 * np.finfo(distances.dtype).eps:
        raise InputError("`X` is a precomputed distance matrix, so its diagonal must be 0")
    return distances


def _compute_silhouettes(
    features: Any, labels: Any, metric: Distance, options: dict[str, Any]
) -> Array:
    codes = _encode_clusters(labels, features.shape[0])
    if not options and metric == "precomputed":
        return _kernels.compute_silhouettes_from_distances(
            _read_distance_matrix(features), codes, 0
        )
    if not options and isinstance(metric, str) and metric in _NATIVE_DISTANCES:
        matrix = read_matrix(features, "X")
        return _kernels.compute_silhouettes(matrix, codes, _NATIVE_DISTANCES[metric])
    try:
        from sklearn.metrics import pairwise_distances_chunked
    except ImportError as error:
        raise InputError(
            f"`metric` is {metric!r}: without scikit-learn it must be 'precomputed' or one of"
            f" {list(_NATIVE_DISTANCES)}, and takes no further keywords"
        ) from error

    def reduce_chunk(distances: Array, first_row: int) -> Array:
        chunk = read_matrix(distances, "the distance matrix of X")
        return _kernels.compute_silhouettes_from_distances(chunk, codes, first_row)

    try:
        chunks = pairwise_distances_chunked(
            features, reduce_func=reduce_chunk, metric=metric, **options
        )
        return np.concatenate(list(chunks))
    except ValueError as error:
        raise InputError(
            f"cannot compute the distances between the rows of `X`: {error}"
        ) from error


def _draw_permutation(random_state: Any, row_count: int) -> Array:
    if random_state is None or random_state is np.random:
        return np.random.permutation(row_count)
    if not isinstance(random_state, np.random.RandomState):
        random_state = np.random.RandomState(read_integer(random_state, "random_state", 0))
    permutation: Array = random_state.permutation(row_count)
    return permutation


def silhouette_samples(
    X: ArrayLike, labels: ArrayLike, *, metric: Distance = "euclidean", **kwds: Any
) -> Array:
    """Compute each sample's `(b - a) / max(a, b)`, or 0 if it is alone in its cluster.

    `a` is its mean distance to the rest of its cluster, and `b` that to the nearest other cluster.
    `metric` is "euclidean", "manhattan", "cosine", or "precomputed" if `X` holds the distances. For
    any other, or with `kwds`, scikit-learn must be installed and computes the distances.

    Examples
    --------
    >>> silhouette_samples([[0], [2], [10], [12]], [0, 0, 1, 1]).round(2).tolist()
    [0.82, 0.78, 0.78, 0.82]
    """
    features = _read_features(X)
    values = _compute_silhouettes(features, labels, metric, kwds)
    return values.astype(np.float32) if features.dtype == np.float32 else values


def silhouette_score(
    X: ArrayLike,
    labels: ArrayLike,
    *,
    metric: Distance = "euclidean",
    sample_size: int | None = None,
    random_state: "int | np.random.RandomState | None" = None,
    **kwds: Any,
) -> float:
    """Compute the mean of `silhouette_samples`.

    With `sample_size`, it uses only that many samples, drawn with `random_state`.

    Examples
    --------
    >>> silhouette_score([[0], [2], [10], [12]], [0, 0, 1, 1])
    0.797...
    """
    features = _read_features(X)
    if sample_size is not None:
        row_count = features.shape[0]
        rows = _draw_permutation(random_state, row_count)[
            : read_integer(sample_size, "sample_size", 1)
        ]
        labels = read_target(labels, "labels", row_count)[rows]
        if metric == "precomputed":
            check_same_shape(features, "X", (row_count, row_count))
            features = features[:, rows]
        features = features[rows]
    return _kernels.compute_mean(_compute_silhouettes(features, labels, metric, kwds), None)


def calinski_harabasz_score(X: ArrayLike, labels: ArrayLike) -> float:
    """Compute the ratio of between-cluster to within-cluster variance, or 1 if the latter is 0.

    Examples
    --------
    >>> calinski_harabasz_score([[0], [2], [10], [12]], [0, 0, 1, 1])
    50.0
    """
    features = read_matrix(X, "X")
    score = _kernels.compute_calinski_harabasz(features, _encode_clusters(labels, len(features)))
    return 1.0 if math.isnan(score) else score


def davies_bouldin_score(X: ArrayLike, labels: ArrayLike) -> float:
    """Compute the mean over clusters of the maximum ratio of two radii to the centroids' distance.

    A pair of clusters with the same centroid counts 0.

    Examples
    --------
    >>> davies_bouldin_score([[0], [2], [10], [12]], [0, 0, 1, 1])
    0.2
    """
    features = read_matrix(X, "X")
    return _kernels.compute_davies_bouldin(features, _encode_clusters(labels, len(features)))
