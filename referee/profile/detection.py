"""Finding the card in a picture, and choosing the frames of a film that are worth measuring."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.common.arrays import Image, Points
from referee.photo import Photo
from referee.profile import card

SEARCH_PX = 2600  # markers are sought in a picture no longer than this, which is quicker and finds as many
LEAST_CORNERS = 14  # of a half's 44: a row of 11 and three more, so that they fix a plane
GLANCE_S = 0.3  # a film is searched this often
STILL_MM = 4.0  # between samples; a card that moves more is blurred, or bent by the hand that moves it
NEW_PLACE_MM = 20.0


@dataclass(frozen=True, eq=False)
class CardDetection:
    """The card in one picture. Each half has its corners by id, and NaN for those not found."""

    size_px: tuple[int, int]
    corners_px: Points  # (2, 44, 2)
    photo: Photo | None

    @property
    def found(self) -> int:
        """How many corners were found."""
        return int(np.isfinite(self.corners_px[..., 0]).sum())

    def halves(self) -> list[tuple[Points, Points]]:
        """For each half that was found, its corners on the card and in the picture."""
        kept = np.isfinite(self.corners_px[..., 0])
        return [(card.corners_mm(i)[kept[i]], self.corners_px[i, kept[i]]) for i in (0, 1) if kept[i].any()]

    @property
    def px_per_mm(self) -> float:
        """The usual resolution over the card."""
        grid = self.corners_px.reshape(2, card.SQUARES[1] - 1, card.SQUARES[0] - 1, 2)
        steps = [np.linalg.norm(np.diff(grid, axis=axis), axis=-1).ravel() for axis in (1, 2)]
        return float(np.nanmedian(np.concatenate(steps)) / card.SQUARE_MM)

    def distance_mm(self, other: "CardDetection") -> float:
        """How far the card has moved between two pictures."""
        moves = np.linalg.norm(self.corners_px - other.corners_px, axis=-1)
        return float(np.nanmedian(moves) / self.px_per_mm) if np.isfinite(moves).any() else np.inf


def find_card(photo: Photo) -> CardDetection | None:
    """The card in a picture, which may be mirrored."""
    times = max(0, int(np.ceil(np.log2(max(photo.pixels.shape) / SEARCH_PX))))
    grey, scale = cv2.cvtColor(photo.halved(times), cv2.COLOR_BGR2GRAY), photo.scale / 2**times
    corners = _find_corners(grey)
    if np.isnan(corners).all():
        corners = _find_corners(cv2.flip(grey, 1)) * [-1, 1] + [grey.shape[1] - 1, 0]
    return None if np.isnan(corners).all() else CardDetection(photo.size_px, (corners + 0.5) / scale - 0.5, photo)


def _find_corners(grey: Image) -> Points:
    found = np.full((2, len(card.corners_mm(0)), 2), np.nan)
    outlines, markers, _ = cv2.aruco.ArucoDetector(card.pattern(0).getDictionary()).detectMarkers(grey)
    for half in (0, 1) if len(outlines) else ():
        own = np.flatnonzero(np.isin(markers.ravel(), card.pattern(half).getIds())).tolist()
        if len(own) < 2:
            continue
        detector = cv2.aruco.CharucoDetector(card.pattern(half))
        corners, ids, *_ = detector.detectBoard(grey, markerCorners=[outlines[i] for i in own], markerIds=markers[own])
        if ids is not None and len(ids) >= LEAST_CORNERS:
            found[half, ids.ravel().astype(int)] = corners.reshape(-1, 2)
    return found


def detect_in_film(frames: Iterable[tuple[float, Image]]) -> Iterator[CardDetection]:
    """The card each time that it has come to rest in a new place, with as much of it in view as there will be."""
    places: list[CardDetection] = []
    before, next_s = None, 0.0
    for t, pixels in frames:
        if t < next_s:
            continue
        next_s, now = t + GLANCE_S, find_card(Photo(pixels, (pixels.shape[1], pixels.shape[0])))
        still = now and before and now.found <= before.found and now.distance_mm(before) < STILL_MM
        if now and still and all(now.distance_mm(old) > NEW_PLACE_MM or now.found > 1.2 * old.found for old in places):
            places.append(replace(now, photo=None))
            yield now
        before = now
