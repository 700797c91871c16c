"""The players' word on a live game. Each function gives the game after it, and what to announce."""

import secrets
from dataclasses import replace
from typing import TypeAlias

from referee.common.errors import UsageError
from referee.game.board import PLAYERS, Blot, Shape, is_maybe
from referee.game.corrections import AnyCommand, Drop, Join, Keep, Overrule, Restore
from referee.game.options import GameOptions
from referee.live.detection.dots import is_same_dot
from referee.report import words
from referee.report.analysis import AS_A_NOUN
from referee.service.live import events
from referee.service.live.events import Event
from referee.service.live.game import LiveGame

CORRECTED = "corrected"
Decided: TypeAlias = tuple[LiveGame, Event]


def correct(t: float, game: LiveGame, command: AnyCommand) -> Decided:
    """Give a command that any kept game takes too."""
    game = game.after(command)
    match command:
        case Overrule(name, call):
            what = f"The players call shot {name} {AS_A_NOUN[call]}."
            return game, _told("call", t, game, what, id=name, ruling=call)
        case Drop(name):
            what = f"Shot {name} is undone." if name.islower() else f"Shape {name} does not count."
            return game, _told("undo", t, game, "That ink does not count." if is_maybe(name) else what, id=name)
        case Restore(name):
            what = "That ink is in doubt" if is_maybe(name) else f"{_noun(name)} {name} counts"
            return game, _told("restore", t, game, f"{what} again.", id=name)
        case Keep(name):
            name = game.options.corrections.kept[-1] if is_maybe(name) else name
            return game, _told("keep", t, game, f"{_noun(name)} {name} counts.", id=name)
        case Join(names):
            return game, _told("join", t, game, "Those parts are one shape.", ids=list(names))
    return game, _told(CORRECTED, t, game, f"The players are {command.action}.")


def follow(t: float, game: LiveGame) -> Decided:
    """Announce a game that has taken on what was done to its kept self."""
    return game, _told(CORRECTED, t, game, "The game was corrected on its own page.")


def toss(t: float, game: LiveGame) -> Decided:
    """Toss a coin for who starts."""
    if game.analysis.judgement.rulings:
        raise UsageError("The game has begun, so there is nothing to toss for.")
    first = secrets.choice(PLAYERS)
    game = replace(game, first=first)
    message = f"The coin says: {game.analysis.players.titles[first]} starts."
    return game, Event("toss", t, message, events.standing(game))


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
        game = game.after(Drop(foul.shape.id))
    elif foul.shape and stands:
        game = _with_shape(game, foul.shape, is_new=foul.code == "shape-added")
    done = "dot" if foul.dot else "rubbing out" if foul.code == "shape-removed" else "new line"
    what = f"The {done} {'stands' if stands else 'does not count'}."
    return game, _told("decided", t, game, what, code=foul.code, stands=stands)


def agree(t: float, game: LiveGame, options: GameOptions) -> Decided:
    """Go on under other rules or names."""
    game = replace(game, options=replace(options, corrections=game.options.corrections))
    return game, _told("terms", t, game, f"{game.analysis.options.agreement.rules.title} rules.")


def _noun(name: str) -> str:
    return "Shot" if name.islower() else "Shape"


def _told(kind: str, t: float, game: LiveGame, sentence: str, **details: object) -> Event:
    return Event(kind, t, f"{sentence} {words.score(game.analysis)}", {**details, **events.standing(game)})


def _without_dot(game: LiveGame, dot: Blot) -> LiveGame:
    if any(is_same_dot(each.dot, dot) for each in game.waiting):
        waiting = (replace(each, withdrawn=True) if is_same_dot(each.dot, dot) else each for each in game.waiting)
        return replace(game, waiting=tuple(waiting))
    fired = [shot.id for shot in game.analysis.judgement.board.shots if is_same_dot(shot.dot, dot)]
    return game.after(Drop(fired[-1])) if fired else game


def _with_shape(game: LiveGame, shape: Shape, *, is_new: bool) -> LiveGame:
    shapes, added = game.reading.shapes, game.reading.added_ids
    if is_new:
        number = max(int(each.id[1:]) for each in shapes if each.owner == shape.owner) + 1
        shape = replace(shape, id=f"{shape.owner}{number}")
        shapes, added = (*shapes, shape), (*added, shape.id)
    else:
        shapes = tuple(shape if each.id == shape.id else each for each in shapes)
    return replace(game, reading=replace(game.reading, shapes=shapes, added_ids=added))
