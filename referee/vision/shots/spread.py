"""The scale of the error in a margin. Its floor and its gain are fitted with the weights of evidence."""

import math

from referee.game.evidence import weights


def _spread_mm(name: str, raw_mm: float) -> float:
    return math.hypot(weights()[name]["floor_mm"], weights()[name]["gain"] * raw_mm)


def seen_spread_mm(vagueness_mm: float) -> float:
    """For a mark that shows, from the vagueness of its edge and the outline's."""
    return _spread_mm("seen_spread", vagueness_mm)


def unseen_spread_mm(landing_mm: float) -> float:
    """For a mark that does not show, from the spread of the mirror."""
    return _spread_mm("unseen_spread", landing_mm)
