"""All that is remembered of a sheet's appearance from one keyframe to the next."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from referee.common.arrays import Image
from referee.game.board import Blot, Shot
from referee.game.geometry import ring_points
from referee.live.tracking.open_sheet import OpenSheet
from referee.live.tracking.paper import ASTRAY_MM, BOLD, STILL_INKED, InkMap, PaperColour
from referee.live.tracking.pose import Pose, mesh_points
from referee.live.tracking.preview import Preview
from referee.live.tracking.registration import Reference, Registration
from referee.live.tracking.stillness import Sample
from referee.photo import Photo
from referee.photo.reading import Reading
from referee.photo.sheetmap import project
from referee.vision.ink.density import hue
from referee.vision.ink.pens import DISTINCT

MOST_UNMATCHED = 0.26  # of the shapes in view may have been scribbled over or rubbed out since the last keyframe
USUAL_BEND_MM = 3.0  # the mean distance of a tented sheet from its plane, as the camera sees it
MOST_GONE = 0.7  # of the dots; with more gone, it is another sheet
ROUND_BLOT_MM = 1.5  # a blot's blurred rim
LIFTED = 0.3  # of a stroke's ink, if it has gone, shows that it was no ink


@dataclass(frozen=True, eq=False)
class TrackedSheet:
    """One sheet under one camera."""

    reference: Reference
    colour: PaperColour
    pose: Pose
    before: InkMap  # the last keyframe at which no dot waited, to find faint marks by
    firm: InkMap  # the reference less the strokes that have joined it, since a pen that was laid down looks like one
    drawn: Image  # 1 round those strokes
    open_sheet: OpenSheet | None = None  # not known until the sheet is found
    spoilt: frozenset[str] = frozenset()  # the shapes that no longer look as they did

    @classmethod
    def first_seen(cls, photo: Photo, sample: Sample, reading: Reading, later: Iterable[Blot]) -> Self:
        """From a picture and its reading. The `later` blots are left out, so that the next keyframe finds them new."""
        pose = Pose.of(reading.sheet_map.to_px, reading.size_mm)
        colour = PaperColour.of(photo, pose, sample)
        flat = InkMap.of(photo, pose, colour, sample)
        flat = flat.without(flat.discs(map(disc_of, later)))
        reference = Reference(flat, reading.board().fold, reading.size_mm, reading.shapes)
        open_sheet = OpenSheet.of(Preview(sample, colour), pose, reading.shapes)
        return cls(reference, colour, pose, flat, flat, np.zeros_like(flat.shown), open_sheet)

    def find(self, photo: Photo, preview: Preview, shots: Collection[Shot]) -> Registration | None:
        """The sheet in a frame, lying open, if it is where it was or has been slid or turned."""
        rivals = []
        if self.open_sheet is None or not self.open_sheet.has_left(preview):
            found = self.reference.check(photo, preview, self.pose)
            if self.is_whole(found, all_of_it=True):
                return found
            rivals = [(self._strain(found, shots), found)] if self.is_whole(found) else []
        for guess in self.reference.guesses(preview, self.pose):
            if self.is_whole(found := self.reference.check(photo, preview, guess)):
                rivals.append((self._strain(found, shots), found))
                if rivals[-1][0] < 1:
                    break
        return min(rivals, key=lambda rival: rival[0])[1] if rivals else None

    def _strain(self, found: Registration, shots: Collection[Shot]) -> float:
        """Under 1 if a pose is beyond doubt. A few plain shapes may also fit the wrong way round, if bent enough."""
        pose, lines = found.pose, [ring_points(shape.outline_mm) for shape in found.matched]
        inner = mesh_points(pose.size_mm)[10:-10:4, 10:-10:4].reshape(-1, 2)
        bend_mm = np.linalg.norm(project(np.linalg.inv(pose.planes[0]), pose.to_px(inner)) - inner, axis=1).mean()
        then, now = (hue(np.array([flat.ink_at(line).mean(0) for line in lines])) for flat in (self.firm, found.flat))
        recoloured = np.linalg.norm(now - then, axis=1).mean() / DISTINCT
        lost = sum(shape.id not in self.spoilt for shape in found.unmatched) / len(found.matched)
        return float(np.hypot(bend_mm / USUAL_BEND_MM, recoloured) + lost + 3 * self.is_fresh_copy(found, shots))

    def is_whole(self, found: Registration, *, all_of_it: bool = False) -> bool:
        """Whether both halves lie flat in their places."""
        lost = sum(shape.id not in self.spoilt for shape in found.unmatched)
        allowed = 0 if all_of_it else MOST_UNMATCHED * (len(found.matched) + len(found.unmatched))
        # Every shape of a half may have been scribbled out, or be under a hand.
        hoped = {shape.owner for shape in self.reference.shapes if shape.id not in self.spoilt}
        return bool(found.matched) and hoped <= {shape.owner for shape in found.matched} and lost <= allowed

    def is_fresh_copy(self, found: Registration, shots: Collection[Shot]) -> bool:
        """Whether this is another print of the same board: the shapes are there, and the dots are not."""
        dots = np.reshape([shot.dot.centre_mm for shot in shots], (-1, 2))
        dots = dots[found.flat.sample(found.flat.shown, dots) > 0]
        gone = found.flat.ink_at(dots).sum(1) < STILL_INKED * self.reference.flat.ink_at(dots).sum(1)
        if not len(dots) or gone.mean() <= MOST_GONE:
            return False
        # Far from any shape a pose may be a little amiss, and then the dot shows as new ink near by.
        known, reach = self.reference.flat, 2 * round(ASTRAY_MM * found.flat.px_per_mm) + 1
        added = cv2.dilate(found.flat.bold - cv2.dilate(known.bold, np.ones((5, 5))), np.ones((reach, reach)))
        return bool((gone & (known.sample(added, dots) < 0.5 * known.sample(known.bold, dots))).mean() > MOST_GONE)

    def seen(self, found: Registration, preview: Preview) -> tuple[Self, bool]:
        """The sheet after a keyframe, and whether it was covered. If not, its colour is taken anew, for the light."""
        open_sheet = OpenSheet.of(preview, found.pose, self.reference.shapes)
        if open_sheet.is_covered(preview):
            return replace(self, pose=found.pose, open_sheet=self.open_sheet or open_sheet), True
        colour = PaperColour.of(found.photo, found.pose, preview.sample)
        spoilt = frozenset(shape.id for shape in found.unmatched)
        return replace(self, pose=found.pose, colour=colour, open_sheet=open_sheet, spoilt=spoilt), False

    def without_lifted(self, now: InkMap) -> Self:
        """The sheet without the strokes that have gone again. They were a pen, and may have hidden a dot."""
        if not self.drawn.any():
            return self
        known, (count, labels) = self.reference.flat, cv2.connectedComponents(self.drawn)
        inked = (known.bold - self.firm.bold > BOLD) & (self.drawn & now.shown > 0)
        gone = inked & (cv2.dilate(now.bold, np.ones((3, 3))) < STILL_INKED * known.bold)
        lifted = np.bincount(labels[gone], minlength=count) > LIFTED * np.bincount(labels[inked], minlength=count)
        if not lifted.any():
            return self
        where = lifted.view(np.uint8)[labels.astype(int)]
        reference = replace(self.reference, flat=known.with_ink_of(self.firm, where))
        return replace(
            self, reference=reference, drawn=self.drawn - where, before=self.before.with_ink_of(self.firm, where)
        )

    def learn(self, now: InkMap, blots: Image, strokes: Image, *, spared: Image) -> Self:
        """With the ink in these masks as known, but for strokes in the `spared` places."""
        strokes = cv2.dilate(strokes, np.ones((7, 7), np.uint8))
        if not (blots | strokes).any():
            return self
        reference = replace(self.reference, flat=self.reference.flat.with_ink_of(now, blots | (strokes & (1 - spared))))
        firm = self.firm.with_ink_of(now, blots) if blots.any() else self.firm
        return replace(self, reference=reference, firm=firm, drawn=self.drawn | strokes)


def disc_of(blot: Blot) -> tuple[tuple[float, float], float]:
    """The centre and radius of a circle that holds all of a blot's ink."""
    radius_mm = np.linalg.norm(ring_points(blot.edge_mm) - blot.centre_mm, axis=1).max(initial=0)
    return blot.centre_mm, float(radius_mm) + ROUND_BLOT_MM
