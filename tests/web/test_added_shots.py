"""What becomes of the shots that people add, when a photo is read again."""

from dataclasses import replace

import numpy as np
import pytest

from referee import vision
from referee.service.edits import parse
from referee.service.library import Library
from referee.storage.records import Settings
from referee.web.documents import game_dict
from tests.web.sheets import SHOTS, bare_px, dot_px, photo, shot_at

pytestmark = pytest.mark.slow


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path)


def correct(library, ruled, kind, *points_px):
    return library.save(library.corrected(ruled.game, parse({"kind": kind, "points_px": points_px})))


def start_with_last_shot_in_doubt(library, monkeypatch):
    """A game whose winning shot is only a possible one, until the corners are given."""
    read = vision.read

    def doubting(picture, hints):
        reading = read(picture, hints)
        if hints.corners_px:
            return reading
        dot_mm = reading.sheet_map.to_mm(dot_px(photo(), -1))
        found = [shot for shot in reading.shots if shot.id not in reading.added_ids]
        lost = min(found, key=lambda shot: np.linalg.norm(shot.dot.centre_mm - dot_mm))
        others = tuple(shot for shot in reading.shots if shot is not lost)
        return replace(reading, shots=others, maybe_shots=(replace(lost, id="maybe0", p_real=0.4),))

    monkeypatch.setattr(vision, "read", doubting)
    return library.start(photo().jpeg, "host", None, Settings())


def test_a_possible_shot_that_is_added_never_counts_twice(library, monkeypatch):
    ruled = start_with_last_shot_in_doubt(library, monkeypatch)
    ruled = correct(library, ruled, "add-shot", dot_px(photo(), -1))
    ruled = correct(library, ruled, "add-shot", bare_px(photo()))
    before = game_dict(ruled)
    after = game_dict(correct(library, ruled, "corners", *photo().truth["corners_px"]))
    assert len(after["verdict"]["shots"]) == SHOTS + 1
    for point_px in (dot_px(photo(), -1), bare_px(photo())):
        assert shot_at(after, point_px)["id"] == shot_at(before, point_px)["id"]


def test_new_corners_lose_only_the_added_shot_that_they_leave_off_the_sheet(library):
    ruled = library.start(photo().jpeg, "host", None, Settings())
    width, height = ruled.game.step.observation.reading.size_mm
    to_px = ruled.game.step.observation.reading.sheet_map.to_px
    for point_px in (to_px((4, 40)).tolist(), bare_px(photo())):
        ruled = correct(library, ruled, "add-shot", point_px)
    narrower = to_px([(8, 0), (width - 8, 0), (width - 8, height), (8, height)]).tolist()
    ruled = correct(library, ruled, "corners", *narrower)
    assert ruled.game.step.observation.pointers.dots_px == (tuple(bare_px(photo())),)
