"""Converts the arguments of a command function to a request, and runs it."""

import itertools
import numbers
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import numpy as np

from outsample import _native
from outsample._columns import is_instance
from outsample._errors import InputError
from outsample._estimators import (
    MATRIX_COLUMN,
    CallerData,
    EstimatorAdapter,
    SplitterAdapter,
    is_classifier,
)
from outsample._progress import ProgressLine
from outsample._results import Result
from outsample._table import Table, TableSource, count_rows, is_frame, is_path

ResultType = TypeVar("ResultType", bound=Result)
KeywordValue = bool | str | list[str]

# The keywords that take a column's name or its values.
_COLUMN_KEYWORDS = {
    "truth",
    "target",
    "weight",
    "count",
    "group",
    "time",
    "by",
    "fold",
    "id",
    "stratify",
}
# The keywords of `score` that take several columns.
_MULTIPLE_COLUMN_KEYWORDS = {"pred", "score", "proba", "confidence", "group"}
_FILE_FORMAT_KEYWORDS = ("delimiter", "decimal", "encoding", "sheet", "header")
# The keywords that `cv` replaces, with their defaults.
_SPLIT_DEFAULTS = dict.fromkeys(("split", "folds", "test_size", "repeats", "gap", "numpy_seed")) | {
    "shuffle": True,
    "stratify": True,
}
_FORMATS = ("text", "json", "markdown", "csv")
_MAX_THREAD_COUNT = 1024
_MAX_DIGITS = 17


def format_value(value: Any) -> str:
    """Format a scalar as the command line takes it."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return str(value)


def _convert_keyword(keyword: str, value: Any) -> KeywordValue:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Mapping):
        if keyword != "map":
            raise InputError(f"`{keyword}` cannot be a dict")
        return [f"{format_value(old)}={format_value(new)}" for old, new in value.items()]
    is_scalar = isinstance(value, str) or getattr(value, "ndim", None) == 0
    if isinstance(value, Iterable) and not is_scalar:
        return [format_value(item) for item in value]
    return format_value(value)


def _check_integer(keyword: str, value: Any, low: int, high: int) -> int | None:
    if value is None:
        return None
    if not isinstance(value, numbers.Integral) or not low <= int(value) <= high:
        raise InputError(f"`{keyword}` is {value!r}: it must be an integer from {low} to {high}")
    return int(value)


def _check_path(keyword: str, path: Any) -> str | None:
    if path is not None and not is_path(path):
        raise InputError(f"`{keyword}` must be a path, not {type(path).__name__}")
    return None if path is None else os.fsdecode(path)


def _format_object(value: Any) -> str:
    return " ".join(str(value).split())


def expand_grid(grid: Mapping[str, Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Return the hyperparameters of each candidate, in the order that results list them."""
    combinations = itertools.product(*(values.values() for values in grid.values()))
    return [dict(zip(grid, values)) for values in combinations]


class Request:
    """A command and its arguments. The native module reads the public attributes.

    The constructor removes the arguments that are not options of the command from ``arguments``,
    and passes the others on by name.
    """

    def __init__(self, command: str, arguments: Mapping[str, Any]) -> None:
        self.command = command
        self._arguments = {key: value for key, value in arguments.items() if value is not None}
        self._tables: list[Table] = []
        self._loaded_path: str | None = None
        self.inputs: list[TableSource] = []
        self.truth_input: TableSource | None = None
        self.keywords: list[tuple[str, KeywordValue]] = []
        self.models: list[tuple[str | None, str] | tuple[str, bool, EstimatorAdapter]] = []
        self.grid_values: dict[str, dict[str, Any]] = {}
        self.splitter: tuple[str, SplitterAdapter] | None = None
        self.allows_parallel_calls = False

        pop = self._pop_argument
        self.thread_count = _check_integer("threads", pop("threads"), 1, _MAX_THREAD_COUNT)
        self.digits = _check_integer("digits", pop("digits"), 0, _MAX_DIGITS)
        self.report_path = _check_path("report", pop("report"))
        self.plot_directory = _check_path("plots", pop("plots"))
        self.predictions_path = _check_path("predictions", pop("predictions"))
        self.split_path = _check_path("out", pop("out"))
        self.computes_figures = bool(pop("figures"))
        self._format = pop("format") or "text"
        if self._format not in _FORMATS:
            raise InputError(f"`format` is {self._format!r}: it must be {', '.join(_FORMATS)}")

        data = pop("data")
        if command in ("validate", "tune", "diagnose"):
            self._set_training_data(data)
        else:
            self._set_tables(data)
        for keyword, value in self._arguments.items():
            self.keywords.append((keyword, _convert_keyword(keyword, value)))

    @property
    def grid(self) -> list[tuple[str, list[str]]]:
        """Each hyperparameter and the texts of its values."""
        return [(key, list(values)) for key, values in self.grid_values.items()]

    def run(self, result_type: type[ResultType]) -> ResultType:
        """Run the command."""
        try:
            with ProgressLine() as progress_line:
                report = _native.run_command(self, progress_line.update)
        except InputError as error:
            for table in self._tables:
                if error.column in table.deferred_errors:
                    raise table.deferred_errors[error.column] from None
            raise
        sources = [*self.inputs, self.truth_input, self._loaded_path]
        input_paths = [os.path.abspath(source) for source in sources if isinstance(source, str)]
        return result_type(report, self._format, self.digits, input_paths)

    def _pop_argument(self, keyword: str) -> Any:
        return self._arguments.pop(keyword, None)

    def _open_table(self, data: Any, name: str = "data") -> Table:
        self._tables.append(Table(data, name))
        return self._tables[-1]

    def _convert_source(self, data: Any, name: str) -> TableSource:
        return os.fsdecode(data) if is_path(data) else self._open_table(data, name).to_source()

    def _set_tables(self, data: Any) -> None:
        """Set the inputs of ``score``, ``compare`` or ``split``."""
        if self._arguments.get("stratify") is True:
            raise InputError("`stratify` must be a column or its values")
        truth_data = self._pop_argument("truth_file")
        if truth_data is not None:
            self.truth_input = self._convert_source(truth_data, "truth")
        is_list = isinstance(data, list | tuple) and self.command != "split"
        if is_list and data and all(is_path(item) or is_frame(item) for item in data):
            self.inputs = [self._convert_source(item, f"data_{i}") for i, item in enumerate(data)]
            self._add_value_keywords(None)
        elif is_path(data):
            self.inputs = [os.fsdecode(data)]
            self._add_value_keywords(None)
        else:
            if self.command == "split" and data is not None and not is_frame(data):
                table = self._open_table(None)
                table.add_placeholder(MATRIX_COLUMN, count_rows(data))
            else:
                table = self._open_table(data)
            self._add_value_keywords(table)
            self.inputs = [table.to_source()]

    def _add_value_keywords(self, table: Table | None) -> None:
        """Add the keywords that hold values to ``table``, and replace them by column names."""
        data_columns = {name for name, _ in table.columns} if table else set()
        for keyword, value in self._arguments.items():
            if isinstance(value, str | bool):
                continue
            if self.command == "score" and keyword in _MULTIPLE_COLUMN_KEYWORDS:
                columns = _list_columns(keyword, value, table, data_columns, self._arguments)
                names = [self._add_column(table, keyword, *column) for column in columns]
                self._arguments[keyword] = names
            elif keyword in _COLUMN_KEYWORDS:
                self._arguments[keyword] = self._add_column(table, keyword, None, value)
            elif self.command == "score" and keyword == "features" and not _has_names(value):
                prefix = "" if is_frame(value) else MATRIX_COLUMN
                names = _require_table(table, keyword).add_matrix(value, prefix, keyword)
                self._arguments[keyword] = names

    def _add_column(self, table: Table | None, keyword: str, name: str | None, values: Any) -> str:
        """Return the name of the column with ``values``, which is ``name`` if that is given."""
        if isinstance(values, str | numbers.Integral) and name in (None, values):
            return str(values)
        table = _require_table(table, keyword)
        if name is not None and table.has_column(name):
            raise InputError(f'`{keyword}`: the name "{name}" is already that of another column')
        name = name or table.choose_name(keyword, values)
        if isinstance(values, str):
            table.add_alias(name, values, keyword)
        elif keyword == "proba" and is_frame(values):
            name += "_"
            table.add_matrix(values, name, keyword)
        else:
            table.add_values(name, values, keyword)
        return name

    def _set_training_data(self, data: Any) -> None:
        """Set the input, the models and the splitter of ``validate``, ``tune`` or ``diagnose``."""
        models = _name_models(
            self._pop_argument("model"), allows_several=self.command == "validate"
        )
        splitter = self._pop_argument("cv")
        has_estimator = any(not isinstance(model, str) for _, model in models)
        has_spec = any(isinstance(model, str) for _, model in models)
        self._set_job_count(has_estimator)
        self._set_grid(has_spec)
        calls_python = has_estimator or splitter is not None
        has_values = any(
            not isinstance(self._arguments.get(keyword, ""), str | bool)
            for keyword in _COLUMN_KEYWORDS
        )
        if is_path(data) and not calls_python and not has_values:
            self.inputs = [os.fsdecode(data)]
            self.models = [(name, model) for name, model in models]
            return

        name = "data"
        if is_path(data):
            name, data = self._load_file(data)
        elif calls_python:
            data = _materialize_stream(data)
        table = self._open_table(data if is_frame(data) else None, name)
        if not is_frame(data):
            table.check_index(data, "`data`")
            if has_spec or self._arguments.keys() & {"features", "exclude", "where"}:
                table.add_matrix(data, MATRIX_COLUMN, "data")
            else:
                table.add_placeholder(MATRIX_COLUMN, count_rows(data))
        self._add_value_keywords(table)
        self.inputs = [table.to_source()]
        caller_data = CallerData(data, table)
        for model_name, model in models:
            if isinstance(model, str):
                self.models.append((model_name, model))
            else:
                adapter = EstimatorAdapter(model, caller_data, self.grid_values)
                self.models.append((str(model_name), is_classifier(model), adapter))
        if splitter is not None:
            self._set_splitter(splitter, caller_data)

    def _load_file(self, path: Any) -> tuple[str, dict[str, Any]]:
        """Read a file or an embedded data set into memory, and return its name and its columns."""
        keywords = [
            (keyword, _convert_keyword(keyword, self._arguments.pop(keyword)))
            for keyword in _FILE_FORMAT_KEYWORDS
            if keyword in self._arguments
        ]
        name, default_target, columns = read_table(path, keywords)
        self._loaded_path = os.fsdecode(path)
        for output in filter(None, [self.report_path, self.predictions_path]):
            if os.path.exists(output) and os.path.exists(path) and os.path.samefile(output, path):
                raise InputError(f"{output}: this output would replace the input")
        if default_target is not None:
            self._arguments.setdefault("target", default_target)
        return name, columns

    def _set_job_count(self, has_estimator: bool) -> None:
        job_count = _check_integer(
            "n_jobs", self._pop_argument("n_jobs"), -_MAX_THREAD_COUNT, _MAX_THREAD_COUNT
        )
        if job_count is None:
            # One thread fits estimators in a reproducible order.
            self.thread_count = self.thread_count or (1 if has_estimator else None)
            return
        if job_count == 0:
            raise InputError("`n_jobs` is 0: it must be positive, or -1 for all cores")
        if self.thread_count is not None:
            raise InputError("`n_jobs` cannot be combined with `threads`")
        if job_count < 0:
            job_count = max(_native.count_cores() + 1 + job_count, 1)
        self.thread_count = job_count
        self.allows_parallel_calls = job_count > 1

    def _set_grid(self, has_spec: bool) -> None:
        grid = self._pop_argument("grid")
        if grid is None:
            return
        if not isinstance(grid, Mapping):
            raise InputError('`grid` must be a dict of lists, such as {"alpha": [0.1, 1, 10]}')
        for key, values in grid.items():
            is_scalar = isinstance(values, str) or not isinstance(values, Iterable)
            values = [values] if is_scalar else list(values)
            texts = list(map(format_value if has_spec else _format_object, values))
            if not values or len(set(texts)) < len(values):
                raise InputError(f'`grid`: "{key}" must have one or more distinct values')
            self.grid_values[str(key)] = dict(zip(texts, values))

    def _set_splitter(self, splitter: Any, caller_data: CallerData) -> None:
        # `diagnose` also draws its permutations and samples from `seed`.
        defaults = _SPLIT_DEFAULTS | ({} if self.command == "diagnose" else {"seed": None})
        for keyword, default in defaults.items():
            if self._arguments.get(keyword, default) is not default:
                raise InputError(f"`cv` cannot be combined with `{keyword}`")
        if isinstance(splitter, str) or not (
            hasattr(splitter, "split") or isinstance(splitter, Iterable)
        ):
            raise InputError(
                f"`cv` is {splitter!r}: it must be a splitter or a list of (train, test) indices\n"
                "hint: pass the number of folds as `folds`"
            )
        if hasattr(splitter, "split"):
            self.splitter = (type(splitter).__name__, SplitterAdapter(splitter, caller_data))
        else:
            self.splitter = ("a list of indices", SplitterAdapter(list(splitter), caller_data))


def read_table(
    path: Any, keywords: list[tuple[str, KeywordValue]]
) -> tuple[str, str | None, dict[str, Any]]:
    """Return the name, the default target and the arrays of a file or an embedded data set."""
    name, default_target, columns = _native.read_table(os.fsdecode(path), keywords)
    arrays = {}
    for column_name, values in columns:
        array = np.array(values, object) if isinstance(values, list) else values
        is_integral = array.dtype.kind == "f" and np.all(
            (array == array.round()) & (abs(array) < 2**53)
        )
        arrays[column_name] = array.astype(np.int64) if is_integral else array
    return name, default_target, arrays


def _materialize_stream(data: Any) -> Any:
    """Return a data frame that can be indexed by row. A query or a reader is run once."""
    is_indexable = (
        isinstance(data, Mapping | np.ndarray)
        or is_instance(data, "pandas", "DataFrame")
        or is_instance(data, "polars", "DataFrame")
    )
    if is_indexable or not is_frame(data):
        return data
    import pyarrow as pa

    return pa.table(data)


def _require_table(table: Table | None, keyword: str) -> Table:
    if table is None:
        raise InputError(
            f"`{keyword}` must name columns, because `data` is not one in-memory table"
        )
    return table


def _has_names(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)


def _list_columns(
    keyword: str,
    value: Any,
    table: Table | None,
    data_columns: set[str],
    arguments: Mapping[str, Any],
) -> list[tuple[str | None, Any]]:
    """Return the columns that ``value`` gives: each has an optional name, and values or a name."""
    if isinstance(value, Mapping):
        return [(str(name), values) for name, values in value.items()]
    if not isinstance(value, list | tuple) or not value:
        return [(None, value)]
    if _has_names(value):
        # Strings are labels if there is one for each row and they are not all column names.
        are_labels = table is not None and (
            not data_columns or (len(value) == table.row_count and not data_columns >= set(value))
        )
        return [(None, value)] if are_labels else [(None, name) for name in value]
    has_matrices = keyword == "proba" or (keyword == "pred" and arguments["task"] == "multilabel")
    if all(getattr(item, "ndim", 0) >= (2 if has_matrices else 1) for item in value):
        return [
            (None if getattr(values, "name", None) else f"{keyword}_{index}", values)
            for index, values in enumerate(value)
        ]
    return [(None, value)]


def _name_models(model: Any, allows_several: bool) -> list[tuple[str | None, Any]]:
    """Return each model with its name. A spec without a name is named after itself."""
    if model is None or (isinstance(model, Mapping | list | tuple) and not model):
        raise InputError("`model` is required")
    if isinstance(model, Mapping | list | tuple) and not allows_several:
        raise InputError("`model` must be one spec or estimator")
    if isinstance(model, Mapping):
        return [(str(name), each) for name, each in model.items()]
    models = model if isinstance(model, list | tuple) else [model]
    names = [None if isinstance(each, str) else _get_class_name(each) for each in models]
    counts = Counter(names)
    return [
        (_format_object(each) if name and counts[name] > 1 else name, each)
        for name, each in zip(names, models)
    ]


def _get_class_name(estimator: Any) -> str:
    if is_instance(estimator, "sklearn.pipeline", "Pipeline") and estimator.steps:
        return _get_class_name(estimator.steps[-1][1])
    return type(estimator).__name__
