"""Noticing that there has been no usable view for a while, and saying why. A referee must not fail in silence."""

from dataclasses import dataclass

from referee.live.pacing import Pacing
from referee.live.tracking.guide import ADVICE, NOT_OPEN, Guide

BLIND_S, BUSY_S = 6.0, 20.0  # with no cause, and while hands are at work: a slow turn takes half of that
BEHIND_S = 4.0  # a sheet that lies still is looked at more often
REASONS = {
    "folded": "The sheet is still folded. Lay it open.",
    "blank": "The sheet is face down, or under other paper. Turn it up.",
    "covered": ADVICE["covered"],
    "moving": "The picture will not keep still. Steady the camera and the sheet, or try another lamp.",
    "not-found": NOT_OPEN,
}


@dataclass
class Sight:
    """The clock of usable views."""

    reason: str | None = None  # once it has been told
    _seen_t: float = 0.0
    _wanted_t: float = 0.0  # since when a view has been wanted
    _busy_t: float = 0.0
    _still_t: float = 0.0
    _t: float = 0.0

    def seen(self, t: float) -> None:
        """The sheet has been seen well, or nothing is wanted of it."""
        self.reason, self._seen_t, self._wanted_t = None, t, t

    def is_behind(self, t: float) -> bool:
        """Whether a turn could have been taken since the sheet was last seen well."""
        return t - self._seen_t > BEHIND_S

    def lapse(self, t: float, *, is_still: bool, is_blank: bool, pacing: Pacing, guide: Guide) -> str | None:
        """What to tell the players, if it is now time to."""
        if not 0 <= t - self._t < BLIND_S:  # a pause, or a camera that was lost, has been told of
            self._wanted_t = t
        self._t, self._still_t = t, t if is_still else self._still_t
        self._busy_t = t if pacing.folded > 0 or pacing.covered else self._busy_t
        if self.reason or (t - self._wanted_t < BUSY_S and t - max(self._wanted_t, self._busy_t) < BLIND_S):
            return None
        causes = {
            "not-found": guide.lit is False,  # bad light passes for any of the rest, and the guide tells of it
            "blank": is_blank,
            "folded": pacing.folded > 0,
            "covered": pacing.covered,
            "moving": t - self._still_t > BLIND_S / 2,
        }
        self.reason = next((reason for reason, holds in causes.items() if holds), "not-found")
        return (self.reason == "not-found" and guide.advice) or REASONS[self.reason]
