"""What was measured of a camera and some pens."""

from dataclasses import dataclass
from typing import Literal

from referee.profile.distortion import Distortion
from referee.profile.undistortion import Undistortion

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
    """One camera at one zoom."""

    size_px: tuple[int, int]
    distortion: Distortion
    px_per_mm: float
    closest_call_mm: float
    pens: tuple[PenTrial, ...] = ()

    def undistortion(self, size_px: tuple[int, int]) -> Undistortion | None:
        """How to straighten its pictures of this width and height, or None if the lens bends too little to matter."""
        return None if self.distortion == Distortion() else Undistortion(self.distortion, size_px)


def same_proportions(size_px: tuple[int, int], other_px: tuple[int, int]) -> bool:
    """Whether one picture could be the other, resized and perhaps turned."""
    return abs(max(size_px) / min(size_px) * min(other_px) / max(other_px) - 1) < SAME_PROPORTIONS
