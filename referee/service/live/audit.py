"""Holding the running game against a reading of the whole sheet. A difference becomes a question for the players."""

from dataclasses import replace

import numpy as np

from referee import vision
from referee.game.aligning import Pieces
from referee.game.board import Shot
from referee.game.following import moved
from referee.live.tracking.registration import Registration
from referee.photo.reading import Hints
from referee.service.live import events
from referee.service.live.events import Event
from referee.service.live.game import LiveGame
from referee.vision.tracing import point

SAME_MM = 4.0  # two readings of one blot, through two maps of the sheet
SURELY_REAL, IN_DOUBT = 0.9, 0.5


def audit(t: float, game: LiveGame, found: Registration, hints: Hints) -> tuple[LiveGame, list[Event]]:
    """The game with each shot in doubt that only a reading of the whole sheet has."""
    reading, fold, told = game.reading, game.reading.board().fold, []
    start, end = map(point, found.pose.to_px([fold.start_mm, fold.end_mm]))
    whole, maybes = vision.read(found.photo, replace(hints, fold_px=(start, end))), list(reading.maybe_shots)
    for shot in moved(Pieces((), whole.shots), lambda mm: found.pose.to_mm(whole.sheet_map.to_px(mm))).shots:
        if shot.mark.seen and shot.p_real > SURELY_REAL and not _is_known(shot, game, maybes):
            number = max((int(name[5:]) for name in Pieces(reading.maybe_shapes, tuple(maybes)).ids), default=0)
            maybes.append(replace(shot, id=f"maybe{number + 1}", by=fold.half(shot.dot.centre_mm), p_real=IN_DOUBT))
            told.append(events.differs(t, game, shot.dot))
    return replace(game, reading=replace(reading, maybe_shots=tuple(maybes))), told


def _is_known(shot: Shot, game: LiveGame, maybes: list[Shot]) -> bool:
    """A ring round a mark, or a second print of it, can pair with an old dot, so either end being known is enough."""
    blots = [blot for each in (*game.reading.shots, *maybes) for blot in (each.dot, each.mark)]
    blots += [each.dot for each in game.waiting] + [foul.dot for foul in game.fouls if foul.dot]
    places = np.reshape([blot.centre_mm for blot in blots], (-1, 1, 2))
    return bool((np.linalg.norm(places - [shot.dot.centre_mm, shot.mark.centre_mm], axis=2) < SAME_MM).any())
