"""The coach's sentences. Each speaks to one player, and says how many shots it rests on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from referee.game.judgement import Judgement
from referee.game.wording import counted, listed
from referee.play.aim import bearings
from referee.play.coach import Review
from referee.play.coach.aiming import FEWEST_SHOTS, Grouping
from referee.play.coach.habits import Habits, Sequel
from referee.play.hiding import centres_mm

FACING = "Left and right are as each player faces the fold from their own half."
FEWEST_SEQUELS = 4  # misses whose next shot is known; fewer are told as counts, with no praise or advice
LEAST_STEP_MM = 5.0  # a move is told to the nearest step of this size
LEANS = {  # where the marks fall, and how to move the dot
    "short": ("short", "farther from the fold"),
    "long": ("long", "nearer the fold"),
    "left": ("to the left", "farther to your right"),
    "right": ("to the right", "farther to your left"),
}


@dataclass(frozen=True)
class Finding:
    """One thing that the coach has to say. Programs should test the code, since the words may change."""

    code: str
    message: str
    ids: tuple[str, ...] = ()  # the shapes or shots that it is about


def why_silent(judgement: Judgement) -> str:
    """Why a game has no review."""
    if judgement.outcome.reason == "no-shapes":
        return "The coach needs shapes on both halves."
    return "The coach gives no advice until the game is over."


def findings(review: Review, judgement: Judgement) -> list[Finding]:
    """All that the coach says to a player: aim first, then habits, then their own shapes."""
    return [
        *_aim(review.grouping),
        *_slips(review.habits, review.grouping.fired),
        *_after_misses(review.habits.sequels),
        *_placing(review, judgement),
    ]


def _aim(grouping: Grouping) -> Iterator[Finding]:
    ids = tuple(offset.shot_id for offset in grouping.offsets)
    told = counted(len(ids), "shot") + (" whose target can be told" if len(ids) < grouping.fired else "")
    if len(ids) < FEWEST_SHOTS or grouping.mean_mm is None:
        yield Finding(
            "too-few-shots", f"It takes {FEWEST_SHOTS} shots to tell if your aim leans; you have {told}.", ids
        )
        return
    for lean in grouping.leans:
        (where, remedy), size_mm = LEANS[lean], abs(grouping.mean_mm[lean in ("left", "right")])
        message = f"You tend to land {where}: by {size_mm:.0f} mm on average over {told}. Put your dot {remedy}."
        yield Finding(f"lands-{lean}", message, ids)
    if not grouping.leans:
        yield Finding("no-lean", f"Over {told}, your aim leans no more than chance would explain.", ids)


def _slips(habits: Habits, fired: int) -> Iterator[Finding]:
    if ids := habits.near_fold:
        message = f"{len(ids)} of your {fired} dots were too near the fold to reach any shape."
        yield Finding("near-fold", f"{message} A dot must be as far from the fold as its target is.", ids)
    if ids := habits.scattered:
        message = f"{len(ids)} of your {fired} shots landed far from every shape."
        yield Finding("scattered", f"{message} Pick one target, and judge it from an edge or an earlier dot.", ids)


def _after_misses(sequels: Sequence[Sequel]) -> Iterator[Finding]:
    if not sequels:
        return
    stayed = [sequel for sequel in sequels if sequel.stayed]
    message = f"After a miss, you stayed on the same target {_times(len(stayed), len(sequels))}."
    advice = "Stay on one until it falls: each miss shows where to aim next."
    yield _judged(message, sequels, len(stayed), ("stayed-on-target", "changed-target", "after-misses"), advice)
    if stayed:
        corrected = sum(sequel.corrected for sequel in stayed)
        message = f"When you stayed, your next shot hit or came much nearer {_times(corrected, len(stayed))}."
        advice = "See how far the mark is from the shape, and move your next dot by just that much."
        yield _judged(message, stayed, corrected, ("corrected", "did-not-correct", "second-shots"), advice)


def _judged(message: str, sequels: Sequence[Sequel], good: int, codes: tuple[str, str, str], advice: str) -> Finding:
    """A count with praise, with advice, or bare when it is too small or too even for either."""
    ids, enough = tuple(sequel.miss_id for sequel in sequels), len(sequels) >= FEWEST_SEQUELS
    if enough and 4 * good >= 3 * len(sequels):
        return Finding(codes[0], f"{message} Keep that up.", ids)
    if enough and 2 * good < len(sequels):
        return Finding(codes[1], f"{message} {advice}", ids)
    return Finding(codes[2], message, ids)


def _times(count: int, of: int) -> str:
    return f"{counted(count, 'time')} out of {of}"


def _placing(review: Review, judgement: Judgement) -> Iterator[Finding]:
    placing, own = review.placing, {shape.id: shape for shape in judgement.shapes(review.player)}
    if ids := placing.grouped:
        message = f"Your shapes {listed(ids)} each lay close to another, so a miss on one could guide the next shot."
        yield Finding("grouped", message, ids)
    if ids := placing.near_edge:
        subject = f"Your shape{'s' * (len(ids) > 1)} {listed(ids)}"
        yield Finding("near-edge", f"{subject} lay near an edge or the fold, where a distance is easy to judge.", ids)
    for shape in placing.safer:
        was, now = centres_mm([own[shape.id], shape])
        step = bearings(judgement.board.fold, review.player) @ (now - was)
        name = f"{judgement.kinds[shape.id].name.capitalize()} {shape.id}"
        yield Finding("safer-place", f"{name} would have been safer {_move(*step)}.", (shape.id,))
    if (placing.grouped or placing.near_edge) and placing.half and not placing.safer:
        yield Finding("no-safer-place", "Your half had no free place that was clear of both edges and shapes.")
    elif not placing.grouped and not placing.near_edge:
        edges = "the edges" if placing.half else "the fold"
        yield Finding("well-placed", f"Your shapes were well placed: apart, and away from {edges}.")


def _move(ahead_mm: float, right_mm: float) -> str:
    ways = (
        (ahead_mm, "nearer the fold" if ahead_mm > 0 else "farther from the fold"),
        (right_mm, "to your right" if right_mm > 0 else "to your left"),
    )
    steps = [(LEAST_STEP_MM * round(abs(length_mm) / LEAST_STEP_MM), way) for length_mm, way in ways]
    return listed([f"{length_mm:.0f} mm {way}" for length_mm, way in steps if length_mm]) or "a few millimetres away"
