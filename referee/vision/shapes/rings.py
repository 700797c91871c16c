"""Rings that players draw round a mark, where they run into a figure and would pass for a part of it."""

from dataclasses import replace

import cv2
import numpy as np
import shapely

from referee.common.arrays import Image, Points
from referee.vision.ink.density import PAPER
from referee.vision.ink.segmentation import Segmentation
from referee.vision.shapes.figures import Figure
from referee.vision.shapes.masks import Masks
from referee.vision.tracing import fill, parts, shifted

RADII_MM = np.arange(2.9, 8.6, 0.35)
SPOKES = np.exp(2j * np.pi * np.arange(28) / 28).view(float).reshape(-1, 2)
CENTRES_MM = np.dstack(np.meshgrid(*[np.linspace(-1.2, 1.2, 5)] * 2)).reshape(-1, 2)  # from the mark
WOBBLE_MM = 0.6
INKED = 0.55  # of the outlines' darkness; colouring is paler
CLOSED, BARE = 0.9, 0.6  # the share of a ring that is inked, and of the paper to either side of it that is not
BEYOND_MM, JUTS = 4.0, 0.1  # how much of the figure shows its outline's course, and the least lobe, of the ring
MOST_SHARE = 0.5  # of its figure's hull; a larger ring is the figure


def _ring(seen: Segmentation, ink: Image, near_ink: Image, mark_mm: Points) -> tuple[Points, float] | None:
    """The centre and radius of the best circle round a mark, by a Hough transform."""
    circles = (mark_mm + CENTRES_MM)[:, None, None] + RADII_MM[:, None, None] * SPOKES
    on, near = (seen.sample(each, circles).mean(2) for each in (ink, near_ink))
    padded = np.pad(on, ((0, 0), (4, 4)))
    beside = np.maximum(padded[:, :-8], padded[:, 8:])
    scores = (near > CLOSED) * (on > 0.4) * (beside < np.minimum(1 - BARE, on / 2)) * (on + near)
    centre, radius = np.unravel_index(scores.argmax(), scores.shape)
    return (mark_mm + CENTRES_MM[centre], float(RADII_MM[radius])) if scores.any() else None


def _lobe(figure: Figure, centre_mm: Points, radius_mm: float) -> shapely.Polygon | None:
    """The part of a ring's paper that juts out of a figure, if the figure was read as taking in the whole ring."""
    centre = shapely.Point(centre_mm)
    disc = centre.buffer(radius_mm + WOBBLE_MM)
    if disc.area > MOST_SHARE * figure.hull.area:
        return None
    rest = parts((figure.inside & centre.buffer(radius_mm + BEYOND_MM)) - disc)
    lobes = parts(disc - shapely.MultiPolygon([part for part in rest if part.area > 3]).convex_hull)
    paper = lobes[0] & centre.buffer(radius_mm - WOBBLE_MM) if lobes else shapely.Polygon()
    return lobes[0] if (paper & figure.inside).area > max(JUTS * disc.area, 0.6 * paper.area) else None


def without_rings(seen: Segmentation, figure: Figure, masks: Masks, marks_mm: Points) -> Masks:
    """A figure's masks with such rings cut off, along the straight line between where they meet its outline."""
    if figure.stick or not len(marks_mm := marks_mm[shapely.contains_xy(figure.hull, marks_mm)]):  # a head is a ring
        return masks
    to_mm, grey = shifted(seen.to_mm, *masks.window[0]), cv2.cvtColor(seen.even, cv2.COLOR_BGR2GRAY)
    ink = (grey < PAPER * (1 - INKED * (1 - np.exp(-figure.ink.mean())))).view(np.uint8)
    reach = 2 * round(WOBBLE_MM * seen.px_per_mm) + 1
    near_ink = cv2.dilate(ink, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (reach, reach)))
    lobes = [
        shapely.get_coordinates(lobe.exterior)
        for mark_mm in marks_mm
        if (ring := _ring(seen, ink, near_ink, mark_mm)) and (lobe := _lobe(figure, *ring))
    ]
    if not lobes:
        return masks
    kept = 1 - np.float32(0.7) * fill(lobes, to_mm, masks.maps.shape)  # not 0, since the cut is in doubt
    return replace(masks, maps=masks.maps * kept[..., None])
