"""Processes that share the work, and readings that are remembered."""

import os

import pytest

from referee.service.processes import map_in_processes
from referee.tournament.reading_cache import reader_digest


def doubled(number):
    if number == 2:
        os._exit(1)
    return 2 * number


def test_a_process_that_dies_loses_only_its_own_job():
    assert dict(map_in_processes(doubled, range(5), 2)) == {0: 0, 1: 2, 2: None, 3: 6, 4: 8}


@pytest.mark.parametrize(
    ("path", "matters"),
    [
        ("vision/pipeline.py", True),
        ("vision/models/patch.onnx", True),
        ("weights.json", True),
        ("photo/sheetmap.py", True),
        ("web/app.py", False),
    ],
)
def test_a_changed_reader_has_another_digest(tmp_path, path, matters):
    (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / path).write_text("before")
    before = reader_digest(tmp_path)
    (tmp_path / path).write_text("after!")
    assert (reader_digest(tmp_path) != before) == matters
