"""A verdict held against the truth of a rendered photo."""

import math
from dataclasses import dataclass
from typing import Any

import shapely
import shapely.affinity

from referee import Shot, Verdict

CLEAR_MM, CLEAR_PX, CLEAR_UNSEEN_MM = 0.5, 2.2, 2.0  # a narrower margin is a close call
HAIR_MM = 0.1  # within this, any contested ruling is right
SAME_DOT_MM, SAME_MARK_MM, SAME_OVERLAP = 2.0, 3.0, 0.7
FOLD_SHARE = 0.025  # of its length: how far the fold's ends may be out
LINE_PX = 3  # outlines are widened by this before they are compared
THIN = 0.5  # a figure that fills less of its hull, as a stick man does, may match by the hull


@dataclass(frozen=True)
class MarkedShot:
    """A true shot, and the answer to it if there is one."""

    truth: dict[str, Any]
    answer: Shot | None
    right: bool
    pen: str

    @property
    def clear(self) -> bool:
        least = max(CLEAR_MM, CLEAR_PX / self.truth["px_per_mm"]) if self.truth["mark_seen"] else CLEAR_UNSEEN_MM
        return bool(abs(self.truth["margin_mm"]) >= least or self.truth["ruling"] == "void")

    @property
    def error_mm(self) -> float | None:
        """The answer's margin less the true one."""
        if self.answer is None or self.answer.margin_mm is None or self.truth["ruling"] == "void":
            return None
        return float(self.answer.margin_mm - self.truth["margin_mm"])


@dataclass(frozen=True)
class MarkedGame:
    """A game is wholly right when it has no faults."""

    truth: dict[str, Any]
    verdict: Verdict | None
    shots: list[MarkedShot]
    shapes_found: int
    phantom_shots: int
    outcome_right: bool
    faults: list[str]


def _match(costs: dict[tuple[int, int], float], limit: float) -> dict[int, int]:
    matched: dict[int, int] = {}
    for (true, found), cost in sorted(costs.items(), key=lambda item: item[1]):
        if cost <= limit and true not in matched and found not in matched.values():
            matched[true] = found
    return matched


def _overlap(true: dict[str, Any], found: Any) -> float:
    one, other = (shapely.make_valid(shapely.Polygon(each)).buffer(LINE_PX) for each in (true["outline_px"], found))
    pairs = [(one, other), *[(one.convex_hull, other.convex_hull)] * (one.area < THIN * one.convex_hull.area)]
    return max((a & b).area / (a | b).area for a, b in pairs)


def mark_game(truth: dict[str, Any], verdict: Verdict | None) -> MarkedGame:
    """Mark one verdict. None stands for a photo that was refused."""
    if verdict is None:
        lost = [MarkedShot(shot, None, False, truth["pens"][shot["by"]]) for shot in truth["shots"]]
        return MarkedGame(truth, None, lost, 0, 0, False, ["no verdict"])
    overlaps = {
        (i, j): -_overlap(true, found.outline_px)
        for i, true in enumerate(truth["shapes"])
        for j, found in enumerate(verdict.shapes)
    }
    shapes = [(truth["shapes"][i], verdict.shapes[j]) for i, j in _match(overlaps, -SAME_OVERLAP).items()]
    ids = {found.id: true["id"] for true, found in shapes}
    # With a fold near 45°, either half may fairly be called A.
    swapped = sum(true["owner"] != found.owner for true, found in shapes) > len(shapes) / 2
    players: dict[str | None, str] = {"A": "B", "B": "A"} if swapped else {"A": "A", "B": "B"}
    faults = ["lost shape"] * (len(truth["shapes"]) - len(shapes)) + ["phantom shape"] * (
        len(verdict.shapes) - len(shapes)
    )
    faults += ["wrong owner" for true, found in shapes if players[found.owner] != true["owner"]]
    start, end = verdict.fold.line_px
    line = shapely.affinity.scale(shapely.LineString([start, end]), 3, 3)
    if shapely.distance(line, shapely.points(truth["fold_px"])).max() > FOLD_SHARE * math.dist(*truth["fold_px"]):
        faults.append("wrong fold")

    distances = {
        (i, j): math.dist(true["dot_px"], found.dot_px) / true["px_per_mm"]
        for i, true in enumerate(truth["shots"])
        for j, found in enumerate(verdict.shots)
        if players[found.by] == true["by"]
    }
    matched, shots, excused = _match(distances, SAME_DOT_MM), [], False
    for i, true in enumerate(truth["shots"]):
        answer = verdict.shots[matched[i]] if i in matched else None
        same = answer is not None and answer.ruling == true["ruling"]
        same = same and (answer is None or answer.target is None or ids.get(answer.target) == true["nearest"])
        hair = answer is not None and answer.contested and abs(true["margin_mm"]) < HAIR_MM
        shots.append(shot := MarkedShot(true, answer, same or hair, truth["pens"][true["by"]]))
        if answer is None:
            faults.append("lost shot")
        elif not same and (shot.clear or not answer.contested):
            faults.append("wrong ruling")
        elif (
            answer.mark_px
            and answer.ruling != "void"
            and math.dist(answer.mark_px, true["mark_px"]) > SAME_MARK_MM * true["px_per_mm"]
        ):
            faults.append("misplaced mark")
        excused |= not same and not shot.clear
    phantoms = len(verdict.shots) - len(matched)
    outcome_right = truth["outcome"] == {"state": verdict.outcome.state, "winner": players.get(verdict.outcome.winner)}
    faults += ["phantom shot"] * phantoms + ["wrong outcome"] * (
        not outcome_right and (verdict.outcome.certain or not excused)
    )
    return MarkedGame(truth, verdict, shots, len(shapes), phantoms, outcome_right, faults)
