"""One function that rules on a whole board."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from referee.common.errors import Remedy
from referee.game import questions
from referee.game.asking import Topic, topics
from referee.game.board import PLAYERS, Board, Doubt, Player, Shape, Shot, is_maybe
from referee.game.corrections import Corrections
from referee.game.hearing import Hearing
from referee.game.kinds import Kind
from referee.game.outcome import Outcome
from referee.game.pending import Pending
from referee.game.play import play_faults
from referee.game.questions import Question
from referee.game.rules import Agreement
from referee.game.ruling import Ruling
from referee.game.setup import setup_faults
from referee.game.state import GameState
from referee.game.wording import Titles

PLAIN_TITLES: Titles = {"A": "A", "B": "B"}
CERTAIN, SCORE_CERTAIN = 0.97, 0.95  # the least chances on which the referee stakes its name
# The chance that the truth is among the likely games at all, and the same with a fault that may lie anywhere.
READ_WHOLE, UNCLEAR = 0.998, 0.9
MOST_LEAD = 2  # turns: no one lost or false shot explains more
FINAL = 0.9  # the calls that are left to the referee end the argument, if all else is so sure
WORTH_ASKING = 0.03  # of the doubt about the outcome; if no answer takes away so much, a new photo is the better step
UNEXPLAINED_INK = "unexplained-ink"
TELLING = 0.03  # ink is unexplained if an answer about it takes so much from the impurity of the score
MOST_INK_WARNINGS = 8  # more would bury the sheet in rings; the next shows when one is settled


@dataclass(frozen=True)
class Judgement:
    """All that the rules say about a board."""

    board: Board  # as people corrected it, less the pending dots, with each shape as the agreement makes it a target
    state: GameState
    kinds: Mapping[str, Kind]  # by shape id
    rulings: tuple[Ruling, ...]
    pending: tuple[Pending, ...]
    warnings: tuple[Doubt, ...]
    p_right: float  # the chance that the state and the winner are right
    certain: bool
    final: bool  # whether it is certain, or would be but for the calls that the players left to the referee
    score_certain: bool
    question: Question | None  # the one that would do most to settle the outcome
    score_question: Question | None  # and the score

    @property
    def agreement(self) -> Agreement:
        """What it was ruled by."""
        return self.state.agreement

    @property
    def outcome(self) -> Outcome:
        """How the game stands."""
        return self.state.outcome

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
    hearing = Hearing.of(board, agreement or Agreement(), said := corrections or Corrections())
    board, state = hearing.board, hearing.state
    likely, shots = hearing.likely(said.decided)
    honest, read_whole = hearing.likely()[0] if said.decided else likely, _read_whole(board, state)
    trust = 1.0 if state.outcome.reason == "finished-first" else read_whole  # then the players named the winner
    p_right, p_decided = (games.p_outcome * trust for games in (honest, likely))
    is_determined, score_certain = state.outcome.state != "undetermined", honest.p_score * read_whole >= SCORE_CERTAIN
    certain = is_determined and p_right >= CERTAIN
    final = certain or (is_determined and p_decided > max(p_right, FINAL))

    is_open = not (final and score_certain) and state.outcome.reason != "no-shapes"
    open_topics = topics(likely, board, shots, titles) if is_open else []
    telling = [] if final else _on_outcome(open_topics, p_decided, state.outcome)
    on_score = [] if score_certain else _on_score(open_topics)
    contested = {ruling.shot.id for ruling in hearing.rulings if ruling.contested}
    pieces = [topic.piece.id for topic in telling if topic.piece]
    decisive = [name for place, name in enumerate(pieces) if name in contested or (not place and telling[0].piece)]
    rulings = tuple(ruling.decisive() if ruling.shot.id in decisive else ruling for ruling in hearing.rulings)
    pending = tuple(Pending(shot.id, shot.by, shot.dot, bool(said.unfolded)) for shot in hearing.waiting)
    return Judgement(
        board=board,
        state=state,
        kinds=hearing.kinds,
        rulings=rulings,
        pending=pending,
        warnings=(
            *board.doubts,
            *list(_unexplained(on_score, decisive, titles))[:MOST_INK_WARNINGS],
            *setup_faults(hearing.drawn, hearing.kinds, state.agreement.rules, titles),
            *play_faults(board, rulings, state, titles),
        ),
        p_right=p_right,
        certain=certain,
        final=final,
        score_certain=score_certain,
        question=next(_questions(pending, state.outcome, telling, decisive, titles), None),
        score_question=on_score[0].ask() if on_score else None,
    )


def _read_whole(board: Board, state: GameState) -> float:
    """The chance that the truth is among the likely games at all."""
    is_miscounted = any(
        sum(shape.owner == player for shape in board.shapes) < (board.shapes_each or 0) for player in PLAYERS
    )
    is_unclear = any(doubt.unsettles and not doubt.where_mm for doubt in board.doubts)
    is_lopsided = abs(state.lead) > MOST_LEAD and not state.ordered  # false shots come together, as portholes do
    return UNCLEAR if is_miscounted or is_unclear or is_lopsided else READ_WHOLE


def _on_outcome(open_topics: Sequence[Topic], p_right: float, outcome: Outcome) -> list[Topic]:
    """Those worth asking, the best first. The rules come before any shot, since each is called by them."""
    impurity = max(2 * p_right * (1 - p_right), 1 - CERTAIN)
    rules = [topic for topic in open_topics if topic.code == "which-rules" and topic.on_outcome > 1 - CERTAIN]
    if outcome.state == "undetermined":  # who finished settles all the rest
        return rules
    telling = (topic for topic in open_topics if topic.on_outcome > WORTH_ASKING * impurity and topic not in rules)
    return rules + sorted(telling, key=lambda topic: -round(topic.on_outcome / impurity, 2))  # the plainer of equals


def _on_score(open_topics: Sequence[Topic]) -> list[Topic]:
    telling = (topic for topic in open_topics if topic.on_score > TELLING or topic.code == "how-many")
    return sorted(telling, key=lambda topic: -round(topic.on_score, 3))


def _questions(
    pending: Sequence[Pending], outcome: Outcome, telling: Sequence[Topic], decisive: Sequence[str], titles: Titles
) -> Iterator[Question]:
    """A pending dot is asked about whether it would hit or miss, or the question would give that away."""
    yield from (questions.was_folded(dot) for dot in pending if not dot.is_known)
    yield from (topic.ask().deciding(decisive) for topic in telling)
    if outcome.state == "undetermined" and outcome.reason == "both-out":
        yield questions.who_finished(titles)


def _unexplained(on_score: Sequence[Topic], decisive: Sequence[str], titles: Titles) -> Iterator[Doubt]:
    """A warning for each piece of ink whose part in the game is in doubt."""
    for topic in on_score:
        if topic.code == "is-in" or (piece := topic.piece) is None:
            continue
        asked, is_listed = topic.ask(), not is_maybe(piece.id)
        side = titles[piece.by if isinstance(piece, Shot) else piece.owner]
        rival = {
            ("one-shape", True): f"Shape {piece.id} may be a part of {asked.ids[0]}",
            ("one-shape", False): f"Shape {asked.ids[0]} may be two shapes",
            ("is-shape", True): f"Shape {piece.id} may not be a shape",
            ("is-shape", False): f"A drawing on {side}'s half may be a shape",
            ("is-shot", True): f"Shot {piece.id} may not be a shot",
            ("is-shot", False): f"A blot on {side}'s half may be a shot",
            ("who-fired", True): f"Shot {piece.id} may not be {side}'s",
        }[topic.code, is_listed]
        message = f"{rival}, which could change {'the result' if piece.id in decisive else 'the score'}."
        remedy: Remedy = "join" if topic.code == "one-shape" else "keep"
        yield Doubt(UNEXPLAINED_INK, message, asked.where_mm, piece.id in decisive, asked.ids, (remedy,))
