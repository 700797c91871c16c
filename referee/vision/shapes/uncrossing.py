"""Figures read again with the other player's pen lifted off them. A cross in that pen is no part of an outline."""

from dataclasses import replace

import cv2
import numpy as np

from referee.common.arrays import Array, Image
from referee.vision.ink.density import PAPER, density, hue, hue_gap
from referee.vision.ink.segmentation import Segmentation
from referee.vision.shapes.drawings import Drawings, find_drawings
from referee.vision.shapes.enclosures import with_enclosures
from referee.vision.shapes.figures import SURE
from referee.vision.shapes.rings import without_rings
from referee.vision.shots.layout import Layout
from referee.vision.tracing import fill

APART = 0.2  # between hues: a thin line's colour strays too far for nearer pens to be parted
KEPT, LIFTED = 0.3, 0.6  # the other pen's share of a spot, up to which it stays whole and from which it is gone
BOLD, LEAST_MM2 = 0.25, 12.0  # so much of the figures' annotations, of such a density, is worth a second reading
TRUST = 0.56  # in the second reading
OF_FIGURES = ("inside", "line", "strokes", "core", "stick", "pen")
_DENSITIES = density(np.arange(256)).astype(np.float32)


def lifted(even: Image, kept_ink: Array, other_ink: Array) -> Image:
    """How much of each pixel's ink is the other pen's, from 0 to 1, by colour deconvolution (Ruifrok, 2001)."""
    unmixing = np.linalg.pinv(hue(np.array([kept_ink, other_ink]))).T
    kept, other = cv2.split(cv2.transform(cv2.blur(cv2.LUT(even, _DENSITIES), (3, 3)), unmixing))
    return np.asarray(np.clip((other / np.maximum(kept + other, 0.08) - KEPT) / (LIFTED - KEPT), 0, 1))


def _other_pens(layout: Layout, drawings: Drawings) -> Image:
    """On each half, the share of each pixel's ink that is in the pen of the other half's dots."""
    seen, fold, shares = layout.segmentation, layout.mirror.fold, np.zeros_like(layout.segmentation.line)
    ends = layout.move_back(np.array([fold.start_mm, fold.end_mm]))
    ends += np.outer((1, -1), ends[0] - ends[1])
    dots = layout.blots.take(layout.blots.beliefs * layout.blots.dot_chances > SURE)
    for away in np.outer((-1, 1), fold.normal):
        theirs = dots.inks[(dots.centres_mm - fold.start_mm) @ away < 0]
        inks = np.array([f.ink for f in drawings.figures if f.belief > SURE and (f.centre_mm - ends[0]) @ away > 0])
        if len(inks) and len(theirs):
            gaps = hue_gap(inks, other := np.median(theirs, axis=0))
            own = np.argsort(gaps)[2 * len(gaps) // 3]  # since a cross draws its figure's hue towards its own
            if gaps[own] > APART:
                half = fill([np.r_[ends, ends[::-1] + 999 * away]], seen.to_mm, shares.shape)
                shares += half * lifted(seen.even, inks[own], other)
    return shares


def _in_own_pens(layout: Layout, drawings: Drawings) -> Segmentation:
    """The maps of figures, with a second segmentation if either player drew over the other's."""
    seen, shares = layout.segmentation, _other_pens(layout, drawings)
    beside = cv2.dilate(seen.core, np.ones((9, 9))) * (1 - cv2.dilate(seen.fold, np.ones((3, 3))))
    drawn = seen.enlarged(beside) * (seen.enlarged(seen.annotation) + seen.line + seen.strokes) > 0.4
    bold = cv2.cvtColor(seen.even, cv2.COLOR_BGR2GRAY) < PAPER * (1 - BOLD)
    if shares[drawn & bold].sum() < LEAST_MM2 * seen.px_per_mm**2:
        return seen
    bare = np.full_like(seen.even, PAPER)
    again = with_enclosures(seen.of_picture(cv2.blendLinear(seen.even, bare, 1 - shares, shares)))
    # Where a bold cross was lifted, the outline has a gap, which the first reading bridges better.
    maps = {
        name: cv2.addWeighted(getattr(again, name), TRUST, getattr(seen, name), 1 - TRUST, 0) for name in OF_FIGURES
    }
    return replace(seen, **maps)


def uncrossed(layout: Layout, drawings: Drawings) -> tuple[Layout, Drawings]:
    """The maps and the figures, less what the game shows to be no part of any."""
    if (seen := _in_own_pens(layout, drawings)) is not layout.segmentation:
        drawings = find_drawings(seen)
    marks_mm = layout.move_back(layout.blots.centres_mm[layout.blots.beliefs * (1 - layout.blots.dot_chances) > 0.5])
    if (unringed := without_rings(seen, drawings.figures, marks_mm)) is not seen:
        drawings = find_drawings(unringed)
    return replace(layout, segmentation=unringed), drawings
