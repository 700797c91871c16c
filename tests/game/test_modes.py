"""Random games, played on screen, live and from photos, against the rules as a player would keep them."""

import random
from itertools import product

import pytest

from referee.game.board import opponent
from referee.game.options import GameOptions
from referee.game.rules import RULE_SETS, Agreement
from referee.photo.reading import NO_HINTS
from referee.play.match import fire, start
from referee.service.live.game import LiveGame
from referee.service.ruling import rule
from tests.game.builders import LEVEL, board, middle
from tests.report.readings import reading

MISSES = {"A": (200.0, 20.0), "B": (200.0, 280.0)}
AGREEMENTS = [
    Agreement(rules, extra_shot=extra, touch=touch)
    for rules, extra, touch in product(RULE_SETS.values(), (False, True), (False, True))
]


def by_hand(rng, shapes, agreement, first):
    """Each shot's dot, then who is to fire and the result."""
    left, player = {side: {name for name in shapes if name[0] == side} for side in "AB"}, first
    while player:
        other = opponent(player)
        target = rng.choice([None, *(name for name in shapes if name[0] == other)])
        dot, took = LEVEL.mirror(middle(target)) if target else MISSES[player], target in left[other]
        left[other].discard(target)
        again = agreement.extra_shot and took and left[other]
        round_is_open = agreement.rules.plays_round_out and (player == first or again)
        could_draw = agreement.extra_shot or len(left[first]) == 1
        if not (left["A"] or left["B"]):
            player, result = None, ("draw", None)
        elif (left["A"] and left["B"]) or (round_is_open and not left[opponent(first)] and could_draw):
            player, result = player if again else other, ("in-progress", None)
        else:
            player, result = None, ("won", "A" if left["A"] else "B")
        yield dot, player, result


@pytest.mark.parametrize("agreement", AGREEMENTS, ids=lambda a: f"{a.rules.name} {a.extra_shot} {a.touch}")
def test_every_mode_agrees_at_every_shot(agreement, nothing_missed):
    rng, options = random.Random(1), GameOptions(agreement)
    for _ in range(6):
        shapes, first = [f"{side}{n}" for n in range(1, rng.randint(2, 4)) for side in "AB"], rng.choice("AB")
        empty = board(" ".join(shapes))
        match, live = start(empty, agreement, first), LiveGame.on(reading(empty), options)
        for dot, turn, result in by_hand(rng, shapes, agreement, first):
            match = fire(match, dot)
            fired = match.board.shots[-1]
            live = live.with_shot(fired.by, fired.dot, fired.mark, empty.shapes)
            photo = rule(reading(match.board), options, NO_HINTS).judgement
            assert (
                match.state.outcome.result == live.analysis.judgement.outcome.result == photo.outcome.result == result
            )
            assert match.turn == (None if live.is_decided else live.turn) == turn
            assert photo.certain
            assert not turn or photo.state.due in (turn, None)
            assert "turns-uneven" not in {warning.code for warning in photo.warnings}
