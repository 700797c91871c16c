"""Whether a photo can have come from a profile's camera."""

from collections.abc import Iterable

import numpy as np

from referee.common.arrays import Points
from referee.photo import Photo
from referee.profile.profile import Profile, same_proportions
from referee.vision.sheet import find_sheet

# Of a side's length. The straightest side of a rendered sheet bows under 0.003, curled or tented, and a wide lens's
# profile on an ordinary photo bows every side by 0.009 or more.
STRAIGHT_BOW, BENT_BOW = 0.003, 0.005
LEAST_SIDES = 3  # so that one of them runs along the fold, and has no kink


def why_unfit(profile: Profile, photo: Photo) -> str | None:
    """The sign that the photo is from another camera, or None if there is none."""
    if not same_proportions(photo.size_px, profile.size_px):
        sizes = (*photo.size_px, *profile.size_px)
        return "the photo has {} × {} pixels, and the profile is for the proportions of {} × {}".format(*sizes)
    undistortion = profile.undistortion(photo.size_px)
    if undistortion is None or (sheet := find_sheet(photo)) is None or sum(sheet.seen) < LEAST_SIDES:
        return None
    sides = [side for side, seen in zip(sheet.sides_px, sheet.seen, strict=True) if seen]
    as_taken, straightened = _least_bow(sides), _least_bow(map(undistortion.to_straight, sides))
    bent = as_taken < STRAIGHT_BOW and straightened > BENT_BOW
    return "it would bend the sheet's edges, which are straight" if bent else None


def _least_bow(sides_px: Iterable[Points]) -> float:
    """The mean distance of the straightest side from the line between its ends, as a share of that line."""
    bows = []
    for side in sides_px:
        x, y = side[-1] - side[0]
        bows.append(abs(float(np.mean((side - side[0]) @ [y, -x]))) / (x * x + y * y))
    return float(min(bows))
