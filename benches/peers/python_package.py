"""Time the `outsample` Python package against its targets: `python_package.py [FILTER]`.

It prints one Markdown table for the in-memory benchmarks, against every installed peer, and one for
each function of `outsample.metrics`, against scikit-learn. FILTER keeps the rows whose name
contains it; separate alternatives with `|`. Sizes are limited to keep a run short.
"""

import functools
import inspect
import itertools
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
import sklearn.metrics

import metrics as metric_peers  # noqa: F401
import outsample
from harness import PEERS, Array, Call, measure_min_seconds
from outsample import metrics

ROW_COUNTS = (100, 10_000, 1_000_000)
MIN_SPEEDUP = 2
MEDIAN_SPEEDUP = 20
# A size is reduced until scikit-learn is predicted to take at most this long.
MAX_PEER_SECONDS = 0.25
# The in-memory benchmarks use at most this many rows.
MAX_ROW_COUNT = 1_000_000


def measure_seconds(call: Callable[[], object], budget_seconds: float = 0.01) -> float:
    start = time.perf_counter()
    call()
    seconds = time.perf_counter() - start
    if seconds > 5 * budget_seconds:
        return seconds
    return min(seconds, measure_min_seconds(call, budget_seconds))


def format_speedup(speedup: float, target: float) -> str:
    return f"{speedup:.1f}×" + (" (missed)" if speedup < target else "")


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row(*["---"] * len(titles))


def generate_values(row_count: int) -> Any:
    rng = np.random.default_rng(1)
    truth = 50 * rng.lognormal(0, 0.3, row_count)
    return SimpleNamespace(truth=truth, predicted=truth * rng.lognormal(0, 0.1, row_count))


def generate_labels(row_count: int, class_count: int) -> Any:
    rng = np.random.default_rng(2)
    labels, random_labels = rng.integers(class_count, size=(2, row_count))
    predicted = np.where(rng.random(row_count) < 0.8, labels, random_labels)
    return SimpleNamespace(labels=labels, predicted_labels=predicted)


def generate_scores(row_count: int, decimals: int = 17) -> Any:
    rng = np.random.default_rng(3)
    labels = (rng.random(row_count) < 0.3).astype(np.int64)
    scores = 1 / (1 + np.exp(1 - 1.5 * labels - rng.normal(size=row_count)))
    return SimpleNamespace(labels=labels, predicted=scores.round(decimals))


def generate_blobs(row_count: int) -> Any:
    rng = np.random.default_rng(4)
    labels = rng.integers(10, size=row_count)
    matrix = rng.normal(size=(10, 32))[labels] + rng.normal(size=(row_count, 32))
    return SimpleNamespace(labels=labels, matrix=matrix)


def compute_five_errors(data: Any) -> list[Any]:
    functions = (
        metrics.mean_squared_error,
        metrics.root_mean_squared_error,
        metrics.mean_absolute_error,
        metrics.r2_score,
        metrics.mean_absolute_percentage_error,
    )
    return [function(data.truth, data.predicted) for function in functions]


def compute_macro_averages(data: Any) -> list[Any]:
    arrays = (data.labels, data.predicted_labels)
    return list(metrics.precision_recall_fscore_support(*arrays, average="macro")[:3])


def bind_function(name: str, *fields: str) -> Callable[[Any], list[Any]]:
    function = getattr(metrics, name)
    return lambda data: [function(*(getattr(data, field) for field in fields))]


@dataclass
class Benchmark:
    """A row of `src/targets/metrics.rs`, called from Python."""

    name: str
    row_count: int
    target_speedup: float
    generate_data: Callable[[int], Any]
    call: Callable[[Any], list[Any]]


def list_benchmarks() -> list[Benchmark]:
    mse = bind_function("mean_squared_error", "truth", "predicted")
    auc = bind_function("roc_auc_score", "labels", "predicted")
    average_precision = bind_function("average_precision_score", "labels", "predicted")
    rand = bind_function("adjusted_rand_score", "labels", "predicted_labels")
    mutual_info = bind_function("adjusted_mutual_info_score", "labels", "predicted_labels")
    silhouette = bind_function("silhouette_score", "matrix", "labels")
    large = MAX_ROW_COUNT
    return [
        Benchmark("mse-10k", 10_000, 2, generate_values, mse),
        Benchmark("mse-large", large, 2, generate_values, mse),
        Benchmark("errors", large, 4, generate_values, compute_five_errors),
        Benchmark("confusion", large, 3, lambda n: generate_labels(n, 10), compute_macro_averages),
        Benchmark("auc-10k", 10_000, 3, generate_scores, auc),
        Benchmark("auc-distinct", large, 10, generate_scores, auc),
        Benchmark("auc-tied", large, 4, lambda n: generate_scores(n, 3), auc),
        Benchmark("average-precision", large, 8, generate_scores, average_precision),
        Benchmark("adjusted-rand", large, 5, lambda n: generate_labels(n, 10), rand),
        # The peers take tens of seconds on a million rows.
        Benchmark(
            "adjusted-mutual-info", 100_000, 100, lambda n: generate_labels(n, 100), mutual_info
        ),
        Benchmark("silhouette", 10_000, 6, generate_blobs, silhouette),
    ]


def prepare_peers(benchmark: str, data: Any) -> Iterator[tuple[str, Call]]:
    """Yield the installed libraries. Like the Rust table, the target excludes "by hand"."""
    for (name, peer), prepare in PEERS.items():
        if name == benchmark and peer != "by hand":
            try:
                yield peer, prepare(data)
            except ImportError:
                print(f"warning: {peer} is not installed", file=sys.stderr)


def report_benchmarks(is_selected: Callable[[str], bool]) -> None:
    print_header("Benchmark", "Rows", "outsample", "Fastest peer", "Speedup", "Target")
    for benchmark in list_benchmarks():
        if is_selected(benchmark.name):
            data = benchmark.generate_data(benchmark.row_count)
            call = functools.partial(benchmark.call, data)
            peers = dict(prepare_peers(benchmark.name, data))
            peer_seconds = {name: measure_seconds(peer, 0.1) for name, peer in peers.items()}
            fastest = min(peer_seconds, key=peer_seconds.__getitem__)
            seconds = measure_seconds(call, 0.1)
            if peer_seconds[fastest] < 1:
                np.testing.assert_allclose(call(), list(peers[fastest]()), rtol=1e-6)
            speedup = format_speedup(peer_seconds[fastest] / seconds, benchmark.target_speedup)
            cells = (f"{benchmark.row_count:,}", f"{1e3 * seconds:.3g} ms", fastest, speedup)
            print_row(benchmark.name, *cells, f"{benchmark.target_speedup}×")


def measure_import_seconds(module: str) -> float:
    """Return the time of the import alone, in a new process."""
    script = (
        f"import time; t = time.perf_counter(); import {module}; print(time.perf_counter() - t)"
    )
    return min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(5))


def measure_small_mse() -> float:
    data = generate_values(100)
    seconds, peer_seconds = (
        measure_seconds(
            functools.partial(module.mean_squared_error, data.truth, data.predicted), 0.2
        )
        for module in (metrics, sklearn.metrics)
    )
    return peer_seconds / seconds


def measure_validate() -> float:
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_validate

    data = generate_blobs(20_000)
    target = data.labels % 2
    model = LogisticRegression()
    names = ["accuracy", "roc_auc"]
    calls = (
        lambda: outsample.validate(data.matrix, target=target, model=model, metric=names, folds=5),
        lambda: cross_validate(model, data.matrix, target, scoring=names, cv=5),
    )
    seconds, peer_seconds = (measure_min_seconds(call, 2) for call in calls)
    return peer_seconds / seconds


def measure_import() -> float:
    return measure_import_seconds("numpy") / measure_import_seconds("outsample")


def report_overheads(is_selected: Callable[[str], bool]) -> None:
    print_header("Benchmark", "Peer", "Speedup", "Target")
    for name, peer, measure, target in (
        ("mse-100", "scikit-learn", measure_small_mse, 50),
        ("validate", "cross_validate", measure_validate, 1),
        ("import", "import numpy", measure_import, 1 / 1.5),
    ):
        if is_selected(name):
            print_row(name, peer, format_speedup(measure(), target), f"{target:.2g}×")


@functools.cache
def generate_arguments(family: str, row_count: int) -> tuple[Array, Array]:
    """Return two positional arguments for the functions of one module of `outsample.metrics`."""
    if family in ("_regression", "auc"):
        data = generate_values(row_count)
        return np.sort(data.truth) if family == "auc" else data.truth, data.predicted
    if family in ("_classification", "_rates", "_clustering"):
        data = generate_labels(row_count, 2 if family == "_classification" else 10)
        return data.labels, data.predicted_labels
    if family == "_cluster_distances":
        data = generate_blobs(row_count)
        return data.matrix[:, :4].copy(), data.labels
    if family == "_label_ranking":
        data = generate_scores(5 * row_count)
        return data.labels.reshape(-1, 5), data.predicted.reshape(-1, 5)
    data = generate_scores(row_count)
    return data.labels, data.predicted


def convert_to_strings(array: Array) -> Array:
    is_label = array.dtype.kind == "i" and array.ndim == 1
    return np.array([f"class {label}" for label in range(10)])[array] if is_label else array


CONVERSIONS: dict[str, Callable[[Array], Any]] = {
    "list": lambda array: array.tolist(),
    "strings": convert_to_strings,
    "Series": lambda array: pd.Series(array) if array.ndim == 1 else pd.DataFrame(array),
    "f32": lambda array: array.astype(np.float32) if array.dtype.kind == "f" else array,
    "strided": lambda array: array.repeat(2, axis=0)[::2],
}


def measure_function(
    name: str, row_count: int, convert: Callable[[Array], Any]
) -> tuple[float, float]:
    """Return our time and scikit-learn's."""
    function = getattr(metrics, name)
    family = name if name == "auc" else function.__module__.rpartition(".")[2]
    positional = [convert(array) for array in generate_arguments(family, row_count)]
    candidates: dict[str, Any] = {"beta": 2, "k": 1, "power": 1.5}
    if family == "_rates":
        candidates["average"] = "macro"
    elif getattr(positional[0], "dtype", np.dtype(int)).kind == "U":
        candidates["pos_label"] = "class 1"
    parameters = inspect.signature(function).parameters
    keywords = {key: value for key, value in candidates.items() if key in parameters}
    seconds, peer_seconds = (
        measure_seconds(functools.partial(getattr(module, name), *positional, **keywords), 0.004)
        for module in (metrics, sklearn.metrics)
    )
    return seconds, peer_seconds


def report_functions(is_selected: Callable[[str], bool]) -> None:
    """Time arrays at each size, and the other containers at the smaller two."""
    # The first takes no rows, and the time of the second is that of its callback.
    excluded = {"consensus_score", "metric_at_thresholds", "UndefinedMetricWarning"}
    names = [name for name in metrics.__all__ if name not in excluded and is_selected(name)]
    print_header("Function", *(f"{count:,} rows" for count in ROW_COUNTS), "Slowest other input")
    speedups = []
    for name in names:
        cells = []
        row_counts = []
        growth = 2 if name.startswith("silhouette") else 1
        row_count = ROW_COUNTS[0]
        while row_count <= ROW_COUNTS[-1]:
            seconds, peer_seconds = measure_function(name, row_count, np.asarray)
            is_last = peer_seconds * 10**growth > 4 * MAX_PEER_SECONDS
            if row_count in ROW_COUNTS or is_last:
                row_counts.append(row_count)
                speedups.append(peer_seconds / seconds)
                size = "" if row_count in ROW_COUNTS else f" at {row_count:,}"
                cells.append(format_speedup(speedups[-1], MIN_SPEEDUP) + size)
            row_count = 10 * (ROW_COUNTS[-1] if is_last else row_count)
        others = {}
        for (kind, convert), row_count in itertools.product(CONVERSIONS.items(), ROW_COUNTS[:2]):
            row_count = min(row_count, max(ROW_COUNTS[0], row_counts[-1] // 10))
            seconds, peer_seconds = measure_function(name, row_count, convert)
            others[f"{kind}, {row_count:,}"] = peer_seconds / seconds
        speedups += others.values()
        slowest = min(others, key=others.__getitem__)
        cells += [""] * (len(ROW_COUNTS) - len(cells))
        print_row(name, *cells, f"{format_speedup(others[slowest], MIN_SPEEDUP)} ({slowest})")
    if speedups:
        print(
            f"\nOver {len(speedups)} cases: minimum {format_speedup(min(speedups), MIN_SPEEDUP)},"
            f" median {format_speedup(statistics.median(speedups), MEDIAN_SPEEDUP)}."
            f" The targets are {MIN_SPEEDUP}× and {MEDIAN_SPEEDUP}×."
        )


def main() -> None:
    warnings.simplefilter("ignore")
    alternatives = (sys.argv[1] if len(sys.argv) > 1 else "").split("|")

    def is_selected(name: str) -> bool:
        return any(alternative in name for alternative in alternatives)

    report_benchmarks(is_selected)
    report_functions(is_selected)
    report_overheads(is_selected)


if __name__ == "__main__":
    main()
