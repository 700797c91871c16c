"""The print that a fold left near a dot's landing: the likeliest blot there that was not on the sheet before."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from referee.common.arrays import Points
from referee.live.detection.changes import Spot
from referee.live.detection.window import Window
from referee.live.tracking.paper import InkMap
from referee.vision.shots.blots import inks_at

NEW_SHARE = 0.3  # of a blot's ink, in a picture that holds the old too; a line may run through it
OFF_CENTRE = 0.3  # of a dot's radius: a print in streaks or crumbs has its middle so far from the dot's image
SHOWS, PROVES = 0.12, 0.55  # the belief in a print, less what its distance from the landing takes from that


@dataclass(frozen=True, eq=False)
class Print:
    """Faint or bold, the likeliest new blot near a landing."""

    centre_mm: Points
    proves_a_fold: bool  # whether it is so plain that the sheet was folded, though nobody saw that
    window: Window


def find_print(
    before: InkMap, now: InkMap, dot: Spot, landing_mm: Points, spread_mm: float, dots: Sequence[Spot]
) -> Print | None:
    """The dot's print, if one shows. The `dots` are no prints."""
    window = Window.at(landing_mm, before, now)
    new, whole = map(window.blots, (window.plainest(dot.radius_mm), window.whole))
    added = inks_at(window.new, whole.centres_mm, whole.widths_mm)[0].sum(1) / (whole.inks.sum(1) + 1e-3)
    centres = np.r_[new.centres_mm, whole.centres_mm]
    beliefs = np.r_[new.beliefs, whole.beliefs * np.clip(added / NEW_SHARE, 0, 1) ** 2]
    misses = np.linalg.norm(centres - landing_mm, axis=1) / np.hypot(spread_mm, OFF_CENTRE * dot.radius_mm)
    beliefs *= (1 + misses**2 / 12) ** -3 * (before.sample(before.shown, centres) > 0)
    for other in dots:
        beliefs[np.linalg.norm(centres - other.centre_mm, axis=1) < other.radius_mm] = 0
    if beliefs.max(initial=0) < SHOWS:
        return None
    return Print(centres[beliefs.argmax()], bool(beliefs.max() > PROVES), window)
