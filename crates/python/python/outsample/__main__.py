"""The ``outsample`` command."""

import signal
import sys

from outsample._native import run_command_line


def main() -> int:
    """Run the command line on ``sys.argv`` and return its exit status."""
    # Python's own handler would only set a flag, which native code never reads.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command_line(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
