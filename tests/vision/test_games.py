"""Whole rendered games, from the photo to the verdict."""

import io
import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

import referee
from calibration.marking import mark_game
from calibration.render import play_game, shoot
from calibration.render.pens import Ink
from referee import vision
from referee.photo import load_photo
from tests.vision.photos import codes, faults, judged, rendered, rgb

pytestmark = pytest.mark.slow

SAMPLES = sorted((Path(__file__).parents[2] / "sample_photos").glob("*.jpg"))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_each_sample_photo_gets_its_expected_verdict(path):
    truth = json.loads(path.with_suffix(".json").read_text())
    verdict = referee.judge(path, rules=truth["rules"])
    assert mark_game(truth, verdict).faults == []
    assert {player.id: player.pen for player in verdict.players} == truth["pens"]


@pytest.mark.parametrize(
    "conditions",
    [
        "printed",
        "tilted-fold",
        pytest.param(
            "tilted-fold void", marks=pytest.mark.xfail(reason="a dot with no mark is lost on a hatching line")
        ),
        "official void",
        "official no-shots",
        "lengthwise third-pen",
        "one-pen foldshot-digital",
        "one-pen faint crossed-out",
        "tented steep",
        "curled crease-off",
        "crease-only",
        "squared punched writing",
        "no-transfer",
        "re-inked",
        "ghosts show-through smudged",
        "on-a-mark near-fold",
        "gaps odd-shapes",
        "doodles",
        "scribbled-out",
        "doodles scribbled-out",
        "white-desk shadow fingers pens-beside",
        "close-up dim",
        "720p lamp",
        "scan",
    ],
)
def test_a_game_is_wholly_right(conditions):
    assert faults(rendered(11, *conditions.split()), judged(11, *conditions.split())) == []


def test_no_boat_is_named_as_a_plain_shape():
    assert {shape.kind for shape in referee.judge(SAMPLES[0].with_stem("children")).shapes} <= {"figure", "shape"}


def test_margins_are_measured_to_a_tenth_of_a_millimetre():
    shots = mark_game(rendered(12, "one-pen").truth, judged(12, "one-pen")).shots
    errors = [abs(shot.error_mm) for shot in shots if abs(shot.truth["margin_mm"]) < 3]
    assert len(errors) >= 10
    assert np.median(errors) < 0.1


def test_marks_that_did_not_transfer_are_told_from_those_that_did():
    shots = mark_game(rendered(11, "no-transfer").truth, judged(11, "no-transfer")).shots
    assert {shot.truth["mark_seen"] for shot in shots} == {True, False}
    assert all(shot.answer.mark_seen == shot.truth["mark_seen"] for shot in shots)
    assert "unseen-marks" in codes(judged(11, "no-transfer"))


def test_a_scan_has_the_pictures_corners_and_a_known_scale():
    verdict = judged(11, "scan")
    assert np.abs(np.sort(verdict.sheet.corners_px, 0) - np.sort(rendered(11, "scan").truth["corners_px"], 0)).max() < 3
    assert "edges-unseen" not in codes(verdict)


def rulings(verdict):
    return sorted((shot.ruling, shot.contested) for shot in verdict.shots if abs(shot.margin_mm) > 0.5)


@pytest.mark.parametrize("change", [np.rot90, np.flipud, np.fliplr, lambda pixels: pixels[..., ::-1]])
def test_turning_mirroring_or_recolouring_changes_no_clear_ruling(change):
    changed = referee.judge(np.ascontiguousarray(change(rgb(rendered(13)))))
    assert rulings(changed) == rulings(judged(13))
    assert changed.outcome.state == judged(13).outcome.state == "won"


@pytest.mark.parametrize("kind", ["HEIF", "PNG", "WEBP", "AVIF", "TIFF"])
def test_every_format_gives_the_same_verdict_when_saved_sideways(kind):
    pillow_heif.register_heif_opener()
    photo, saved, exif = rendered(14, "chat"), io.BytesIO(), Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(rgb(photo))).save(saved, kind, exif=exif.tobytes())
    assert faults(photo, referee.judge(saved.getvalue())) == []


def test_a_screenshot_gives_the_same_verdict():
    pixels = rgb(rendered(13))
    screen = np.pad(pixels, ((400, 500), (0, 0), (0, 0)))
    screen[60:110, 100:400] = screen[-200:-120, 700:780] = 255
    assert rulings(referee.judge(screen)) == rulings(judged(13))


def test_the_same_photo_gives_the_same_ids_and_figures():
    assert judged.__wrapped__(13) == judged(13)


def test_a_square_too_large_for_the_network_is_a_shape():
    scene = play_game(16, ["no-shots"])
    pen, box = scene.pens[0], np.array([[0, 0], [95, 0], [95, 95], [0, 95], [0, 0]])
    ink = [ink for ink in scene.ink if not ink.exact] + [Ink((box + corner,), pen) for corner in ((20, 20), (90, 170))]
    photo = shoot(16, replace(scene, ink=ink))
    assert [shape.kind for shape in referee.judge(photo.jpeg).shapes] == ["square", "square"]


def test_bold_dots_are_shots_even_when_the_paper_is_smaller_than_it_is_taken_for():
    photo = rendered(11, "bold-dots")
    assert len(referee.judge(photo.jpeg, paper=(280, 385)).shots) == len(photo.truth["shots"])


def test_pens_are_not_named_in_a_grey_photo():
    verdict = referee.judge(rgb(rendered(13)).mean(2).astype(np.uint8))
    assert [player.pen for player in verdict.players] == [None, None]


def test_small_thick_rings_are_shapes_unless_they_are_in_a_word():
    picture = np.full((1485, 1050, 3), 235, np.uint8)
    for place in ((200, 200), (600, 300), (400, 900)):
        cv2.circle(picture, place, 21, (30, 30, 90), 6, cv2.LINE_AA)
    cv2.putText(picture, "BOOK", (600, 1200), cv2.FONT_HERSHEY_SIMPLEX, 2, (30, 30, 90), 2)
    assert len(vision.read(load_photo(picture)).shapes) == 3
