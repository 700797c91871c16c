"""One function that rules on a whole board."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from referee.game.board import PLAYERS, Board, Doubt, Player, Shape, Shot, opponent, remark
from referee.game.certainty import Options, Possibilities
from referee.game.corrections import Corrections
from referee.game.kinds import Kind, kind_of
from referee.game.outcome import Outcome, outcome_from_counts, outcome_of, turn_lead
from referee.game.play import missing_turns, play_faults
from referee.game.rules import RULE_SETS, Agreement
from referee.game.ruling import Aims, Effect, Ruling, questions_raised
from referee.game.setup import setup_faults
from referee.game.wording import Titles, listed

PLAIN_TITLES: Titles = {"A": "A", "B": "B"}


@dataclass(frozen=True)
class Judgement:
    """All that the rules say about a board."""

    board: Board  # without what people dropped
    agreement: Agreement
    kinds: Mapping[str, Kind]  # by shape id
    rulings: tuple[Ruling, ...]
    outcome: Outcome
    unsettled_by: tuple[str, ...]  # why the outcome is not certain, each as a clause
    warnings: tuple[Doubt, ...]
    possible_shots: tuple[Shot, ...] = ()  # those of the board's `maybe_shots` that the outcome hangs on

    @property
    def certain(self) -> bool:
        """Whether no doubt could change the state or the winner."""
        return not self.unsettled_by

    @property
    def taken(self) -> frozenset[str]:
        """The ids of the shapes that were hit."""
        return frozenset(ruling.target for ruling in self.rulings if ruling.target)

    def shapes(self, player: Player) -> list[Shape]:
        """The shapes that a player drew."""
        return [shape for shape in self.board.shapes if shape.owner == player]

    def standing(self, player: Player) -> list[Shape]:
        """The shapes that a player has left."""
        taken = self.taken
        return [shape for shape in self.shapes(player) if shape.id not in taken]


def rule_board(
    board: Board,
    agreement: Agreement | None = None,
    corrections: Corrections | None = None,
    titles: Titles = PLAIN_TITLES,
) -> Judgement:
    """Rule on every shot and on the game. Raises `UsageError` for a correction that does not fit the board."""
    agreement, corrections = agreement or Agreement(), corrections or Corrections()
    as_read, board = board, corrections.without_dropped(board)
    aims = Aims(board, board.shots)
    rulings = corrections.with_calls(aims.rulings(agreement))
    effects = [ruling.effect for ruling in rulings]
    outcome = outcome_of(board.shapes, effects, agreement, ordered=board.ordered)
    kinds = {shape.id: kind_of(shape.outline_mm) for shape in board.shapes}

    options: list[Options] = [(ruling.effect, *ruling.rivals) for ruling in rulings]
    shift = turn_lead(effects, agreement, ordered=board.ordered) - turn_lead(effects, agreement)
    possibilities = Possibilities(board.shapes, options + _unlisted_shots(board, agreement), agreement, shift)
    rulings = tuple(_decisive(r) if possibilities.hangs_on(index) else r for index, r in enumerate(rulings))
    unsettled_by = []
    if decisive := [ruling.shot.id for ruling in rulings if ruling.could_change_outcome]:
        unsettled_by.append(f"it hangs on contested shot{'s' * (len(decisive) > 1)} {listed(decisive)}")
    possible = tuple(shot for i, shot in enumerate(board.maybe_shots, len(rulings)) if possibilities.hangs_on(i))
    if possible:
        unsettled_by.append("a faint blot that may be a shot could change it")
    # Only its order decides a game that went on until both sides were out, and the counts above know no order.
    went_on = board.ordered and {shape.id for shape in board.shapes} <= {effect.target for effect in effects}
    if went_on and outcome.winner and not decisive and any(ruling.contested for ruling in rulings):
        unsettled_by.append("play went on after it, and a shot is contested")
    miscounts = dict(_miscounts(board, as_read, rulings, outcome, agreement, titles))
    unsettled_by += miscounts.values()
    if any(doubt.unsettles for doubt in board.doubts):
        unsettled_by.append("the photo leaves doubt about what is on the sheet")

    warnings = (
        *board.doubts,
        *setup_faults(board, kinds, agreement.rules, titles),
        *play_faults(board, rulings, outcome, agreement, titles),
        *_other_winners(board, aims, rulings, outcome, agreement, titles),
    )
    warnings = tuple(replace(doubt, unsettles=True) if doubt.code in miscounts else doubt for doubt in warnings)
    return Judgement(board, agreement, kinds, rulings, outcome, tuple(unsettled_by), warnings, possible)


def _decisive(ruling: Ruling) -> Ruling:
    """A shot that the outcome hangs on is contested, however idle its doubt would otherwise be."""
    return replace(ruling, could_change_outcome=True, questions=questions_raised(ruling.shot, ruling.rivals))


def _unlisted_shots(board: Board, agreement: Agreement) -> list[Options]:
    """Each of the board's `maybe_shots` is nothing, or does what it would if it were real."""
    if not board.maybe_shots:
        return []
    rulings = Aims(board, tuple(replace(shot, p_real=1.0) for shot in board.maybe_shots)).rulings(agreement)
    return [(Effect(None), ruling.effect, *ruling.rivals) for ruling in rulings]


def _miscounts(
    board: Board, as_read: Board, rulings: Sequence[Ruling], outcome: Outcome, agreement: Agreement, titles: Titles
) -> Iterator[tuple[str, str]]:
    """Counts that break the rules hint at a misread shape or shot, which matters if it could change the result.

    Each is given as the code of its warning, and a clause that says why the outcome is not certain.
    """
    if outcome.reason == "no-shapes":
        yield "sets-differ", "one side has no shapes"
        return
    taken = {ruling.target for ruling in rulings}
    drawn = {player: [shape.id for shape in board.shapes if shape.owner == player] for player in PLAYERS}
    left = {player: len(set(drawn[player]) - taken) for player in PLAYERS}
    lead = turn_lead((ruling.effect for ruling in rulings), agreement, ordered=board.ordered)

    def changes(player: Player, shapes: int, turns: int = 0) -> bool:
        counts = {**left, player: max(0, left[player] + shapes)}
        return outcome_from_counts(counts["A"], counts["B"], lead + turns, agreement).result != outcome.result

    fewer, more = sorted(PLAYERS, key=lambda player: len(drawn[player]))
    # A difference that people made by dropping a shape is no sign of a misreading.
    read = [shape.owner for shape in as_read.shapes]
    gap = min(len(drawn[more]) - len(drawn[fewer]), read.count(more) - read.count(fewer))
    if gap > 0 and (changes(fewer, gap) or changes(more, -gap)):
        yield "sets-differ", "the sides have different numbers of shapes, so one may have been misread"
    behind, missing = missing_turns(rulings, outcome, agreement)
    # Whoever is behind may have fired first, and then one more shot is lost than the counts alone show.
    for lost in (missing, missing + 1) if missing and not board.ordered else ():
        turns = lost if behind == "A" else -lost
        if changes(opponent(behind), -lost, turns) or changes(opponent(behind), 0, turns):
            yield "turns-uneven", f"a shot by {titles[behind]} may not have been found"
    settled = taken | {ruling.nearest for ruling in rulings if ruling.overruled}
    for player in PLAYERS:
        crossed = sum(s.crossed_out and s.owner == player and s.id not in settled for s in board.shapes)
        if crossed and changes(player, -crossed):
            yield "crossed-out-not-hit", "a shape is crossed out, so a mark in it may not have been found"


def _other_winners(
    board: Board, aims: Aims, rulings: Sequence[Ruling], outcome: Outcome, agreement: Agreement, titles: Titles
) -> Iterator[Doubt]:
    """A player may not know which game they learned. People's own calls hold under every agreement."""

    def effects(other: Agreement) -> list[Effect]:
        return [r.effect if r.overruled else e for r, e in zip(rulings, aims.effects(other), strict=True)]

    def ruled_otherwise(*others: Agreement) -> list[str]:
        rows = zip(rulings, *map(effects, others), strict=True)
        return [r.shot.id for r, *rivals in rows if any(bool(e.target) != bool(r.target) for e in rivals)]

    def other_result(other: Agreement) -> str | None:
        found = outcome_of(board.shapes, effects(other), other, ordered=board.ordered)
        if found.winner == outcome.winner:
            return None
        if found.winner:
            return f"{titles[found.winner]} would win"
        return {"draw": "it would be a draw", "in-progress": "nobody would have won yet"}.get(
            found.state, "the photo could not tell who won"
        )

    by_result = defaultdict(list)
    for rules in RULE_SETS.values():
        if rules != agreement.rules and (result := other_result(replace(agreement, rules=rules))):
            by_result[result].append(rules)
    for result, rule_sets in by_result.items():
        names = listed([rules.title for rules in rule_sets], "or")
        ids = ruled_otherwise(*(replace(agreement, rules=rules) for rules in rule_sets))
        yield remark("other-rules", f"Under {names} rules {result} (see --rules).", *ids)
    if all(shot.mark.seen for shot in board.shots):
        return
    if agreement.unseen == "mirror":
        other, premise = replace(agreement, unseen="miss"), "If a mark that does not show were a miss"
    else:
        other, premise = replace(agreement, unseen="mirror"), "If unseen marks were ruled where the fold puts them"
    if result := other_result(other):
        yield remark("unseen-decides", f"{premise}, {result} (--unseen {other.unseen}).", *ruled_otherwise(other))
