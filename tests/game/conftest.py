import pytest


@pytest.fixture(autouse=True)
def _only_stated_doubts(nothing_missed):
    """No test of the rules hangs on the fitted weights."""
