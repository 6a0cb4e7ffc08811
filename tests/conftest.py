"""Gives the tests, and the processes that they start, the build's program and Python package."""

import os
import signal
import sys
from pathlib import Path

import pytest

BUILD = Path(__file__).parents[1] / "build"

sys.path[:0] = [str(BUILD / "python"), str(Path(__file__).parent / "support")]
os.environ["PYTHONPATH"] = str(BUILD / "python")
os.environ["PATH"] = os.pathsep.join(
    [str(BUILD), str(Path(sys.executable).parent), os.environ["PATH"]]
)

# A shell starts background jobs with SIGINT ignored, and the tests of Ctrl-C would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
