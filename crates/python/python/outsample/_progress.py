"""The progress line of a long command."""

import sys
import time
from typing import Any, Self

# A command that ends sooner shows nothing.
_DELAY_SECONDS = 1.0


class ProgressLine:
    """Rewrites one line in a notebook or on a terminal's standard error, and erases it on exit."""

    def __init__(self) -> None:
        self._start_time = time.monotonic()
        self._width = 0
        self._notebook_display: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._notebook_display is not None:
            self._notebook_display.update({"text/plain": ""}, raw=True)
        elif self._width:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)

    def update(self, stage: str, completed_count: int, total_count: int) -> None:
        """Show that ``completed_count`` of the ``total_count`` steps of ``stage`` are done."""
        if time.monotonic() - self._start_time < _DELAY_SECONDS or sys.stderr is None:
            return
        line = f"{stage}: {completed_count}/{total_count}"
        if self._notebook_display is not None:
            self._notebook_display.update({"text/plain": line}, raw=True)
        elif type(sys.stderr).__module__.startswith("ipykernel"):
            display = sys.modules["IPython.display"].display
            self._notebook_display = display({"text/plain": line}, raw=True, display_id=True)
        elif sys.stderr.isatty():
            self._width = max(self._width, len(line))
            print("\r" + line.ljust(self._width), end="", file=sys.stderr, flush=True)
