import json

import cv2


def test_a_picture_with_no_game_is_still_described(referee):
    run = referee("inspect", "cat.jpg", "--json")
    found = json.loads(run.out)
    assert (run.status, found["fold"], found["why_no_game"]) == (0, None, "No fold was found.")
    assert (len(found["shapes"]), found["shapes"][0]["owner"], found["sheet"]["size_mm"]) == (4, None, [210, 297])


def test_the_text_gives_places_and_no_rulings(referee):
    out = referee("inspect", "game.jpg").out
    assert "  A1: square at 85,200, 20 x 20 mm\n" in out
    assert "  b1: dot at 85,731, mark at 85,200\n" in out
    assert "hit" not in out


def test_stages_are_saved(referee):
    assert referee("inspect", "game.jpg", "--stages", "stages").status == 0
    assert cv2.imread("stages/game-1-sheet.png").shape == (930, 650, 3)
