"""The types of the arguments."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol


class ArrowStream(Protocol):
    """A data frame or a column with the Arrow stream interface."""

    def __arrow_c_stream__(self) -> object: ...


class Array(Protocol):
    """A NumPy array, a pandas object or a CPU tensor."""

    def __array__(self) -> Any: ...


class SparseMatrix(Protocol):
    """A SciPy sparse matrix or array."""

    def toarray(self) -> Any: ...


class Estimator(Protocol):
    """A classifier or a regressor with scikit-learn's interface."""

    def fit(self, X: Any, y: Any, /) -> object: ...

    def predict(self, X: Any, /) -> Any: ...


class CrossValidator(Protocol):
    """A splitter with scikit-learn's interface."""

    def split(self, X: Any, y: Any, groups: Any, /) -> Iterable[Any]: ...


Path = str | os.PathLike[str]
Values = Sequence[Any] | Array | ArrowStream | SparseMatrix
Data = Path | Mapping[str, Any] | Values
# A column's name, or its values.
Column = str | Values
# One column, a list of them, or a dict of named ones.
Columns = Column | Mapping[str, Column]
Names = str | Iterable[str]
Label = str | int | float | bool
Model = str | Estimator
Splits = CrossValidator | Iterable[tuple[Any, Any]]
Grid = Mapping[str, Any]
LabelMap = Mapping[Any, Any] | Names
Scheme = Literal["kfold", "holdout", "loo", "bootstrap", "timeseries"]
LabelCase = Literal["keep", "fold"]
Format = Literal["text", "json", "markdown", "csv"]
