"""The state of a table, and the step from one state to the next that a keyframe makes."""

from dataclasses import dataclass, replace

from referee.game.board import Doubt
from referee.game.fouls import Foul
from referee.game.geometry import polygons
from referee.live.detection.changes import Changes
from referee.live.detection.crosses import with_crosses
from referee.live.detection.folds import Folds
from referee.live.detection.tampering import find_removed, find_tampering, may_be_shapes
from referee.live.tracking.registration import Registration
from referee.live.tracking.scan import Scan
from referee.live.tracking.sheet import TrackedSheet
from referee.service.live import events
from referee.service.live.events import Event
from referee.service.live.game import LiveGame
from referee.service.live.turns import read_turn

PLAY_UNSEEN = "The referee did not see the last of the play, and may have missed a shot. Judge a photo of the sheet."


@dataclass(frozen=True, eq=False)
class TableState:
    """A game, its sheet, and the picture that replays show."""

    game: LiveGame
    sheet: TrackedSheet
    scan: Scan


@dataclass(frozen=True, eq=False)
class Transition:
    """A new state and the events that led to it, which are announced only once it is on disk."""

    state: TableState
    events: list[Event]
    is_kept: bool = False  # whether it came from the kept game, which so has it already

    @property
    def shots(self) -> list[Event]:
        return [event for event in self.events if event.kind == "shot"]


def concluded(t: float, before: LiveGame | None, state: TableState, told: list[Event]) -> Transition:
    """The step to a state, with any new outcome announced. A game ends when its result is beyond doubt."""
    game = state.game
    if (ended := game.is_decided and game.analysis.judgement.final) != game.ended:
        game = replace(game, ended=ended)
    told = [*told, *events.rules_changes(t, before, game), *events.outcome_changes(t, before, game)]
    if ended and not (before and before.ended and before.analysis.judgement.outcome == game.analysis.judgement.outcome):
        told.append(events.end(t, game))
    return Transition(replace(state, game=game), told)


def closed(t: float, state: TableState, *, unseen: bool) -> Transition:
    """The step that ends a game as it stands. With `unseen`, the view was lost, and play may have gone on."""
    if state.game.ended:
        return Transition(state, [])
    reading = state.game.reading
    if unseen or any(each.counts for each in state.game.waiting):
        reading = replace(reading, doubts=(*reading.doubts, Doubt("play-unseen", PLAY_UNSEEN)))
    game = replace(state.game, reading=reading, ended=True)
    return Transition(replace(state, game=game), [events.end(t, game)])


def transition_by_ink(
    t: float, state: TableState, found: Registration, changes: Changes, folds: Folds, *, covered: bool
) -> Transition:
    """What the new ink on the sheet does to the game."""
    game, sheet, flat = state.game, state.sheet, found.flat
    turn = read_turn(t, game, sheet, found, changes, folds)
    shapes = tuple(with_crosses(turn.game.reading.shapes, flat, changes.strokes))
    crossed = replace(turn.game, reading=replace(turn.game.reading, shapes=shapes))
    game, told = _with_tampering(t, crossed, sheet, found, changes)
    told += events.revisions(t, turn.game, game)
    sheet = sheet.learn(flat, turn.settled | (changes.revealed & (1 - turn.open)), changes.strokes, spared=turn.open)
    if not any(each.counts for each in turn.game.waiting) and (turn.fired or not covered):
        sheet = replace(sheet, before=sheet.before.with_ink_of(flat, flat.shown))
    is_better = bool(turn.fired) or (state.scan.covered and not covered)
    scan = Scan.of(found.photo, found.pose, covered=covered) if is_better else state.scan
    return concluded(t, state.game, TableState(game, sheet, scan), turn.events + told)


def _with_tampering(
    t: float, game: LiveGame, sheet: TrackedSheet, found: Registration, changes: Changes
) -> tuple[LiveGame, list[Event]]:
    if not game.reading.shots:
        return game, []
    fouls, told = list(game.fouls), []
    taken = {*game.analysis.judgement.state.taken, *(shape.id for shape in game.reading.shapes if shape.crossed_out)}
    tamperings = list(find_removed(found, sheet.reference, {*taken, *game.options.corrections.dropped}))
    if may_be_shapes(found, changes.strokes, game.reading, taken):
        tamperings += find_tampering(found, sheet.drawn | changes.strokes, game.reading, sheet.reference.fold, taken)
    for each in tamperings:
        known = polygons([foul.shape.outline_mm for foul in fouls if foul.shape])
        region = polygons([each.shape.outline_mm])[0]
        if not any((region & other).area > 0.8 * region.area for other in known):
            fouls.append(Foul(each.code, each.shape.owner, shape=each.shape))
            told.append(events.foul(t, game, fouls[-1]))
    return replace(game, fouls=tuple(fouls)), told
