"""Shots that people add: checking those that they gave, and telling them of those that they may want to give."""

import math
from collections.abc import Collection, Sequence

from referee.errors import UsageError
from referee.game.board import Blot, Doubt, Point, Shot
from referee.game.wording import Titles
from referee.reading import Reading

POSSIBLE_SHOT = "possible-shot"
SAME_BLOT_MM = 1.0  # the middles of two blots that can be told apart are further from each other than this
RING_MM = 4.0  # the radius of a possible shot's region: clear of the widest dot


def require_new_dots(reading: Reading, dots_px: Sequence[Point], dropped: Collection[str]) -> None:
    """Raise `UsageError` if the shot added for one of these points lies on another shot that is not dropped."""
    added = [shot for shot in reading.shots if shot.id in reading.added_ids]
    for dot_px in dots_px if added else ():
        given = reading.sheet_map.to_mm(dot_px).tolist()
        new = min(reversed(added), key=lambda shot: math.dist(shot.dot.centre_mm, given))
        others = [s for s in reading.shots if s is not new and s.id not in dropped and new.id not in dropped]
        for shot in others:
            if _same(new.dot, shot.dot):
                raise UsageError(f"That is the dot of {shot.id}, which is a shot already. To replace it, drop it too.")
        for shot in others:
            if shot.mark.seen and _same(new.dot, shot.mark):
                raise UsageError(
                    f"That is the mark of {shot.id}; give the dot of the lost shot. "
                    f"If {shot.id} was read the wrong way round, drop it too."
                )


def still_possible(reading: Reading) -> tuple[Shot, ...]:
    """The reading's `maybe_shots`, less those that people have settled by adding a shot at either blot."""
    dots = [shot.dot for shot in reading.shots if shot.id in reading.added_ids]
    return tuple(
        shot
        for shot in reading.maybe_shots
        if not any(_same(dot, blot) for dot in dots for blot in (shot.dot, shot.mark) if blot.seen)
    )


def possible_shot(reading: Reading, shot: Shot, titles: Titles) -> Doubt:
    """The warning about a blot that the outcome hangs on. It gives the dot's place, and never the landing's."""
    x, y = reading.sheet_map.to_px(shot.dot.centre_mm).tolist()
    message = (
        f"A faint blot on {titles[shot.by]}'s half may be a shot, and could change the result. "
        f"If it is one, add it (--add-shot {round(x)},{round(y)})."
    )
    return Doubt(POSSIBLE_SHOT, message, Blot.disc(shot.dot.centre_mm, RING_MM).edge_mm[::4])


def _same(first: Blot, second: Blot) -> bool:
    return math.dist(first.centre_mm, second.centre_mm) <= SAME_BLOT_MM
