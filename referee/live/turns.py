"""What one look adds to a game: new dots, their fouls, and the shots that a fold has fired."""

import math
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from referee.arrays import Image
from referee.game.board import PLAYERS, Blot, Shot, opponent
from referee.game.zones import is_on_wrong_half, void_shots
from referee.live import events
from referee.live.changes import Changes, Spot
from referee.live.dots import SAME_DOT_MM, Dot, find_dots, shooter
from referee.live.events import Event
from referee.live.finding import Found
from referee.live.game import Foul, FoulCode, LiveGame, Waiting
from referee.live.marks import Gauge
from referee.live.paper import Flat
from referee.live.sheet import Sheet, disc_of
from referee.vision.pens import name_pens

Pair: TypeAlias = tuple[Dot, Waiting | None]  # a dot, and how it was known at the last look


@dataclass(frozen=True, eq=False)
class Turn:
    """The game after a look, and what to announce."""

    game: LiveGame
    events: list[Event]
    fired: list[Shot]
    settled: Image  # 1 on the blots that need no second thought
    open: Image  # and on those that may yet be fired


def read_turn(t: float, game: LiveGame, sheet: Sheet, found: Found, changes: Changes, *, folded: bool) -> Turn:
    """`folded` is whether the sheet has been seen folded since the last look that could tell what that fired."""
    flat, fold = found.flat, sheet.anchor.fold
    earlier = [replace(each, folded=each.folded or folded) for each in game.waiting]

    def waited(spot: Spot) -> Waiting | None:
        return next((each for each in earlier if spot.apart_mm(each.dot.centre_mm) < SAME_DOT_MM), None)

    gauge = Gauge(found.photo, found.pose, game.reading, fold)
    dots = find_dots(changes.spots, gauge, sheet.anchor.flat, sheet.before, flat, waited=lambda s: bool(waited(s)))
    pairs = _in_order(game, [(dot, waited(dot.spot)) for dot in dots], folded=folded)
    last_fired = _last_fired(game, pairs, folded=folded)
    hidden = [each for each in earlier if not flat.shows(np.array(each.dot.centre_mm))]
    game = replace(game, waiting=())
    told: list[Event] = []
    fired: list[Shot] = []
    for place, (dot, known) in enumerate(pairs):
        now = known or Waiting(shooter(dot, game.turn), dot.blot)
        if known is None:
            fouls = list(_fouls(game, now, same_fold=bool(fired) and fired[-1].by == now.by and place <= last_fired))
            game = replace(game, fouls=(*game.fouls, *fouls))
            told += [events.dot(t, game, now)] * (place > last_fired) + [events.foul(t, game, each) for each in fouls]
        if place > last_fired or not dot.landing_shown:
            game = replace(game, waiting=(*game.waiting, replace(now, folded=place <= last_fired)))
            continue
        mark, shapes = Gauge(found.photo, found.pose, game.reading, fold).mark(dot.blot, dot.found)
        game = game.with_shot(now.by, dot.blot, mark, shapes)
        fired.append(game.reading.shots[-1])
        if now.withdrawn:
            game = game.without(fired[-1].id)
        elif now.old and place < last_fired:  # it was fired before the referee came
            game = replace(game, joined=game.joined + 1)
            told.append(events.shot(t, game, fired[-1].id, "caught-up"))
        else:
            told.append(events.shot(t, game, fired[-1].id))
    game = replace(game, waiting=(*hidden, *game.waiting))
    discs = [disc_of(blot) for shot in fired for blot in (shot.dot, shot.mark) if blot.seen]
    if fired and not game.waiting:  # whatever else is new is a smudge, a ghost or writing
        discs += [disc_of(Blot.disc((x, y), s.radius_mm)) for s in changes.spots for x, y in [s.centre_mm]]
    unfired = flat.discs(disc_of(dot.blot) for dot in dots)
    return Turn(_with_pens(game, flat) if fired else game, told, fired, flat.discs(discs), unfired)


def _in_order(game: LiveGame, pairs: list[Pair], *, folded: bool) -> list[Pair]:
    """The dots that count, as they were inked: those that were seen waiting, then the others by the turns."""

    def is_doubtful(dot: Dot, known: Waiting | None) -> bool:
        if known and not known.old:
            return False
        return dot.doubtful or (known is not None and not game.joined and not dot.is_marked)

    if folded:  # a new blot may be the mark of a dot that is under a hand
        pairs = [(dot, known) for dot, known in pairs if known or dot.landing_shown]
    sure = [pair for pair in pairs if not is_doubtful(*pair)]
    if (
        folded and not sure and not any(each.counts for each in game.waiting)
    ):  # only a doubtful dot can explain the fold
        sure = sorted(
            pairs, key=lambda pair: (pair[0].found is None, pair[0].half != game.turn, -pair[0].spot.radius_mm)
        )[:1]
    places = [each.dot for each in game.waiting]
    ordered = [(dot, known) for dot, known in sure if known]
    ordered.sort(key=lambda pair: (not pair[1].old, pair[1].old and pair[0].is_marked, places.index(pair[1].dot)))
    rest = [dot for dot, known in sure if not known]
    due = next((opponent(known.by) for _, known in ordered[::-1] if known.counts), game.turn)
    result: list[Pair] = list(ordered)
    while rest:
        dot = min(rest, key=lambda dot: (due not in (None, shooter(dot, due)), dot.found is None))
        rest.remove(dot)
        result.append((dot, None))
        due = opponent(shooter(dot, due))
    return result


def _last_fired(game: LiveGame, pairs: list[Pair], *, folded: bool) -> int:
    """The place of the last dot that has been fired, or -1. A print proves a fold, which fired all the dots before.

    The next player may ink a dot before the sheet is seen again, so a fold fires no more than it must.
    """
    marked = [place for place, (dot, _) in enumerate(pairs) if dot.is_marked or (folded and dot.found)]
    seen = [place for place, (_, known) in enumerate(pairs) if known and known.folded and known.counts]
    if marked or seen or not folded or not pairs:
        last = max(marked + seen, default=-1)
    else:
        last = next((place for place, (_, known) in enumerate(pairs) if not known), len(pairs) - 1)
    # Two dots in one pen and one turn went into the same fold, unless a hit earns another shot.
    while folded and 0 <= last < len(pairs) - 1 and not game.terms.agreement.extra_shot:
        if pairs[last + 1][0].half != pairs[last][0].half:
            break
        last += 1
    return last


def _fouls(game: LiveGame, new: Waiting, *, same_fold: bool) -> list[Foul]:
    board = game.case.judgement.board
    shot = Shot("", new.by, new.dot, Blot.disc(board.fold.mirror(new.dot.centre_mm), 0, seen=False))
    unfired = [each.by for each in game.waiting if each.counts and not each.folded]
    codes: list[FoulCode] = []
    if new.by in unfired or (same_fold and game.turn == opponent(new.by)):
        codes.append("two-dots")
    elif unfired or (not any(each.counts for each in game.waiting) and game.turn == opponent(new.by)):
        codes.append("out-of-turn")
    if void_shots(board, (shot,))[0]:
        codes.append("wrong-half" if is_on_wrong_half(board.fold, shot) else "no-play-zone")
    # A dot that was lost for one look is not warned of again.
    told = {f.code for f in game.fouls if f.dot and math.dist(f.dot.centre_mm, new.dot.centre_mm) < SAME_DOT_MM}
    return [Foul(code, new.by, new.dot) for code in codes if code not in told]


def _with_pens(game: LiveGame, flat: Flat) -> LiveGame:
    """Printed shapes do not show the pens, so those are named when each has fired once. Then the names hold."""
    reading = game.reading
    dots = {p: np.reshape([s.dot.centre_mm for s in reading.shots if s.by == p], (-1, 2)) for p in PLAYERS}
    if len({pen.name for pen in reading.pens.values()}) != 1 or min(map(len, dots.values())) != 1:
        return game
    pens = name_pens({player: list(flat.ink_at(dots[player])) for player in PLAYERS}, np.zeros((2, 3)))
    return replace(game, reading=replace(reading, pens=pens))
