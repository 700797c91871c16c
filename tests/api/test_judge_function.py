import dataclasses
import pickle
import subprocess
import sys
from importlib.metadata import version

import cv2
import numpy as np
import pytest
from PIL import Image

import referee
from referee import vision
from tests.report.readings import photo_of, reading

PIXELS = photo_of(reading()).pixels


@pytest.fixture(autouse=True)
def known_reading(monkeypatch):
    monkeypatch.setattr(vision, "read", lambda *_: reading(), raising=False)


def test_a_path_bytes_and_an_array_give_one_verdict(tmp_path):
    path = tmp_path / "game.png"
    cv2.imwrite(str(path), PIXELS)
    verdict = referee.judge(path)
    assert (verdict.source, verdict.outcome.winner, verdict.shots[3].margin_mm) == (str(path), "B", 0.2)
    assert referee.judge(path.read_bytes()) == referee.judge(PIXELS) == dataclasses.replace(verdict, source=None)
    assert list(tmp_path.iterdir()) == [path]


def test_an_open_file_and_a_pil_image_give_that_verdict_and_it_draws_itself(tmp_path):
    Image.fromarray(PIXELS).save(path := tmp_path / "game.png")
    with path.open("rb") as file, Image.open(path) as image:
        verdicts = [referee.judge(source) for source in (file, image, PIXELS)]
    assert len({verdict.shots for verdict in verdicts}) == 1
    assert len({verdict.picture().size for verdict in verdicts}) == 1
    assert verdicts[0]._repr_png_().startswith(b"\x89PNG")


def test_a_pil_image_that_is_cut_short_is_refused(tmp_path):
    Image.fromarray(PIXELS).save(path := tmp_path / "game.jpg")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with Image.open(path) as image, pytest.raises(referee.UnreadableError, match="cut short"):
        referee.judge(image)


def test_answers_and_the_house_rule(nothing_missed):
    verdict = referee.judge(PIXELS, touch=True, shapes=1, join=[["A1", "A2"], ["B1", "B2"]], keep="b2", finished="B")
    assert ([shape.id for shape in verdict.shapes], verdict.touch, verdict.outcome.certain) == (
        ["A1", "B1"],
        True,
        True,
    )
    assert referee.judge(PIXELS).outcome.p_right < 0.95 < verdict.outcome.p_right


def test_options():
    verdict = referee.judge(PIXELS, rules="foldshot", paper=(210, 297), names={"B": "Ben"}, calls={"b2": "hit"})
    outcome = verdict.outcome
    assert (outcome.certain, outcome.message) == (True, "Ben wins. Ben has hit both of Blue's shapes, and has 1 left.")


def test_a_verdict_prints_as_a_few_lines_and_so_does_its_copy():
    verdict = referee.judge(PIXELS)
    copy = pickle.loads(pickle.dumps(verdict))
    assert str(copy) == str(verdict) and str(verdict).startswith("Red wins") and str(verdict).count("\n") < 8
    assert repr(verdict) == f"<Verdict: {verdict.outcome.message}>"
    assert not [key for key in verdict.to_dict() if key.startswith("_")]
    with pytest.raises(referee.UsageError, match="Judge the photo again"):
        copy.coach()


def test_naming_players_by_pen_needs_an_arrays_channels():
    with pytest.raises(referee.UsageError, match="channels"):
        referee.judge(PIXELS, names={"blue": "Ana"})
    for photo, options in (PIXELS, {"channels": "rgb"}), (Image.fromarray(PIXELS), {}), (PIXELS[..., 0], {}):
        assert referee.judge(photo, names={"blue": "Ana"}, **options).players[0].name == "Ana"


@pytest.mark.parametrize("pixels", [PIXELS, cv2.cvtColor(PIXELS, cv2.COLOR_BGR2BGRA)], ids=["bgr", "bgra"])
def test_opencvs_order_reaches_the_reader_as_it_was(monkeypatch, pixels):
    given = []
    monkeypatch.setattr(vision, "read", lambda photo, hints: given.extend((photo, *hints.closer)) or reading())
    referee.judge(pixels, closer=pixels, channels="bgr")
    assert [np.array_equal(photo.pixels, PIXELS) for photo in given] == [True, True]


@pytest.mark.parametrize(
    "options",
    [
        {"rules": "chess"},
        {"unseen": "hit"},
        {"channels": "hsv"},
        {"paper": (1, 2, 3)},
        {"corners": [(0, 0)]},
        {"add_shots": (3, 4)},
        {"drop": "Z9"},
    ],
)
def test_a_bad_option_is_a_usage_error(options):
    with pytest.raises(referee.UsageError):
        referee.judge(PIXELS, **options)


def test_a_missing_closer_photo_is_named(tmp_path):
    with pytest.raises(referee.NotFoundError, match=r"closer photo .*near\.jpg"):
        referee.judge(PIXELS, closer=[tmp_path / "near.jpg"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"photo": None}, "The photo must be a path, bytes, an open file, a numpy array or a PIL image, not None"),
        ({"photo": ["game.jpg"]}, "The photo must be"),
        ({"names": "blue=Ana"}, "The names must be a dict"),
        ({"names": {"blue": 1}}, "The names must be a dict"),
        ({"calls": ["b1"]}, "The calls must be a dict"),
        ({"drop": [1]}, "list of ids"),
        ({"drop": None}, "list of ids"),
        ({"add_shots": 3}, "The added shots must be a list"),
        ({"add_shots": ["12"]}, "the point of its dot"),
        ({"extra_shot": "no"}, "True or False"),
        ({"shapes": True}, "whole number"),
        ({"join": "A1,A2"}, "list of lists"),
        ({"add_shapes": [3, 4]}, "a point in it"),
        ({"closer": 3}, "a photo or a list of photos"),
        ({"closer": [None]}, "A closer photo must be"),
    ],
)
def test_a_wrong_type_says_what_is_right(options, words):
    with pytest.raises(referee.UsageError, match=words):
        referee.judge(**{"photo": PIXELS, **options})


def test_one_array_is_one_closer_photo(monkeypatch):
    given = []
    monkeypatch.setattr(vision, "read", lambda _, hints: given.extend(hints.closer) or reading())
    referee.judge(PIXELS, closer=PIXELS)
    assert [photo.size_px for photo in given] == [(650, 930)]


def test_a_name_given_in_python_may_hold_a_comma():
    assert referee.judge(PIXELS, names={"a": "Lee, Jr"}).players[0].name == "Lee, Jr"


def test_the_types_can_be_inspected_with_nothing_heavy_imported():
    code = "import referee, sys, typing; print(typing.get_type_hints(referee.judge)['return'].__name__, *sys.modules)"
    name, *modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert name == "Verdict"
    assert not {"numpy", "cv2", "shapely", "importlib.metadata"} & set(modules)


def test_the_version():
    assert referee.__version__ == version("paper-referee")
    assert not hasattr(referee, "version")
