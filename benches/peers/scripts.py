"""The peers' scripts for the benchmarks in `src/targets/commands.rs`. Each runs as a process."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import metrics
from harness import Call, Data, register_peer

Script = Callable[[Path], Iterable[float]]
SCRIPTS: dict[str, Script] = {}
CLASSIFICATION_BENCHMARKS = ("file-small", "file-csv", "file-parquet")


def register_script(
    name: str, required_modules: str, *benchmarks: str
) -> Callable[[Script], Script]:
    """Register a function of a path as a peer. Its time includes Python's startup and imports."""

    def register(function: Script) -> Script:
        SCRIPTS[function.__name__] = function

        @register_peer(name, *benchmarks)
        def prepare(data: Data) -> Call:
            if not all(map(find_spec, required_modules.split())):
                raise ImportError(required_modules)
            command = [
                sys.executable,
                __file__,
                function.__name__,
                str(*data.directory.glob("table.*")),
            ]
            return lambda: json.loads(subprocess.check_output(command))

        return function

    return register


def read_pandas_frame(path: Path) -> Any:
    import pandas as pd

    return pd.read_csv(path, engine="pyarrow") if path.suffix == ".csv" else pd.read_parquet(path)


def scan_polars_frame(path: Path) -> Any:
    import polars as pl

    return pl.scan_csv(path) if path.suffix == ".csv" else pl.scan_parquet(path)


def compute_confusion_metrics(counts: Any) -> list[float]:
    """Return accuracy, precision, recall and F1."""
    tn, fp, fn, tp = counts
    accuracy = (tp + tn) / sum(counts)
    f1 = 2 * tp / (2 * tp + fp + fn)
    return [accuracy, tp / (tp + fp), tp / (tp + fn), f1]


@register_script("pandas and scikit-learn", "pandas pyarrow sklearn", *CLASSIFICATION_BENCHMARKS)
def run_sklearn_classifier(path: Path) -> list[float]:
    from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score

    frame = read_pandas_frame(path)
    areas = [area(frame.y_true, frame.y_score) for area in (roc_auc_score, average_precision_score)]
    return compute_confusion_metrics(confusion_matrix(frame.y_true, frame.y_pred).ravel()) + areas


@register_script("Polars and rapidstats", "polars rapidstats", *CLASSIFICATION_BENCHMARKS)
def run_rapidstats_classifier(path: Path) -> list[float]:
    from rapidstats.metrics import average_precision, confusion_matrix, roc_auc

    truth, predicted, scores = scan_polars_frame(path).collect()
    counts = confusion_matrix(truth, predicted)
    areas = [roc_auc(truth, scores), average_precision(truth, scores)]
    return compute_confusion_metrics([counts.tn, counts.fp, counts.fn, counts.tp]) + areas


@register_script("by hand", "polars numpy", *CLASSIFICATION_BENCHMARKS)
def run_numpy_classifier(path: Path) -> list[float]:
    import numpy as np

    truth, predicted, scores = (column.to_numpy() for column in scan_polars_frame(path).collect())
    sorted_labels = metrics.sort_labels_by_score(truth.astype(bool), scores)
    areas = [metrics.compute_auc(sorted_labels), metrics.compute_average_precision(sorted_labels)]
    return compute_confusion_metrics(np.bincount(2 * truth + predicted)) + areas


@register_script("pandas and scikit-learn", "pandas pyarrow sklearn", "file-errors")
def run_sklearn_regressor(path: Path) -> list[float]:
    frame = read_pandas_frame(path)
    return metrics.compute_sklearn_errors(frame.y_true, frame.y_pred)


@register_script("Polars", "polars", "file-errors")
def run_polars_regressor(path: Path) -> Iterable[float]:
    errors = metrics.build_polars_error_expressions()
    expressions = [errors[name].alias(name) for name in ("mse", "mae", "r2", "mape")]
    return metrics.bind_polars_query(scan_polars_frame(path), expressions, "streaming")()


if __name__ == "__main__":
    print(json.dumps([float(value) for value in SCRIPTS[sys.argv[1]](Path(sys.argv[2]))]))
