"""Time a peer on one benchmark: `run.py list`, or `run.py time BENCHMARK PEER DIRECTORY TIMEOUT`.

Each line of output is a JSON value; `WorkerStatus` in `src/peers.rs` defines it.
"""

import faulthandler
import json
import os
import sys
import time
import warnings
from pathlib import Path

import learning  # noqa: F401
import metrics  # noqa: F401
import scripts  # noqa: F401
from harness import PEERS, Data, measure_min_seconds

# A call is repeated for a second, unless its first run took this many seconds.
MAX_REPEATED_SECONDS = 4.0


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def read_peak_bytes() -> tuple[float, float]:
    """Return the peak memory of this process and of its largest child, in bytes."""
    import resource

    process_peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return 1024.0 * int(process_peak), 1024.0 * resource.getrusage(
        resource.RUSAGE_CHILDREN
    ).ru_maxrss


def measure_peer(benchmark: str, name: str, data: Data, timeout: int) -> None:
    try:
        call = PEERS[benchmark, name](data)
    except ImportError:
        print_json({"failed": "missing"})
        return
    if can_measure_memory := sys.platform == "linux":
        Path("/proc/self/clear_refs").write_text("5")
        process_baseline, child_baseline = read_peak_bytes()
    print_json("started")
    with open(os.devnull, "w") as devnull:
        # Unlike a signal handler, this terminates a call that is inside native code.
        faulthandler.dump_traceback_later(timeout, file=devnull, exit=True)
        try:
            start = time.perf_counter()
            output = [float(value) for value in call()]
            measurement = {"seconds": time.perf_counter() - start}
        except Exception as error:
            print_json({"failed": f"fails with {type(error).__name__}"})
            raise
        faulthandler.cancel_dump_traceback_later()
    if can_measure_memory:
        process_peak, child_peak = read_peak_bytes()
        measurement["peak_bytes"] = (
            child_peak if child_peak > child_baseline else max(0.0, process_peak - process_baseline)
        )
    if measurement["seconds"] < MAX_REPEATED_SECONDS:
        measurement["seconds"] = min(measurement["seconds"], measure_min_seconds(call, 1.0))
    print_json({"done": {"measurement": measurement, "output": output}})


def main() -> None:
    warnings.simplefilter("ignore")
    match sys.argv[1:]:
        case ["list"]:
            for benchmark_and_name in PEERS:
                print_json(benchmark_and_name)
        case ["time", benchmark, name, directory, timeout]:
            measure_peer(benchmark, name, Data(Path(directory)), int(timeout))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
