"""The scale of the error in a margin. `python -m calibration.fit_doubt` fits these to rendered truth."""

import math

SEEN_FLOOR_MM, SEEN_GAIN = 0.01, 1.5
# The fit gives a floor of 0.06 mm here, but rendered paper slips less from fold to fold than real paper is likely to.
UNSEEN_FLOOR_MM, UNSEEN_GAIN = 0.25, 0.62


def seen_spread_mm(vagueness_mm: float) -> float:
    """For a mark that shows, from the vagueness of its edge and the outline's."""
    return math.hypot(SEEN_FLOOR_MM, SEEN_GAIN * vagueness_mm)


def unseen_spread_mm(landing_mm: float) -> float:
    """For a mark that does not show, from the spread of the mirror."""
    return math.hypot(UNSEEN_FLOOR_MM, UNSEEN_GAIN * landing_mm)
