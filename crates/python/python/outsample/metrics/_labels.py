"""Conversion of class labels to the integer arrays that the kernels take."""

import numbers
from typing import Any, Literal

import numpy as np

from outsample._errors import InputError
from outsample.metrics import _kernels
from outsample.metrics._arguments import (
    Array,
    check_shape,
    raise_invalid_value,
    to_array,
    to_vector,
)
from outsample.metrics._warnings import warn_caller

_KERNEL_DTYPES = (np.dtype(np.int64), np.dtype(np.int32), np.dtype(np.uint8))


def to_label_array(values: Any, name: str) -> Array:
    """Convert `values` to an array without coercing numbers to strings."""
    if type(values) is list and values and isinstance(values[0], str):
        return np.fromiter(values, object, len(values))
    array = to_array(values, name)
    if array.dtype.kind == "U" and isinstance(values, (list, tuple)):
        return np.array(values, dtype=object)
    return array


def read_target(values: Any, name: str, row_count: int | None = None) -> Array:
    """Return a vector of labels, or a matrix of two or more columns."""
    array = to_label_array(values, name)
    check_shape(array, name, row_count)
    return array[:, 0] if array.ndim == 2 and array.shape[1] == 1 else array


def to_indicators(matrix: Array, name: str) -> Array:
    """Convert a matrix of 0 and 1 to a boolean one."""
    if matrix.dtype.kind == "b":
        return matrix
    try:
        indicators: Array = matrix == 1
        is_valid = indicators | (matrix == 0)
    except (TypeError, ValueError) as error:
        raise InputError(f"`{name}` must contain only 0 and 1: {error}") from error
    if not is_valid.all():
        raise_invalid_value(matrix, name, ~is_valid, "0 or 1 in a multilabel indicator matrix")
    return indicators


def _is_integer_typed(array: Array) -> bool:
    """Return whether int64 can represent every value of the array's dtype."""
    kind = array.dtype.kind
    return kind in "ib" or (kind == "u" and array.itemsize < 8)


def _to_kernel_integers(array: Array) -> Array:
    if array.dtype.kind == "b":
        return array.view(np.uint8)
    if array.dtype in _KERNEL_DTYPES and array.flags.aligned:
        return array
    return array.astype(np.int64)


def _factorize(array: Array, name: str) -> tuple[Array, list[Any]]:
    """Return each row's code, and the distinct labels in order of first appearance."""
    kind = array.dtype.kind
    if kind in "OT":
        try:
            return _kernels.factorize_objects(array.tolist())
        except TypeError as error:
            raise InputError(f"`{name}` must contain numbers or strings: {error}") from error
    if kind not in "biufU" or not array.itemsize:
        raise InputError(f"`{name}` must contain numbers or strings, not {array.dtype}")
    row_bytes = np.ascontiguousarray(array).view(np.uint8)
    codes, first_rows = _kernels.factorize_bytes(row_bytes, array.itemsize)
    return codes, array[first_rows].tolist()


def _check_labels(
    codes: Array, labels: list[Any], name: str, fractions: Literal["raise", "warn", "allow"]
) -> None:
    for code, label in enumerate(labels):
        if isinstance(label, (str, int, np.integer, np.bool_)):
            continue
        if not (isinstance(label, numbers.Real) and np.isfinite(float(label))):
            expected = "a string or a finite number"
        elif fractions == "allow" or float(label).is_integer():
            continue
        elif fractions == "warn":
            warn_caller(f"`{name}` contains continuous values such as {label}, not discrete labels")
            fractions = "allow"
            continue
        else:
            expected = "a class label, not a continuous value"
        row = (codes == code).argmax()
        raise InputError(f"`{name}` contains {label!r} at row {row}: it must be {expected}")


def encode_vectors(
    vectors: dict[str, Array], fractions: Literal["raise", "warn", "allow"] = "raise"
) -> tuple[list[Array], list[Any] | None]:
    """Encode named label vectors as integer vectors of one dtype, preserving the labels' order.

    Returns the vectors and the label of each code, or None if the codes are the labels.
    `fractions` is the action on a continuous label such as 0.5.
    """
    arrays = vectors.values()
    if all(map(_is_integer_typed, arrays)):
        encoded = [_to_kernel_integers(array) for array in arrays]
        if encoded[0].dtype != encoded[-1].dtype:
            encoded = [array.astype(np.int64, copy=False) for array in encoded]
        is_boolean = all(array.dtype.kind == "b" for array in arrays)
        return encoded, [False, True] if is_boolean else None
    factorized = []
    for name, array in vectors.items():
        codes, labels = _factorize(array, name)
        _check_labels(codes, labels, name, fractions)
        factorized.append((codes, labels))
    try:
        sorted_labels = sorted({label for _, labels in factorized for label in labels})
    except TypeError as error:
        names = " and ".join(f"`{name}`" for name in vectors)
        raise InputError(f"the labels of {names} mix strings and numbers") from error
    code_by_label = {label: code for code, label in enumerate(sorted_labels)}
    for codes, labels in factorized:
        _kernels.remap_codes(codes, [code_by_label[label] for label in labels])
    return [codes for codes, _ in factorized], sorted_labels


def decode_labels(codes: list[int], label_by_code: list[Any] | None) -> list[Any]:
    """Return the labels of `codes`, given the second result of `encode_vectors`."""
    return codes if label_by_code is None else [label_by_code[code] for code in codes]


def read_label_list(labels: Any, data_labels: list[Any]) -> list[Any]:
    """Return the `labels` argument as a list of the same kind of label as `data_labels`."""
    array = to_vector(to_label_array(labels, "labels"), "labels")
    check_shape(array, "labels")
    selected: list[Any] = array.tolist()
    is_string = isinstance(data_labels[0], str)
    for label in selected:
        if not isinstance(label, str if is_string else (int, float, numbers.Real, np.bool_)):
            kind = "strings" if is_string else "numbers"
            raise InputError(f"`labels` contains {label!r}, but the data's labels are {kind}")
    return selected


def check_positive_label(pos_label: Any, labels: list[Any]) -> None:
    """Check that `pos_label` is one of `labels`, unless there is only one."""
    if len(labels) > 1 and pos_label not in labels:
        raise InputError(f"`pos_label` is {pos_label!r}: it must be one of the labels {labels}")


class EncodedTruth:
    """A vector of true labels as integer `values`, with its sorted `labels` and their `codes`."""

    __slots__ = ("codes", "labels", "values")

    def __init__(
        self, target: Array, fractions: Literal["raise", "warn", "allow"] = "raise"
    ) -> None:
        vectors = {"y_true": to_vector(target, "y_true")}
        (self.values,), label_by_code = encode_vectors(vectors, fractions)
        self.codes = _kernels.find_distinct(self.values)
        self.labels = decode_labels(self.codes, label_by_code)

    def find_default_positive(self) -> int:
        """Return 1, if the labels are a subset of {0, 1} or of {-1, 1}."""
        if self.labels not in ([0, 1], [-1, 1], [0], [-1], [1]):
            raise InputError(
                f"`pos_label` is required, because the labels of `y_true` are {self.labels[:10]}"
                " and not 0 and 1, or -1 and 1"
            )
        return 1

    def binarize(self, pos_label: Any) -> tuple[Array, int]:
        """Return an integer vector, and the value that it has in the rows of `pos_label`."""
        if pos_label in self.labels:
            return self.values, self.codes[self.labels.index(pos_label)]
        return np.zeros(len(self.values), np.uint8), 1

    def read_classes(self, labels: Any, *, require_sorted: bool) -> list[Any]:
        """Return the sorted classes: the `labels` argument, or else those that occur."""
        if labels is None:
            return self.labels
        selected = read_label_list(labels, self.labels)
        classes = sorted(set(selected))
        if require_sorted and classes != selected:
            raise InputError(f"`labels` is {selected}: it must be sorted, without duplicates")
        if missing := set(self.labels).difference(classes):
            raise InputError(f"`y_true` contains {sorted(missing)}, which `labels` does not")
        return classes

    def to_columns(self, classes: list[Any], scores: Array, name: str) -> Array:
        """Return the index in `classes` of each row's label. `scores` has a column per class."""
        if scores.shape[1:] != (len(classes),):
            raise InputError(
                f"`{name}` has shape {scores.shape}, but it must have a column for each of"
                f" {len(classes)} classes: those of `labels`, or else of `y_true`"
            )
        column_by_label = {label: column for column, label in enumerate(classes)}
        columns = [column_by_label[label] for label in self.labels]
        if columns == self.codes:
            return self.values
        return _kernels.encode_integers(self.values, columns)
