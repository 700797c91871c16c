"""One function that rules on a whole board."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from referee.common.errors import Remedy
from referee.game import questions
from referee.game.asking import Topic, topics
from referee.game.beliefs import likely_games
from referee.game.board import Board, Doubt, Player, Shape, Shot, is_maybe
from referee.game.corrections import Corrections
from referee.game.kinds import Kind, kind_of_shape
from referee.game.likely import LikelyGames
from referee.game.outcome import Outcome
from referee.game.pending import Pending, pending_shots
from referee.game.play import play_faults
from referee.game.questions import Question
from referee.game.rules import Agreement
from referee.game.ruling import Aims, Ruling
from referee.game.setup import setup_faults
from referee.game.state import GameState
from referee.game.which_rules import likely_rules
from referee.game.wording import Titles

PLAIN_TITLES: Titles = {"A": "A", "B": "B"}
CERTAIN, SCORE_CERTAIN = 0.98, 0.95  # the least chances on which the referee stakes its name
# The chance that the truth is among the likely games at all, and the same with a fault that may lie anywhere.
READ_WHOLE, UNCLEAR = 0.998, 0.9
WORTH_ASKING = 0.03  # of the doubt about the outcome; if no answer takes away so much, a new photo is the better step
UNEXPLAINED_INK = "unexplained-ink"
TELLING = 0.03  # ink is unexplained if an answer about it takes so much from the impurity of the score
MOST_INK_WARNINGS = 8  # more would bury the sheet in rings; the next shows when one is settled
RIVAL = 0.1  # a dot waits if it does by rules that are so likely
UNFOLDED = 0.5  # the share of pending dots that do wait for a fold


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


@dataclass(frozen=True, eq=False)
class Hearing:
    """A board with its shots ruled under each likely agreement, before any doubt of the whole is weighed."""

    drawn: Board  # with its shapes as they were drawn
    board: Board
    kinds: Mapping[str, Kind]
    accounts: Mapping[Agreement, tuple[float, Sequence[Ruling]]]  # of the listed shots, and then of the maybes
    state: GameState
    waiting: Sequence[Shot]  # the pending dots
    blind: Sequence[Shot]  # what may have been fired, but whose landing must play no part
    said: Corrections

    @classmethod
    def of(cls, as_read: Board, agreement: Agreement, said: Corrections) -> "Hearing":
        """Raises `UsageError` for a correction that does not fit the board."""
        drawn, agreement = said.applied(as_read), said.chosen(agreement)
        kinds = {shape.id: kind_of_shape(shape) for shape in drawn.shapes}
        shapes, maybes = (tuple(map(agreement.target, group)) for group in (drawn.shapes, drawn.maybe_shapes))
        board = replace(drawn, shapes=shapes, maybe_shapes=maybes)
        aims = Aims(board, board.shots + board.maybe_shots)
        agreements = likely_rules(board, kinds, aims, agreement)

        def heard(board: Board, aims: Aims, waiting: Sequence[Shot] = (), blind: Sequence[Shot] = ()) -> Hearing:
            accounts = {each: (chance, said.with_calls(aims.rulings(each))) for each, chance in agreements.items()}
            (likeliest, (_, rulings)), *_ = accounts.items()
            effects = [ruling.effect for ruling in rulings[: len(board.shots)]]
            state = GameState(shapes, effects, likeliest, board.ordered, said.finished)
            return cls(drawn, board, kinds, accounts, state, waiting, blind, said)

        whole = heard(board, aims)
        likely = {each: own[: len(board.shots)] for each, (chance, own) in whole.accounts.items() if chance > RIVAL}
        waiting = pending_shots(board, likely, said)
        goes_on = agreement.unseen == "ask" and (waiting or whole.state.outcome.state == "in-progress")
        unmarked = [shot for shot in board.maybe_shots if goes_on and not shot.mark.seen]
        if not waiting and not unmarked:
            return whole
        shots = tuple(shot for shot in board.shots if shot not in waiting)
        board = replace(board, shots=shots, maybe_shots=tuple(s for s in board.maybe_shots if s not in unmarked))
        unasked = [replace(shot, p_real=shot.p_real * (1 - UNFOLDED)) for shot in waiting if not said.unfolded]
        return heard(board, Aims(board, board.shots + board.maybe_shots), waiting, [*unmarked, *unasked])

    @property
    def rulings(self) -> Sequence[Ruling]:
        """Those of the listed shots, under the likeliest agreement."""
        return self.accounts[self.state.agreement][1][: len(self.board.shots)]

    def likely(self, decided: Sequence[str] = ()) -> tuple[LikelyGames, list[Shot]]:
        """The likely games if the `decided` shots are as ruled, and the shots in them but for pending dots."""
        # No shot after the end counts.
        ended, listed = self.state.at_the_end, len(self.board.shots)

        def counted(rulings: Sequence[Ruling]) -> list[Ruling]:
            calls = {ruling.shot.id: ruling.call for ruling in self.rulings if ruling.shot.id in decided}
            own = (r.called(calls[r.shot.id]) if r.shot.id in calls else r for r in rulings[: len(ended.effects)])
            return [*own, *(ruling for ruling in rulings[listed:] if ruling.shot.id not in decided)]

        accounts = {each: (chance, counted(rulings)) for each, (chance, rulings) in self.accounts.items()}
        shots = [ruling.shot for ruling in accounts[ended.agreement][1]]
        shots += [shot for shot in self.blind if shot.id not in [dot.id for dot in self.waiting]]
        return likely_games(self.board, ended, accounts, self.blind, self.said, is_waiting=bool(self.waiting)), shots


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
    honest = hearing.likely()[0] if said.decided else likely
    read_whole = UNCLEAR if any(doubt.unsettles and not doubt.where_mm for doubt in board.doubts) else READ_WHOLE
    trust = 1.0 if state.outcome.reason == "finished-first" else read_whole  # then the players named the winner
    certain, final = (
        games.p_outcome * trust >= CERTAIN and state.outcome.state != "undetermined" for games in (honest, likely)
    )
    score_certain = honest.p_score * read_whole >= SCORE_CERTAIN
    open_topics = [] if final and score_certain else topics(likely, board, shots, titles)
    impurity = max(2 * (p_right := likely.p_outcome * trust) * (1 - p_right), 1 - CERTAIN)
    telling = [topic for topic in open_topics if not final and topic.on_outcome > WORTH_ASKING * impurity]
    telling.sort(key=lambda topic: -round(topic.on_outcome / impurity, 2))  # of equals, the plainer comes first
    on_score = sorted(
        (topic for topic in open_topics if not score_certain), key=lambda topic: -round(topic.on_score, 3)
    )
    on_score = [topic for topic in on_score if topic.on_score > TELLING or topic.code == "how-many"]
    pending = tuple(Pending(shot.id, shot.by, shot.dot, bool(said.unfolded)) for shot in hearing.waiting)
    decisive = {topic.piece.id for topic in telling if topic.piece}
    rulings = tuple(ruling.decisive() if ruling.shot.id in decisive else ruling for ruling in hearing.rulings)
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
        p_right=honest.p_outcome * trust,
        certain=certain,
        final=certain or final,
        score_certain=score_certain,
        question=next(_questions(pending, state.outcome, telling, titles), None),
        score_question=on_score[0].ask() if on_score else None,
    )


def _questions(
    pending: Sequence[Pending], outcome: Outcome, telling: Sequence[Topic], titles: Titles
) -> Iterator[Question]:
    """A pending dot is asked about whether it would hit or miss, or the question would give that away."""
    yield from (questions.was_folded(dot) for dot in pending if not dot.is_known)
    if outcome.state == "undetermined" and outcome.reason == "both-out":
        yield from (topic.ask() for topic in telling if topic.code == "which-rules")
        yield questions.who_finished(titles)
    yield from (topic.ask() for topic in telling)


def _unexplained(on_score: Sequence[Topic], decisive: set[str], titles: Titles) -> Iterator[Doubt]:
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
