"""Converts lists, arrays, Series and tensors to native columns."""

import datetime
import decimal
import itertools
import math
import numbers
import sys
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outsample._errors import InputError
from outsample._native import Column

Mask = NDArray[np.bool_] | None

# The kind of each Python type. The first match counts, as `bool` is also an integer.
_KINDS: dict[str, tuple[type, ...]] = {
    "strings": (str,),
    "booleans": (bool, np.bool_),
    "integers": (numbers.Integral,),
    "floats": (numbers.Real, decimal.Decimal),
    "complex numbers": (numbers.Complex,),
    "dates": (datetime.date, np.datetime64),
    "bytes": (bytes,),
    "lists": (list, tuple, set, frozenset, np.ndarray),
    "objects": (object,),
}


def is_instance(value: object, module_name: str, *class_names: str) -> bool:
    """Test the type of ``value`` without importing the optional module ``module_name``."""
    module = sys.modules.get(module_name)
    return module is not None and any(
        isinstance(value, getattr(module, name)) for name in class_names
    )


def convert_column(values: Any, name: str) -> Column:
    """Convert ``values`` to a column. A matrix becomes a column of lists.

    Contiguous numbers are borrowed, not copied. ``name`` identifies the values in an error.
    """
    try:
        return _convert_values(values)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name}: {error}") from None


def convert_to_array(values: Any) -> NDArray[Any]:
    """Return ``values`` as an array. A tensor is detached from its gradient first."""
    if hasattr(values, "detach"):
        values = values.detach()
        # NumPy has no such type.
        if str(values.dtype).endswith("bfloat16"):
            values = values.float()
    elif hasattr(values, "toarray"):
        values = values.toarray()
    return np.asarray(values)


def cast_null_columns(data: Any) -> Any:
    """Give a type to Polars columns that have none, whose export the Arrow importer rejects."""
    polars = sys.modules.get("polars")
    if polars and isinstance(data, polars.DataFrame) and polars.Null in data.dtypes:
        return data.cast({polars.Null: polars.Float64})
    if polars and isinstance(data, polars.Series) and data.dtype == polars.Null:
        return data.cast(polars.Float64)
    return data


def _convert_values(values: Any) -> Column:
    if isinstance(values, str | bytes | Mapping | set | frozenset):
        raise TypeError(f"expected a value for each row, not a {type(values).__name__}")
    if is_instance(values, "pandas", "DataFrame") or hasattr(values, "columns"):
        return _convert_array(np.asarray(values))
    if is_instance(values, "pandas", "Series", "Index"):
        return _convert_pandas_array(values.array)
    if is_instance(values, "pandas.api.extensions", "ExtensionArray"):
        return _convert_pandas_array(values)
    if is_instance(values, "numpy.ma", "MaskedArray"):
        return _convert_array(values.data, np.ma.getmaskarray(values))
    if hasattr(values, "__arrow_c_stream__") or hasattr(values, "__arrow_c_array__"):
        return Column.from_arrow(cast_null_columns(values))
    is_array = hasattr(values, "__array__") or hasattr(values, "toarray")
    if isinstance(values, Iterable) and not is_array:
        return _convert_objects(list(values))
    return _convert_array(convert_to_array(values))


def _convert_pandas_array(array: Any) -> Column:
    dtype = array.dtype
    if is_instance(array, "pandas.arrays", "ArrowExtensionArray"):
        return Column.from_arrow(array.__arrow_array__())
    if is_instance(array, "pandas", "Categorical"):
        codes = _convert_array(array.codes.astype(np.int32).clip(0), array.codes < 0)
        categories = _convert_array(np.asarray(array.categories))
        return Column.from_categories(codes, categories, bool(array.ordered))
    if is_instance(dtype, "pandas", "DatetimeTZDtype"):
        return _convert_array(np.asarray(array.tz_convert(None)))
    if is_instance(array, "pandas.arrays", "IntegerArray", "FloatingArray", "BooleanArray"):
        return _convert_array(array.to_numpy(dtype.numpy_dtype, na_value=0), array.isna())
    return _convert_array(np.asarray(array))


def _convert_array(array: NDArray[Any], is_missing: Mask = None) -> Column:
    if array.ndim == 2:
        row_count, width = array.shape
        items = _convert_array(array.ravel(), None if is_missing is None else is_missing.ravel())
        if width == 1:
            return items
        offsets = np.arange(row_count + 1, dtype=np.int64) * width
        return Column.from_lists(items, Column.from_numbers(offsets), None)
    if array.ndim != 1:
        raise ValueError(f"expected a value for each row, not an array of shape {array.shape}")
    match array.dtype.kind:
        case "b":
            return Column.from_booleans(array.view(np.uint8), is_missing)
        case "i" | "u" | "f":
            size = array.itemsize
            if array.dtype.kind == "f":
                size = min(max(size, 4), 8)
            native_array = np.require(array, f"={array.dtype.kind}{size}", ["C", "A"])
            # The view normalizes the buffer's format, which shows an explicit byte order.
            return Column.from_numbers(native_array.view(f"{array.dtype.kind}{size}"), is_missing)
        case "m":
            return _convert_array(array / np.timedelta64(1, "s"), is_missing)
        case "M":
            return _convert_dates(array, is_missing)
        case "O" | "S" | "T" | "U":
            values = array.tolist()
            for row in () if is_missing is None else np.flatnonzero(is_missing):
                values[row] = None
            return _convert_objects(values)
    raise TypeError(f"values of type {array.dtype} are not supported")


def _convert_dates(array: NDArray[Any], is_missing: Mask) -> Column:
    unit, _ = np.datetime_data(array.dtype)
    unit = {"Y": "D", "M": "D", "W": "D", "D": "D", "ns": "ns"}.get(unit, "us")
    integers = array.astype(f"M8[{unit}]").astype(np.int32 if unit == "D" else np.int64)
    is_missing = np.isnat(array) if is_missing is None else is_missing | np.isnat(array)
    return Column.from_numbers(integers, is_missing, unit)


def _list_kinds(values: Iterable[object]) -> set[str]:
    return {
        next(kind for kind, classes in _KINDS.items() if issubclass(value_type, classes))
        for value_type in set(map(type, values))
    }


def _is_missing(value: object) -> bool:
    if isinstance(value, float | np.floating):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _convert_objects(values: list[Any]) -> Column:
    is_missing: Mask = None
    kinds = _list_kinds(values)
    if len(kinds) > 1 or kinds & {"objects", "dates"}:
        is_missing = np.fromiter(map(_is_missing, values), np.bool_, len(values))
        present_values = list(itertools.compress(values, ~is_missing))
        kinds = _list_kinds(present_values)
        if kinds:
            # Any valid value can fill a masked position.
            values = [present_values[0] if skip else v for v, skip in zip(values, is_missing)]
    if not kinds:
        return Column.from_row_count(len(values))
    if kinds == {"booleans"}:
        return _convert_array(np.array(values, np.bool_), is_missing)
    if kinds <= {"booleans", "integers"}:
        try:
            return _convert_array(np.array(values, np.int64), is_missing)
        except OverflowError:
            return _convert_to_strings(values, is_missing)
    if kinds <= {"booleans", "integers", "floats"}:
        return _convert_array(np.array(values, np.float64), is_missing)
    if len(kinds) > 1:
        raise TypeError(f"the values mix {' and '.join(sorted(kinds))}; convert them to one type")
    match kinds.pop():
        case "strings" if is_missing is None:
            return Column.from_strings(values)
        case "bytes":
            return _convert_to_strings([value.decode() for value in values], is_missing)
        case "dates":
            return _convert_dates(np.array(list(map(_convert_to_utc, values)), "M8"), is_missing)
        case "lists":
            offsets = np.cumsum([0, *map(len, values)], dtype=np.int64)
            items = _convert_objects(list(itertools.chain.from_iterable(values)))
            return Column.from_lists(items, Column.from_numbers(offsets), is_missing)
        case "complex numbers":
            raise TypeError("complex numbers are not supported")
        case "objects" if hasattr(values[0], "__array__"):
            rows = list(map(convert_to_array, values))
            return _convert_array(np.array(rows), is_missing if rows[0].ndim == 0 else None)
    return _convert_to_strings(values, is_missing)


def _convert_to_utc(value: Any) -> Any:
    if getattr(value, "tzinfo", None) is None:
        return value
    return value.astimezone(datetime.UTC).replace(tzinfo=None)


def _convert_to_strings(values: list[Any], is_missing: Mask) -> Column:
    skips = itertools.repeat(False) if is_missing is None else is_missing
    return Column.from_strings([None if skip else str(v) for v, skip in zip(values, skips)])
