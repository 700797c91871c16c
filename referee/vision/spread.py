"""The scale of the error in a margin. `python -m calibration.fit_doubt` fits these to rendered truth."""

import math

SEEN_FLOOR_MM, SEEN_GAIN = 0.03, 1.4
UNSEEN_FLOOR_MM, UNSEEN_GAIN = 0.15, 0.8


def seen_spread_mm(vagueness_mm: float) -> float:
    """For a mark that shows, from the vagueness of its edge and the outline's."""
    return math.hypot(SEEN_FLOOR_MM, SEEN_GAIN * vagueness_mm)


def unseen_spread_mm(landing_mm: float) -> float:
    """For a mark that does not show, from the spread of the mirror."""
    return math.hypot(UNSEEN_FLOOR_MM, UNSEEN_GAIN * landing_mm)
