"""Metrics with confidence intervals, model comparison and cross-validation.

>>> import outsample
>>> result = outsample.validate("iris", model=["svm", "logistic"], metric="accuracy")
>>> [model.name for model in result.models]
['svm', 'logistic']
"""

import importlib
from typing import TYPE_CHECKING

from outsample._errors import InputError
from outsample._native import __version__

# The modules that import NumPy load on first use, so that the `outsample` command starts quickly.
_NAMES_BY_MODULE = {
    "_accumulator": ["Accumulator"],
    "_commands": ["compare", "diagnose", "load_dataset", "score", "split", "tune", "validate"],
    "_results": [
        "CompareResult",
        "DiagnoseResult",
        "Result",
        "ScoreResult",
        "SplitResult",
        "TuneResult",
        "ValidateResult",
    ],
    "_splitter": ["Splitter"],
}

if TYPE_CHECKING:
    from outsample import metrics as metrics
    from outsample._accumulator import Accumulator
    from outsample._commands import compare, diagnose, load_dataset, score, split, tune, validate
    from outsample._results import (
        CompareResult,
        DiagnoseResult,
        Result,
        ScoreResult,
        SplitResult,
        TuneResult,
        ValidateResult,
    )
    from outsample._splitter import Splitter
else:

    def __getattr__(name: str) -> object:
        if name == "metrics":
            return importlib.import_module("outsample.metrics")
        for module_name, names in _NAMES_BY_MODULE.items():
            if name in names:
                globals()[name] = getattr(importlib.import_module(f"outsample.{module_name}"), name)
                return globals()[name]
        raise AttributeError(f"module 'outsample' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "metrics"]


__all__ = [
    "Accumulator",
    "CompareResult",
    "DiagnoseResult",
    "InputError",
    "Result",
    "ScoreResult",
    "SplitResult",
    "Splitter",
    "TuneResult",
    "ValidateResult",
    "__version__",
    "compare",
    "diagnose",
    "load_dataset",
    "score",
    "split",
    "tune",
    "validate",
]
