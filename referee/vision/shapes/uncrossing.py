"""Figures read again with the other player's pen lifted off them. A cross in that pen is no part of an outline."""

from dataclasses import replace

import cv2
import numpy as np

from referee.common.arrays import Array, Image
from referee.vision.ink.density import PAPER, density, hue, hue_gap
from referee.vision.layout import Layout
from referee.vision.shapes.drawings import Drawings, find_drawings
from referee.vision.shapes.figures import SURE
from referee.vision.tracing import fill

APART = 0.2  # between hues: a thin line's colour strays too far for nearer pens to be parted
KEPT, LIFTED = 0.3, 0.6  # the other pen's share of a spot, up to which it stays whole and from which it is gone
BOLD, LEAST_MM2 = 0.25, 12.0  # so much of the figures' annotations, of such a density, is worth a second reading
OF_FIGURES = ("inside", "line", "strokes", "core", "stick", "pen")
_DENSITIES = density(np.arange(256)).astype(np.float32)


def lifted(even: Image, kept_ink: Array, other_ink: Array) -> Image:
    """How much of each pixel's ink is the other pen's, from 0 to 1, by colour deconvolution (Ruifrok, 2001)."""
    amounts = cv2.transform(
        cv2.blur(cv2.LUT(even, _DENSITIES), (3, 3)), np.linalg.pinv(hue(np.array([kept_ink, other_ink]))).T
    )
    kept, other = cv2.split(amounts)
    return np.asarray(np.clip((other / np.maximum(kept + other, 0.08) - KEPT) / (LIFTED - KEPT), 0, 1))


def uncrossed(layout: Layout, drawings: Drawings) -> tuple[Layout, Drawings]:
    """The maps of figures and the figures, from a second segmentation if either player drew over the other's."""
    seen, blots, fold = layout.segmentation, layout.blots, layout.mirror.fold
    ends = layout.move_back(np.array([fold.start_mm, fold.end_mm]))
    dots = blots.take(blots.beliefs * blots.dot_chances > SURE)
    dots_on_b, shares = (dots.centres_mm - fold.start_mm) @ fold.normal > 0, np.zeros_like(seen.line)
    for on_b in (False, True):
        away, theirs = np.multiply(fold.normal, 1 if on_b else -1), dots.inks[dots_on_b != on_b]
        inks = np.array([f.ink for f in drawings.figures if f.belief > SURE and (f.centre_mm - ends[0]) @ away > 0])
        if len(inks) and len(theirs):
            gaps = hue_gap(inks, other := np.median(theirs, axis=0))
            if (
                gaps[own := np.argsort(gaps)[2 * len(gaps) // 3]] > APART
            ):  # a cross draws its figure's hue towards its own
                wide = ends + np.outer((1, -1), ends[0] - ends[1])
                half = fill([np.r_[wide, wide[::-1] + 999 * away]], seen.to_mm, shares.shape)
                shares += half * lifted(seen.even, inks[own], other)
    on_figures = seen.enlarged(cv2.dilate(seen.core, np.ones((5, 5))) * seen.crossed) > 0.2
    bold = cv2.cvtColor(seen.even, cv2.COLOR_BGR2GRAY) < PAPER * (1 - BOLD)
    if shares[on_figures & bold].sum() < LEAST_MM2 * seen.px_per_mm**2:
        return layout, drawings
    again = seen.of_picture(cv2.blendLinear(seen.even, np.full_like(seen.even, PAPER), 1 - shares, shares))
    seen = replace(seen, **{name: getattr(again, name) for name in OF_FIGURES})
    return replace(layout, segmentation=seen), find_drawings(seen)
