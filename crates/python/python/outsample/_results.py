"""The results of the command functions."""

import functools
import html
import json
import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from outsample import _native
from outsample._records import (
    BootstrapSettings,
    Comparison,
    Decomposition,
    Dependence,
    FitVerdict,
    FriedmanTest,
    HoeffdingBound,
    LearningCurvePoint,
    MetricResult,
    ModelResult,
    ParameterGrid,
    PermutationTest,
    RankedModel,
    Record,
    RequirementResult,
    Slice,
    SplitSizes,
)

if TYPE_CHECKING:
    import pandas as pd

# An inline frame keeps the report's style sheet apart from the notebook's. Where the notebook runs
# no scripts, the frame keeps its initial height and scrolls.
_FRAME_TEMPLATE = (
    '<iframe title="outsample report" srcdoc="{page}" width="100%" height="720" '
    'style="border:0;resize:vertical" onload="const page = this.contentDocument.documentElement; '
    "new ResizeObserver(() => this.style.height = page.offsetHeight + 2 + 'px').observe(page)\">"
    "</iframe>"
)


def _list_metric_rows(models: Iterable[ModelResult], **keys: Any) -> Iterator[dict[str, Any]]:
    for model in models:
        for name, result in model.metrics.items():
            bounds = {"value": result.value, "low": result.low, "high": result.high}
            yield {"model": model.name, "metric": name} | keys | bounds | result._fields


class Result(Record):
    """The result of a command. ``str()`` gives its report, and a notebook displays it as HTML."""

    _command: ClassVar[str]

    schema: int
    source: str
    rows: float
    """The number of rows used, or the sum of their counts."""
    filtered: int
    dropped: int
    dropped_by_column: dict[str, int]
    requirements: list[RequirementResult]

    def __init__(
        self, report: _native.Report, text_format: str, digits: int | None, input_paths: list[str]
    ) -> None:
        self._report = report
        self._text_format = text_format
        self._digits = digits
        self._input_paths = input_paths

    @functools.cached_property
    def _fields(self) -> dict[str, Any]:  # type: ignore[override]
        return self.to_dict()

    @property
    def passed(self) -> bool:
        """Whether every model meets every condition of ``require``."""
        return all(requirement.passed for requirement in self.requirements)

    def to_dict(self) -> dict[str, Any]:
        """Return the command's JSON as a dict."""
        fields: dict[str, Any] = json.loads(self._report.to_json(False))
        return fields

    def to_pandas(self) -> "pd.DataFrame":
        """Return a data frame with a row for each model and metric."""
        import pandas as pd

        frame = pd.DataFrame(list(self._list_rows()))
        numeric_columns = frame.columns.intersection(["value", "low", "high"])
        return frame.astype(dict.fromkeys(numeric_columns, float))

    def to_markdown(self) -> str:
        """Return the report as Markdown."""
        return self._report.render("markdown", self._digits)

    def to_html(self) -> str:
        """Return the report as a self-contained HTML page with its figures."""
        return self._report.render("html", self._digits)

    def write_report(self, path: str | os.PathLike[str]) -> None:
        """Write the HTML page to ``path``."""
        self._report.write_html(os.fspath(path), self._input_paths, self._digits)

    def _list_rows(self) -> Iterable[dict[str, Any]]:
        raise NotImplementedError

    def __str__(self) -> str:
        if self._text_format == "json":
            return self._report.to_json(False)
        return self._report.render(self._text_format, self._digits).rstrip("\n")

    def __repr__(self) -> str:
        return self._report.render("text", self._digits).rstrip("\n")

    def _repr_html_(self) -> str:
        return _FRAME_TEMPLATE.format(page=html.escape(self.to_html()))

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_report": self._report.to_json(True)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._report = _native.restore_report(self._command, state["_report"])


class ScoreResult(Result):
    """The result of `score`."""

    _command = "score"

    task: str
    positive: str | None
    weight: str | None
    dependence: Dependence
    bootstrap: BootstrapSettings | None
    folds: list[str]
    level: float
    models: list[ModelResult]
    comparisons: list[Comparison]
    leave_one_out: bool
    trivial: str | None
    """What the constant baseline predicts."""
    slices: list[Slice]
    notes: list[str]

    def _list_rows(self) -> Iterable[dict[str, Any]]:
        return _list_metric_rows(self.models)


class TrainingResult(Result):
    """The fields that the results of `validate`, `tune` and `diagnose` share."""

    target: str
    positive: str | None
    features: list[str]
    left_out: list[str]
    splitting: str
    splits_counted_rows: bool
    level: float


class ValidateResult(TrainingResult):
    """The result of `validate`."""

    _command = "validate"

    splits: list[SplitSizes]
    models: list[ModelResult]
    comparisons: list[Comparison]
    leave_one_out: bool
    hoeffding: HoeffdingBound | None

    def _list_rows(self) -> Iterable[dict[str, Any]]:
        return _list_metric_rows(self.models)


class TuneResult(TrainingResult):
    """The result of `tune`."""

    _command = "tune"

    splits: list[SplitSizes]
    grid: list[ParameterGrid]
    candidates: list[ModelResult]
    best: str
    """The name of the best candidate by the first metric."""
    best_params: dict[str, Any]
    """The values of ``grid`` that the best candidate has, for ``set_params``."""
    nested: dict[str, MetricResult]
    """The metrics of the whole search, which are free of selection bias."""
    leave_one_out: bool

    def _list_rows(self) -> Iterable[dict[str, Any]]:
        nested = ModelResult({"name": "nested", "metrics": self._fields["nested"]})
        return _list_metric_rows([*self.candidates, nested])


class DiagnoseResult(TrainingResult):
    """The result of `diagnose`. Its data frame has a row for each point of its curves."""

    _command = "diagnose"

    model: str
    metric: str
    time: str | None
    """The time column, given or detected, whose order the permutations preserve."""
    verdict: FitVerdict
    learning_curve: list[LearningCurvePoint]
    permutation: PermutationTest
    decomposition: Decomposition
    grid: ParameterGrid | None
    validation_curve: list[ModelResult]

    def _list_rows(self) -> Iterable[dict[str, Any]]:
        for point in self.learning_curve:
            model = {"name": self.model, "metrics": {self.metric: point.estimate._fields}}
            yield from _list_metric_rows([ModelResult(model)], rows=point.rows)
        yield from _list_metric_rows(self.validation_curve, rows=self.learning_curve[-1].rows)


class CompareResult(Result):
    """The result of `compare`."""

    _command = "compare"

    over: str
    folds: int | None
    test_size: float | None
    direction: str
    level: float
    models: list[RankedModel]
    comparisons: list[Comparison]
    friedman: FriedmanTest | None
    note: str | None

    def _list_rows(self) -> Iterable[dict[str, Any]]:
        metric = self.comparisons[0].metric
        for model in self.models:
            yield {"model": model.name, "metric": metric, "value": model.mean, "rank": model.rank}


class Split(NamedTuple):
    """The row indices of one split. A bootstrap's ``train`` has repeats."""

    train: NDArray[np.intp]
    test: NDArray[np.intp]


class SplitResult(Result):
    """The result of `split`. Its data frame has the sizes of each split."""

    _command = "split"

    splitting: str

    @functools.cached_property
    def splits(self) -> list[Split]:
        """The rows of each split, which also serve as ``cv`` in scikit-learn."""
        return [Split(*rows) for rows in self._report.list_splits()]

    def _list_rows(self) -> Iterable[dict[str, Any]]:
        for index, split in enumerate(self.splits):
            yield {"split": index, "train": len(split.train), "test": len(split.test)}
