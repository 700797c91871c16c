"""One score for each rival outline: the support along its edges, less a cost for each fault."""

import numpy as np

from referee.common.arrays import Array, Image
from referee.vision.sheet.geometry import area, cross, length, ramp, side_vectors
from referee.vision.sheet.perspective import misfits
from referee.vision.sheet.rivals import Rivals
from referee.vision.sheet.surface import judge_surface
from referee.vision.sheet.view import View

# An outline that is plain to see all round has a support of 0.65, and the picture's own border has none.
COSTS = {
    "doubtful side": 0.3,  # for each side with no more evidence than chance gives
    "unseen side": 0.24,  # for each side that is the picture's border
    "claim": 0.21,  # for saying that there is a sheet at all, since a false one cuts off the play
    "overrun": 0.14,  # for each end of a side that runs on past its corner, as it does past the fold
    "shortfall": 0.14,  # for each that stops short of its corner
    "bend": 1.5,  # for each kink, by its height over the side's length
    "odd bend": 1.2,  # again, for those that one fold cannot explain, since it bends two opposite sides
    "smallness": 0.08,  # for each factor e by which the outline is smaller than the picture
    "misshapen": 0.27,  # for angles and proportions that no view of a sheet has
    "foreign": 0.9,  # this and the rest are explained in `Surface`
    "rough": 0.9,
    "dark": 0.25,
    "dull": 0.1,
    "lost paper": 0.35,
    "lost ink": 1.0,
}
BARE_SCORE = -4 * COSTS["unseen side"]  # of the picture's own border, where it holds nothing but paper
_DOUBTFUL = (0.3, -0.1)  # a side's mean evidence above neutral: from enough to none
_SHORT_PX = 20  # added to a side's length, so that a scrap of edge proves little
_MISSHAPEN = (2, 10)  # in spreads: from a real sheet, curled or of another size, to no sheet
_SHORTLISTS = (400, 56)  # outlines that go on to the test of their shape, and to that of their surface


def choose_outline(view: View, roughness: Image, rivals: Rivals) -> tuple[float, Rivals]:
    """The best score and the outline that has it, which may be the picture's own border."""
    finalists, faults = find_faults(view, roughness, rivals)
    scores = score(finalists, faults)
    return float(scores.max()), finalists.take(scores.argmax(axis=0, keepdims=True))


def score(rivals: Rivals, faults: dict[str, Array]) -> Array:
    """The higher, the more likely that the outline is the sheet's."""
    return np.asarray(rivals.support - sum(COSTS[name] * fault for name, fault in faults.items()))


def find_faults(view: View, roughness: Image, rivals: Rivals) -> tuple[Rivals, dict[str, Array]]:
    """The best outlines and their faults. Cheap tests come first, and thin the field for the costly ones."""
    rivals, faults = _shortlist(rivals, _edge_faults(view, rivals), _SHORTLISTS[0])
    rivals, faults = _shortlist(rivals, faults | _shape_faults(view, rivals), _SHORTLISTS[1])
    surface = judge_surface(view, roughness, rivals.corners, rivals.kinks)
    return rivals, faults | {name.replace("_", " "): fault for name, fault in vars(surface).items()}


def _shortlist(rivals: Rivals, faults: dict[str, Array], count: int) -> tuple[Rivals, dict[str, Array]]:
    scores = np.where(rivals.seen.any(axis=1), score(rivals, faults), np.inf)  # "no sheet" always stays in
    best = np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
    return rivals.take(best), {name: fault[best] for name, fault in faults.items()}


def _edge_faults(view: View, rivals: Rivals) -> dict[str, Array]:
    doubt = ramp(rivals.side_support / (rivals.side_in_view + _SHORT_PX), *_DOUBTFUL)
    seen, chords = rivals.seen.sum(axis=1), side_vectors(rivals.corners)
    bends = np.abs(cross(chords, rivals.kinks - rivals.corners)) / length(chords) ** 2
    lone = (bends * (np.roll(bends, 2, axis=1) < 1e-6)).sum(axis=1)
    return {
        "doubtful side": (doubt * rivals.seen).sum(axis=1),
        "unseen side": 4 - seen,
        "claim": seen >= 2,
        "overrun": rivals.overrun,
        "shortfall": rivals.shortfall,
        "bend": bends.sum(axis=1),
        "odd bend": lone + np.minimum(bends[:, 0] + bends[:, 2], bends[:, 1] + bends[:, 3]),
        "smallness": -np.log(np.minimum(area(rivals.corners) / (4 * view.half_size.prod()), 1)),
    }


def _shape_faults(view: View, rivals: Rivals) -> dict[str, Array]:
    misfit = misfits(rivals.corners, 2 * float(length(view.half_size))).min(axis=(1, 2))
    return {"misshapen": rivals.seen.all(axis=1) * ramp(np.sqrt(misfit), *_MISSHAPEN)}
