"""Reading a photo through a profile, with every point of the reading in the photo's own pixels."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
from numpy.typing import ArrayLike

from referee import vision
from referee.common.arrays import Image, Points
from referee.common.errors import UsageError
from referee.game.board import Doubt, Point, Ring, remark
from referee.photo import Photo
from referee.photo.reading import Hints, Reading, SpotReading
from referee.photo.sheetmap import SheetMap
from referee.profile.fitness import why_unfit
from referee.profile.profile import Profile
from referee.profile.undistortion import Undistortion
from referee.vision.tracing import point, ring


@dataclass(frozen=True, eq=False)
class UndistortedPhoto:
    """A photo and how to straighten it. With nothing to undo, each step is the same as without a profile."""

    photo: Photo
    undistortion: Undistortion | None
    doubts: tuple[Doubt, ...] = ()  # why a profile was set aside

    @cached_property
    def straight(self) -> Photo:
        """The photo as an ideal lens would have taken it."""
        if self.undistortion is None:
            return self.photo
        pixels = self.photo.pixels
        held = replace(self.undistortion, size_px=(pixels.shape[1], pixels.shape[0]))
        straightened = held.straighten(pixels, cv2.INTER_CUBIC)
        return Photo(straightened, self.undistortion.straight_px, self.photo.source, self.photo.pages)

    def read(self, hints: Hints) -> Reading:
        """As `vision.read`. It can be ruled on, reported and drawn with the photo as taken, but not stored."""
        return self.restore(self.read_straight(hints))

    def read_straight(self, hints: Hints) -> Reading:
        """The reading of the straight photo. This is the one to store, under the profile's distortion."""
        return vision.read(self.straight, self._moved(hints))

    def restore(self, reading: Reading) -> Reading:
        """A reading of the straight photo, as one of the photo as taken."""
        if self.undistortion is None:
            return replace(reading, doubts=(*self.doubts, *reading.doubts))
        corners_px = reading.corners_px and ring(self.undistortion.to_input(reading.corners_px))
        return replace(reading, sheet_map=self._bent(reading.sheet_map), corners_px=corners_px)

    def read_spot(self, spot_px: Point, hints: Hints) -> SpotReading:
        """As `vision.read_spot`."""
        if self.undistortion is None:
            spot = vision.read_spot(self.photo, spot_px, hints)
            return replace(spot, doubts=(*self.doubts, *spot.doubts))
        straight_px = point(self.undistortion.to_straight(spot_px))
        if not all(0 <= place < size for place, size in zip(straight_px, self.straight.size_px, strict=True)):
            raise UsageError("That spot is outside the photo, or in a corner of it that the profile cuts off.")
        spot = vision.read_spot(self.straight, straight_px, self._moved(hints))
        return replace(spot, sheet_map=self._bent(spot.sheet_map))

    def _moved(self, hints: Hints) -> Hints:
        if (undistortion := self.undistortion) is None:
            return hints

        def moved(points_px: Ring) -> Ring:
            return tuple(point(undistortion.to_straight(each)) for each in points_px)

        fold_px = moved(hints.fold_px or ())
        return replace(
            hints,
            corners_px=moved(hints.corners_px or ()) or None,
            fold_px=(fold_px[0], fold_px[1]) if fold_px else None,
            dots_px=moved(hints.dots_px),
            shapes_px=moved(hints.shapes_px),
        )

    def _bent(self, straight: SheetMap) -> SheetMap:
        assert self.undistortion
        return _BentMap(straight.planes, straight.hinge, undistortion=self.undistortion, undistorted=self)


def undistorted(photo: Photo, profile: Profile | None) -> UndistortedPhoto:
    """A photo that cannot be from the profile's camera is read without it, and a warning says so."""
    if profile is None:
        return UndistortedPhoto(photo, None)
    if cause := why_unfit(profile, photo):
        advice = "A profile suits only whole photos from the camera that was calibrated, at the same zoom."
        return UndistortedPhoto(
            photo, None, (remark("profile-unused", f"The profile was not used: {cause}. {advice}"),)
        )
    return UndistortedPhoto(photo, profile.undistortion(photo.size_px))


@dataclass(frozen=True, eq=False, kw_only=True)
class _BentMap(SheetMap):
    """Its points are those of the photo as taken, and its planes are those of the straight one."""

    undistortion: Undistortion
    undistorted: UndistortedPhoto

    def to_px(self, points_mm: ArrayLike) -> Points:
        return self.undistortion.to_input(super().to_px(points_mm))

    def to_mm(self, points_px: ArrayLike) -> Points:
        return super().to_mm(self.undistortion.to_straight(points_px))

    def flatten(self, photo: Photo, origin_mm: Point, size_mm: Point, px_per_mm: float) -> Image:
        own = self.undistorted if photo is self.undistorted.photo else UndistortedPhoto(photo, self.undistortion)
        return super().flatten(own.straight, origin_mm, size_mm, px_per_mm)
