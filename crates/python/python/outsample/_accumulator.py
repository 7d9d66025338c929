"""Metrics over batches of predictions."""

import threading
from collections.abc import Iterable
from typing import Any, Literal, Self

from outsample import _native
from outsample._errors import InputError
from outsample._request import format_value
from outsample._results import ScoreResult
from outsample._table import Table
from outsample._types import Label, Names, Values


class Accumulator:
    """Computes metrics and confidence intervals over batches of independent rows.

    The result equals that of `score` on all rows at once, up to rounding. Memory is constant,
    except for ranking metrics such as ``roc_auc``, which keep each distinct score.

    Parameters
    ----------
    task : {"regression", "classification"}
        The kind of prediction.
    metric : str or list of str
        The metrics, as ``outsample metrics`` lists them.
    positive : label, optional
        The positive class. Default: 1 with 0 or -1, or true.
    labels : list, optional
        The label of each column of ``proba``, by default 0, 1, ...; or with ``pred``, the classes
        that averages cover.
    logits : bool, default False
        Whether ``score`` and ``proba`` are logits.
    level : float, default 0.95
        The confidence level of the intervals.

    Examples
    --------
    >>> import outsample
    >>> accumulator = outsample.Accumulator("classification", metric=["accuracy", "roc_auc"])
    >>> accumulator.update(truth=[1, 0, 1], score=[0.9, 0.2, 0.6])
    >>> accumulator.update(truth=[1, 0], score=[0.4, 0.1])
    >>> accumulator.result().models[0].metrics["accuracy"].value
    0.8
    """

    def __init__(
        self,
        task: Literal["regression", "classification"],
        metric: Names,
        *,
        positive: Label | None = None,
        labels: Iterable[Label] | None = None,
        logits: bool = False,
        level: float = 0.95,
    ) -> None:
        if task not in ("regression", "classification"):
            raise InputError(f'`task` is {task!r}: it must be "regression" or "classification"')
        if task == "regression" and (positive is not None or labels is not None or logits):
            raise InputError("`positive`, `labels` and `logits` do not apply to regression")
        metrics = list(dict.fromkeys(metric.split(",") if isinstance(metric, str) else metric))
        if not metrics:
            raise InputError("`metric` is empty")
        label_texts = [] if labels is None else list(map(format_value, labels))
        if len(set(label_texts)) < len(label_texts):
            raise InputError("`labels` has a duplicate")
        self._output_keywords = {"pred"}
        if task == "classification":
            self._output_keywords = {"proba"} | (set() if logits else {"pred"})
            self._output_keywords |= set() if label_texts else {"score"}
        self._lock = threading.Lock()
        self._state = _native.Accumulator(
            task == "classification",
            metrics,
            None if positive is None else format_value(positive),
            label_texts,
            logits,
            level,
        )

    def update(
        self,
        truth: Values,
        pred: Values | None = None,
        *,
        score: Values | None = None,
        proba: Values | None = None,
        weight: Values | None = None,
    ) -> None:
        """Add a batch. After an error the accumulator is unchanged.

        Parameters
        ----------
        truth : list, array, Series or CPU tensor
            The true labels or values.
        pred, score, proba : list, array, Series or CPU tensor
            One of these, the same in every batch: the predicted labels or values; the positive
            class's probability, which predicts that class from 0.5; or a matrix of probabilities.
        weight : list, array, Series or CPU tensor, optional
            The sampling weights.
        """
        outputs = {"pred": pred, "score": score, "proba": proba}
        keywords = [keyword for keyword, values in outputs.items() if values is not None]
        if len(keywords) != 1 or keywords[0] not in self._output_keywords:
            expected = " or ".join(f"`{keyword}`" for keyword in sorted(self._output_keywords))
            raise InputError(f"this accumulator takes one prediction: {expected}")
        table = Table(name="batch")
        table.add_values("truth", truth, "truth")
        for keyword, values in (outputs | {"weight": weight}).items():
            if values is not None:
                table.add_values(keyword, values, keyword)
        if table.row_count:
            with self._lock:
                self._state.update(table.to_source())

    def merge(self, other: Self) -> None:
        """Add the rows of ``other``, such as another process's. It must have the same settings."""
        if not isinstance(other, Accumulator) or other is self:
            raise InputError("`other` must be another Accumulator")
        # A fixed order of the locks prevents a deadlock between a.merge(b) and b.merge(a).
        first, second = sorted([self._lock, other._lock], key=id)
        with first, second:
            self._state.merge(other._state)

    def result(self) -> ScoreResult:
        """Return the metrics of all rows so far, as the result of `score` for one model."""
        with self._lock:
            return ScoreResult(self._state.create_report(), "text", None, [])

    def __getstate__(self) -> tuple[set[str], str]:
        with self._lock:
            return self._output_keywords, self._state.to_json()

    def __setstate__(self, state: tuple[Any, str]) -> None:
        self._output_keywords, json = state
        self._lock = threading.Lock()
        self._state = _native.Accumulator.from_json(json)
