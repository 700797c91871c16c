"""The coach's sentences. Each speaks to one player, who may be nine years old, and says how many shots it rests on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from referee.game.judgement import Judgement
from referee.game.wording import counted, listed
from referee.play.aim import bearings
from referee.play.coach import Review
from referee.play.coach.aiming import FEWEST_SHOTS, Grouping
from referee.play.coach.habits import Habits, Sequel
from referee.play.hiding import centres_mm

FACING = "Sit at your own half and look at the fold. That is how left and right are meant."
FEWEST_SEQUELS = 4  # misses whose next shot is known; fewer are told as counts, with no praise or advice
LEAST_STEP_MM = 5.0  # a length is told to the nearest step of this size
LEANS = {  # where the marks fall, and how to move the dot
    "short": ("do not go far enough", "farther from the fold"),
    "long": ("go too far", "nearer the fold"),
    "left": ("land too far left", "more to the right"),
    "right": ("land too far right", "more to the left"),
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
    return "The coach waits until the game is over."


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
    shots = counted(len(ids), "shot")
    if len(ids) < FEWEST_SHOTS or grouping.mean_mm is None:
        yield Finding(
            "too-few-shots", f"The coach needs {FEWEST_SHOTS} good tries to check your aim. It found {len(ids)}.", ids
        )
        return
    for lean in grouping.leans:
        (fault, remedy), size_mm = LEANS[lean], abs(grouping.mean_mm[lean in ("left", "right")])
        message = f"The coach looked at {shots}. Your marks often {fault}. Put your dot {_length(size_mm)} {remedy}."
        yield Finding(f"lands-{lean}", message, ids)
    if not grouping.leans:
        yield Finding("no-lean", f"The coach looked at {shots}. You do not keep missing the same way.", ids)


def _length(length_mm: float) -> str:
    return f"about {max(1, round(length_mm / LEAST_STEP_MM)) * LEAST_STEP_MM / 10:g} cm"


def _slips(habits: Habits, fired: int) -> Iterator[Finding]:
    if ids := habits.near_fold:
        message = f"{len(ids)} of your {fired} dots were too near the fold to reach a shape."
        yield Finding("near-fold", f"{message} Put your dot as far from the fold as the shape is.", ids)
    if ids := habits.scattered:
        message = f"{len(ids)} of your {fired} shots landed far from every shape."
        yield Finding("scattered", f"{message} Pick one shape. Use the edge of the paper to help you aim.", ids)


def _after_misses(sequels: Sequence[Sequel]) -> Iterator[Finding]:
    if not sequels:
        return
    stayed = [sequel for sequel in sequels if sequel.stayed]
    message = f"After a miss, you tried the same shape again {_times(len(stayed), len(sequels))}."
    advice = "Keep at one shape until you hit it. Each miss shows you where to aim next."
    yield _judged(message, sequels, len(stayed), ("stayed-on-target", "changed-target", "after-misses"), advice)
    if stayed:
        corrected = sum(sequel.corrected for sequel in stayed)
        message = f"Your next try hit or got much closer {_times(corrected, len(stayed))}."
        advice = "Look how far you missed by. Move your next dot just that much."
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
        message = f"Your shapes {listed(ids)} were close together. That makes them easy to hit. Spread them out."
        yield Finding("grouped", message, ids)
    if ids := placing.near_edge:
        subject = f"Your shape{'s' * (len(ids) > 1)} {listed(ids)}"
        yield Finding("near-edge", f"{subject} sat near an edge or the fold. It is easy to aim there.", ids)
    for shape in placing.safer:
        was, now = centres_mm([own[shape.id], shape])
        step = bearings(judgement.board.fold, review.player) @ (now - was)
        name = f"{judgement.kinds[shape.id].name.capitalize()} {shape.id}"
        yield Finding("safer-place", f"{name} would be safer if you moved it {_move(*step)}.", (shape.id,))
    if (placing.grouped or placing.near_edge) and placing.half and not placing.safer:
        yield Finding("no-safer-place", "Your half was full, so there was no safer place.")
    elif not placing.grouped and not placing.near_edge:
        edges = "the edges" if placing.half else "the fold"
        yield Finding("well-placed", f"You put your shapes in good places: far apart, and away from {edges}.")


def _move(ahead_mm: float, right_mm: float) -> str:
    ways = (
        (ahead_mm, "nearer the fold" if ahead_mm > 0 else "farther from the fold"),
        (right_mm, "to your right" if right_mm > 0 else "to your left"),
    )
    return listed([f"{_length(abs(mm))} {way}" for mm, way in ways if abs(mm) >= LEAST_STEP_MM / 2]) or "a little"
