"""Every flag, route, public name and JSON key of every release is still there. Never change a release's file."""

from pathlib import Path

import pytest

from tests.release.surface import PARTS

RELEASED = {line for path in Path(__file__).parent.glob("*.txt") for line in path.read_text("utf-8").splitlines()}


@pytest.mark.parametrize(
    "part", ["flag", "route", "name", *(pytest.param(part, marks=pytest.mark.slow) for part in ("json", "http"))]
)
def test_nothing_that_was_released_has_gone(part):
    promised = {line for line in RELEASED if line.startswith(part)}
    assert promised
    assert promised - set(PARTS[part]()) == set()
