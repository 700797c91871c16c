"""The tests run on every core already, so the libraries' own threads would only wait on each other."""

import os

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")  # as the command does before it imports OpenCV
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")


@pytest.fixture
def nothing_missed(monkeypatch):
    """Only the doubts that a test states count, and not the fitted chance that the reading missed something."""
    monkeypatch.setattr("referee.game.evidence.weights", lambda: {"outcome": {"bias": 20.0}})
