"""Adapters through which native code fits the caller's estimators and calls its splitter.

Native code passes row indices and class codes. The adapters convert them to the caller's own rows
and labels, and validate what comes back.
"""

import contextlib
import copy
import importlib.util
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from outsample._columns import convert_to_array, is_instance
from outsample._errors import InputError
from outsample._table import Table, is_frame

Rows = NDArray[np.intp]
Codes = NDArray[np.uint32]


def take_rows(features: Any, rows: Rows) -> Any:
    """Return the given ``rows`` of ``features``, in the same type of container."""
    if is_instance(features, "pandas", "DataFrame", "Series") or hasattr(features, "num_rows"):
        return features.take(rows)
    if isinstance(features, list | tuple):
        return [features[row] for row in rows.tolist()]
    return features[rows]


@dataclass
class BoundData:
    """The caller's data, with the roles that a command gave to its columns."""

    features: Any
    target: NDArray[Any]
    groups: NDArray[Any] | None
    # The caller's label for each class code; empty for regression.
    classes: NDArray[Any]

    def encode_labels(self, labels: Any, method: str) -> Codes:
        """Return the class code of each of ``labels``, which ``method`` returned."""
        code_by_label = {label: code for code, label in enumerate(self.classes.tolist())}
        try:
            codes = map(code_by_label.__getitem__, np.asarray(labels).tolist())
            return np.fromiter(codes, np.uint32)
        except KeyError as error:
            raise InputError(f"{method} gave {error}, which is not a class of `target`") from None


class CallerData:
    """The ``data`` argument as the caller passed it, and the table that was built from it."""

    def __init__(self, data: Any, table: Table) -> None:
        self._data = data.tocsr() if hasattr(data, "tocsr") else data
        self._table = table
        self._bound: BoundData | None = None

    def bind(
        self, features: list[str], target: str, group: str | None, class_rows: list[int]
    ) -> BoundData:
        """Select the named columns. ``class_rows`` has a row of each class."""
        if self._bound is None:
            target_values = self._get_values(target)
            self._bound = BoundData(
                self._select_features(features),
                target_values,
                None if group is None else self._get_values(group),
                np.array(target_values[class_rows].tolist()),
            )
        return self._bound

    def _find_column(self, name: str) -> int:
        """Return the index of the column that native code calls ``name``."""
        names = [column_name for column_name, _ in self._table.columns]
        if name in names:
            return names.index(name)
        # Native code trims names, and calls the field `b` of a struct `a` "a.b".
        return next(
            index
            for index, other in enumerate(names)
            if name == other.strip() or name.startswith(f"{other}.")
        )

    def _get_values(self, name: str) -> NDArray[Any]:
        name, _ = self._table.columns[self._find_column(name)]
        values = self._table.original_values.get(name)
        return convert_to_array(self._data[name] if values is None else values).reshape(-1)

    def _select_features(self, features: list[str]) -> Any:
        data = self._data
        if not is_frame(data):
            if features == [MATRIX_COLUMN]:
                return data
            matrix = data if hasattr(data, "tocsr") else convert_to_array(data)
            return matrix[:, [int(name.removeprefix(MATRIX_COLUMN)) for name in features]]
        indices = list(dict.fromkeys(map(self._find_column, features)))
        names = [self._table.columns[index][0] for index in indices]
        if is_instance(data, "pandas", "DataFrame"):
            return data.iloc[:, indices]
        if is_instance(data, "polars", "DataFrame"):
            return data[:, indices]
        if is_instance(data, "pyarrow", "Table"):
            return data.select(indices)
        columns = {name: self._table.original_values[name] for name in names}
        if importlib.util.find_spec("pandas") is None:
            arrays = [convert_to_array(values) for values in columns.values()]
            has_text = any(array.dtype.kind not in "biuf" for array in arrays)
            return np.column_stack([a.astype(object) if has_text else a for a in arrays])
        import pandas as pd

        return pd.DataFrame(columns)


# The name of a matrix that is passed whole, and the prefix of its columns if they are read.
MATRIX_COLUMN = "x"


def is_classifier(estimator: Any) -> bool:
    """Return whether ``estimator`` is a classifier and not a regressor."""
    if isinstance(estimator, type):
        raise InputError(f"`model` must be an instance, such as {estimator.__name__}()")
    name = type(estimator).__name__
    if not hasattr(estimator, "fit"):
        raise InputError(f"`model` must be a spec or have fit() and predict(), but it is a {name}")
    kind = getattr(estimator, "_estimator_type", None)
    if kind is None and hasattr(estimator, "__sklearn_tags__"):
        kind = estimator.__sklearn_tags__().estimator_type
    if kind is None and hasattr(estimator, "predict_proba"):
        kind = "classifier"
    if kind not in ("classifier", "regressor"):
        raise InputError(
            f"`model` is a {name}, which is neither a classifier nor a regressor\n"
            "hint: derive it from scikit-learn's ClassifierMixin or RegressorMixin, "
            'or set its _estimator_type to "classifier" or "regressor"'
        )
    return bool(kind == "classifier")


def _clone_estimator(estimator: Any) -> Any:
    sklearn = sys.modules.get("sklearn")
    return copy.deepcopy(estimator) if sklearn is None else sklearn.clone(estimator, safe=False)


def _get_weight_parameter(estimator: Any) -> str:
    """Return the parameter of ``fit`` that takes the weights. A pipeline's is its last step's."""
    if not is_instance(estimator, "sklearn.pipeline", "Pipeline"):
        return "sample_weight"
    if sys.modules["sklearn"].get_config()["enable_metadata_routing"]:
        return "sample_weight"
    name, last_step = estimator.steps[-1]
    return f"{name}__{_get_weight_parameter(last_step)}"


def capture_configuration() -> Callable[[], contextlib.AbstractContextManager[Any]]:
    """Return a context that applies this thread's scikit-learn configuration to another thread."""
    sklearn = sys.modules.get("sklearn")
    if sklearn is None:
        return contextlib.nullcontext
    configuration = sklearn.get_config()
    return lambda: sklearn.config_context(**configuration)


@dataclass
class EstimatorAdapter:
    """An estimator. ``bind`` and then ``fit`` each return a new adapter."""

    estimator: Any
    caller_data: CallerData
    # For each hyperparameter, the value that each text of the grid stands for.
    grid: Mapping[str, Mapping[str, Any]]
    apply_configuration: Callable[[], contextlib.AbstractContextManager[Any]] = field(
        default_factory=capture_configuration
    )
    bound_data: BoundData | None = None

    @property
    def data(self) -> BoundData:
        """The data, once ``bind`` has been called."""
        assert self.bound_data is not None
        return self.bound_data

    def with_parameter(self, key: str, text: str) -> Self:
        """Return the estimator with the hyperparameter ``key`` set to a value of the grid."""
        estimator = _clone_estimator(self.estimator)
        try:
            estimator.set_params(**{key: _clone_estimator(self.grid[key][text])})
        except ValueError as error:
            raise InputError(f"`grid`: {error}") from error
        return replace(self, estimator=estimator)

    def bind(self, *layout: Any) -> Self:
        """Return the adapter for the arguments of ``CallerData.bind``."""
        return replace(self, bound_data=self.caller_data.bind(*layout))

    def fit(self, rows: Rows, target: NDArray[Any], weights: NDArray[np.float64] | None) -> Self:
        """Fit a clone to ``rows``. ``target`` has their values or class codes."""
        with self.apply_configuration():
            estimator = _clone_estimator(self.estimator)
            parameters = {} if weights is None else {_get_weight_parameter(estimator): weights}
            if len(self.data.classes):
                target = self.data.classes[target]
            estimator.fit(take_rows(self.data.features, rows), target, **parameters)
        return replace(self, estimator=estimator)

    def predict(self, rows: Rows) -> NDArray[Any]:
        """Return the predicted value or class code of each of ``rows``."""
        predicted = self._call_method("predict", rows)
        if predicted.shape not in ((len(rows),), (len(rows), 1)):
            raise self._create_shape_error("predict", predicted, (len(rows),))
        if len(self.data.classes):
            return self.data.encode_labels(predicted.ravel(), self._describe_method("predict"))
        return predicted.ravel().astype(np.float64)

    def compute_scores(self, rows: Rows) -> tuple[NDArray[np.float64], bool] | None:
        """Return a score for each row and class code, and whether they are probabilities."""
        are_probabilities = hasattr(self.estimator, "predict_proba")
        method = "predict_proba" if are_probabilities else "decision_function"
        if not len(self.data.classes) or not hasattr(self.estimator, method):
            return None
        scores = self._call_method(method, rows).astype(np.float64)
        if scores.ndim == 1 and not are_probabilities:
            scores = np.column_stack([-scores, scores])
        labels = getattr(self.estimator, "classes_", None)
        if labels is None:
            labels = np.sort(self.data.classes)
        codes = self.data.encode_labels(labels, self._describe_method(method))
        if scores.shape != (len(rows), len(codes)):
            raise self._create_shape_error(method, scores, (len(rows), len(codes)))
        # A class that the training rows lack gets the lowest score.
        lowest_score = 0.0 if are_probabilities else np.finfo(np.float64).min
        matrix = np.full((len(rows), len(self.data.classes)), lowest_score)
        matrix[:, codes] = scores
        return matrix, are_probabilities

    def _call_method(self, method: str, rows: Rows) -> NDArray[Any]:
        with self.apply_configuration():
            output = getattr(self.estimator, method)(take_rows(self.data.features, rows))
        return convert_to_array(output)

    def _describe_method(self, method: str) -> str:
        return f"{type(self.estimator).__name__}.{method}()"

    def _create_shape_error(
        self, method: str, output: NDArray[Any], expected_shape: tuple[int, ...]
    ) -> InputError:
        return InputError(
            f"{self._describe_method(method)} gave shape {output.shape}, expected {expected_shape}"
        )


@dataclass
class SplitterAdapter:
    """A scikit-learn splitter, or a list of training and test indices."""

    splitter: Any
    caller_data: CallerData
    bound_data: BoundData | None = None

    def bind(self, *layout: Any) -> Self:
        """Return the adapter for the arguments of ``CallerData.bind``."""
        return replace(self, bound_data=self.caller_data.bind(*layout))

    def split(self, rows: Rows, class_codes: Codes | None) -> list[list[NDArray[np.uintp]]]:
        """Return the training and test indices of each split, as positions in ``rows``."""
        data = self.bound_data
        assert data is not None
        splits: Iterable[Any] = self.splitter
        if hasattr(self.splitter, "split"):
            splits = self.splitter.split(
                take_rows(data.features, rows),
                data.target[rows] if class_codes is None else data.classes[class_codes],
                None if data.groups is None else data.groups[rows],
            )
        elif len(rows) != len(data.target):
            raise InputError(
                f"`cv` lists indices into all {len(data.target)} rows, but {len(rows)} are to be "
                "split\nhint: pass a splitter, which can also split filtered or training rows"
            )
        return [_convert_split(split, len(rows)) for split in splits]


def _convert_split(split: Any, row_count: int) -> list[NDArray[np.uintp]]:
    sides = [np.asarray(side) for side in split] if isinstance(split, Iterable) else []
    sides = [np.flatnonzero(side) if side.dtype == np.bool_ else side for side in sides]
    if len(sides) != 2 or not all(
        side.ndim == 1 and side.dtype.kind in "iu" and np.all((side >= 0) & (side < row_count))
        for side in sides
    ):
        raise InputError(
            f"each split of `cv` must be two arrays of row indices from 0 to {row_count - 1}"
        )
    return [side.astype(np.uintp) for side in sides]
