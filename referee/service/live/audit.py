"""Holding the running game against a reading of the whole sheet. A difference becomes a question for the players."""

from dataclasses import replace

import numpy as np

from referee.common.arrays import Points
from referee.game.aligning import Pieces
from referee.game.board import Blot, Shot
from referee.game.following import moved
from referee.live.tracking.paper import STILL_INKED, InkMap
from referee.live.tracking.registration import Registration
from referee.photo.reading import Reading
from referee.service.live import events
from referee.service.live.events import Event
from referee.service.live.game import LiveGame

SAME_MM = 4.0  # two readings of one blot, through two maps of the sheet
SURELY_REAL, IN_DOUBT = 0.9, 0.5
MISSED = "The sheet shows a shot that the referee did not call."
GONE = "The dot of shot {} is no longer on the sheet."


def audit(t: float, game: LiveGame, known: InkMap, found: Registration, whole: Reading) -> tuple[LiveGame, list[Event]]:
    """The game with each shot in doubt that only it, or only the sheet, has."""

    def to_table(points_mm: Points) -> Points:
        return found.pose.to_mm(whole.sheet_map.to_px(points_mm)) if len(points_mm) else points_mm

    reading, flat, told = game.reading, found.flat, []
    shots, maybes = list(reading.shots), list(reading.maybe_shots)
    seen = moved(Pieces((), whole.shots + whole.maybe_shots), to_table).shots
    blots = [blot.centre_mm for shot in seen for blot in (shot.dot, shot.mark) if blot.seen]
    blots_mm = np.r_[
        np.reshape(blots, (-1, 2)), to_table(np.reshape([b.centre_mm for b in whole.stray_blots], (-1, 2)))
    ]
    for place, shot in enumerate(shots):
        dot = np.array([shot.dot.centre_mm])
        is_gone = flat.shows(dot[0]) and _darkest(flat, shot.dot) < STILL_INKED * _darkest(known, shot.dot)
        is_gone = is_gone and np.linalg.norm(blots_mm - dot, axis=1).min(initial=np.inf) > SAME_MM  # or it only paled
        if is_gone and shot.p_real > IN_DOUBT and shot.id not in game.options.corrections.dropped:
            shots[place] = replace(shot, p_real=IN_DOUBT)
            told.append(events.differs(t, game, GONE.format(shot.id), shot.dot))
    for shot in seen:
        if shot.mark.seen and shot.p_real > SURELY_REAL and not _is_known(shot, game, maybes):
            by = game.analysis.judgement.board.fold.half(shot.dot.centre_mm)
            number = max((int(name[5:]) for name in Pieces(reading.maybe_shapes, tuple(maybes)).ids), default=0)
            maybes.append(replace(shot, id=f"maybe{number + 1}", by=by, p_real=IN_DOUBT))
            told.append(events.differs(t, game, MISSED, shot.dot))
    return replace(game, reading=replace(reading, shots=tuple(shots), maybe_shots=tuple(maybes))), told


def _darkest(flat: InkMap, blot: Blot) -> float:
    return float(flat.bold[flat.discs([(blot.centre_mm, SAME_MM)]) > 0].max(initial=0))


def _is_known(shot: Shot, game: LiveGame, maybes: list[Shot]) -> bool:
    """A ring round a mark, or a second print of it, can pair with an old dot, so either end being known is enough."""
    blots = [blot for each in (*game.reading.shots, *maybes) for blot in (each.dot, each.mark)]
    blots += [each.dot for each in game.waiting] + [foul.dot for foul in game.fouls if foul.dot]
    places = np.reshape([blot.centre_mm for blot in blots], (-1, 1, 2))
    return bool((np.linalg.norm(places - [shot.dot.centre_mm, shot.mark.centre_mm], axis=2) < SAME_MM).any())
