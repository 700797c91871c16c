"""A flat picture of the sheet, for replays. It is all that is kept of the view, so the room is never stored."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

import cv2
import numpy as np

from referee.live.tracking.pose import Pose
from referee.photo import Photo
from referee.photo.reading import Reading
from referee.photo.sheetmap import SheetMap, grid_to_mm
from referee.vision.sheet.framing import box_corners
from referee.vision.tracing import ring

RIM_MM = 10.0  # of the table, so that the sheet's edges can be found if the picture is read again
FINER, MOST_PX = 1.3, 3000  # than the camera, since every resampling blurs; along the longer side
QUALITY = 93


@dataclass(frozen=True, eq=False)
class Scan:
    """The picture is made only if it is asked for."""

    px_per_mm: float
    make: Callable[[], bytes] = field(repr=False)
    covered: bool = False  # whether a hand was on the sheet

    @classmethod
    def of(cls, photo: Photo, pose: Pose, *, covered: bool = False) -> Self:
        """From a frame."""
        return cls(scan_scale(pose), partial(_flat_jpeg, photo, pose), covered)

    @cached_property
    def jpeg(self) -> bytes:
        return self.make()

    def holding(self, reading: Reading) -> Reading:
        """The reading as if it had been made from this picture."""
        sheet_map = SheetMap((np.linalg.inv(grid_to_mm((-RIM_MM, -RIM_MM), self.px_per_mm)),))
        return seen_through(reading, sheet_map)


def scan_scale(pose: Pose) -> float:
    """The pixels to a millimetre that a scan from this pose has."""
    return min(FINER * pose.px_per_mm(np.divide(pose.size_mm, 2)), MOST_PX / max(pose.size_mm))


def seen_through(reading: Reading, sheet_map: SheetMap) -> Reading:
    """The reading with its pixels in another picture."""
    corners_px = reading.corners_px and ring(sheet_map.to_px(box_corners(0, 0, *reading.size_mm)))
    return replace(reading, sheet_map=sheet_map, corners_px=corners_px)


def _flat_jpeg(photo: Photo, pose: Pose) -> bytes:
    size_mm = pose.size_mm[0] + 2 * RIM_MM, pose.size_mm[1] + 2 * RIM_MM
    flat = pose.flatten(photo, (-RIM_MM, -RIM_MM), size_mm, scan_scale(pose))
    return cv2.imencode(".jpg", flat, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()
