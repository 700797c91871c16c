"""All that is remembered of a sheet's looks from one view of it to the next."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from referee.arrays import Image
from referee.game.board import Blot, Shot
from referee.game.geometry import ring_points
from referee.live.changes import BOLD
from referee.live.finding import Anchor, Found
from referee.live.glimpse import Glimpse, LyingOpen
from referee.live.paper import Flat, PaperColour
from referee.live.pose import Pose
from referee.live.steadiness import Sample
from referee.photo import Photo
from referee.reading import Reading

MOST_UNMATCHED = 0.26  # of the shapes in view may have been scribbled over or rubbed out since the last look
ROUND_BLOT_MM = 1.5  # a blot's blurred rim
LEAST_GONE_PX = 12
STILL_INKED = 0.3  # of a dot's darkness, or it is not on this sheet


@dataclass(frozen=True, eq=False)
class Sheet:
    """One sheet under one camera."""

    anchor: Anchor
    colour: PaperColour
    pose: Pose
    before: Flat  # the last look at which no dot waited, to find faint marks by
    drawn: Image  # 1 where strokes have joined the anchor; a pen that was laid down may be among them
    lying: LyingOpen | None = None  # not known until the sheet is found
    spoilt: frozenset[str] = frozenset()  # the shapes that no longer look as they did

    @classmethod
    def first_seen(cls, photo: Photo, sample: Sample, reading: Reading, later: Iterable[Blot]) -> Self:
        """From a picture and its reading. The `later` blots are left out, so that the next look finds them new."""
        pose = Pose.of(reading.sheet_map.to_px, reading.size_mm)
        colour = PaperColour.of(photo, pose, sample.level)
        flat = Flat.of(photo, pose, colour, sample.level)
        flat = flat.without(flat.discs(map(disc_of, later)))
        anchor = Anchor(flat, reading.board().fold, reading.size_mm, reading.shapes)
        lying = LyingOpen.of(Glimpse(sample, colour), pose, reading.shapes)
        return cls(anchor, colour, pose, flat, np.zeros_like(flat.shown), lying)

    def find(self, photo: Photo, glimpse: Glimpse) -> Found | None:
        """The sheet in a frame, lying open, if it is where it was or has been slid or turned."""
        found = self.anchor.check(photo, glimpse, self.pose)
        if self.is_whole(found, all_of_it=True):
            return found
        for guess in self.anchor.guesses(glimpse, self.pose):
            other = self.anchor.check(photo, glimpse, guess)
            found = max(found, other, key=lambda each: (len(each.matched), each.sharpness))
            if self.is_whole(found):
                return found
        return None

    def is_whole(self, found: Found, *, all_of_it: bool = False) -> bool:
        """Whether both halves lie flat in their places."""
        lost = sum(shape.id not in self.spoilt for shape in found.unmatched)
        allowed = 0 if all_of_it else MOST_UNMATCHED * (len(found.matched) + len(found.unmatched))
        # Every shape of a half may have been scribbled out, or be under a hand.
        hoped = {shape.owner for shape in self.anchor.shapes if shape.id not in self.spoilt}
        return bool(found.matched) and hoped <= {shape.owner for shape in found.matched} and lost <= allowed

    def is_fresh_copy(self, found: Found, shots: Collection[Shot]) -> bool:
        """Whether this is another print of the same board: the shapes are there, and the dots are not."""
        dots = np.reshape([shot.dot.centre_mm for shot in shots], (-1, 2))
        dots = dots[found.flat.sample(found.flat.shown, dots) > 0]
        gone = found.flat.ink_at(dots).sum(1) < STILL_INKED * self.anchor.flat.ink_at(dots).sum(1)
        return len(dots) > 0 and gone.mean() > 0.7

    def seen(self, found: Found, glimpse: Glimpse) -> tuple[Self, bool]:
        """The sheet after a look, and whether it was covered. If not, its colour is taken anew, for the light."""
        lying = LyingOpen.of(glimpse, found.pose, self.anchor.shapes)
        if lying.is_covered(glimpse):
            return replace(self, pose=found.pose, lying=self.lying or lying), True
        colour = PaperColour.of(found.photo, found.pose, glimpse.sample.level)
        spoilt = frozenset(shape.id for shape in found.unmatched)
        return replace(self, pose=found.pose, colour=colour, lying=lying, spoilt=spoilt), False

    def learn(self, now: Flat, blots: Image, strokes: Image, *, spared: Image) -> Self:
        """With the ink in these masks as known, and without strokes that have gone again."""
        known = self.anchor.flat
        gone = self.drawn & now.shown & (known.bold - cv2.dilate(now.bold, np.ones((5, 5))) > BOLD)
        gone = _widened(gone) & self.drawn if cv2.countNonZero(gone) >= LEAST_GONE_PX else np.zeros_like(gone)
        strokes = _widened(strokes)
        if not (where := blots | ((strokes | gone) & (1 - spared))).any():
            return self
        anchor = replace(self.anchor, flat=known.with_ink_of(now, where))
        return replace(self, anchor=anchor, drawn=self.drawn | strokes)


def disc_of(blot: Blot) -> tuple[tuple[float, float], float]:
    """The centre and radius of a circle that holds all of a blot's ink."""
    radius_mm = np.linalg.norm(ring_points(blot.edge_mm) - blot.centre_mm, axis=1).max(initial=0)
    return blot.centre_mm, float(radius_mm) + ROUND_BLOT_MM


def _widened(mask: Image) -> Image:
    return cv2.dilate(mask, np.ones((7, 7), np.uint8))
