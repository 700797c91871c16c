import json
from pathlib import Path

import cv2
import pytest

from referee import vision
from referee.game.board import Blot
from referee.photo.reading import SpotReading
from tests.game.builders import board, maybe, shot, square
from tests.report.readings import UPRIGHT, reading


def pictures():
    return sorted(str(path) for path in Path().rglob("*verdict*"))


def test_the_result_comes_first_and_each_run_saves_a_new_picture(referee):
    first, second = referee("judge", "game.jpg"), referee("judge", "game.jpg")
    assert (first.status, first.err, first.out.splitlines()[0]) == (0, "", "Red wins")
    assert second.out.endswith("Picture: game-verdict-2.png\n")
    assert pictures() == ["game-verdict-2.png", "game-verdict.png"]


def test_json_is_one_line_and_saves_a_picture_only_if_asked(referee):
    assert json.loads(referee("judge", "game.jpg", "--json").out)["outcome"]["winner"] == "B"
    referee("judge", "game.jpg", "--no-picture")
    assert pictures() == []
    [saved] = json.loads(referee("judge", "game.jpg", "--json", "--picture", "out/my.JPG").out)["pictures"]
    assert Path(saved).read_bytes()[:2] == b"\xff\xd8"


def test_options_reach_the_ruling_in_any_case_and_spacing(referee):
    options = ["--rules", "FOLDSHOT", "--names", " Blue = Lee Jr , B=Ben", "--call", "B2 = Hit", "--drop", "a2"]
    found = json.loads(referee("judge", "game.jpg", "--json", "--extra-shot", "--unseen", "miss", *options).out)
    assert (found["rules"], found["extra_shot"], found["unseen"]) == ("foldshot", True, "miss")
    assert [player["name"] for player in found["players"]] == ["Lee Jr", "Ben"]
    assert [(change["code"], change["id"]) for change in found["changes"]] == [("call", "b2"), ("drop", "a2")]


def test_hints_reach_the_reader(referee, hints_given):
    points = ["--corners", "-5,0 600,0 600,900 0,900", "--fold", "0,4,9,4.5", "--add-shot", "7,8", "--add-shot", "9,9"]
    points += ["--add-shot", "7.0,8"]  # a repeat, which is ignored
    assert referee("judge", "game.jpg", "--json", "--paper", "A5", "--closer", "cat.jpg", *points).status == 0
    [hints] = hints_given
    assert (hints.paper_mm, hints.corners_px[0], hints.fold_px) == ((148, 210), (-5, 0), ((0, 4), (9, 4.5)))
    assert (hints.dots_px, hints.closer[0].source) == (((7, 8), (9, 9)), "cat.jpg")


def test_a_shot_asked_about_is_explained(referee):
    out = referee("judge", "game.jpg", "--no-picture", "--shot", "A1").out
    assert "a1 by Blue: Hit on square B1. The mark is inside by 9.5 mm." in out


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--paper 8.5x11", "millimetres"),
        ("--jso", "No such option"),
        ("--paper b7", "a4, letter, a5"),
        ("--names Ana", "blue=Ana"),
        ("--names a=Ana,A=Ben", "twice"),
        ("--names red=Ana,blue=ana", "different names"),
        ("--names green=Ben,Ana", "blue=Ana,red=Ben"),
        ("--names blue=Ana;red=Ben", "blue=Ana,red=Ben"),
        ("--names blue=", "one name"),
        ("--call b1=in", "hit, miss or void"),
        ("--call b9=hit", "The ids are a1, a2, b1 and b2"),
        ("--shot c1", "The ids are"),
        ("--fold 1,2,1,2", "two different points"),
        ("--add-shot 1,nan", "X,Y"),
        ("--picture x.gif", ".png or .jpg"),
        ("--spot 1,2 --drop A1", "--drop cannot"),
        ("cat.jpg --drop A1", "one photo"),
    ],
)
def test_wrong_usage_says_what_is_right(referee, options, words):
    run = referee("judge", "game.jpg", *options.split())
    assert (run.status, run.out, pictures()) == (2, "", [])
    assert words in run.err


def test_a_picture_that_cannot_be_saved_does_not_lose_the_verdict(referee):
    run = referee("judge", "game.jpg", "--picture", "cat.jpg/verdict.png")
    assert (run.status, run.out.splitlines()[0]) == (1, "Red wins")
    assert "cannot be saved" in run.err


def test_is_this_one_in(referee, monkeypatch):
    spot = SpotReading(UPRIGHT, (210, 297), square("A1"), Blot.disc((34.9, 60), 1, spread_mm=0.05))
    monkeypatch.setattr(vision, "read_spot", lambda *_: spot, raising=False)
    lines = referee("judge", "game.jpg", "--spot", "115,200").out.splitlines()
    assert lines[:2] == ["In: it's a hit", "The mark is inside by 0.6 mm."]
    assert lines[3].startswith("Under Foldshot rules it would be a miss")
    assert cv2.imread("game-verdict.png") is not None
    found = json.loads(referee("judge", "game.jpg", "--spot", "115,200", "--json", "--rules", "foldshot").out)
    assert found["spot"] == {
        "mark_px": [114.7, 200],
        "ruling": "miss",
        "margin_mm": -1.4,
        "p_hit": 0,
        "contested": False,
    }
    assert [(other["rules"], other["margin_mm"]) for other in found["other_rules"]] == [
        ("fold-to-fire", 0.6),
        ("foldshot-digital", 0.1),
    ]


def test_the_question_is_printed_with_options_that_answer_it(referee, monkeypatch, nothing_missed):
    seen = reading(board("A1 A2 B1", shot("a1", "B1"), maybe_shapes=(maybe(3, square("B3"), 0.3),)))
    monkeypatch.setattr(vision, "read", lambda *_: seen)
    asked = "  Is this a shape? It is at 325,680 in the photo.\n  Yes: add --keep maybe3\n  No: add --drop maybe3\n"
    assert asked in referee("judge", "game.jpg", "--no-picture").out
    for options, left in ((["--keep", "maybe3"], 1), (["--drop", "maybe3"], 0), (["--join", "B1,maybe3"], 0)):
        found = json.loads(referee("judge", "game.jpg", "--json", *options).out)
        assert (found["outcome"]["certain"], found["question"], found["players"][1]["shapes_left"]) == (
            True,
            None,
            left,
        )


def test_shapes_and_touch_reach_the_reader_and_the_rules(referee, hints_given):
    found = json.loads(referee("judge", "game.jpg", "--json", "--touch", "--shapes", "2", "--add-shape", "-3,4").out)
    assert (found["touch"], found["shots"][3]["margin_mm"]) == (True, 1.2)
    assert (hints_given[0].shapes_each, hints_given[0].shapes_px) == (2, ((-3, 4),))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--shapes 0", "from 1 to 100, not 0"),
        ("--shapes 101", "from 1 to 100, not 101"),
        ("--shapes 2 --unequal", "cannot go with it"),
        ("--add-shape 5", "takes X,Y"),
        ("--join A1", "two or more different shapes"),
        ("--join A1,B1", "different halves"),
        ("--keep maybe9", "no shape or shot 'maybe9' to keep"),
        ("--keep A1 --drop A1", "both kept and dropped"),
    ],
)
def test_a_bad_answer_is_explained(referee, options, words):
    run = referee("judge", "game.jpg", *options.split())
    assert (run.status, words in run.err) == (2, True)
