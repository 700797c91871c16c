"""The state of a table, and the step from one state to the next that a look makes."""

from dataclasses import dataclass, replace

from referee.game.geometry import polygons
from referee.live import events
from referee.live.changes import Changes
from referee.live.events import Event
from referee.live.finding import Found
from referee.live.folds import SeenFold
from referee.live.game import Foul, LiveGame
from referee.live.scan import Scan
from referee.live.sheet import Sheet
from referee.live.tampering import find_tampering, may_be_shapes
from referee.live.turns import read_turn


@dataclass(frozen=True, eq=False)
class State:
    """A game, its sheet, and the picture that replays show."""

    game: LiveGame
    sheet: Sheet
    scan: Scan


@dataclass(frozen=True, eq=False)
class Step:
    """A new state and the events that led to it, which are announced only once it is on disk."""

    state: State
    events: list[Event]

    @property
    def shots(self) -> list[Event]:
        return [event for event in self.events if event.kind == "shot"]


def concluded(t: float, before: LiveGame | None, state: State, told: list[Event]) -> Step:
    """The step to a state, with any new outcome announced. A game ends when its result is beyond doubt."""
    game = state.game
    if (ended := game.is_decided and game.case.judgement.result_stands) != game.ended:
        game = replace(game, ended=ended)
    told = [*told, *events.outcome_changes(t, before, game)]
    if ended and not (before and before.ended and before.case.judgement.outcome == game.case.judgement.outcome):
        told.append(events.end(t, game))
    return Step(replace(state, game=game), told)


def closed(t: float, state: State) -> Step:
    """The step that ends a game as it stands, since its sheet is gone or its film is over."""
    game = replace(state.game, ended=True)
    return Step(replace(state, game=game), [] if state.game.ended else [events.end(t, game)])


def step_by_look(
    t: float, state: State, found: Found, changes: Changes, fold: SeenFold | None, *, covered: bool
) -> Step:
    """What the new ink on the sheet does to the game."""
    game, sheet, flat = state.game, state.sheet, found.flat
    game, told = _with_tampering(t, game, sheet, found, changes)
    turn = read_turn(t, game, sheet, found, changes, fold)
    sheet = sheet.learn(flat, turn.settled, changes.strokes, spared=turn.open)
    if not any(each.counts for each in turn.game.waiting) and (turn.fired or not covered):
        sheet = replace(sheet, before=sheet.before.with_ink_of(flat, flat.shown))
    is_better = bool(turn.fired) or (state.scan.covered and not covered)
    scan = Scan.of(found.photo, found.pose, covered=covered) if is_better else state.scan
    return concluded(t, state.game, State(turn.game, sheet, scan), told + turn.events)


def _with_tampering(
    t: float, game: LiveGame, sheet: Sheet, found: Found, changes: Changes
) -> tuple[LiveGame, list[Event]]:
    if not game.reading.shots or not may_be_shapes(
        found, changes.strokes, game.reading, game.case.judgement.state.taken
    ):
        return game, []
    fouls, told = list(game.fouls), []
    drawn, taken = sheet.drawn | changes.strokes, game.case.judgement.state.taken
    for each in find_tampering(found, drawn, game.reading, sheet.anchor.fold, taken):
        known = polygons([foul.shape.outline_mm for foul in fouls if foul.shape])
        region = polygons([each.shape.outline_mm])[0]
        if not any((region & other).area > 0.8 * region.area for other in known):
            fouls.append(Foul(each.code, each.shape.owner, shape=each.shape))
            told.append(events.foul(t, game, fouls[-1]))
    return (replace(game, fouls=tuple(fouls)) if told else game), told
