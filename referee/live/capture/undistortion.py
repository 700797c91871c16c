"""A profile's lens in live play: frames are straightened on the way in, and points are bent back on the way out."""

from typing import Any

import cv2

from referee.live.capture.frames import Frame
from referee.profile import Profile
from referee.profile.reading import UndistortedPhoto, undistorted


class Undistorter:
    """With no profile, it changes nothing."""

    def __init__(self, profile: Profile | None) -> None:
        self._profile = profile
        self._undistorted: UndistortedPhoto | None = None

    def take(self, frame: Frame) -> tuple[Frame, list[str]]:
        """The straight frame, and once for each size of frame, any reason why the profile does not fit."""
        warnings = []
        if self._undistorted is None or self._undistorted.photo.size_px != frame.photo.size_px:
            self._undistorted = undistorted(frame.photo, self._profile)
            warnings = [doubt.message for doubt in self._undistorted.doubts]
        if undistortion := self._undistorted.undistortion:
            frame = Frame(undistortion.straighten(frame.pixels, cv2.INTER_LINEAR), frame.t)
        return frame, warnings

    def as_taken(self, data: Any, key: str = "") -> Any:
        """JSON with each `_px` in the pixels of the frames as they came."""
        if self._undistorted is None or self._undistorted.undistortion is None or data is None:
            return data
        if key.endswith("_px"):
            return self._undistorted.undistortion.to_input(data).round(1).tolist()
        if isinstance(data, dict):
            return {name: self.as_taken(value, name) for name, value in data.items()}
        return [self.as_taken(each) for each in data] if isinstance(data, list) else data
