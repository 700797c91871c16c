"""The memory of a fold, from the previews that show it to the keyframe that can tell what it fired."""

import math
from dataclasses import dataclass

import numpy as np

from referee.common.arrays import Image
from referee.live.detection.changes import Spot
from referee.live.tracking.open_sheet import Folded
from referee.live.tracking.paper import InkMap

FOLD_PROOF = 3  # two previews or three, by how plain they are
FADING = 0.5  # at each preview that shows no fold, since a hand may be in the way
AWAY, FIRM = 5, 7  # previews: more than it takes to nudge a sheet, and to turn it over
FRESH_S = 5.0  # to open a sheet and smooth it; a dot that is first seen later may have been inked since


@dataclass(frozen=True, eq=False)
class SeenFold:
    """A fold whose shot has not been found yet."""

    is_fresh: bool
    unseen: InkMap | None  # shows the places that no keyframe since the fold has found bare; None before the first

    @property
    def is_news(self) -> bool:
        """Whether this is the first keyframe since, so that every dot that was waiting went into it."""
        return self.unseen is None

    def may_have_fired(self, spot: Spot) -> bool:
        """Whether a dot that was not seen before the fold can have been there."""
        return self.is_fresh and (self.unseen is None or self.unseen.shows(spot.centre_mm))


class Folds:
    """People crease a sheet, or press twice, so a fold must not be held against a later dot."""

    def __init__(self) -> None:
        self._proof, self._plain, self._run, self._away = 0.0, 0, 0, 0
        self.is_blank = False  # whether the sheet has lain face down or under paper since it was last seen
        self._is_doubted = False  # or may have
        self.is_unsure = False  # whether that may have hidden a fold
        self.was_away = False  # whether, since the last shot, its shapes have been out of place as long as in a fold
        self._t: float | None = None
        self._unseen: InkMap | None = None

    def previewed(self, t: float, folded: Folded, *, has_left: bool) -> None:
        """Take what one preview says."""
        self._away = self._away + 1 if has_left else 0
        self.was_away |= self._away >= AWAY
        # On a pale table, a long fold can look blank for one preview as it opens.
        self.is_blank |= folded == Folded.BLANK and self._run < FIRM
        self._run = self._run + 1 if folded > 0 else 0
        if self.is_blank or self._is_doubted:
            self.doubt()
            return
        self._plain += folded == Folded.PLAINLY
        self._proof = min(self._proof + folded, FOLD_PROOF) if folded > 0 else max(self._proof - FADING, 0)
        if self._proof >= FOLD_PROOF:
            self._t, self._unseen = t, None

    def doubt(self) -> None:
        """The sheet may be face down. It looks halved on its way there and back, so only a long fold still stands."""
        self._is_doubted = True
        self.is_unsure |= self.is_blank or self._t is not None
        if self._plain < FIRM and self._t != math.inf:
            self._t = None

    def confirm(self) -> None:
        """People say that the sheet has been folded."""
        self._t, self._unseen = math.inf, None

    def at(self, t: float) -> SeenFold | None:
        """The fold that a keyframe must account for, if any."""
        return None if self._t is None else SeenFold(t - self._t < FRESH_S, self._unseen)

    def looked(self, t: float, flat: InkMap, spots: Image) -> None:
        """A keyframe found no shot, but a hand may hide it. `spots` is 1 on the new ink that it left open."""
        self.is_blank = self.is_unsure = self._is_doubted = False
        self._proof = 0 if self._t is None else self._proof
        if self._t is not None:
            unseen = ((1 - flat.shown) | spots) & (self._unseen.shown if self._unseen else np.ones_like(spots))
            self._t, self._unseen = min(self._t, t), InkMap(flat.dark, unseen, flat.px_per_mm)

    def forget(self) -> None:
        """The fold is accounted for."""
        self._proof, self._plain, self._t, self._unseen = 0, 0, None, None
        self.is_blank = self.is_unsure = self._is_doubted = False
