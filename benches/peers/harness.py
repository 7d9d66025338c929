"""The registry of peers, their input data and the timer."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

Array = Any
Call = Callable[[], Iterable[float]]


class Data:
    """The arrays that `src/data.rs` saved, as attributes with the same names."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory

    def __getattr__(self, name: str) -> Array:
        import numpy as np

        path = self.directory / f"{name}.npy"
        array = np.load(path) if path.exists() else None
        setattr(self, name, array)
        return array


Prepare = Callable[[Data], Call]
PEERS: dict[tuple[str, str], Prepare] = {}


def register_peer(name: str, *benchmarks: str) -> Callable[[Prepare], Prepare]:
    """Register the decorated function as peer `name`'s implementation of `benchmarks`.

    The function imports the library and converts the data to its preferred form, which is not
    timed, and returns the call to time.
    """

    def register(prepare: Prepare) -> Prepare:
        PEERS.update({(benchmark, name): prepare for benchmark in benchmarks})
        return prepare

    return register


def measure_min_seconds(call: Callable[[], object], budget_seconds: float) -> float:
    """Return the minimum time of `call`, from batches that outlast the timer's resolution."""
    start = time.perf_counter()
    min_seconds = float("inf")
    batch_size = 1
    while min_seconds == float("inf") or time.perf_counter() - start < budget_seconds:
        batch_start = time.perf_counter()
        for _ in range(batch_size):
            call()
        seconds = time.perf_counter() - batch_start
        min_seconds = min(min_seconds, seconds / batch_size)
        batch_size *= 2 if seconds < 2e-4 else 1
    return min_seconds
