"""Waiting for the sheet to lie still, even before a camera that shakes, and joining the frames in which it does."""

from collections import deque
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from referee.common.arrays import Array, Image
from referee.live.capture.frames import LEAST_GAP_S, Frame
from referee.live.tracking.light import NEUTRAL, Balance, balance_after, evened, relit, swatches
from referee.photo import Photo
from referee.photo.sheetmap import project, warp

SMALL_PX = 700  # a frame is halved until it is no longer than this: about a pixel to a millimetre
CHANGE = 0.07  # of the paper's level: more than noise, less than a hand or its shadow
BRIGHT = 0.55  # of the paper's level. Only what happens on bright things counts, so that the room may be busy
TREMOR_PX = 0.25  # of the tiny picture, whose pixels are about 2 mm
MOST_CHANGED = 0.0006  # of the frame
COMMOTION, COMMOTION_S = 0.01, 0.15  # after so much change, frames are left out for so long
LEAST_PAPER, NEAR_PX = 0.05, 8  # of the frame, for the rest of it to be ignored; and how far round the paper
MOST_SHAKE = 0.15  # of the frame's length in a second; a faster picture is a smear
LONGEST_GAP_S = 3.0  # anything may have happened between frames that are further apart
MOST_FRAMES, MOST_BYTES = 8, 100_000_000  # that are kept to be joined
SAME_PLACE_PX = 0.35  # frames that differ by less are added as they are
AS_SHARP = 0.8  # of the sharpest frame's detail, or a frame would spoil the others
LEAST_SPOTS, MOST_ASTRAY, ASTRAY_PX = 8, 0.15, 1.0  # so many of them may move so far, in the small picture
MOST_REFUSALS = 5  # ink that seems to move at every look is noise
FLOW = {"winSize": (15, 15), "criteria": (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.02)}


@dataclass(frozen=True, eq=False)
class Sample:
    """A frame with its reductions."""

    photo: Photo
    t: float
    balance: Balance = NEUTRAL

    @cached_property
    def halvings(self) -> int:
        return max(0, int(np.ceil(np.log2(max(self.photo.size_px) / SMALL_PX))))

    @property
    def small(self) -> Image:
        return self.photo.halved(self.halvings)

    @cached_property
    def tiny(self) -> Image:
        return cv2.cvtColor(self.photo.halved(self.halvings + 1), cv2.COLOR_BGR2GRAY)

    @cached_property
    def leeway(self) -> Image:
        """How much each pixel of the tiny picture changes if the camera trembles."""
        return cv2.convertScaleAbs(cv2.morphologyEx(self.tiny, cv2.MORPH_GRADIENT, np.ones((3, 3))), alpha=TREMOR_PX)

    @cached_property
    def level(self) -> float:
        """How bright the paper is, if there is any."""
        counts = np.bincount(self.tiny[::3, ::3].ravel())
        place = np.interp(0.93 * counts.sum(), np.cumsum(counts + 1e-6), np.arange(len(counts)) + 0.5)
        return max(float(place), 8.0)

    @cached_property
    def grey(self) -> Image:
        """The whole frame under an even light."""
        return evened(cv2.cvtColor(self.photo.pixels, cv2.COLOR_BGR2GRAY), self.tiny)

    @cached_property
    def swatches(self) -> Array:
        return swatches(self.small)


class StillnessDetector:
    """The frames since anything last moved on the paper."""

    def __init__(self) -> None:
        self._run: deque[Sample] = deque()
        self._since = self._change = 0.0
        self._minded: Image | None = None
        self._refusals = 0

    @property
    def newest(self) -> Sample:
        return self._run[-1]

    @property
    def still_s(self) -> float:
        """For how long nothing has moved: 0 if something just did."""
        return self.newest.t - self._since

    def mind_only(self, hull: Array) -> None:
        """From now on, take no notice of what moves far from this outline, in the pixels of the small frames."""
        self._minded = None
        if cv2.contourArea(hull) > LEAST_PAPER * self.newest.small[..., 0].size:
            self._minded = cv2.fillConvexPoly(np.zeros_like(self.newest.tiny), hull // 2, 1)
            cv2.polylines(self._minded, [hull // 2], True, 1, 2 * NEAR_PX)

    def wants(self, frame: Frame) -> bool:
        """Whether a frame is worth a motion check. While much is moving, the very next one cannot be still."""
        least_s = COMMOTION_S if self._change > COMMOTION else LEAST_GAP_S
        return not (self._run and 0 < frame.t - self.newest.t < least_s)

    def add(self, frame: Frame) -> None:
        """Take the next frame."""
        sample = Sample(frame.photo, frame.t)
        if self._run:
            sample = replace(sample, balance=balance_after(self.newest.balance, self.newest.swatches, sample.swatches))
        follows = bool(self._run) and 0 < frame.t - self.newest.t < LONGEST_GAP_S
        self._change = _change(self.newest, sample, self._minded) if follows else MOST_CHANGED
        if self._change >= MOST_CHANGED:
            self._run.clear()
            self._since = frame.t
        self._run.append(sample)
        while len(self._run) > max(2, min(MOST_FRAMES, MOST_BYTES // frame.pixels.nbytes)):
            self._run.popleft()

    def confirm(self) -> bool:
        """Whether the ink is still too. If not, the wait starts again: a half that falls open can pass for a shadow."""
        may_refuse = len(self._run) > 1 and self._refusals < MOST_REFUSALS
        is_moving = may_refuse and _has_ink_moved(self._run[-2], self.newest, _spots(self.newest, self._minded))
        self._refusals = self._refusals + 1 if is_moving else 0
        if is_moving:
            self._run, self._since = deque([self.newest]), self.newest.t
        return not is_moving

    def joined(self, most: int) -> Photo:
        """The mean of the last few frames, each laid on the newest, which averages away their noise."""
        samples, newest = list(self._run)[-most:], self.newest
        spots = _spots(newest, self._minded)
        moves = [_move_to(newest, sample, spots) for sample in samples[:-1]] + [np.eye(3)]
        usable = [(sample, move) for sample, move in zip(samples, moves, strict=True) if move is not None]
        details = [_detail(sample, project(move, spots)) for sample, move in usable]
        kept = [pair for pair, detail in zip(usable, details, strict=True) if detail >= AS_SHARP * max(details)]
        total = None
        for count, (sample, move) in enumerate(kept, 1):
            pixels = sample.photo.pixels
            if np.abs(project(move, spots) - spots).max(initial=0) > SAME_PLACE_PX:
                pixels = warp(pixels, move, newest.photo.size_px, pad=True)
            total = pixels if total is None else cv2.addWeighted(total, 1 - 1 / count, pixels, 1 / count, 0)
        return newest.photo if total is None else Photo(total, newest.photo.size_px)


def _change(before: Sample, now: Sample, minded: Image | None) -> float:
    """The share of the picture that has changed, other than by the light or by a shake of the camera.

    Corners (Shi and Tomasi, 1994) are followed by optical flow (Lucas and Kanade, 1981), and the shake is fitted
    to them by RANSAC (Fischler and Bolles, 1981).
    """
    if before.photo.size_px != now.photo.size_px:
        return 1.0
    if (share := _changed_share(earlier := before.tiny, now, minded)) < MOST_CHANGED:
        return share
    # The camera may be in someone's hand.
    corners = cv2.goodFeaturesToTrack(earlier, 60, 0.01, 8)
    if corners is None or len(corners) < 6:
        return share
    pair = (evened(tiny, tiny) for tiny in (earlier, now.tiny))
    moved, found, _ = cv2.calcOpticalFlowPyrLK(*pair, corners, corners.copy(), maxLevel=2, **FLOW)  # type: ignore[call-overload]
    if found.sum() < 6:
        return share
    shake = cv2.estimateAffine2D(corners[found > 0], moved[found > 0], ransacReprojThreshold=0.5, maxIters=100)[0]
    reach = MOST_SHAKE * max(earlier.shape) * min(max(now.t - before.t, 0.05), 0.2)
    if shake is None or np.abs(cv2.transform(corners, shake) - corners).max() > reach:
        return share
    steadied = cv2.warpAffine(earlier, shake, earlier.shape[::-1], now.tiny.copy(), borderMode=cv2.BORDER_TRANSPARENT)
    return _changed_share(steadied, now, minded)


def _changed_share(earlier: Image, now: Sample, minded: Image | None) -> float:
    earlier = relit(earlier, now.tiny)
    beyond = cv2.subtract(cv2.absdiff(earlier, now.tiny), now.leeway)
    changed = (beyond > CHANGE * now.level) & (cv2.max(earlier, now.tiny) > BRIGHT * now.level)
    if minded is not None and minded.shape == changed.shape:
        changed &= minded > 0
    return cv2.countNonZero(cv2.erode(changed.view(np.uint8), np.ones((2, 2), np.uint8))) / changed.size


def _spots(sample: Sample, minded: Image | None) -> Array:
    """Places in the ink that can be found again in another frame. Those in a shadow count, once the paper is known."""
    grey = cv2.cvtColor(sample.small, cv2.COLOR_BGR2GRAY)
    paper = (cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8)) > BRIGHT * sample.level).view(np.uint8)
    if minded is not None and minded.shape == sample.tiny.shape:
        paper[cv2.resize(cv2.erode(minded, np.ones((2 * NEAR_PX + 1,) * 2)), grey.shape[::-1]) > 0] = 1
    corners = cv2.goodFeaturesToTrack(evened(grey, sample.tiny), 50, 0.02, 10, mask=cv2.erode(paper, np.ones((9, 9))))
    spots = np.zeros((0, 2), np.float32) if corners is None else corners[:, 0]
    return np.asarray((spots + 0.5) * 2**sample.halvings - 0.5)


def _has_ink_moved(before: Sample, now: Sample, spots: Array) -> bool:
    """Whether some of it has moved against the rest."""
    if len(spots) < LEAST_SPOTS:
        return False
    moved, found, _ = cv2.calcOpticalFlowPyrLK(now.grey, before.grey, spots, spots.copy(), maxLevel=2, **FLOW)  # type: ignore[call-overload]
    fitting = cv2.estimateAffine2D(spots, moved, ransacReprojThreshold=ASTRAY_PX * 2**now.halvings, maxIters=200)[1]
    return bool(np.mean(found * fitting) < 1 - MOST_ASTRAY)


def _move_to(newest: Sample, other: Sample, spots: Array) -> Array | None:
    """The homography from the newest frame to another, or None if the sheet was still settling."""
    if len(spots) < LEAST_SPOTS:
        return None
    guess = spots.copy()
    for levels in (0, 4):  # the pyramid is wanted only where the camera moved
        moved, found, _ = cv2.calcOpticalFlowPyrLK(newest.grey, other.grey, spots, guess, maxLevel=levels, **FLOW)  # type: ignore[call-overload]
        if np.mean(found.ravel() * (np.abs(moved - spots).max(1) < SAME_PLACE_PX)) > 0.7:
            return np.eye(3)
    move, fitting = cv2.findHomography(spots, moved, cv2.RANSAC, 0.7, maxIters=200)
    return move if move is not None and fitting.mean() > 0.7 else None


def _detail(sample: Sample, spots: Array) -> float:
    """How steep the picture is at these places."""
    width, height = sample.photo.size_px
    inside = np.clip(np.nan_to_num(spots), 0, (width - 1, height - 1)).tolist()
    if not inside:
        return 1.0
    patches = np.array([cv2.getRectSubPix(sample.grey, (17, 17), (round(x), round(y))) for x, y in inside], np.float32)
    across, down = patches[:, 2:, 1:-1] - patches[:, :-2, 1:-1], patches[:, 1:-1, 2:] - patches[:, 1:-1, :-2]
    return float(np.sqrt(np.mean(across**2 + down**2)))
