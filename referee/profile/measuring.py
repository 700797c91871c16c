"""From detections of the card to a profile."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.common.errors import NoGameError, UsageError
from referee.photo.sheetmap import SheetMap
from referee.profile import card
from referee.profile.detection import CardDetection
from referee.profile.distortion import CardCorners, Distortion, centred, fit_distortion, half_diagonal, misfit
from referee.profile.profile import PenTrial, Profile, Transfer, same_proportions
from referee.profile.reading import UndistortedPhoto
from referee.profile.transfer import Trial, try_pen
from referee.vision.ink.pens import name_ink
from referee.vision.shots.spread import unseen_spread_mm

PEN_PICTURES = 3  # the pens are measured in those that show most of the card, and only those are held in memory
BENT = 3.0  # a pattern that fits this many times worse than the others was not lying flat
LEAST_PERCENT = 2.0  # less distortion than this is within what a curled card feigns, and not worth resampling for
SETTLED_SPREADS = 3.0  # a margin of so many spreads has a chance of 0.98, where a shot stops being contested
# The 95th percentile of a margin's error in mm against pixels to a mm, on rendered games with plain shapes.
ERROR_BY_RESOLUTION = ((3.2, 4.75, 6.25), (0.40, 0.23, 0.21))
MOST_SEEN, PLAIN_STRENGTH = 0.8, 0.25  # a pen transfers well if this share of its marks shows, and this strongly
NO_CARD = (
    "The calibration card was not found. Lay it flat, with both chequered patterns in view and in focus. "
    "To print one, run: referee calibrate"
)


@dataclass(frozen=True)
class Measurement:
    """A profile, and how well it is founded."""

    profile: Profile
    pictures: int
    reach: float  # how far from the picture's middle the card was seen, in half-diagonals
    error_px: float  # root mean square over the card's corners, once the lens is allowed for
    error_without_px: float


def measure(detections: Iterable[CardDetection]) -> Measurement:
    """Raises `NoGameError` with no detection, and `UsageError` if they cannot be of one camera."""
    seen = _gather(detections)
    size_px = seen[0].size_px
    unit_px = half_diagonal(size_px)
    patches = [CardCorners(mm, centred(px, each.size_px)) for each in seen for mm, px in each.halves()]
    distortion = fit_distortion(patches, unit_px)
    errors = [_error(distortion, [patch]) for patch in patches]
    patches = [patch for patch, error in zip(patches, errors, strict=True) if error <= BENT * np.median(errors)]
    distortion = fit_distortion(patches, unit_px)
    if not distortion.plausible:
        raise UsageError("The lens bends the picture more than can be undone, or the card was not lying flat.")
    if abs(distortion.percent) < LEAST_PERCENT:
        distortion = Distortion()
    px_per_mm = float(np.median([each.px_per_mm * unit_px / half_diagonal(each.size_px) for each in seen]))
    lens_only = Profile(size_px, distortion, round(px_per_mm, 1), _rounded_up(usual_error_mm(px_per_mm)))
    pens = _try_pens(lens_only, seen)
    closest_mm = max((pen.closest_call_mm for pen in pens), default=lens_only.closest_call_mm)
    return Measurement(
        replace(lens_only, pens=pens, closest_call_mm=closest_mm),
        pictures=len(seen),
        reach=round(max(float(np.linalg.norm(patch.seen, axis=1).max()) for patch in patches), 2),
        error_px=round(_error(distortion, patches) * unit_px, 2),
        error_without_px=round(_error(Distortion(), patches) * unit_px, 2),
    )


def _gather(detections: Iterable[CardDetection]) -> list[CardDetection]:
    """The detections, fullest first."""
    seen: list[CardDetection] = []
    for detection in detections:
        if seen and not same_proportions(detection.size_px, seen[0].size_px):
            sizes = " and ".join("{} × {}".format(*each.size_px) for each in (seen[0], detection))
            raise UsageError(f"The pictures differ in shape ({sizes}). Give whole pictures from one camera.")
        seen = sorted([*seen, detection], key=lambda each: -each.found)
        seen[PEN_PICTURES:] = [replace(each, photo=None) for each in seen[PEN_PICTURES:]]
    if not seen:
        raise NoGameError(NO_CARD)
    return seen


def _error(distortion: Distortion, patches: Sequence[CardCorners]) -> float:
    return math.sqrt((np.concatenate([misfit(distortion, patch) for patch in patches]) ** 2).sum(1).mean())


def usual_error_mm(px_per_mm: float) -> float:
    """In a sharp picture. Below the table's resolutions, the error is taken to grow with the size of a pixel."""
    return float(np.interp(px_per_mm, *ERROR_BY_RESOLUTION)) * max(1, ERROR_BY_RESOLUTION[0][0] / px_per_mm)


def _rounded_up(length_mm: float) -> float:
    return math.ceil(length_mm * 20 - 1e-6) / 20


def _try_pens(profile: Profile, seen: Sequence[CardDetection]) -> tuple[PenTrial, ...]:
    pictures: tuple[list[list[Trial]], ...] = ([], [])
    for detection in seen:
        if detection.photo is None or len(halves := detection.halves()) < 2:
            continue
        lens = profile.undistortion(detection.size_px)
        photo = UndistortedPhoto(detection.photo, lens).straight
        planes = tuple(cv2.findHomography(mm, lens.to_straight(px) if lens else px)[0] for mm, px in halves)
        for pen in (0, 1):
            if (trials := try_pen(photo, SheetMap(planes, card.FOLD), pen)) is not None:
                pictures[pen].append(trials)
    # A shadow or a finger in one picture is no dot, so a pen counts only if most pictures show it.
    inked = [each for each in pictures if each and np.median([len(trials) for trials in each]) >= 2]
    return tuple(_sum_up(each, profile.closest_call_mm) for each in inked)


def _sum_up(pictures: list[list[Trial]], least_mm: float) -> PenTrial:
    every = [trial for trials in pictures for trial in trials]
    dots = round(float(np.median([len(trials) for trials in pictures])))
    marks = round(dots * float(np.mean([trial.seen for trial in every])))
    strength = float(np.median([trial.strength for trial in every if trial.strength is not None] or [0]))
    transfers: Transfer = "badly" if marks < MOST_SEEN * dots else "faintly" if strength < PLAIN_STRENGTH else "well"
    spread_mm = float(np.median([trial.spread_mm for trial in every if trial.spread_mm is not None] or [0]))
    if transfers == "badly":
        spread_mm = max(spread_mm, unseen_spread_mm(0))
    name = name_ink(np.median([trial.ink for trial in every], axis=0)).name
    closest_mm = _rounded_up(max(least_mm, SETTLED_SPREADS * spread_mm))
    return PenTrial(name, dots, marks, round(strength, 2), transfers, closest_mm)
