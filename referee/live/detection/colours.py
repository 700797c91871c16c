"""The colour of a pen in a video. Codecs smear colour far beyond a fine line, so it is gathered from all round."""

import cv2
import numpy as np

from referee.common.arrays import Array, Points
from referee.live.tracking.paper import InkMap
from referee.live.tracking.pose import Pose
from referee.photo import Photo

SMEAR_MM, BARE_MM = 2.5, 4.0  # colour lies within the first distance of the ink, and bare paper within the second
PAPER_MM = 21
LUMA = np.array([0.114, 0.587, 0.299])
LEAST_LIGHT = 0.04


class Colours:
    """Of the inks in one frame."""

    def __init__(self, photo: Photo, pose: Pose, flat: InkMap) -> None:
        pixels = pose.flatten(photo, (0, 0), pose.size_mm, flat.px_per_mm)
        small = cv2.resize(pixels, None, fx=1 / flat.px_per_mm, fy=1 / flat.px_per_mm, interpolation=cv2.INTER_AREA)
        paper = cv2.resize(cv2.medianBlur(small, PAPER_MM), pixels.shape[1::-1])
        self._taken, self._flat = 1 - pixels / np.maximum(paper, 1).astype(np.float32), flat

    def ink(self, own_mm: Points, others_mm: Points) -> Array | None:
        """The density in each colour of the ink at some points, away from others. None if none of it shows."""
        flat = self._flat
        near, far = (flat.discs((point, reach) for point in own_mm) for reach in (SMEAR_MM, BARE_MM))
        usable = flat.shown & (1 - flat.discs((point, SMEAR_MM) for point in others_mm))
        inked, bare = self._taken[near & usable > 0], self._taken[(far - near) & usable > 0]
        if not (len(inked) and len(bare)) or (total := inked.mean(0) - np.median(bare, axis=0)) @ LUMA <= 0:
            return None
        core = np.percentile(flat.sample(cv2.dilate(self._taken, np.ones((3, 3))), own_mm) @ LUMA, 60)
        return np.asarray(-np.log(np.clip(1 - total * core / (total @ LUMA), LEAST_LIGHT, 1)))
