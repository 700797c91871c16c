"""The scale of the error in a margin, which is fitted with the weights of evidence."""

import math

import numpy as np
import shapely

from referee.common.arrays import Points
from referee.game.evidence import Features, log_odds, weights
from referee.vision.ink.segmentation import Segmentation
from referee.vision.shots.blots import AROUND
from referee.vision.shots.patches import Prediction

LEAST_MM = 0.05  # beyond what is fitted, since real ink is less like the networks' lessons than rendered ink is
BESIDE_MM = np.arange(0.5, 3.1, 0.5)[:, None, None] * AROUND  # the surroundings of a mark


def surroundings(segmentation: Segmentation, mark_mm: Points) -> Features:
    """What the whole sheet's maps say about measuring a mark: other ink over it, and doubt about the outline."""
    around = mark_mm + BESIDE_MM.reshape(-1, 2)
    inside, strokes = (segmentation.sample(each, around) for each in (segmentation.inside, segmentation.strokes))
    return {
        "annotated": segmentation.sample(segmentation.annotation, around).mean(),
        "outline_in_doubt": np.sqrt((4 * inside * (1 - inside)).mean()),
        "thin_lines": np.sqrt(strokes.mean()),
        "thin_lines_in_doubt": np.sqrt((4 * strokes * (1 - strokes)).mean()),
        "mark_in_doubt": 1 - segmentation.sample(segmentation.marks, mark_mm + 0.3 * AROUND).max(),
    }


BARE: Features = {
    "annotated": 0.0,
    "outline_in_doubt": 0.15,
    "thin_lines": 0.0,
    "thin_lines_in_doubt": 0.0,
    "mark_in_doubt": 0.1,
}


def spread_features(prediction: Prediction, around: Features = BARE) -> Features:
    """The evidence on the error in a margin that is measured in a patch."""
    region = prediction.region or shapely.Polygon()
    return {
        "vagueness": math.log(prediction.vagueness_mm() + 0.02),
        "width": math.log(prediction.width_mm + 0.5),
        "ragged": 1 - region.area / (region.convex_hull.area + 1e-6),
        **around,
    }


def seen_spread_mm(evidence: Features) -> float:
    """For a mark that was traced. Its logarithm is linear in the evidence."""
    return math.hypot(LEAST_MM, math.exp(log_odds("seen_spread", evidence)))


def unseen_spread_mm(landing_mm: float) -> float:
    """For a mark that does not show, from the spread of the mirror."""
    return math.hypot(weights()["unseen_spread"]["floor_mm"], weights()["unseen_spread"]["gain"] * landing_mm)
