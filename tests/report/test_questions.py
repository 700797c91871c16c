"""Doubtful ink is warned of and asked about, and an answer settles it."""

from dataclasses import replace

import pytest

from referee.common.errors import UsageError
from referee.game import evidence
from referee.game.asking import topics
from referee.game.corrections import Corrections
from referee.game.figures import joined
from referee.game.hearing import Hearing
from referee.game.options import GameOptions
from referee.game.rules import Agreement
from referee.photo.reading import Hints
from referee.report.data import verdict_of
from referee.report.picture import cards, draw_verdict, page
from referee.service.ruling import rule
from tests.game.builders import board, maybe, middle, miss, shot, square, stick_man
from tests.game.test_disputes import ASKING, BOTH_OUT, CLOSE, FAINT, GRAZE, with_last_dot
from tests.report.readings import BLUE, UPRIGHT, photo_of, reading

pytestmark = pytest.mark.usefixtures("nothing_missed")

GAME = board("A1 A2 A3 B1 B2 B3", shot("a1", "B1"), miss("b1"))


def game(*, a1=None, b3=None, **more):
    shapes, shots = (*GAME.shapes[:-1], b3 or GAME.shapes[-1]), (a1 or GAME.shots[0], GAME.shots[1])
    return reading(replace(GAME, shapes=shapes, shots=shots, **more))


def verdict(seen, hints=None, **said):
    return verdict_of(rule(seen, GameOptions(corrections=Corrections(**said)), hints))


def answered(seen, answer):
    return verdict_of(rule(seen, GameOptions(corrections=Corrections.of([answer.command]))))


def score(found):
    return sum(shape.owner == "B" for shape in found.shapes), found.players[1].shapes_left


PIECE, MATCH = maybe(1, square("B4"), 0.3, part_of="B3"), maybe(3, square("A4"), 0.9)
DOUBTFUL_PAIR = replace(GAME, shapes=(*GAME.shapes[:2], square("A3", p_real=0.5), *GAME.shapes[3:]))


def paired(b3):
    return reading(replace(DOUBTFUL_PAIR, shapes=(*DOUBTFUL_PAIR.shapes[:-1], b3)))


@pytest.mark.parametrize(
    ("seen", "name", "text", "if_yes", "if_no"),
    [
        (game(maybe_shots=(maybe(2, shot("a2", "B2"), 0.2),)), "maybe2", "Is this a shot?", (3, 1), (3, 2)),
        (game(a1=shot("a1", "B1", p_real=0.8)), "a1", "Is this a shot?", (3, 2), (3, 3)),
        (game(maybe_shapes=(maybe(1, stick_man("B4"), 0.1), MATCH)), "maybe1", "Is this a shape?", (4, 3), (3, 2)),
        (paired(square("B3", p_real=0.7)), "B3", "Is this a shape?", (3, 2), (2, 1)),
        (paired(square("B3", p_real=0.7, part_of="B1")), "B3", "Are these one shape?", (2, 1), (3, 2)),
        (
            game(b3=joined([square("B3"), square("B4")]), maybe_shapes=(PIECE, MATCH)),
            "maybe1",
            "Are these one shape?",
            (3, 2),
            (4, 3),
        ),
    ],
)
def test_ink_that_could_change_only_the_score_leaves_the_outcome_certain(seen, name, text, if_yes, if_no):
    found, hearing = verdict(seen), Hearing.of(seen.board(), Agreement(), Corrections())
    assert (found.outcome.certain, found.outcome.score_certain, found.question) == (True, False, None)
    assert "The score is not certain." in found.outcome.message
    likely, shots = hearing.likely()
    question = next(each.ask() for each in topics(likely, hearing.board, shots, {}) if each.piece.id == name)
    [warning] = [warning for warning in found.warnings if warning.ids == question.ids]
    assert (warning.code, warning.unsettles, question.text) == ("unexplained-ink", False, text)
    assert [score(answered(seen, answer)) for answer in question.answers] == [if_yes, if_no]


@pytest.mark.parametrize(
    "seen",
    [
        game(maybe_shots=(maybe(2, shot("a2", "B2"), 0.03),)),
        game(maybe_shots=(maybe(2, shot("a2", "B1", 3), 0.45), maybe(4, miss("a3"), 0.45))),
        game(maybe_shapes=(maybe(1, square("B4"), 0.4),)),  # the other side has no match for it
        game(b3=square("B3", p_real=0.6)),
    ],
)
def test_ink_that_is_unlikely_or_idle_is_not_spoken_of(seen):
    found = verdict(seen)
    assert (found.outcome.score_certain, found.warnings, found.question) == (True, (), None)


def test_a_piece_that_is_parted_from_its_shape_takes_its_hit_with_it():
    seen = game(a1=shot("a1", "B4"), b3=joined([square("B3"), square("B4")]), maybe_shapes=(PIECE,))
    assert (verdict(seen).shots[0].target, verdict(seen, kept=("maybe1",)).shots[0].target) == ("B3", "B4")


@pytest.mark.parametrize(
    ("position", "more", "options"),
    [
        (CLOSE, {}, ["--call a1=hit", "--call a1=miss", "--decide a1"]),
        (FAINT, {}, ["--call maybe2=hit", "--call maybe2=miss", "--decide maybe2"]),
        (with_last_dot("B1"), {}, ["--folded a2", "--not-folded a2", "--drop a2"]),
        (GRAZE, {"pens": {"A": BLUE, "B": BLUE}}, ["--rules fold-to-fire", "--rules foldshot"]),
        (BOTH_OUT, {}, ["--finished A", "--finished B"]),
        (
            board([square("A1", (25, 77)), square("B1")], miss("b1"), miss("a2"), shot("a1", "B1", p_by=0.8)),
            {},
            ["--keep a1", "--drop a1 --add-shot 85,680", "--drop a1"],
        ),
    ],
)
def test_each_answer_is_an_option_of_the_command(position, more, options):
    question = verdict_of(rule(reading(position, **more), GameOptions(ASKING))).question
    assert [answer.option for answer in question.answers] == options


def test_a_maybe_that_is_called_a_hit_is_one_shot_there():
    found = answered(reading(FAINT), rule(reading(FAINT)).judgement.question.answers[0])
    assert [(fired.id, fired.ruling) for fired in found.shots] == [("b1", "miss"), ("a1", "hit")]
    assert (found.outcome.winner, found.outcome.certain) == ("A", True)


def test_what_could_change_the_winner_is_asked_and_no_more():
    shapes = maybe(1, square("A3"), 0.5), maybe(3, square("A4"), 0.4)
    shots = maybe(2, shot("a2", "B2"), 0.1), maybe(4, shot("b2", "A1"), 0.5)
    seen = reading(board("A1 A2 B1 B2", *GAME.shots, maybe_shapes=shapes, maybe_shots=shots))
    assert (verdict(seen).question.ids, verdict(seen, dropped=("maybe2",)).question) == (("maybe2",), None)


def test_unequal_sets_are_asked_about_where_a_lost_shape_could_stand(monkeypatch):
    monkeypatch.setitem(evidence.weights(), "lost_shape", {"bias": -4.0})
    seen = reading(board("A1 A2 B1", *GAME.shots))
    question = verdict(seen).question
    assert (question.text, question.region_px) == ("Did you each draw 2?", None)
    assert [answer.option for answer in question.answers] == ["--shapes 2", "--shapes 1", "--unequal"]
    assert verdict(seen, unequal=True).outcome.certain
    told = verdict(seen, Hints(shapes_each=2))
    assert (told.outcome.certain, [warning.code for warning in told.warnings]) == (False, ["count-differs"])


def test_the_number_of_shapes_settles_all_but_an_exchange():
    lone = paired(square("B3", p_real=0.5))
    assert [verdict(lone, hints).outcome.score_certain for hints in (None, Hints(shapes_each=3))] == [False, True]
    rivals = replace(lone, maybe_shapes=(maybe(1, square("B4", middle("B1"), 6), 0.3),))
    assert not verdict(rivals, Hints(shapes_each=3)).outcome.score_certain


def test_a_shape_is_not_added_twice():
    seen = reading(board([*GAME.shapes, square("B4", (105, 221))]), added_ids=("B4",))
    with pytest.raises(UsageError, match="That is B3, which is a shape already"):
        verdict(seen, Hints(shapes_px=(tuple(UPRIGHT.to_px((105, 220))),)))


def test_the_picture_shows_figures_and_answers_and_prints_no_option(monkeypatch):
    written = []
    monkeypatch.setattr(
        page, "notes_card", lambda title, notes: written.extend(notes) or cards.notes_card(title, notes)
    )
    maybes = tuple(maybe(number, stick_man("A1", (40 * number, 110), head=False), 0.3) for number in (1, 2, 3))
    seen = game(
        a1=shot("a1", "B3", 8.5, spread=0.3), b3=stick_man("B3"), maybe_shapes=(*maybes, maybe(5, square("B5"), 0.9))
    )
    said = Corrections(dropped=("maybe1",), kept=("maybe2",), joined=(("B1", "B2"),))
    draw_verdict(photo_of(seen), rule(seen, GameOptions(corrections=said)), details=True)
    assert "A drawing on Red's half may be a shape, which could change the score." in written
    assert "--" not in "".join(written)
