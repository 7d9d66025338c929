"""Typed, read-only views of the parts of a result. Each attribute is a key of the JSON."""

import functools
import types
import typing
from typing import TYPE_CHECKING, Any


def _convert_json(value: Any, hint: Any) -> Any:
    """Convert ``value`` to the type ``hint``. An omitted list or dict is empty."""
    origin = typing.get_origin(hint)
    arguments = typing.get_args(hint)
    if origin is list:
        return [_convert_json(item, arguments[0]) for item in value or ()]
    if origin is dict:
        return {key: _convert_json(item, arguments[1]) for key, item in (value or {}).items()}
    if hint is bool:
        return bool(value)
    if value is None:
        return None
    if origin in (types.UnionType, typing.Union):
        return _convert_json(value, arguments[0])
    return hint(value) if isinstance(hint, type) and issubclass(hint, Record) else value


class Record:
    """A JSON object whose keys are attributes. An optional key that is absent is ``None``."""

    _fields: dict[str, Any]

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    @classmethod
    @functools.cache
    def _get_attribute_types(cls) -> dict[str, Any]:
        hints = typing.get_type_hints(cls)
        return {name: hint for name, hint in hints.items() if not name.startswith("_")}

    # Type checkers would accept any attribute if they saw this method.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            hint = self._get_attribute_types().get(name)
            if hint is None:
                raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
            value = self.__dict__[name] = _convert_json(self._fields.get(name), hint)
            return value

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._get_attribute_types()]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._fields == other._fields

    def __repr__(self) -> str:
        names = [name for name in self._get_attribute_types() if name in self._fields]
        arguments = ", ".join(f"{name}={getattr(self, name)!r}" for name in names)
        return f"{type(self).__name__}({arguments})"


class Estimate(Record):
    """A metric's value and its confidence interval."""

    value: float | None
    """The value, or its mean over the splits. It is ``None`` if ``undefined`` gives a cause."""
    low: float | None
    high: float | None
    method: str | None
    """The method of the interval."""
    undefined: str | None
    no_interval: str | None
    """Why there is no interval."""


class MetricResult(Estimate):
    """One metric of one model."""

    trivial: float | None
    """The value of the constant baseline."""
    trivial_p_value: float | None
    splits: list[float | None]
    pooled: float | None
    """The value on all out-of-fold predictions at once."""
    pooled_undefined: str | None
    of_means: float | None
    """For an F score, that of the splits' mean precision and mean recall."""
    train: float | None
    """The mean on the training rows."""
    point_632: float | None
    point_632_plus: float | None


class LinearFit(Record):
    """A linear regression. A redundant feature's coefficient is ``None``."""

    intercept: float
    coefficients: dict[str, float | None]
    rank: int


class Threshold(Record):
    """The score at or above which a row is predicted positive."""

    rule: str
    value: float | None
    cross_fitted: bool


class CountTable(Record):
    """A confusion matrix or a contingency table, with a row for each true label."""

    labels: list[str]
    clusters: list[str]
    counts: list[list[float]]
    cells: list[list[float]]
    """Above 1,000 labels, instead of ``counts``: the row, column and count of each nonzero cell."""


class ClassMetrics(Record):
    """One class's row of the classification report."""

    label: str
    name: str | None
    precision: float | None
    recall: float | None
    f1: float | None
    support: float


class Decomposition(Record):
    """The bias-variance decomposition of the squared error or the error rate."""

    loss: float
    bias: float
    variance: float
    noise: float | None


class ModelResult(Record):
    """One model's metrics, and the counts behind them."""

    name: str
    metrics: dict[str, MetricResult]
    fit: LinearFit | None
    threshold: Threshold | None
    confusion: CountTable | None
    per_class: list[ClassMetrics]
    contingency: CountTable | None
    decomposition: Decomposition | None


class Comparison(Record):
    """Model ``a`` minus model ``b`` in one metric."""

    a: str
    b: str
    metric: str
    difference: float | None
    low: float | None
    high: float | None
    test: str | None
    p_value: float | None
    p_adjusted: float | None
    """The p-value after Holm's adjustment over this metric's pairs."""
    undefined: str | None


class RequirementResult(Record):
    """Whether one model meets one requirement."""

    model: str
    requirement: str
    value: float | None
    undefined: str | None
    passed: bool


class Slice(Record):
    """The rows that share a value of ``by``."""

    name: str
    rows: float
    models: list[ModelResult]


class Dependence(Record):
    """The columns, given or detected, whose dependence the intervals account for."""

    groups: list[str]
    time: str | None


class BootstrapSettings(Record):
    """The resamples behind bootstrap intervals."""

    resamples: int
    seed: int


class SplitSizes(Record):
    """The number of rows of one split."""

    train: int
    test: int
    index: int | None
    """The split's index, if it differs from its position because earlier splits were skipped."""


class HoeffdingBound(Record):
    """A distribution-free bound on the error rates of classifiers on one hold-out."""

    margin: float
    rows_for_one_percent: int


class ParameterGrid(Record):
    """The values of one hyperparameter, as text."""

    key: str
    values: list[str]


class FitVerdict(Record):
    """Whether a model underfits or overfits, and the losses behind that."""

    fit: typing.Literal["underfits", "overfits", "both", "neither"]
    metric: str
    train: float
    test: float
    baseline: float
    baseline_p_value: float | None
    """The p-value of the paired test of ``test`` against ``baseline``."""
    flexible: float | None


class LearningCurvePoint(Record):
    """The metric at one number of training rows."""

    rows: int
    train: float | None
    test: float | None
    estimate: MetricResult


class PermutationTest(Record):
    """The metric on the real target and on permutations of it."""

    observed: float
    permuted: list[float]
    p_value: float | None
    undefined: str | None


class RankedModel(Record):
    """One model's scores, their mean, and its mean rank, where 1 is best."""

    name: str
    mean: float
    rank: float
    scores: list[float]


class FriedmanTest(Record):
    """The test of whether any models differ over data sets."""

    statistic: float
    p_value: float
    critical_difference: float
