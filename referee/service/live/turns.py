"""What one keyframe adds to a game: new dots, their fouls, and the shots that a fold has fired."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.common.arrays import Image
from referee.game.board import Shot
from referee.game.fouls import Foul, PendingDot, fouls_of
from referee.live.detection.changes import Changes, Spot
from referee.live.detection.colours import Colours
from referee.live.detection.dots import SAME_DOT_MM, find_dots, is_same_dot, shooter
from referee.live.detection.folds import Folds
from referee.live.detection.marks import ShotMeasurer
from referee.live.tracking.registration import Registration
from referee.live.tracking.sheet import TrackedSheet, disc_of
from referee.photo.sheetmap import project
from referee.service.live import events
from referee.service.live.events import Event
from referee.service.live.game import LiveGame
from referee.service.live.order import count_fired, in_order, is_order_known
from referee.service.live.pens import with_pens
from referee.vision.tracing import point

FOLD_ALONE = 0.85  # the chance of a shot whose doubtful dot only a fold vouches for


@dataclass(frozen=True, eq=False)
class Turn:
    """The game after a keyframe, and what to announce."""

    game: LiveGame
    events: list[Event]
    fired: list[Shot]
    settled: Image  # 1 on the blots that need no second thought
    open: Image  # and on those that may yet be fired


def read_turn(
    t: float, game: LiveGame, sheet: TrackedSheet, found: Registration, changes: Changes, folds: Folds
) -> Turn:
    """What the new spots, and any fold that was seen, add to a game."""
    flat, fold, seen = found.flat.hiding(changes.at_hand), sheet.reference.fold, folds.at(t)
    earlier = [replace(each, folded=each.folded or bool(seen and seen.is_news)) for each in game.waiting]

    def waited(spot: Spot) -> PendingDot | None:
        return next((each for each in earlier if spot.apart_mm(each.dot.centre_mm) < SAME_DOT_MM), None)

    drawn_mm = project(flat.to_mm, np.argwhere(sheet.drawn[::3, ::3])[:, ::-1] * 3)
    measurer = ShotMeasurer(found.photo, found.pose, game.reading, fold, drawn_mm)
    dots = find_dots(changes.spots, measurer, sheet, flat, game.turn, list(filter(waited, changes.spots)))
    pairs = in_order(game, [(dot, waited(dot.spot)) for dot in dots], seen)
    count = count_fired(game, pairs, seen, was_away=folds.was_away)
    # A dot is remembered while it is hidden, and an old one until the next shot, so that it is never taken for new.
    absent = [each for each in earlier if all(each is not known for _, known in pairs)]
    hidden = [each for each in absent if (each.old and not count) or not flat.shows(np.array(each.dot.centre_mm))]
    if not is_order_known(game, pairs[:count]):
        game = replace(game, reading=replace(game.reading, ordered=False))
    game, discs = replace(game, waiting=()), []
    told: list[Event] = []
    fired: list[Shot] = []
    for place, (dot, known) in enumerate(pairs, 1):
        now = known or PendingDot(shooter(dot, game.turn), dot.blot)
        if known is None:
            fouls = _fouls(game, now, same_fold=bool(fired) and fired[-1].by == now.by and place <= count)
            game = replace(game, fouls=(*game.fouls, *fouls))
            told += [events.dot(t, game, now)] * (place > count) + [events.foul(t, game, each) for each in fouls]
        if place > count or not dot.landing_shown:
            game = replace(game, waiting=(*game.waiting, replace(now, folded=place <= count)))
            continue
        if now.withdrawn:
            discs += [disc_of(dot.blot), *([(point(dot.found.centre_mm), disc_of(dot.blot)[1])] if dot.found else [])]
            continue
        mark, shapes = replace(measurer, reading=game.reading).mark(dot.spot, dot.found)
        game = game.with_shot(now.by, dot.blot, mark, shapes, FOLD_ALONE if dot.doubtful and not known else 1.0)
        fired.append(game.reading.shots[-1])
        if now.old and place < count:  # it was fired before the referee came
            game = replace(game, joined=game.joined + 1)
            told.append(events.shot(t, game, fired[-1].id, "caught-up"))
        else:
            told.append(events.shot(t, game, fired[-1].id))
    game = replace(game, waiting=(*hidden, *game.waiting))
    discs += [disc_of(blot) for shot in fired for blot in (shot.dot, shot.mark) if blot.seen]
    settled = flat.discs(discs)
    if fired and not game.waiting:  # whatever else is new is a smudge, a ghost or writing
        settled |= cv2.dilate(changes.ink & (1 - changes.strokes), np.ones((7, 7), np.uint8))
    unfired = flat.discs(disc_of(dot.blot) for dot in dots)
    if fired:
        titles, colours = game.analysis.players.titles, Colours(found.photo, found.pose, flat)
        game = replace(game, reading=with_pens(game.reading, colours, set(game.options.names)))
        told += [events.pens(t, game)] * (game.analysis.players.titles != titles)
    return Turn(game, told, fired, settled, unfired)


def _fouls(game: LiveGame, new: PendingDot, *, same_fold: bool) -> list[Foul]:
    due = game.turn if game.has_begun or not game.joined else None  # a count of old shots is too unsure to accuse by
    codes = fouls_of(new, game.waiting, due, game.analysis.judgement.board, same_fold=same_fold)
    # A dot that was lost for one keyframe is not warned of again.
    told = {foul.code for foul in game.fouls if foul.dot and is_same_dot(foul.dot, new.dot)}
    return [Foul(code, new.by, new.dot) for code in codes if code not in told]
