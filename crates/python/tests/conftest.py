"""Fixtures for the tests of the Python package."""

import os
import subprocess
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture(scope="session")
def docs_directory() -> Path:
    return Path(__file__).resolve().parents[3] / "docs"


@pytest.fixture
def churn(docs_directory: Path) -> pd.DataFrame:
    return pd.read_csv(docs_directory / "examples/churn.csv")


@pytest.fixture
def run_python() -> Callable[[str], str]:
    """Return a function that runs code in a new interpreter and returns its standard output."""

    def run_code(code: str) -> str:
        command = [sys.executable, "-c", textwrap.dedent(code)]
        process = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
        assert process.returncode == 0, process.stderr
        assert "panicked" not in process.stderr
        return process.stdout

    return run_code


@pytest.fixture(scope="session")
def command_line() -> list[str]:
    """The binary that OUTSAMPLE_BINARY names, or else the package's own command."""
    binary = os.environ.get("OUTSAMPLE_BINARY")
    return [binary] if binary else [sys.executable, "-m", "outsample"]
