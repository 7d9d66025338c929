"""Assembles a command's input from its data and from keywords that hold values."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from outsample import _native
from outsample._columns import cast_null_columns, convert_column, convert_to_array, is_instance
from outsample._errors import InputError
from outsample._native import Column

# A path, or a table's name and its named columns.
TableSource = str | tuple[str, list[tuple[str, Column]]]


def is_path(data: object) -> bool:
    """Return whether ``data`` is a path or the name of an embedded data set."""
    return isinstance(data, str | os.PathLike)


def is_frame(data: object) -> bool:
    """Return whether ``data`` is an in-memory table with named columns."""
    if isinstance(data, Mapping) or is_instance(data, "pandas", "DataFrame"):
        return True
    if isinstance(data, np.ndarray):
        return data.dtype.names is not None
    # A Series or a chunked array streams one column, whose type it exposes.
    is_column = hasattr(type(data), "dtype") or hasattr(type(data), "num_chunks")
    return hasattr(data, "__arrow_c_stream__") and not is_column


def count_rows(values: Any) -> int:
    """Return the number of rows of a matrix, which may be sparse, or of a sequence."""
    try:
        return int(values.shape[0]) if hasattr(values, "shape") else len(values)
    except (TypeError, IndexError):
        raise InputError(
            f"`data` must be a path, a data frame, a dict of columns or a matrix, "
            f"not {type(values).__name__}"
        ) from None


class Table:
    """Named columns of equal length.

    A column of ``data`` that cannot be converted is an error only if a command uses it: it is
    passed as missing values, and ``deferred_errors`` has the cause.
    """

    def __init__(self, data: Any = None, name: str = "data") -> None:
        self.name = name
        self.columns: list[tuple[str, Column]] = []
        self.deferred_errors: dict[str, InputError] = {}
        # The caller's own object for each column that did not come from an Arrow stream.
        self.original_values: dict[str, Any] = {}
        self._first_index: tuple[str, Any] | None = None
        if data is None:
            return
        if not is_frame(data):
            raise InputError(
                f"`data` must be a path, a data frame or a dict of columns, "
                f"not {type(data).__name__}"
            )
        if isinstance(data, np.ndarray):
            data = {field: data[field] for field in data.dtype.names or ()}
        if isinstance(data, Mapping) or is_instance(data, "pandas", "DataFrame"):
            for key, values in data.items():
                self._add_data_column(str(key), values)
            return
        try:
            self.columns = _native.import_frame(cast_null_columns(data))
        except (TypeError, ValueError) as error:
            raise InputError(f"{name}: {error}") from error

    @property
    def row_count(self) -> int | None:
        """The length of the columns, if there are any."""
        return len(self.columns[0][1]) if self.columns else None

    def to_source(self) -> TableSource:
        """Return the table in the form that the native module takes."""
        if not self.columns:
            raise InputError(f"{self.name} has no columns")
        return self.name, self.columns

    def has_column(self, name: str) -> bool:
        """Return whether a column has this name, in any letter case."""
        return any(name.lower() == other.lower() for other, _ in self.columns)

    def choose_name(self, keyword: str, values: object) -> str:
        """Return an unused name for ``values``: that of a Series, or else ``keyword``."""
        name = getattr(values, "name", None)
        if isinstance(name, str) and name and not self.has_column(name):
            return name
        while self.has_column(keyword):
            keyword += "_"
        return keyword

    def add_values(self, name: str, values: Any, keyword: str) -> None:
        """Add the ``values`` of the argument ``keyword`` as the column ``name``."""
        self.check_index(values, f"`{keyword}`")
        self._append_column(name, convert_column(values, f"`{keyword}`"), f"`{keyword}`")
        self.original_values[name] = values

    def add_alias(self, name: str, existing_name: str, keyword: str) -> None:
        """Add the column ``existing_name`` again, as ``name``."""
        if existing_name in self.deferred_errors:
            raise self.deferred_errors[existing_name]
        column = dict(self.columns).get(existing_name)
        if column is None:
            raise InputError(f'`{keyword}`: {self.name} has no column "{existing_name}"')
        self.columns.append((name, column))

    def add_matrix(self, values: Any, prefix: str, keyword: str) -> list[str]:
        """Add each column of a data frame or a matrix, and return their names."""
        columns: Iterable[tuple[str, Column]]
        if is_frame(values):
            self.check_index(values, f"`{keyword}`")
            frame = Table(values)
            for error in frame.deferred_errors.values():
                raise error
            columns = frame.columns
        else:
            try:
                matrix = convert_to_array(values)
            except ValueError as error:
                raise InputError(f"`{keyword}`: {error}") from None
            if matrix.ndim != 2:
                raise InputError(f"`{keyword}` must have 2 dimensions, not shape {matrix.shape}")
            columns = (
                (str(index), convert_column(column, f"`{keyword}`"))
                for index, column in enumerate(matrix.T)
            )
        used_names = {name.lower() for name, _ in self.columns}
        names = []
        for suffix, column in columns:
            names.append(prefix + suffix)
            if names[-1].lower() in used_names:
                raise InputError(f'`{keyword}`: {self.name} already has a column "{names[-1]}"')
            self._append_column(names[-1], column, f"`{keyword}`")
        return names

    def add_placeholder(self, name: str, row_count: int) -> None:
        """Add a column that stands for data which only an estimator reads."""
        self._append_column(name, Column.from_row_count(row_count), "`data`")

    def check_index(self, values: Any, description: str) -> None:
        """Raise an error if ``values`` has another pandas index than earlier values."""
        if not is_instance(values, "pandas", "Series", "DataFrame"):
            return
        self._first_index = self._first_index or (description, values.index)
        first_description, index = self._first_index
        if len(index) == len(values) and not index.equals(values.index):
            raise InputError(
                f"{description} and {first_description} have different pandas indexes, "
                "but values are paired by position\n"
                "hint: align them with reindex(), or pass to_numpy() to ignore an index"
            )

    def _add_data_column(self, name: str, values: Any) -> None:
        description = f'{self.name}, column "{name}"'
        self.check_index(values, description)
        try:
            column = convert_column(values, description)
        except InputError as error:
            if isinstance(values, str) or not hasattr(values, "__len__"):
                raise
            self.deferred_errors[name] = error
            column = Column.from_row_count(count_rows(values))
        self._append_column(name, column, description)
        self.original_values[name] = values

    def _append_column(self, name: str, column: Column, description: str) -> None:
        if self.row_count not in (None, len(column)):
            raise InputError(
                f"{description} has {len(column)} values, "
                f'but "{self.columns[0][0]}" has {self.row_count}'
            )
        self.columns.append((name, column))
