"""Solid dots that run together, parted at the maxima of the distance transform."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from referee.common.arrays import Array, Points
from referee.game.board import Fold
from referee.photo.sheetmap import project
from referee.vision.ink.density import PAPER, density
from referee.vision.shots.candidates import ShotCandidate
from referee.vision.shots.patches import SIDE_PX, Patch, PatchReader
from referee.vision.tracing import point

SOLID = 0.4  # the share of the light that a solid dot takes, at least
_MIDDLE = np.s_[SIDE_PX // 2 - 5 : SIDE_PX // 2 + 5]  # where a patch's own blot is
LEAST_RADIUS_PX = 2.0
MOST_DOTS = 6
UNCOVERED = 0.12  # discs leave less of a heap of dots than this, and more of a letter or a line
LIKE_THE_REST = 0.72  # of the usual width: smaller lobes are the loops of one scribbled dot
WAIST = 0.92  # of the smaller radius: two dots are narrower than this where they meet


def dots_in(patch: Patch) -> tuple[Points, Array] | None:
    """The centres and widths of solid dots that lie as one blot in the middle of a patch, if there are several."""
    darkness = cv2.GaussianBlur(PAPER - patch.even.min(2).astype(np.float32), (0, 0), 0.9)
    if (darkest := darkness[_MIDDLE, _MIDDLE].max()) < SOLID * PAPER:
        return None
    edges, _ = cv2.findContours((darkness > 0.6 * darkest).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    _, labels = cv2.connectedComponents(cv2.fillPoly(np.zeros(darkness.shape, np.uint8), edges, 1))  # a ring is one
    solid = np.isin(labels, labels[_MIDDLE, _MIDDLE]) & (labels > 0)
    depths = np.minimum(cv2.distanceTransform(solid.view(np.uint8), cv2.DIST_L2, 5), SIDE_PX)  # all ink has no edge
    rest, lobes, least = depths.copy(), np.empty((0, 3)), max(0.55 * depths.max(), LEAST_RADIUS_PX)
    while (peak := cv2.minMaxLoc(rest))[1] > least and len(lobes) < MOST_DOTS:
        cv2.circle(rest, peak[3], round(1.3 * peak[1]) + 1, 0, -1)
        lobes = np.r_[lobes, [(*peak[3], peak[1])]]
    if len(lobes) < 2 or (rest > 0).sum() > UNCOVERED * solid.sum():
        return None
    centres, radii = lobes[:, :2], lobes[:, 2]
    nearest = np.argsort(np.linalg.norm(centres[:, None] - centres, axis=2), axis=1)[:, 1]
    columns, rows = np.round((centres + centres[nearest]) / 2).astype(int).T
    if (depths[rows, columns] > WAIST * np.minimum(radii, radii[nearest])).any():
        return None
    whole = np.abs(centres - SIDE_PX / 2).max(1) < SIDE_PX / 2 - 4
    return (project(patch.to_mm, centres[whole]), 2.2 * radii[whole] * patch.mm_per_px) if whole.any() else None


def part_heaps(candidates: list[ShotCandidate], reader: PatchReader, fold: Fold) -> Iterator[ShotCandidate]:
    """The candidates, with one for each dot where the network took several that touch for one."""
    usual_mm = np.median([candidate.width_mm for candidate in candidates if candidate.dot.dot > 0.5] or [0])
    for candidate in candidates:
        is_dot = candidate.dot.dot > 0.5 and not candidate.added
        dots = dots_in(reader.cut(candidate.dot.centre_mm, fold, candidate.width_mm)) if is_dot else None
        if not dots or np.median(dots[1]) < LIKE_THE_REST * usual_mm:
            yield candidate
            continue
        slip = candidate.mark.centre_mm - fold.mirror(point(candidate.dot.centre_mm))
        for centre, width_mm in zip(*dots, strict=True):
            dot, mark = (
                replace(place, centre_mm=at, ink=density(reader.cut(at, fold).even[_MIDDLE, _MIDDLE].mean((0, 1))))
                for place, at in ((candidate.dot, centre), (candidate.mark, slip + fold.mirror(point(centre))))
            )
            if mark.ink.sum() < 1.1 * dot.ink.sum():  # or this lobe is the mark of a dot on the other half
                places = (mark, dot) if candidate.side else (dot, mark)
                yield replace(candidate, places=places, width_mm=width_mm, in_a_heap=True)
