"""Unexplained ink takes away certainty, one question asks about it, and either answer gives it back."""

from dataclasses import replace

import pytest

from referee.common.errors import UsageError
from referee.game.corrections import Corrections
from referee.game.figures import joined
from referee.game.options import GameOptions
from referee.game.rules import FOLDSHOT, Agreement
from referee.photo.reading import Hints
from referee.report.data import verdict_of
from referee.report.picture import cards, draw_verdict, page
from referee.service.ruling import rule
from tests.game.builders import TILTED, board, maybe, miss, shot, square, stick_man
from tests.report.readings import BLUE, UPRIGHT, photo_of, reading

GAME = board("A1 A2 A3 B1 B2 B3", shot("a1", "B1"), miss("b1"))


def game(*, a1=None, b3=None, **more):
    shapes, shots = (*GAME.shapes[:-1], b3 or GAME.shapes[-1]), (a1 or GAME.shots[0], GAME.shots[1])
    return reading(replace(GAME, shapes=shapes, shots=shots, **more))


def verdict(seen, hints=None, **said):
    return verdict_of(rule(seen, GameOptions(corrections=Corrections(**said)), hints))


def answered(seen, answer):
    flag, ids = answer.option.split()
    said = {"--keep": {"kept": (ids,)}, "--drop": {"dropped": (ids,)}, "--join": {"joined": (tuple(ids.split(",")),)}}
    return verdict(seen, **said[flag])


def score(found):
    return sum(shape.owner == "B" for shape in found.shapes), found.players[1].shapes_left


PIECE = maybe(1, square("B4"), 0.3, part_of="B3")


@pytest.mark.parametrize(
    ("seen", "text", "if_yes", "if_no"),
    [
        (game(maybe_shots=(maybe(1, shot("a2", "B2"), 0.05),)), "Is this a shot?", (3, 1), (3, 2)),
        (game(a1=shot("a1", "B1", p_real=0.9)), "Is this a shot?", (3, 2), (3, 3)),
        (game(maybe_shapes=(maybe(1, stick_man("B4"), 0.05),)), "Is this a shape?", (4, 3), (3, 2)),
        (game(b3=square("B3", p_real=0.9)), "Is this a shape?", (3, 2), (2, 1)),
        (game(b3=square("B3", p_real=0.7, part_of="B1")), "Are these one shape?", (2, 1), (3, 2)),
        (game(b3=joined([square("B3"), square("B4")]), maybe_shapes=(PIECE,)), "Are these one shape?", (3, 2), (4, 3)),
    ],
)
def test_either_answer_settles_the_score(seen, text, if_yes, if_no):
    found = verdict(seen)
    [warning] = found.warnings
    assert (warning.code, warning.unsettles, found.outcome.certain) == ("unexplained-ink", True, False)
    assert (found.question.text, found.question.region_px) == (text, warning.region_px)
    assert "could change the score. The chance that the result is right is " in found.outcome.message
    for answer, expected in zip(found.question.answers, (if_yes, if_no), strict=True):
        after = answered(seen, answer)
        assert (score(after), after.outcome.certain, after.question, len(after.changes)) == (expected, True, None, 1)


@pytest.mark.parametrize(
    "seen",
    [
        game(maybe_shots=(maybe(1, shot("a2", "B2"), 0.04),)),
        game(maybe_shots=(maybe(1, shot("a2", "B1", 3), 0.45), maybe(2, miss("a3"), 0.45))),
        game(maybe_shapes=(maybe(1, square("B4"), 0.04),)),
        game(b3=square("B3", p_real=0.96)),
        game(a1=shot("a1", "B1", 10.4, spread=0.2)),  # where a mark lies is the referee's to rule
    ],
)
def test_ink_that_is_unlikely_or_idle_is_not_asked_about(seen, nothing_missed):
    found = verdict(seen)
    assert (found.outcome.certain, found.warnings, found.question) == (True, (), None)


def test_a_piece_that_is_parted_from_its_shape_takes_its_hit_with_it():
    seen = game(a1=shot("a1", "B4"), b3=joined([square("B3"), square("B4")]), maybe_shapes=(PIECE,))
    assert (verdict(seen).shots[0].target, verdict(seen, kept=("maybe1",)).shots[0].target) == ("B3", "B4")


def test_a_doubtful_shooter_can_be_turned_round():
    question = verdict(game(a1=shot("a1", "B1", p_by=0.8))).question
    assert question.text == "Is this Blue's dot?"
    assert [answer.option for answer in question.answers] == ["--keep a1", "--drop a1 --add-shot 85,680", "--drop a1"]


def test_what_could_change_the_winner_is_asked_first_and_then_the_likeliest():
    shapes = maybe(1, square("A3"), 0.2), maybe(2, square("A4"), 0.4)
    shots = (maybe(3, shot("a2", "B2"), 0.1),)
    seen = reading(board("A1 A2 B1 B2", *GAME.shots, maybe_shapes=shapes, maybe_shots=shots))
    dropped = ()
    while question := verdict(seen, dropped=dropped).question:
        dropped += question.ids
    assert dropped == ("maybe3", "maybe2", "maybe1")


def test_unequal_sets_are_asked_about_until_people_account_for_them():
    seen = reading(board("A1 A2 A3 B1 B2"))
    question = verdict(seen).question
    assert (question.text, question.region_px) == ("Did you each draw 3?", None)
    assert [answer.option for answer in question.answers] == ["--shapes 3", "--shapes 2", "--unequal"]
    assert verdict(seen, unequal=True).outcome.certain
    assert verdict(replace(seen, added_ids=("A3",))).outcome.certain
    assert not verdict(seen, kept=("A3",)).outcome.certain


def test_the_number_of_shapes_settles_all_but_an_exchange():
    lone = game(b3=square("B3", p_real=0.3))
    assert verdict(lone, Hints(shapes_each=3)).outcome.certain
    rivals = replace(lone, maybe_shapes=(maybe(1, square("B4"), 0.2),))
    assert verdict(rivals, Hints(shapes_each=3)).question.code == "is-shape"
    assert verdict(rivals, Hints(shapes_each=3), dropped=("maybe1",)).outcome.certain
    [warning] = verdict(game(), Hints(shapes_each=4)).warnings
    assert (warning.code, warning.unsettles) == ("count-differs", True)


def test_a_shape_is_not_added_twice():
    seen = reading(board([*GAME.shapes, square("B4", (105, 221))]), added_ids=("B4",))
    with pytest.raises(UsageError, match="That is B3, which is a shape already"):
        verdict(seen, Hints(shapes_px=(tuple(UPRIGHT.to_px((105, 220))),)))


def test_a_sheet_that_looks_like_another_games_is_told():
    def told(position, agreement, **more):
        return [
            w.message
            for w in rule(reading(position, **more), GameOptions(agreement)).warnings
            if w.code == "other-rules"
        ]

    alike, one_pen = board("A1 A2 A3 A4 B1 B2 B3 B4"), {"A": BLUE, "B": BLUE}
    assert "like a game of Foldshot" in told(alike, Agreement(), pens=one_pen)[0]
    assert "like a game of Fold to Fire" in told(replace(alike, fold=TILTED), Agreement(FOLDSHOT))[0]
    assert told(alike, Agreement()) == told(alike, Agreement(FOLDSHOT)) == told(GAME, Agreement(), pens=one_pen) == []


def test_the_picture_shows_figures_and_answers_and_prints_no_option(monkeypatch):
    written = []
    monkeypatch.setattr(
        page, "notes_card", lambda title, notes: written.extend(notes) or cards.notes_card(title, notes)
    )
    maybes = tuple(maybe(number, stick_man("A1", (40 * number, 110), head=False), 0.3) for number in (1, 2, 3))
    seen = game(a1=shot("a1", "B3", 8.5, spread=0.3), b3=stick_man("B3"), maybe_shapes=maybes)
    said = Corrections(dropped=("maybe1",), kept=("maybe2",), joined=(("B1", "B2"),))
    draw_verdict(photo_of(seen), rule(seen, GameOptions(corrections=said)))
    assert "A drawing on Blue's half may be a shape, which could change the score." in written
    assert "--" not in "".join(written)
