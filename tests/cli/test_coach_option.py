"""`referee judge --coach`."""

import json

import cv2


def test_the_coach_follows_the_verdict_in_the_text_and_the_picture(referee):
    plain, coached = (referee("judge", "game.jpg", "--picture", f"{n}.png", *["--coach"] * n) for n in (0, 1))
    assert "Coach" not in plain.out and coached.out.index("Red wins") < coached.out.index("Coach, to Red")
    assert "shapes in good places" in coached.out
    assert cv2.imread("1.png").shape[0] > cv2.imread("0.png").shape[0]


def test_the_json_gains_one_key_and_is_otherwise_the_same(referee):
    plain, coached = (json.loads(referee("judge", "game.jpg", "--json", *more).out) for more in ([], ["--coach"]))
    coach = coached.pop("coach")
    assert coached == plain and coach["withheld"] is None
    assert coach["players"][1]["aim"] == [
        {"shot": "b1", "target": "A1", "long_mm": 0, "right_mm": 0},
        {"shot": "b2", "target": "A2", "long_mm": 0, "right_mm": 10.3},
    ]
    assert coach["players"][1]["findings"][0]["code"] == "too-few-shots"


def test_a_game_that_goes_on_gets_no_advice(referee):
    unfinished = ("judge", "game.jpg", "--coach", "--call", "b2=miss")
    why = "The coach waits until the game is over."
    assert json.loads(referee(*unfinished, "--json").out)["coach"] == {"withheld": why, "players": []}
    assert why in referee(*unfinished, "--no-picture").out


def test_a_lone_mark_cannot_be_coached(referee):
    run = referee("judge", "game.jpg", "--coach", "--spot", "10,10")
    assert run.status == 2 and "--coach" in run.err
