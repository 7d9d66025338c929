"""Per-class metrics and their averages: precision, recall, F scores and the Jaccard index."""

import math
from collections.abc import Collection
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from outsample._errors import InputError
from outsample.metrics import _kernels
from outsample.metrics._arguments import Array, check_option, read_integer, read_number
from outsample.metrics._confusion import MultilabelCounts, SingleLabelCounts, count_predictions
from outsample.metrics._kernels import Metric
from outsample.metrics._labels import check_positive_label, read_label_list
from outsample.metrics._warnings import warn_caller, warn_undefined

Average: TypeAlias = Literal["binary", "micro", "macro", "weighted", "samples"] | None
ZeroDivision: TypeAlias = Literal["warn"] | float
PositiveLabel: TypeAlias = float | str | None

_PRECISION = Metric("precision")
_RECALL = Metric("recall")
_F1 = Metric("f1")
_JACCARD = Metric("jaccard")

_AVERAGES = ("binary", "micro", "macro", "weighted", "samples", None)
_DENOMINATORS = {
    "precision": "predicted",
    "recall": "true",
    "f-score": "true or predicted",
    "jaccard": "true or predicted",
}
_REPORT_COLUMNS = ("precision", "recall", "f1-score", "support")


class _Rates:
    """The selected classes' counts, with the options that turn them into a result."""

    __slots__ = ("average", "fill_value", "row_weights", "should_warn", "table")

    def __init__(
        self,
        counts: SingleLabelCounts | MultilabelCounts,
        labels: list[Any] | None,
        average: str | None,
        zero_division: Any,
    ) -> None:
        self.average = average
        self.should_warn = isinstance(zero_division, str) and zero_division == "warn"
        self.fill_value = 0.0 if self.should_warn else _read_zero_division(zero_division)
        self.row_weights = None
        if average != "samples":
            self.table = counts.count_by_label(labels)
        elif isinstance(counts, MultilabelCounts):
            self.table = counts.count_by_row(labels)
            self.row_weights = counts.weights
        else:
            raise InputError("`average` can be 'samples' only with multilabel targets")

    def compute(self, metric: Metric, warning_name: str | None) -> float | Array:
        """Return the average, or an array if there is none. Warn only if `warning_name` is set."""
        values, has_undefined = _kernels.compute_rate(
            metric, self.table, self.average, self.fill_value, self.row_weights
        )
        if has_undefined and self.should_warn and warning_name:
            unit, member = (
                ("sample", "labels") if self.average == "samples" else ("label", "samples")
            )
            warn_undefined(
                f"{warning_name} is undefined for a {unit} with no {_DENOMINATORS[warning_name]}"
                f" {member}, and is set to 0: pass `zero_division` to choose the value"
            )
        return values if self.average is None else float(values[0])

    def compute_all(self, beta: float, warn_for: Collection[str]) -> list[Any]:
        """Return precision, recall and the F score."""
        metrics = {"precision": _PRECISION, "recall": _RECALL, "f-score": _select_f_metric(beta)}
        return [
            self.compute(metric, name if name in warn_for and _can_warn(name, beta) else None)
            for name, metric in metrics.items()
        ]


def _read_zero_division(value: Any) -> float:
    if not (isinstance(value, (int, float, np.number)) and (value in (0, 1) or np.isnan(value))):
        raise InputError(f"`zero_division` is {value!r}: it must be 'warn', 0, 1 or NaN")
    return float(value)


def _select_f_metric(beta: float) -> Metric:
    return {0: _PRECISION, 1: _F1, math.inf: _RECALL}.get(beta) or Metric(f"fbeta@{beta}")


def _can_warn(name: str, beta: float) -> bool:
    """At the limits of `beta` the F score is precision or recall, and has no warning of its own."""
    return name != "f-score" or 0 < beta < math.inf


def _get_support(rates: _Rates, counts: SingleLabelCounts | MultilabelCounts) -> Array:
    support = _kernels.compute_support(rates.table)
    return support.astype(np.int64) if counts.weights is None else support


def _prepare_rates(
    counts: SingleLabelCounts | MultilabelCounts,
    labels: Any,
    pos_label: Any,
    average: str | None,
    zero_division: Any,
) -> _Rates:
    check_option(average, "average", _AVERAGES)
    if not (pos_label is None or np.isscalar(pos_label)):
        raise InputError(f"`pos_label` is {pos_label!r}: it must be a number or a string")
    if average == "binary":
        if isinstance(counts, MultilabelCounts) or len(counts.labels) > 2:
            kind = "multilabel" if isinstance(counts, MultilabelCounts) else "multiclass"
            raise InputError(
                f"`average` is 'binary', but the targets are {kind}:"
                " pass 'micro', 'macro', 'weighted' or None"
            )
        check_positive_label(pos_label, counts.labels)
        return _Rates(counts, [pos_label], average, zero_division)
    if pos_label not in (None, 1):
        warn_caller(
            f"`pos_label` has no effect with average={average!r}:"
            f" pass labels=[{pos_label!r}] to score that class alone"
        )
    selected = None if labels is None else read_label_list(labels, counts.labels)
    return _Rates(counts, selected, average, zero_division)


def _format_report(
    class_rows: list[tuple[str, list[Any]]], summary_rows: list[tuple[str, list[Any]]], digits: int
) -> str:
    name_width = max(digits, *(len(name) for name, _ in class_rows + summary_rows))

    def format_line(name: str, cells: Collection[object]) -> str:
        return f"{name:>{name_width}} " + "".join(f" {cell!s:>9}" for cell in cells) + "\n"

    def format_row(name: str, values: list[Any]) -> str:
        return format_line(name, [f"{value:.{digits}f}" for value in values[:3]] + values[3:])

    summary_lines = [
        format_line(name, ["", "", f"{values[2]:.{digits}f}", values[3]])
        if name == "accuracy"
        else format_row(name, values)
        for name, values in summary_rows
    ]
    class_lines = [format_row(name, values) for name, values in class_rows]
    header = format_line("", _REPORT_COLUMNS)
    return "\n".join([header, "".join(class_lines), "".join(summary_lines)])


def precision_recall_fscore_support(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: float = 1.0,
    labels: ArrayLike | None = None,
    pos_label: PositiveLabel = 1,
    average: Average = None,
    warn_for: Collection[str] = ("precision", "recall", "f-score"),
    sample_weight: ArrayLike | None = None,
    zero_division: ZeroDivision = "warn",
) -> tuple[float | Array, float | Array, float | Array, Array | None]:
    """Compute precision, recall, the F score and the support of each class, or their averages.

    Parameters
    ----------
    y_true, y_pred
        Vectors of labels, or multilabel indicator matrices.
    beta
        The weight of recall relative to precision in the F score, from 0 to infinity.
    labels
        The classes to score, in order, unless `average` is "binary". By default, all that occur.
    pos_label
        The class to score if `average` is "binary".
    average
        None gives a value per class. "binary" scores `pos_label`, "micro" the summed counts,
        "macro" is the mean over classes, "weighted" the mean weighted by support, and "samples"
        the mean over multilabel samples.
    warn_for
        The metrics that warn if they are undefined.
    sample_weight
        A nonnegative weight for each sample.
    zero_division
        The value of a ratio whose denominator is 0: 0, 1, or NaN, which averages exclude.
        "warn" is 0 with an `UndefinedMetricWarning`.

    Returns
    -------
    precision, recall, f_score, support
        Arrays if `average` is None. Otherwise floats, and `support` is None.

    Examples
    --------
    >>> precision_recall_fscore_support([0, 1, 1, 1], [0, 1, 1, 0], average="micro")
    (0.75, 0.75, 0.75, None)
    """
    counts = count_predictions(y_true, y_pred, sample_weight)
    rates = _prepare_rates(counts, labels, pos_label, average, zero_division)
    precision, recall, f_score = rates.compute_all(read_number(beta, "beta", 0), warn_for)
    return precision, recall, f_score, _get_support(rates, counts) if average is None else None


def precision_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    pos_label: PositiveLabel = 1,
    average: Average = "binary",
    sample_weight: ArrayLike | None = None,
    zero_division: ZeroDivision = "warn",
) -> float | Array:
    """Compute precision: TP / (TP + FP).

    See `precision_recall_fscore_support` for the parameters.

    Examples
    --------
    >>> precision_score([0, 1, 1, 1], [0, 1, 1, 0])
    1.0
    """
    counts = count_predictions(y_true, y_pred, sample_weight)
    rates = _prepare_rates(counts, labels, pos_label, average, zero_division)
    return rates.compute(_PRECISION, "precision")


def recall_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    pos_label: PositiveLabel = 1,
    average: Average = "binary",
    sample_weight: ArrayLike | None = None,
    zero_division: ZeroDivision = "warn",
) -> float | Array:
    """Compute recall: TP / (TP + FN).

    See `precision_recall_fscore_support` for the parameters.

    Examples
    --------
    >>> recall_score([0, 1, 1, 1], [0, 1, 1, 0])
    0.666...
    """
    counts = count_predictions(y_true, y_pred, sample_weight)
    rates = _prepare_rates(counts, labels, pos_label, average, zero_division)
    return rates.compute(_RECALL, "recall")


def f1_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    pos_label: PositiveLabel = 1,
    average: Average = "binary",
    sample_weight: ArrayLike | None = None,
    zero_division: ZeroDivision = "warn",
) -> float | Array:
    """Compute the F1 score: 2 TP / (2 TP + FP + FN).

    See `precision_recall_fscore_support` for the parameters.

    Examples
    --------
    >>> f1_score([0, 1, 1, 1], [0, 1, 1, 0])
    0.8
    """
    counts = count_predictions(y_true, y_pred, sample_weight)
    rates = _prepare_rates(counts, labels, pos_label, average, zero_division)
    return rates.compute(_F1, "f-score")


def jaccard_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    pos_label: PositiveLabel = 1,
    average: Average = "binary",
    sample_weight: ArrayLike | None = None,
    zero_division: ZeroDivision = "warn",
) -> float | Array:
    """Compute the Jaccard index: TP / (TP + FP + FN).

    See `precision_recall_fscore_support` for the parameters.

    Examples
    --------
    >>> jaccard_score([0, 1, 1, 1], [0, 1, 1, 0])
    0.666...
    """
    counts = count_predictions(y_true, y_pred, sample_weight)
    rates = _prepare_rates(counts, labels, pos_label, average, zero_division)
    return rates.compute(_JACCARD, "jaccard")


def fbeta_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: float,
    labels: ArrayLike | None = None,
    pos_label: PositiveLabel = 1,
    average: Average = "binary",
    sample_weight: ArrayLike | None = None,
    zero_division: ZeroDivision = "warn",
) -> float | Array:
    """Compute the F score in which recall has `beta` times the weight of precision.

    See `precision_recall_fscore_support` for the parameters.

    Examples
    --------
    >>> fbeta_score([0, 1, 1, 1], [0, 1, 1, 0], beta=2)
    0.714...
    """
    beta = read_number(beta, "beta", 0)
    counts = count_predictions(y_true, y_pred, sample_weight)
    rates = _prepare_rates(counts, labels, pos_label, average, zero_division)
    return rates.compute(_select_f_metric(beta), "f-score" if _can_warn("f-score", beta) else None)


def classification_report(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    target_names: Collection[str] | None = None,
    sample_weight: ArrayLike | None = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: ZeroDivision = "warn",
) -> str | dict[str, Any]:
    """Tabulate each class's precision, recall, F1 score and support, with their averages.

    The result is text with `digits` decimals, or a nested dict if `output_dict`. `target_names`
    are the display names of `labels`. See `precision_recall_fscore_support` for the others.

    Examples
    --------
    >>> classification_report([0, 1, 1, 1], [0, 1, 1, 0], output_dict=True)["1"]["f1-score"]
    0.8
    """
    digits = read_integer(digits, "digits", 0)
    counts = count_predictions(y_true, y_pred, sample_weight)
    selected = counts.labels if labels is None else read_label_list(labels, counts.labels)
    if target_names is not None and len(target_names) != len(selected):
        message = f"`target_names` has {len(target_names)} names for {len(selected)} labels"
        if labels is None:
            raise InputError(f"{message}: pass `labels` too")
        warn_caller(message)
    names = map(str, selected if target_names is None else target_names)

    rates = _Rates(counts, selected, None, zero_division)
    support = _get_support(rates, counts)
    columns = [column.tolist() for column in [*rates.compute_all(1, _DENOMINATORS), support]]
    class_rows = [(name, values) for name, *values in zip(names, *columns)]
    averages = {"micro avg": "micro", "macro avg": "macro", "weighted avg": "weighted"}
    if isinstance(counts, MultilabelCounts):
        averages["samples avg"] = "samples"
    elif set(selected).issuperset(counts.labels):
        averages = {"accuracy": averages.pop("micro avg"), **averages}
    total_support = support.sum().item()
    summary_rows = []
    for name, average in averages.items():
        rates = _Rates(counts, selected, average, zero_division)
        summary_rows.append((name, [*rates.compute_all(1, _DENOMINATORS), total_support]))

    if not output_dict:
        return _format_report(class_rows, summary_rows, digits)
    return {
        name: values[0] if name == "accuracy" else dict(zip(_REPORT_COLUMNS, map(float, values)))
        for name, values in class_rows + summary_rows
    }
