"""Conversion and validation of numeric arrays and scalar parameters."""

import math
import numbers
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from outsample._errors import InputError
from outsample.metrics import _kernels

Array: TypeAlias = NDArray[Any]

FLOAT32 = np.dtype(np.float32)
FLOAT64 = np.dtype(np.float64)


def is_sparse(values: object) -> bool:
    """Return whether `values` is a SciPy sparse array or matrix."""
    return hasattr(type(values), "toarray")


def to_array(values: Any, name: str) -> Array:
    """Convert `values` to an array of one or more dimensions, without a copy if possible."""
    value_type = type(values)
    array: Array | None
    if value_type is list and (array := _kernels.read_numbers(values)) is not None:
        return array
    try:
        if value_type is np.ndarray:
            array = values
        elif isinstance(values, np.ndarray):
            if np.ma.is_masked(values):
                raise ValueError("it has masked values")
            array = np.asarray(values)
        elif hasattr(value_type, "__array__"):
            # On a Series this is several times as fast as `np.asarray(values)`.
            array = np.asarray(values.__array__())
        else:
            array = np.asarray(values.toarray() if is_sparse(values) else values)
    except (TypeError, ValueError) as error:
        raise InputError(f"`{name}` cannot be converted to an array: {error}") from error
    if array.ndim == 0:
        raise InputError(f"`{name}` must be an array-like, but its type is {value_type.__name__}")
    return array


def to_floats(values: Any, name: str) -> Array:
    """Convert `values` to an aligned float32 or float64 array, without checking its values."""
    array: Array = values if type(values) is np.ndarray and values.ndim else to_array(values, name)
    dtype = array.dtype
    if (dtype is FLOAT64 or dtype is FLOAT32) and array.flags.aligned:
        return array
    if dtype.kind not in "biufO":
        raise InputError(f"`{name}` must contain real numbers, but its dtype is {dtype}")
    try:
        return array.astype(FLOAT32 if dtype.char == "f" else FLOAT64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"`{name}` must contain only real numbers: {error}") from error


def check_range(array: Array, name: str, low: float, high: float, expected: str) -> None:
    """Check that every value is from `low` to `high`. `expected` describes the valid values."""
    minimum, maximum = _kernels.find_range(array)
    if not (low <= minimum and maximum <= high):
        raise_invalid_value(array, name, ~((array >= low) & (array <= high)), expected)


def raise_invalid_value(array: Array, name: str, is_invalid: Array, expected: str) -> None:
    """Raise an error that names the first value of `array` at which `is_invalid` is true."""
    index = np.unravel_index(is_invalid.argmax(), array.shape)
    location = ", ".join(f"{axis} {offset}" for axis, offset in zip(("row", "column"), index))
    raise InputError(f"`{name}` contains {array[index]} at {location}: it must be {expected}")


def check_shape(array: Array, name: str, row_count: int | None = None) -> None:
    """Check that `array` is a nonempty vector or matrix, with `row_count` rows if that is given."""
    if array.ndim > 2:
        raise InputError(f"`{name}` has {array.ndim} dimensions, but at most 2 are supported")
    if row_count is not None and len(array) != row_count:
        raise InputError(f"`{name}` has {len(array)} rows but {row_count} were expected")
    if not array.size:
        raise InputError(f"`{name}` is empty: its shape is {array.shape}")


def check_same_shape(array: Array, name: str, expected_shape: tuple[int, ...]) -> None:
    """Check that `array` has `expected_shape`."""
    if array.shape != expected_shape:
        raise InputError(f"`{name}` has shape {array.shape} but {expected_shape} was expected")


def to_vector(array: Array, name: str) -> Array:
    """Return a vector, or the only column of a matrix."""
    if array.ndim == 1:
        return array
    if array.shape[1:] != (1,):
        raise InputError(f"`{name}` must have one column, but its shape is {array.shape}")
    return array[:, 0]


def read_finite(values: Any, name: str, row_count: int | None = None) -> Array:
    """Convert `values` to a vector or matrix of finite floats."""
    array = to_floats(values, name)
    check_shape(array, name, row_count)
    minimum, maximum = _kernels.find_range(array)
    if not -math.inf < minimum <= maximum < math.inf:
        raise_invalid_value(array, name, ~np.isfinite(array), "a finite number")
    return array


def read_matrix(values: Any, name: str, row_count: int | None = None) -> Array:
    """Convert `values` to a matrix of finite floats."""
    array = read_finite(values, name, row_count)
    if array.ndim != 2:
        raise InputError(f"`{name}` must have 2 dimensions, but its shape is {array.shape}")
    return array


def read_weights(values: Any, row_count: int, name: str = "sample_weight") -> Array | None:
    """Convert optional weights to a vector of finite, nonnegative floats that are not all 0."""
    if values is None:
        return None
    weights = to_vector(to_floats(values, name), name)
    check_shape(weights, name, row_count)
    minimum, maximum = _kernels.find_range(weights)
    if not 0 <= minimum <= maximum < math.inf:
        is_invalid = ~np.isfinite(weights) | (weights < 0)
        raise_invalid_value(weights, name, is_invalid, "a finite number, 0 or more")
    if maximum == 0:
        raise InputError(f"`{name}` must contain at least one weight above 0")
    return weights


def check_option(value: object, name: str, options: tuple[str | None, ...]) -> None:
    """Check that `value` is one of `options`."""
    if not ((value is None or isinstance(value, str)) and value in options):
        raise InputError(f"`{name}` is {value!r}: it must be one of {list(options)}")


def read_number(value: Any, name: str, low: float, high: float = math.inf) -> float:
    """Return `value` as a float, if it is a real number from `low` to `high`."""
    if not (isinstance(value, (float, int, numbers.Real)) and low <= float(value) <= high):
        raise InputError(f"`{name}` is {value!r}: it must be a number from {low} to {high}")
    return float(value)


def read_integer(value: Any, name: str, low: int) -> int:
    """Return `value` as an int, if it is an integer of `low` or more."""
    if not (isinstance(value, (int, np.integer)) and value >= low):
        raise InputError(f"`{name}` is {value!r}: it must be an integer, {low} or more")
    return int(value)
