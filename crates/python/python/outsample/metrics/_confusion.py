"""The confusion counts of true and predicted labels, which all label metrics start from."""

from typing import Any

import numpy as np

from outsample._errors import InputError
from outsample.metrics import _kernels
from outsample.metrics._arguments import Array, check_same_shape, read_weights
from outsample.metrics._labels import (
    decode_labels,
    encode_vectors,
    read_label_list,
    read_target,
    to_indicators,
)
from outsample.metrics._warnings import warn_caller


class SingleLabelCounts:
    """The counts of binary or multiclass predictions. `labels` is the sorted union of both sides."""

    __slots__ = ("codes", "confusion", "labels", "truth", "weights")

    def __init__(self, vectors: dict[str, Array], weights: Array | None) -> None:
        (self.truth, predicted), label_by_code = encode_vectors(vectors)
        self.weights = weights
        self.confusion = _kernels.Confusion(self.truth, predicted, weights)
        self.codes = self.confusion.get_labels()
        self.labels = decode_labels(self.codes, label_by_code)

    def find_indices(self, labels: list[Any]) -> list[int | None]:
        """Return the index of each of `labels` in `self.labels`, or None if it does not occur."""
        index_by_label = {label: index for index, label in enumerate(self.labels)}
        return [index_by_label.get(label) for label in labels]

    def count_by_label(self, labels: list[Any] | None) -> Array:
        """Return TN, FP, FN and TP for each of `labels`, or else for all."""
        indices = None if labels is None else self.find_indices(labels)
        return self.confusion.get_class_counts(indices)

    def build_matrix(self, labels: Any) -> Array:
        """Return the confusion matrix of the rows whose two labels are both in `labels`."""
        selected = self.labels if labels is None else read_label_list(labels, self.labels)
        indices = self.find_indices(selected)
        if labels is not None:
            codes = {self.codes[index] for index in indices if index is not None}
            if codes.isdisjoint(_kernels.find_distinct(self.truth)):
                raise InputError("`labels` must contain at least one of the true labels")
        # NumPy allocates, so that a matrix that is too large raises MemoryError.
        matrix = np.zeros((len(selected), len(selected)))
        self.confusion.fill_matrix(indices, matrix)
        warn_if_single_label(selected)
        return matrix


class MultilabelCounts:
    """The counts of multilabel predictions. `labels` are the indices of the columns."""

    __slots__ = ("labels", "predicted", "truth", "weights")

    def __init__(self, truth: Array, predicted: Array, weights: Array | None) -> None:
        self.truth = to_indicators(truth, "y_true")
        self.predicted = to_indicators(predicted, "y_pred")
        self.weights = weights
        self.labels: list[Any] = list(range(truth.shape[1]))

    def _select_columns(self, labels: list[Any] | None) -> tuple[Array, Array]:
        if labels is None:
            return self.truth, self.predicted
        if unknown := set(labels).difference(self.labels):
            raise InputError(
                f"`labels` contains {sorted(unknown)}: with multilabel targets it must contain"
                f" column indices from 0 to {len(self.labels) - 1}"
            )
        columns = [int(label) for label in labels]
        return self.truth[:, columns], self.predicted[:, columns]

    def count_by_label(self, labels: list[Any] | None) -> Array:
        """Return TN, FP, FN and TP for each of `labels`, or else for all."""
        return _kernels.count_indicators(*self._select_columns(labels), self.weights, False)

    def count_by_row(self, labels: list[Any] | None) -> Array:
        """Return TN, FP, FN and TP of each row over `labels`, times the row's weight."""
        return _kernels.count_indicators(*self._select_columns(labels), self.weights, True)


def warn_if_single_label(labels: list[Any]) -> None:
    """Warn if the confusion matrix has a single cell."""
    if len(labels) == 1:
        warn_caller(f"the confusion matrix has shape (1, 1), as {labels[0]!r} is the only label")


def count_predictions(
    y_true: Any, y_pred: Any, sample_weight: Any, names: tuple[str, str] = ("y_true", "y_pred")
) -> SingleLabelCounts | MultilabelCounts:
    """Count predictions of either kind. `names` are those of the first two arguments."""
    truth = read_target(y_true, names[0])
    predicted = read_target(y_pred, names[1], len(truth))
    check_same_shape(predicted, names[1], truth.shape)
    weights = read_weights(sample_weight, len(truth))
    if truth.ndim == 2:
        return MultilabelCounts(truth, predicted, weights)
    return SingleLabelCounts({names[0]: truth, names[1]: predicted}, weights)


def count_single_label(
    y_true: Any, y_pred: Any, sample_weight: Any, names: tuple[str, str] = ("y_true", "y_pred")
) -> SingleLabelCounts:
    """Count binary or multiclass predictions."""
    counts = count_predictions(y_true, y_pred, sample_weight, names)
    if isinstance(counts, MultilabelCounts):
        raise InputError(f"`{names[0]}` is multilabel, which this metric does not support")
    return counts
