"""The referee's own boards, read back: the code gives the rules and paper, and the printing is no part of the game."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
import segno
import shapely

import referee
from calibration.marking import mark_game
from calibration.render import shoot
from calibration.render.camera import choose_view
from calibration.render.printed_board import play_on_board, scan, scan_faults
from referee import vision
from referee.game.paper import A4_MM, LETTER_MM
from referee.game.printed import CODES, BoardCode
from referee.game.rules import FOLD_TO_FIRE, FOLDSHOT, RULE_SETS
from referee.photo import load_photo
from referee.photo.reading import Hints
from referee.play.dealing import deal
from referee.report.printing.board import board_page
from referee.report.printing.formats import pdf
from referee.report.text import verdict_text
from referee.service.arguments import make_options
from referee.service.ruling import rule
from referee.vision.official import room_for_play
from referee.vision.shapes import selection
from referee.vision.sheet.framing import frame_photo

# numpy's warnings would reach the user's terminal
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error::RuntimeWarning")]


def scan_of(dealt, px_per_mm=5):
    return scan(pdf([board_page(dealt)]), 0, px_per_mm)


def code_in(picture):
    own = frame_photo(load_photo(picture), Hints()).own_board
    return own and own.code


@pytest.mark.parametrize(
    ("count", "paper_mm", "level", "angle", "turns"),
    [(12, LETTER_MM, "hard", 111, 1), (2, A4_MM, "easy", 159, 0), (7, A4_MM, "medium", 45, 2)],
)
def test_a_scan_reads_back_with_its_shapes_and_no_shot_or_warning(count, paper_mm, level, angle, turns):
    dealt = deal("scan", FOLD_TO_FIRE, count, paper_mm, level, angle)
    assert scan_faults(dealt, referee.judge(np.rot90(scan_of(dealt), turns))) == []


def test_an_unplayed_boards_shapes_are_not_doubted(monkeypatch):
    weighed = selection.log_odds
    monkeypatch.setattr(selection, "log_odds", lambda name, *rest: np.minimum(weighed(name, *rest), 1.5))
    assert referee.judge(scan_of(deal("scan", FOLD_TO_FIRE, 2, A4_MM))).warnings == ()


@pytest.mark.parametrize("code", CODES, ids=lambda code: code.text)
def test_each_code_is_told_from_the_others_in_a_small_blurred_picture(code):
    picture = cv2.GaussianBlur(scan_of(deal("code", RULE_SETS[code.rules], 0, code.paper_mm), 2.5), (0, 0), 1.0)
    assert code_in(np.rot90(picture, CODES.index(code))) == code


@pytest.mark.parametrize(("text", "mask"), [("REFEREE2 FTF A4", 0), ("HOMEWORK 12", 1), ("REFEREE1 FS A5", 2)])
def test_another_code_in_its_place_is_not_taken_for_ours(text, mask):
    picture = scan_of(deal("code", FOLDSHOT, 0, A4_MM))
    modules = np.array(segno.make_qr(text, error="M", version=1, mask=mask, boost_error=False).matrix, np.uint8)
    picture[65:149, 916:1000] = np.kron(255 - 255 * modules, np.ones((4, 4), np.uint8))[..., None]
    assert code_in(picture) is None


def test_a_page_that_was_shrunk_to_fit_reads_back():
    dealt = deal("shrunk", FOLD_TO_FIRE, 5, A4_MM, "medium", 30)
    picture = scan_of(dealt)
    shrink = cv2.getRotationMatrix2D((picture.shape[1] / 2, picture.shape[0] / 2), 0, 0.93)
    shrunk = cv2.warpAffine(picture, shrink, picture.shape[1::-1], borderValue=(255,) * 3)
    assert scan_faults(dealt, referee.judge(shrunk)) == []


def test_the_room_for_play_bows_with_a_tented_sheets_edge():
    flat = frame_photo(load_photo(scan_of(deal("tent", FOLD_TO_FIRE, 0, A4_MM), 2.5)), Hints())
    kink_px = flat.sheet_map.to_px(np.array([[105.0, 297 + 20]]))
    tented = replace(flat, edge_px=np.insert(flat.edge_px, 3, kink_px, axis=0))
    below_the_frame, in_a_name_box = shapely.Point(105, 275), shapely.Point(170, 281)
    assert not room_for_play(flat, flat.own_board).contains(below_the_frame)
    assert room_for_play(tented, flat.own_board).contains([below_the_frame, in_a_name_box]).tolist() == [True, False]


def test_a_board_with_no_shapes_is_said_to_be_one():
    with pytest.raises(referee.NoGameError, match="printed board, but it does not show shapes"):
        referee.judge(scan_of(deal("blank", FOLD_TO_FIRE, 0, A4_MM)))


@pytest.fixture(scope="module")
def played():
    scene = play_on_board(5, deal("played", FOLDSHOT, 4, LETTER_MM))
    return shoot(5, scene, choose_view(np.random.default_rng(5), scene, (1200, 1600)))


def test_a_game_with_names_in_the_boxes_is_judged_by_the_boards_rules_and_paper(played):
    verdict = referee.judge(played.jpeg)
    assert mark_game(played.truth, verdict).faults == [] and verdict.shots
    assert (verdict.rules, sorted(verdict.sheet.size_mm)) == ("foldshot", list(LETTER_MM))
    assert verdict.to_dict()["board_code"] == {"rules": "foldshot", "paper": "letter", "gave_rules": True}


def test_a_choice_wins_with_a_warning_if_it_differs(played):
    reading = vision.read(load_photo(played.jpeg), Hints(paper_mm=A4_MM))
    assert sorted(reading.size_mm) == list(A4_MM)

    def ruled(rules, reading=reading):
        case = rule(reading, make_options(rules, None, "mirror", False))
        codes = {warning.code for warning in case.warnings if warning.code.endswith("unlike-board")}
        return case.options.agreement.rules.name, "as the board's code says" in verdict_text(case), codes

    assert ruled(None) == ("foldshot", True, {"paper-unlike-board"})
    assert ruled("foldshot") == ("foldshot", False, {"paper-unlike-board"})
    assert ruled("fold-to-fire") == ("fold-to-fire", False, {"paper-unlike-board", "rules-unlike-board"})
    assert ruled(None, replace(reading, code=BoardCode("foldshot", "a4"))) == ("foldshot", True, set())
    assert ruled(None, replace(reading, code=None))[1:] == (False, set())


@pytest.mark.parametrize("turns", [0, 1])
def test_two_boards_on_one_scanned_page_are_each_read(turns):
    deals = [deal(seed, FOLD_TO_FIRE, count, A4_MM) for seed, count in (("left", 2), ("right", 3))]
    page = np.rot90(np.hstack([scan_of(deals[0], 4), np.rot90(scan_of(deals[1], 4), 2)]), -turns)
    assert [len(referee.judge(page, sheet=number).shapes) for number in (1, 2)] == [4, 6]
