"""The players' word on a live game. Each function gives the game after it, and what to announce."""

import secrets
from dataclasses import replace
from typing import TypeAlias

from referee.common.errors import UsageError
from referee.game.board import PLAYERS, Blot, Shape, is_maybe
from referee.game.terms import Terms
from referee.live.detection.dots import is_same_dot
from referee.report import words
from referee.report.case import AS_A_NOUN
from referee.service import corrections
from referee.service.live import events
from referee.service.live.events import Event
from referee.service.live.game import LiveGame

Decided: TypeAlias = tuple[LiveGame, Event]


def undo(t: float, game: LiveGame, name: str) -> Decided:
    """Take back a shot, or drop a shape or a maybe that is nothing."""
    game = _without(game, name)
    what = f"Shot {name} is undone." if name.islower() else f"Shape {name} does not count."
    return game, _told("undo", t, game, "That ink does not count." if is_maybe(name) else what, id=name)


def restore(t: float, game: LiveGame, name: str) -> Decided:
    """Let an undone shot or a dropped shape count again."""
    game = game.corrected(corrections.restore(game.terms.corrections, name))
    what = "That ink is in doubt" if is_maybe(name) else f"{_noun(name)} {name} counts"
    return game, _told("restore", t, game, f"{what} again.", id=name)


def keep(t: float, game: LiveGame, name: str) -> Decided:
    """Vouch for a doubtful shape or shot. One that was not listed was there before the referee saw the sheet."""
    said, reading = corrections.keep(game.terms.corrections, game.case.judgement, game.reading, name)
    if len(reading.shots) > len(game.reading.shots):
        reading = replace(reading, shots=(reading.shots[-1], *reading.shots[:-1]))
        game = replace(game, joined=game.joined + 1)
    game, name = replace(game, reading=reading).corrected(said), said.kept[-1]
    return game, _told("keep", t, game, f"{_noun(name)} {name} counts.", id=name)


def join(t: float, game: LiveGame, names: object) -> Decided:
    """Say that some parts are one shape."""
    game = game.corrected(said := corrections.join(game.terms.corrections, game.case.judgement, names))
    return game, _told("join", t, game, "Those parts are one shape.", ids=list(said.joined[-1]))


def call(t: float, game: LiveGame, name: str, word: str) -> Decided:
    """Overrule a shot, or confirm a contested one."""
    game = game.corrected(said := corrections.call(game.terms.corrections, game.case.judgement, name, word))
    called = said.calls[name]
    return game, _told("call", t, game, f"The players call shot {name} {AS_A_NOUN[called]}.", id=name, ruling=called)


def toss(t: float, game: LiveGame) -> Decided:
    """Toss a coin for who starts."""
    if game.case.judgement.rulings:
        raise UsageError("The game has begun, so there is nothing to toss for.")
    first = secrets.choice(PLAYERS)
    game = replace(game, first=first)
    return game, Event("toss", t, f"The coin says: {game.case.players.titles[first]} starts.", events.standing(game))


def withdraw(t: float, game: LiveGame) -> Decided:
    """Say that the newest waiting dot is not meant. It will fire nothing."""
    if not game.pending:
        raise UsageError("No dot is waiting for a fold.")
    game = _without_dot(game, game.pending[-1].dot)
    return game, _told("withdrawn", t, game, "The dot does not count.")


def decide(t: float, game: LiveGame, number: int, *, stands: bool) -> Decided:
    """Let what was done in a foul stand, or take it back. Fouls are numbered from 1."""
    if not 0 < number <= len(game.fouls) or game.fouls[number - 1].decided:
        raise UsageError("There is no such foul to decide.")
    foul = game.fouls[number - 1]
    game = replace(game, fouls=tuple(replace(each, decided=True) if each is foul else each for each in game.fouls))
    if foul.dot and not stands:
        game = _without_dot(game, foul.dot)
    if foul.shape and stands and foul.code == "shape-removed":
        game = _without(game, foul.shape.id)
    elif foul.shape and stands:
        game = _with_shape(game, foul.shape, is_new=foul.code == "shape-added")
    done = "dot" if foul.dot else "rubbing out" if foul.code == "shape-removed" else "new line"
    what = f"The {done} {'stands' if stands else 'does not count'}."
    return game, _told("decided", t, game, what, code=foul.code, stands=stands)


def agree(t: float, game: LiveGame, terms: Terms) -> Decided:
    """Go on under other rules or names."""
    game = replace(game, terms=replace(terms, corrections=game.terms.corrections))
    return game, _told("terms", t, game, f"{game.case.terms.agreement.rules.title} rules.")


def _noun(name: str) -> str:
    return "Shot" if name.islower() else "Shape"


def _told(kind: str, t: float, game: LiveGame, sentence: str, **details: object) -> Event:
    return Event(kind, t, f"{sentence} {words.score(game.case)}", {**details, **events.standing(game)})


def _without(game: LiveGame, name: str) -> LiveGame:
    return game.corrected(corrections.drop(game.terms.corrections, game.case.judgement, name))


def _without_dot(game: LiveGame, dot: Blot) -> LiveGame:
    if any(is_same_dot(each.dot, dot) for each in game.waiting):
        waiting = (replace(each, withdrawn=True) if is_same_dot(each.dot, dot) else each for each in game.waiting)
        return replace(game, waiting=tuple(waiting))
    fired = [shot.id for shot in game.case.judgement.board.shots if is_same_dot(shot.dot, dot)]
    return _without(game, fired[-1]) if fired else game


def _with_shape(game: LiveGame, shape: Shape, *, is_new: bool) -> LiveGame:
    shapes, added = game.reading.shapes, game.reading.added_ids
    if is_new:
        number = max(int(each.id[1:]) for each in shapes if each.owner == shape.owner) + 1
        shape = replace(shape, id=f"{shape.owner}{number}")
        shapes, added = (*shapes, shape), (*added, shape.id)
    else:
        shapes = tuple(shape if each.id == shape.id else each for each in shapes)
    return replace(game, reading=replace(game.reading, shapes=shapes, added_ids=added))
