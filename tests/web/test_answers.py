"""The referee's question and people's word on shapes, on a kept game whose readings are built."""

import json
import re
from dataclasses import replace

import cv2
import pytest
from playwright.sync_api import expect

from referee import vision
from referee.common.errors import UsageError
from referee.game import evidence
from referee.photo.reading import Reading
from referee.service import edits
from referee.service.games import RuledGame
from referee.service.library import Library, with_settings
from referee.service.settings import from_query
from referee.storage.codec import pack, unpack
from referee.storage.records import Settings
from referee.web.documents import game_dict
from tests.game.builders import LEVEL, board, maybe, miss, shot, square, stick_man
from tests.game.test_disputes import BOTH_OUT, CLOSE, GRAZE, with_last_dot
from tests.report.readings import BLUE, UPRIGHT, photo_of, reading
from tests.web.browsing import changed, close, is_accessible, open_details, press, says

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("nothing_missed")]

MAN, BLOT = maybe(1, stick_man("B4"), 0.3), maybe(2, shot("b2", "A1"), 0.2)
SEEN = reading(board("A1 A2 B1 B2 B3", shot("a1", "B1"), miss("b1"), maybe_shapes=(MAN,), maybe_shots=(BLOT,)))
JPEG = cv2.imencode(".jpg", photo_of(SEEN).pixels)[1].tobytes()
FOLD = {"kind": "fold", "points_px": UPRIGHT.to_px([LEVEL.start_mm, LEVEL.end_mm]).tolist()}


class Kept:
    """A game that is reopened from the disk after each change. `seen` is what the next look at a photo shows."""

    def __init__(self, folder, monkeypatch, seen=SEEN):
        self.library, self.seen, self.hints = Library(folder), seen, []
        monkeypatch.setattr(vision, "read", self.read)
        self.id = self.library.start(JPEG, "host", None, from_query({})).game.id

    def read(self, photo, hints):
        self.hints.append(hints)
        shapes = tuple(square("A3", tuple(UPRIGHT.to_mm(point))) for point in hints.shapes_px)
        shots = tuple(shot("b2", LEVEL.mirror(tuple(UPRIGHT.to_mm(point)))) for point in hints.dots_px)
        added = tuple(piece.id for piece in shapes + shots)
        return replace(self.seen, shapes=self.seen.shapes + shapes, shots=self.seen.shots + shots, added_ids=added)

    @property
    def game(self):
        return self.library.games.load(self.id, None)

    @property
    def shown(self):
        return game_dict(RuledGame.of(self.game))

    def correct(self, **correction):
        self.library.save(self.library.corrected(self.game, edits.parse(correction)))
        return self.shown["verdict"]

    def answer(self, index):
        return self.correct(**self.shown["page"]["question"]["answers"][index]["correction"])


@pytest.fixture
def kept(tmp_path, monkeypatch):
    return Kept(tmp_path, monkeypatch)


def ids(verdict):
    return " ".join(piece["id"] for piece in verdict["shapes"] + verdict["shots"])


def test_figures_and_maybes_are_saved_whole():
    seen = replace(SEEN, shapes=(*SEEN.shapes, stick_man("A3", p_real=0.6, part_of="A1")))
    assert unpack(pack(seen), Reading, "It").board() == seen.board()


def test_questions_come_one_at_a_time_and_name_no_option(kept):
    asked = []
    while question := kept.shown["page"]["question"]:
        assert "--" not in json.dumps(kept.shown["page"])
        asked.append(question["text"])
        verdict = kept.answer(-1)
    assert sorted(asked) == ["Is this a shape?", "Is this a shot?"]
    assert verdict["outcome"]["score_certain"]


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize(("answer", "expected"), [(0, "A1 A2 B1 B2 B3 B4 a1 b1 b2"), (1, "A1 A2 B1 B2 B3 a1 b1")])
def test_answers_hold_when_the_photo_is_read_again(kept, listed, answer, expected):
    kept.correct(kind=("keep", "drop")[answer], id=MAN.id)
    assert ids(kept.correct(kind=("keep", "drop")[answer], id=BLOT.id)) == expected
    kept.seen = replace(SEEN, maybe_shapes=(replace(MAN, id="maybe2"),), maybe_shots=(replace(BLOT, id="maybe7"),))
    if listed:
        shapes, shots = (*SEEN.shapes, replace(MAN, id="B4")), (*SEEN.shots, replace(BLOT, id="b2"))
        kept.seen = replace(SEEN, shapes=shapes, shots=shots, maybe_shapes=(), maybe_shots=())
    verdict = kept.correct(**FOLD)
    assert (ids(verdict), [warning["code"] for warning in verdict["warnings"]]) == (expected, ["sets-differ"])


def test_a_dropped_shape_that_fades_to_a_maybe_is_not_asked_about(tmp_path, monkeypatch):
    kept = Kept(tmp_path, monkeypatch, reading(board("A1 A2 B1 B2 B3")))
    kept.correct(kind="drop", id="B3")
    kept.seen = reading(board("A1 A2 B1 B2", maybe_shapes=(maybe(1, square("B3"), 0.4),)))
    assert kept.correct(**FOLD)["outcome"]["certain"]


def test_an_added_shape_and_the_count_go_to_the_reader_and_on_to_the_next_photo(kept):
    kept.correct(kind="add-shape", points_px=[[325, 200]])
    kept.correct(kind="shapes", count=3)
    kept.library.save(kept.library.with_photo(kept.game, JPEG, edits.add_turn))
    assert (kept.hints[-1].shapes_each, kept.hints[-1].shapes_px) == (3, (pytest.approx((325, 200), abs=3),))
    assert [change["code"] for change in kept.shown["verdict"]["changes"]] == ["add-shape", "shapes"]


def test_a_shot_is_turned_round_in_one_step(tmp_path, monkeypatch):
    kept = Kept(
        tmp_path, monkeypatch, reading(board([square("A1", (25, 77)), square("B1")], shot("a1", "B1", p_by=0.7)))
    )
    verdict = kept.answer(1)
    assert ([fired["by"] for fired in verdict["shots"]], verdict["question"], kept.game.depth) == (["B"], None, 1)


@pytest.mark.parametrize(
    ("correction", "words"),
    [
        ({"kind": "shapes"}, "missing required field `count`"),
        ({"kind": "shapes", "count": 2.5}, "Expected `int`"),
        ({"kind": "shapes", "count": 0}, "whole number"),
        ({"kind": "join", "ids": "A1,A2"}, "Expected `array`"),
        ({"kind": "join", "ids": ["A1", "B1"]}, "different halves"),
        ({"kind": "join", "ids": ["A1", 2]}, "Expected `str`"),
        ({"kind": "keep", "id": "maybe9"}, "no shape or shot"),
        ({"kind": "swap", "id": "A1"}, "no marked shot"),
        ({"kind": "add-shape", "points_px": [[87, 200]]}, "That is A1"),
    ],
)
def test_a_bad_correction_is_explained_and_changes_nothing(kept, correction, words):
    with pytest.raises(UsageError, match=words):
        kept.correct(**correction)
    assert kept.game.depth == 0


def test_a_series_of_photos_tells_who_finished_and_keeps_a_dot_waiting(tmp_path, monkeypatch):
    def next_photo(*shots):
        kept.seen = reading(board("A1 A2 B1 B2", *shots))
        kept.library.save(kept.library.with_photo(kept.game, JPEG, edits.add_turn))
        return kept.shown["verdict"]

    opening = shot("a1", "B1"), miss("b1"), miss("b2"), miss("a3")
    kept = Kept(tmp_path, monkeypatch, reading(board("A1 A2 B1 B2", *opening, shot("a2", "B2", seen=False))))
    assert [dot["id"] for dot in next_photo(*opening, shot("a2", "B2", seen=False))["pending"]] == ["a2"]
    assert next_photo(*opening, shot("a2", "B2"))["outcome"]["winner"] == "A"
    last = next_photo(*opening, shot("a2", "B2"), shot("b3", "A1"), shot("b4", "A2"))
    assert ([player["shapes_left"] for player in last["players"]], last["outcome"]["winner"]) == ([0, 0], "A")


def test_a_game_that_was_kept_with_the_old_defaults_keeps_its_result_until_asked(tmp_path, monkeypatch):
    monkeypatch.setitem(evidence.weights(), "foldshot", {"bias": 3.0})
    kept = Kept(tmp_path, monkeypatch, reading(GRAZE))
    kept.library.save(replace(kept.game, settings=Settings(rules_from="default")))
    assert kept.shown["verdict"]["outcome"]["winner"] == "A"
    kept.library.save(with_settings(kept.game, {"rules": None}))
    assert (kept.shown["settings"]["rules"], kept.shown["verdict"]["outcome"]["winner"]) == ("foldshot", None)


ONE_PEN = {"pens": {"A": BLUE, "B": BLUE}}
WON = board("A1 B1", miss("b1"), shot("a1", "B1"))
UNLISTED = board("A1 A2 B1", *WON.shots, maybe_shapes=(maybe(3, square("B2"), 0.05),))
UNSURE = board([square("A1", (25, 77)), square("B1")], miss("b1"), miss("a2"), shot("a1", "B1", p_by=0.7))
FAINT = board("A1 B1", miss("b1"), miss("a2"), shot("a1", "B1", p_real=0.6))
UNEVEN = board([square(name, p_misdrawn=0.3) for name in ("A1", "A2", "B1")], *WON.shots)
QUESTIONS = [
    (reading(CLOSE), "Is any of this mark inside the shape?", "No", "No winner yet"),
    (reading(CLOSE), "Is any of this mark inside the shape?", "Let the referee decide", "Blue wins"),
    (reading(with_last_dot("B1")), "Have you folded for this dot?", "Yes", "Blue wins"),
    (reading(GRAZE, **ONE_PEN), "Does a mark on the line count, the way you play?", "Yes, if any", "Top wins"),
    (reading(BOTH_OUT), "Who took the other's last shape first?", "Red", "Red wins"),
    (reading(FAINT), "Is this a shot?", "No", "No winner yet"),
    (reading(UNSURE), "Is this Blue's dot?", "No, neither", "No winner yet"),
    (reading(UNLISTED), "Is this a shape?", "Yes", "No winner yet"),
    (
        reading(replace(WON, shapes=(*WON.shapes, square("B2", p_real=0.99, part_of="B1")))),
        "Are these one shape?",
        "Yes",
        "Blue wins",
    ),
    (reading(UNEVEN), "Did you each draw", "No, 1 and 2", "Blue wins"),
]  # fmt: skip


def test_each_kind_of_question_is_answered_by_touch_and_undone(server, phone, monkeypatch):
    card = phone.get_by_role("region", name="A question for the players")
    for seen, text, answer, result in QUESTIONS:
        game_id = Kept(server.data, monkeypatch, seen).id
        phone.goto(f"{server.url}/#game={game_id}")
        expect(phone.locator(".sheet .viewport image")).to_have_attribute("href", re.compile(game_id))
        open_details(phone)  # a question that bears only on the score is there
        expect(card.get_by_role("heading")).to_contain_text(text)
        before = phone.locator("h1").inner_text()
        expect(phone.locator(".rule")).to_contain_text(re.compile(r"Fold(shot| to Fire) rules"), use_inner_text=True)
        assert not re.search(r"\b[abAB]\d\b", phone.locator(".answer").inner_text() + card.inner_text())
        for picture in card.locator("image").all():
            assert phone.request.get(server.url + picture.get_attribute("href")).ok
        card.get_by_role("button", name=answer).first.tap()
        says(phone, result)
        expect(card.get_by_role("heading", name=text)).to_be_hidden()
        expect(phone.locator(".toast, .first .question")).to_contain_text([re.compile(r"Now: |is the same|\?")])
        phone.get_by_role("button", name=re.compile("^Undo")).tap()
        expect(card.get_by_role("heading")).to_contain_text(text)
        says(phone, before)
        assert len({round(each.bounding_box()["y"]) for each in phone.locator(".actions > *").all()}) == 1
    is_accessible(phone)


def test_the_page_joins_adds_and_undoes(server, phone, monkeypatch):
    phone.goto(f"{server.url}/#game={Kept(server.data, monkeypatch).id}")
    expect(phone.locator(".label.shape-id").first).to_be_hidden()
    open_details(phone)
    expect(phone.locator(".label.shape-id").first).to_be_visible()
    press(phone, re.compile("^B3: square"))
    press(phone, "Join it to B2")
    changed(phone, "B2 and B3 are one shape")
    press(phone, "Add a lost shape")
    expect(phone.get_by_role("button", name="Add this shape")).to_be_disabled()
    close(phone)
    press(phone, "Number of shapes")
    phone.get_by_label("Shapes that each side drew").fill("3")
    with phone.expect_request("**/corrections") as sent:
        press(phone, "Look again")
    assert sent.value.post_data_json == {"kind": "shapes", "count": 3}
