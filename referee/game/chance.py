"""From a measured margin and its spread to the chance that the true margin is positive."""

import math


def chance_positive(margin_mm: float, spread_mm: float) -> float:
    """The chance under Student's t with four degrees of freedom, since measuring errors have heavy tails."""
    if spread_mm <= 0:
        return float(margin_mm > 0)
    t = margin_mm / spread_mm
    sine = t / math.sqrt(4 + t * t)
    return 0.5 + 0.75 * sine * (1 - sine * sine / 3)


def margin_for(chance: float, spread_mm: float) -> float:
    """The margin whose chance of being positive is this: the inverse of `chance_positive`."""
    sine = 2 * math.sin(math.asin(2 * chance - 1) / 3)
    return spread_mm * 2 * sine / math.sqrt(max(1 - sine * sine, 1e-12))
