"""One function that rules on a whole board."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from referee.game.board import PLAYERS, Board, Doubt, Player, Shape, Shot
from referee.game.certainty import Options, Possibilities
from referee.game.corrections import Corrections
from referee.game.counts import Counts, Miscount, given_count, miscounts
from referee.game.evidence import expit, log_odds
from referee.game.kinds import Kind, kind_of_shape
from referee.game.other_rules import other_winners
from referee.game.outcome import Outcome
from referee.game.play import play_faults
from referee.game.probability import chance_as_ruled
from referee.game.questions import Question, question_for
from referee.game.rules import Agreement
from referee.game.ruling import Aims, Chances, Effect, Ruling, questions_raised
from referee.game.setup import setup_faults
from referee.game.state import GameState
from referee.game.unexplained import OpenPoint, is_rival, open_points, warning
from referee.game.wording import Titles, listed

PLAIN_TITLES: Titles = {"A": "A", "B": "B"}
LEAST_CERTAIN = 0.9  # an outcome that is less likely than this is not certain, whatever the cause
MOST_INK_WARNINGS = 8  # more would bury the sheet in rings; the next shows when one is settled


@dataclass(frozen=True)
class Judgement:
    """All that the rules say about a board."""

    board: Board  # as people corrected it, with each shape as the agreement makes it a target
    state: GameState
    kinds: Mapping[str, Kind]  # by shape id
    rulings: tuple[Ruling, ...]
    unsettled_by: tuple[str, ...]  # why the outcome is not certain, each as a clause
    result_stands: bool  # whether the state and the winner are beyond doubt, though the score may not be
    warnings: tuple[Doubt, ...]
    p_as_read: float  # the chance of this state and winner, if nothing was missed
    evidence: Mapping[str, float]  # the features of the hypothesis `outcome`
    p_right: float  # the chance that the state and the winner are right
    question: Question | None

    @property
    def agreement(self) -> Agreement:
        """What it was ruled by."""
        return self.state.agreement

    @property
    def outcome(self) -> Outcome:
        """How the game stands."""
        return self.state.outcome

    @property
    def certain(self) -> bool:
        """Whether no doubt could change the state or the winner, and no doubt about the ink could change the score."""
        return not self.unsettled_by

    def shapes(self, player: Player) -> list[Shape]:
        """The shapes that a player drew."""
        return [shape for shape in self.board.shapes if shape.owner == player]

    def due(self, first: Player | None, unordered: int) -> Player | None:
        """Who fires next, or None if either may. The order of so many of the first shots is not known."""
        if not self.rulings:
            return first
        if len(self.rulings) <= unordered:
            return replace(self.state, ordered=False).due
        if self.agreement.extra_shot and self.rulings[-1].contested:  # the players may have seen it otherwise
            return None
        by_counts = self.state.due if self.outcome.reason == "reply-owed" else None
        return by_counts or replace(self.state, ordered=True).due


def rule_board(
    board: Board,
    agreement: Agreement | None = None,
    corrections: Corrections | None = None,
    titles: Titles = PLAIN_TITLES,
) -> Judgement:
    """Rule on every shot and on the game. Raises `UsageError` for a correction that does not fit the board."""
    agreement, corrections = agreement or Agreement(), corrections or Corrections()
    as_read, drawn = board, given_count(corrections.applied(board))
    kinds = {shape.id: kind_of_shape(shape) for shape in drawn.shapes}
    shapes, maybe_shapes = (tuple(map(agreement.target, group)) for group in (drawn.shapes, drawn.maybe_shapes))
    board = replace(drawn, shapes=shapes, maybe_shapes=maybe_shapes)
    aims = Aims(board, board.shots)
    rulings = corrections.with_calls(aims.rulings(agreement))
    state = GameState(board.shapes, [ruling.effect for ruling in rulings], agreement, board.ordered)

    if_real = _maybe_shots_if_real(board, agreement)
    maybes = [_weighed(ruling.chances, shot.p_real) for ruling, shot in zip(if_real, board.maybe_shots, strict=True)]
    rulings, decisive_maybes = _with_decisive(board, rulings, if_real, state)
    counts = Counts(board, rulings, state)
    points = open_points(counts, rulings, maybes, decisive_maybes)
    miscounted = list(miscounts(counts, as_read, titles, unequal=corrections.unequal))
    evidence, p_as_read = _evidence(counts, miscounted), chance_as_ruled(board, rulings, maybes, state)
    p_right = p_as_read * float(expit(log_odds("outcome", evidence)))
    if any(miscount.code == "count-differs" and miscount.decides for miscount in miscounted):
        p_right = min(p_right, 0.5)  # it is people's count against the referee's, and no fit has met that
    reasons = dict(_reasons(counts, points, miscounted))
    if p_right < LEAST_CERTAIN and not reasons:
        reasons["several small doubts add up"] = True

    faults = (
        *setup_faults(drawn, kinds, agreement.rules, titles),
        *play_faults(board, rulings, state, titles),
        *other_winners(board, aims, rulings, state.outcome, agreement, titles),
    )
    unsettling = {miscount.code for miscount in miscounted}
    # A listed shot that hardly bears on the score is told of as a contested one.
    shown = [point for point in points if point.changes_score or not point.is_listed][:MOST_INK_WARNINGS]
    return Judgement(
        board=board,
        state=state,
        kinds=kinds,
        rulings=rulings,
        unsettled_by=tuple(reasons),
        result_stands=p_right >= LEAST_CERTAIN and not any(reasons.values()),
        warnings=(
            *board.doubts,
            *(warning(point, titles) for point in shown),
            *(replace(fault, unsettles=True) if fault.code in unsettling else fault for fault in faults),
        ),
        p_as_read=p_as_read,
        evidence=evidence,
        p_right=p_right,
        question=question_for(points, miscounted, counts, titles),
    )


def _maybe_shots_if_real(board: Board, agreement: Agreement) -> tuple[Ruling, ...]:
    shots = tuple(replace(shot, p_real=1.0) for shot in board.maybe_shots)
    return Aims(board, shots).rulings(agreement) if shots else ()


def _weighed(if_real: Chances, p_real: float) -> Chances:
    return {effect: p_real * chance for effect, chance in if_real.items()} | {Effect(None): 1 - p_real}


def _with_decisive(
    board: Board, rulings: Sequence[Ruling], if_real: Sequence[Ruling], state: GameState
) -> tuple[tuple[Ruling, ...], set[str]]:
    """The rulings with those marked that the outcome hangs on, and the ids of the maybe-shots that it hangs on."""
    likely = [ruling for ruling, shot in zip(if_real, board.maybe_shots, strict=True) if is_rival(shot.p_real)]
    options: list[Options] = [(ruling.effect, *ruling.rivals) for ruling in rulings]
    options += [(Effect(None), ruling.effect, *ruling.rivals) for ruling in likely]
    hangs_on = Possibilities(state, options).hangs_on
    marked = tuple(_decisive(ruling) if hangs_on(index) else ruling for index, ruling in enumerate(rulings))
    return marked, {ruling.shot.id for index, ruling in enumerate(likely, len(rulings)) if hangs_on(index)}


def _decisive(ruling: Ruling) -> Ruling:
    """A shot that the outcome hangs on is contested, however idle its doubt would otherwise be."""
    return replace(ruling, could_change_outcome=True, questions=questions_raised(ruling.shot, ruling.rivals))


def _reasons(counts: Counts, points: Sequence[OpenPoint], miscounted: Sequence[Miscount]) -> Iterator[tuple[str, bool]]:
    """Each clause that says why the outcome is not certain, and whether it puts more than the score in doubt."""
    board, rulings = counts.board, counts.rulings
    if decisive := [ruling.shot.id for ruling in rulings if ruling.could_change_outcome]:
        yield f"it hangs on contested shot{'s' * (len(decisive) > 1)} {listed(decisive)}", True
    if ink := [point for point in points if not (point.is_listed and point.piece.id in decisive)]:
        decides = any(point.decides for point in ink)
        yield f"some ink is unexplained, and could change {'it' if decides else 'the score'}", decides
    # Only its order decides a game that went on until both sides were out, and the counts above know no order.
    went_on = board.ordered and not any(counts.left.values())
    if went_on and counts.state.outcome.winner and not decisive and any(ruling.contested for ruling in rulings):
        yield "play went on after it, and a shot is contested", True
    yield from ((miscount.clause, miscount.decides) for miscount in miscounted)
    if any(doubt.unsettles for doubt in board.doubts):
        yield "there is doubt about what is on the sheet", True


def _evidence(counts: Counts, miscounted: Sequence[Miscount]) -> dict[str, float]:
    """The signs that something which bears on the result was missed or misread outright."""
    board, no_winner = counts.board, counts.state.outcome.state == "in-progress"
    inks: tuple[Shot | Shape, ...] = (*board.shots, *board.maybe_shots, *board.shapes, *board.maybe_shapes)
    doubtful = math.log1p(3 * sum(min(ink.p_real, 1 - ink.p_real) for ink in inks))
    signs = {
        "no_winner": no_winner,  # a lost hit is likelier than an invented one
        "doubtful_ink_and_no_winner": doubtful * no_winner,
        "photo_doubt": any(doubt.unsettles for doubt in board.doubts),
        "miscount_decides": any(miscount.decides for miscount in miscounted),
        "crossed_out": any(map(counts.idle_crosses, PLAYERS)),
        "doubtful_ink_and_lost_shot_decides": doubtful * counts.lost_shot_decides(),
    }
    return {name: float(sign) for name, sign in signs.items()}
