"""What was measured of a camera and some pens, and its use on frames, points and events."""

import dataclasses
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar, cast

import cv2
import numpy as np
from numpy.typing import ArrayLike

from referee.arrays import Image, Points
from referee.errors import UsageError
from referee.profile.distortion import Distortion
from referee.profile.straightening import Straightening

Data = TypeVar("Data")
Transfer = Literal["well", "faintly", "badly"]

SAME_PROPORTIONS = 0.012  # resizing rounds a side, and some video is padded to 1088 rows; 4:3 and 3:2 differ by 12%


@dataclass(frozen=True)
class PenTrial:
    """How one pen did on the card."""

    name: str
    dots: int
    marks_seen: int
    strength: float  # a mark's darkness as a share of its dot's
    transfers: Transfer
    closest_call_mm: float


@dataclass(frozen=True)
class Profile:
    """One camera at one zoom. Its methods raise `UsageError` for a picture of other proportions."""

    size_px: tuple[int, int]
    distortion: Distortion
    px_per_mm: float
    closest_call_mm: float
    pens: tuple[PenTrial, ...] = ()

    def straighten(self, pixels: Image) -> Image:
        """A frame of video as an ideal lens would have seen it. It may be the same array."""
        straightening = self.straightening((pixels.shape[1], pixels.shape[0]))
        return straightening.straighten(pixels, cv2.INTER_LINEAR) if straightening else pixels

    def straightening(self, size_px: tuple[int, int]) -> Straightening | None:
        """How to straighten pictures of this width and height, or None if the lens bends too little to matter."""
        straightening = self._for(size_px)
        return None if self.distortion == Distortion() else straightening

    def to_straight(self, points_px: ArrayLike, size_px: tuple[int, int]) -> Points:
        """Where points of an input picture of this width and height are once it is straightened."""
        return self._for(size_px).to_straight(points_px)

    def to_input(self, points_px: ArrayLike, size_px: tuple[int, int]) -> Points:
        """Where points of a straightened picture are in the input, which has this width and height."""
        return self._for(size_px).to_input(points_px)

    def restore(self, data: Data, size_px: tuple[int, int]) -> Data:
        """A copy of a verdict or an event, as a dict or a dataclass, with every `_px` point back in the input."""
        return cast(Data, _restored(data, self._for(size_px)))

    def _for(self, size_px: tuple[int, int]) -> Straightening:
        if not same_proportions(size_px, self.size_px):
            raise UsageError(
                f"The picture has {size_px[0]} × {size_px[1]} pixels, and the profile is for the proportions of "
                f"{self.size_px[0]} × {self.size_px[1]}. Use a whole picture from the camera that was calibrated, "
                "calibrate it again in this mode, or leave the profile out."
            )
        return Straightening(self.distortion, size_px)


def same_proportions(size_px: tuple[int, int], other_px: tuple[int, int]) -> bool:
    """Whether one picture could be the other, resized and perhaps turned."""
    return abs(max(size_px) / min(size_px) * min(other_px) / max(other_px) - 1) < SAME_PROPORTIONS


def _restored(value: Any, straightening: Straightening, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _restored(item, straightening, str(name)) for name, item in value.items()}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        names = [field.name for field in dataclasses.fields(value) if field.init]
        return replace(value, **{name: _restored(getattr(value, name), straightening, name) for name in names})
    if not isinstance(value, list | tuple):
        return value
    if key.endswith("_px") and len(value) == 2 and all(isinstance(number, int | float) for number in value):
        moved = straightening.size_px if key == "size_px" else np.round(straightening.to_input(value), 1).tolist()
        return list(moved) if isinstance(value, list) else tuple(moved)
    return type(value)(_restored(item, straightening, key) for item in value)
