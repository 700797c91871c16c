from itertools import combinations

import numpy as np
import pytest
import shapely

from referee.game.board import Doubt
from referee.game.corrections import Corrections
from referee.game.options import GameOptions
from referee.game.rules import FOLDSHOT_DIGITAL, Agreement
from referee.photo.reading import CloserView, Hints
from referee.report.picture import draw_verdict
from referee.report.picture.canvas import Canvas
from referee.report.picture.cards import shot_card
from referee.report.picture.labels import Room
from referee.report.picture.lettering import can_set, width_of, wrapped
from referee.report.picture.paper import Window, flat_paper
from referee.report.picture.sheet import draw_sheet
from referee.report.picture.style import AMBER, BODY, DEEP_AMBER, PAGE
from referee.service.picture import verdict_picture
from referee.service.ruling import rule
from tests.game.builders import TILTED, board, maybe, miss, shot
from tests.report.readings import UPRIGHT, photo_of, reading

SEEN = reading()
PHOTO = photo_of(SEEN)


def count(picture, rgb):
    return int((picture == rgb[::-1]).all(axis=2).sum())


def test_tinted_paper_in_shade_comes_out_white_under_its_ink():
    flat = flat_paper(PHOTO, UPRIGHT, Window((0, 0), (420, 594), 2)).picture()
    assert flat[240:300].min() >= 250
    assert flat[120, 30].max() < 130  # the left side of A1


def test_what_the_photo_does_not_show_is_blank():
    flat = flat_paper(PHOTO, UPRIGHT, Window((-50, 100), (200, 40), 2)).picture()
    assert count(flat[:, :90], PAGE) == 90 * 40
    assert count(flat[:, 96:], PAGE) == 0


def test_taken_and_standing_shapes_differ_without_colour():
    grey = draw_sheet(PHOTO, rule(SEEN), 1030).picture().mean(axis=2)  # 5 pixels a millimetre
    taken, standing = (grey[1110:1125, x - 30 : x + 30] for x in (115, 315))
    assert taken.std() > 10 > 1 > standing.std()


def test_a_contested_shot_is_flagged_until_people_call_it():
    called = GameOptions(corrections=Corrections({"b2": "hit"}))
    assert count(draw_verdict(PHOTO, rule(SEEN)), AMBER) > 500
    assert count(draw_verdict(PHOTO, rule(SEEN, called)), AMBER) == 0


def test_shots_asked_for_are_added_to_the_page():
    analysis = rule(SEEN)
    assert len(draw_verdict(PHOTO, analysis, ["a1", "a2", "b1"])) > len(draw_verdict(PHOTO, analysis))


def test_an_enlarged_view_comes_from_the_closer_photo_that_shows_the_shot():
    hints = Hints(closer=(photo_of(SEEN, ink=(0, 0, 255)),))
    analysis = rule(reading(closer=(CloserView(0, UPRIGHT, ("b2",)),)), GameOptions(), hints)
    reds = [count(shot_card(PHOTO, analysis, r).picture(), (255, 0, 0)) for r in analysis.judgement.rulings[2:]]
    assert reds[0] == 0 < reds[1]


def test_a_name_that_no_font_can_set_gives_way_to_the_pen():
    assert can_set("Zoë Дмитрий Αλέξης Nguyễn")
    assert np.array_equal(
        verdict_picture(PHOTO, rule(SEEN, GameOptions(names={"red": "\U00013000"}))), draw_verdict(PHOTO, rule(SEEN))
    ) != can_set("\U00013000")


GLARE = Doubt("glare", "Glare hides a corner.", ((0, 0), (40, 0), (40, 40)))
VOID = shot("a1", TILTED.mirror((100, 20)), seen=False, fold=TILTED)


@pytest.mark.parametrize(
    ("seen", "options", "width"),
    [
        (reading(board([]), corners_px=None, pens={}), GameOptions(), 1872),
        (reading(pens={}), GameOptions(), 1872),
        (reading(board("A1 B1"), size_mm=(297, 210)), GameOptions(names={"a": "W" * 300}), 2464),
        (reading(board("A1", miss("a1"), doubts=(GLARE,)), added_ids=("a1",)), GameOptions(), 1872),
        (reading(board("A2 B1", VOID, fold=TILTED)), GameOptions(corrections=Corrections({"a1": "hit"})), 1872),
        (SEEN, GameOptions(Agreement(FOLDSHOT_DIGITAL), corrections=Corrections({"a1": "void"}, ("A1", "b1"))), 1872),
    ],
)
def test_odd_sheets_are_drawn(seen, options, width):
    assert draw_verdict(PHOTO, rule(seen, options), ["a1"]).shape[1:] == (width, 3)


def test_labels_in_a_crowd_never_overlap_or_leave_the_picture():
    room, points = Room(300, 300), np.random.default_rng(0).uniform(0, 300, (60, 2))
    centres = [centre for point in points if (centre := room.beside(tuple(point), 10, (40, 16), tries=3))]
    boxes = [shapely.box(x - 20, y - 8, x + 20, y + 8) for x, y in centres]
    assert len(boxes) > 45
    assert all((first & second).area == 0 for first, second in combinations(boxes, 2))
    assert shapely.box(0, 0, 300, 300).contains(shapely.union_all(boxes))


def test_wrapped_lines_fit_and_keep_a_number_with_its_unit():
    lines = wrapped(f"The mark is inside by 0.2 mm. {'W' * 80}", BODY, 270)
    assert lines[:2] == ["The mark is inside by", "0.2 mm."]
    assert max(width_of(line, BODY) for line in lines) <= 270


def test_edges_are_smooth():
    canvas = Canvas(40, 40)
    canvas.fill(shapely.Point(20, 20).buffer(12), (0, 0, 0))
    ink = 1 - canvas.picture()[..., 0] / 255
    assert ink.sum() == pytest.approx(np.pi * 144, rel=0.03)
    assert len(np.unique(ink)) > 6


def test_what_the_photo_hides_is_hatched():
    covered = Doubt("covered", "A hand covers the play.", ((120, 20), (200, 20), (200, 100), (120, 100)))
    clean, hidden = (draw_sheet(PHOTO, rule(seen), 1030).picture() for seen in (SEEN, reading(doubts=(covered,))))
    assert hidden[200:400, 700:900].mean(axis=2).std() > 10 > 1 > clean[200:400, 700:900].std()


def test_a_possible_shot_is_ringed_at_its_dot_and_not_where_it_would_land():
    seen = reading(board("A1 B1", miss("a1")), maybe_shots=(maybe(2, shot("b9", "A1", seen=False), 0.2),))
    picture = draw_sheet(photo_of(seen), rule(seen), 1030).picture()
    ring = np.argwhere(np.abs(picture.astype(int) - DEEP_AMBER[::-1]).max(axis=2) < 30)
    assert len(ring) > 100
    assert np.hypot(*(ring - (1175, 115)).T).max() < 28
