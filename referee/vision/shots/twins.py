"""How far the ink at one place is a paler mirror image of the ink at another, whatever either looks like."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.common.arrays import Image
from referee.vision.ink.density import PAPER
from referee.vision.shots.patches import SIDE_PX, Patch, patch_scale

SEARCH_PX = 3  # of the halved patches: the fold's image is off by less than this
PAPER_GRAIN = 3.0  # levels of noise, which keep the correlation of bare paper with anything near 0


@dataclass(frozen=True)
class Twin:
    """Normalised cross-correlations of two patches, at the best of small shifts."""

    blot: float  # within the blot and a rim of paper
    surroundings: float  # beyond that, where a wet line's ghost or a printed grid goes on matching

    def paler(self, paleness: float) -> float:
        """From 0 to 1: how plainly the second is the first again, with less ink by this log ratio."""
        return max(self.blot - 0.4, 0) / 0.6 * max(0, min(paleness / 0.5, 1))


def _ink(patch: Patch) -> Image:
    half = cv2.resize(cv2.cvtColor(patch.even, cv2.COLOR_BGR2GRAY), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return PAPER - half.astype(np.float32)


def compare(dot: Patch, mark: Patch, width_mm: float) -> Twin:
    """Compare two patches, which are cut so that the fold lays them on each other."""
    first, second, middle = _ink(dot), _ink(mark), SIDE_PX // 4
    reach = int(np.clip(round((width_mm / 2 + 0.7) * patch_scale(width_mm) / 2), 4, middle - SEARCH_PX))
    core, wider = (
        np.s_[middle - span : middle + span, middle - span : middle + span] for span in (reach, reach + SEARCH_PX)
    )
    if not (dot.in_view and mark.in_view):
        return Twin(0.0, 0.0)
    _, best, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(second[wider], first[core], cv2.TM_CCOEFF_NORMED))
    contrast = min(float(first[core].std()), float(second[core].std()))
    second = np.roll(second, (SEARCH_PX - y, SEARCH_PX - x), (0, 1))
    first[core] = second[core] = 0
    energies = (np.vdot(each, each) + each.size * PAPER_GRAIN**2 for each in (first, second))
    return Twin(
        best * contrast / float(np.hypot(contrast, PAPER_GRAIN / 2)),
        float(np.vdot(first, second) / np.sqrt(np.prod(list(energies)))),
    )
