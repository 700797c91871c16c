"""The manual's Python examples give what it shows."""

import doctest
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_the_examples(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile("docs/reference/python.md", module_relative=False, encoding="utf-8")
    assert (failed, tried > 10) == (0, True)
