"""Choosing keyframes, which are read in full. That is slow, so most frames get a motion check, and some a preview."""

import math
from dataclasses import dataclass

from referee.live.detection.folds import Folds
from referee.live.tracking.open_sheet import Folded
from referee.live.tracking.preview import Preview
from referee.live.tracking.sheet import TrackedSheet
from referee.live.tracking.stillness import StillnessDetector

STILL_S = 0.19  # three frames
PREVIEW_S = 0.19  # a sheet stays folded for six of these, or more
HELD_OPEN_S, HAND_AT_REST_S = 0.59, 1.5  # under a hand that is still, after a fold and at other times
LEFT_FOLDED_S = {Folded.NO: 0.0, Folded.BLANK: 0.75, Folded.LIKELY: 0.75, Folded.PLAINLY: 3.0}  # then it may be another
AGAIN_S = 3.0  # light and ink can change without anything moving
LET_GO_S = 0.35  # a folded sheet does not lie still so long with no hand on it, so what does is blank paper
RESTLESS_S = 2.5  # a clear sheet that never seems still, for a light that is not understood, is read all the same


@dataclass
class Pacing:
    """The clock of keyframes."""

    _previewed_t: float = -math.inf
    _due_t: float = 0.0  # of the next keyframe, if nothing moves
    _calm_t: float = 0.0  # when the picture was last still, or had good cause not to be
    folded: Folded = Folded.NO  # by the last preview
    covered: bool = False

    def preview_to_examine(self, stillness: StillnessDetector, sheet: TrackedSheet, folds: Folds) -> Preview | None:
        """The newest frame's preview, if it is time for a keyframe. `folds` is told of every preview."""
        t, still_s = stillness.newest.t, stillness.still_s
        due = self.is_due(stillness, STILL_S)
        if not due and (still_s >= STILL_S or t - self._previewed_t < PREVIEW_S):
            return None
        self._previewed_t, preview = t, Preview(stillness.newest, sheet.colour)
        stillness.mind_only(preview.hull)
        if sheet.open_sheet is None:
            return preview if due else None
        folded, self.covered = sheet.open_sheet.folded(preview), sheet.open_sheet.is_covered(preview)
        self.folded = Folded.BLANK if folded == Folded.LIKELY and still_s > LET_GO_S and not self.covered else folded
        folds.previewed(t, self.folded, has_left=(has_left := sheet.open_sheet.has_left(preview)))
        if folded or self.covered or has_left:
            self._calm_t, due = t, due and still_s >= STILL_S
        if not due:
            return None
        if still_s < LEFT_FOLDED_S[folded]:
            self.wait(t, PREVIEW_S)
            return None
        least_s = HELD_OPEN_S if folds.at(t) else HAND_AT_REST_S
        if still_s < least_s and self.covered:
            self.wait(t, least_s - still_s)
            return None
        return preview if stillness.confirm() else None

    def is_due(self, stillness: StillnessDetector, least_still_s: float) -> bool:
        """Whether all is still, and has not been looked at since it moved, or not for a while."""
        t = stillness.newest.t
        if stillness.still_s == 0:
            self._due_t = t
        if is_calm := stillness.still_s >= least_still_s or t - self._calm_t > RESTLESS_S:
            self._calm_t = t
        return is_calm and t >= self._due_t

    def wait(self, t: float, seconds: float = AGAIN_S) -> None:
        """Put the next keyframe off, unless something moves."""
        self._due_t = t + seconds
