"""From a measured margin and its spread to the chance that the true margin is positive."""

import math


def chance_positive(margin_mm: float, spread_mm: float) -> float:
    """The chance under Student's t with four degrees of freedom, since measuring errors have heavy tails."""
    if spread_mm <= 0:
        return float(margin_mm > 0)
    t = margin_mm / spread_mm
    sine = t / math.sqrt(4 + t * t)
    return 0.5 + 0.75 * sine * (1 - sine * sine / 3)
