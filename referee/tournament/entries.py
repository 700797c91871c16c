"""One sheet of a pile: what the referee found on it, and what the organiser says of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from referee.common.errors import BackOfSheetError
from referee.game.board import PLAYERS, Doubt, Player, opponent
from referee.game.outcome import Outcome, winner_as_played
from referee.game.rules import RULE_SETS
from referee.game.ruling import Ruling
from referee.report import words
from referee.report.analysis import Analysis
from referee.report.failure import Failure
from referee.storage.records import Notes
from referee.storage.tournaments import TimeUp
from referee.tournament.matching import Fingerprint

NEAR = "It is decided by the shapes left, and a close call could change that."
NARROW = "It is decided by the shapes left, and their number is not certain."


@dataclass(frozen=True)
class Half:
    """How one player fared."""

    name: str | None
    title: str  # the name, or else the pen or the place
    place: str
    pen: str | None
    shapes_taken: int  # from the other
    shapes_left: int
    hits: int
    shots: int


@dataclass(frozen=True)
class DoubtfulCall:
    """A contested shot that could change a game's result."""

    id: str
    title: str
    story: str
    favours: Player  # as it stands


@dataclass(frozen=True)
class Played:
    """The result that a sheet gives, doubtful or not."""

    winner: Player | None
    note: str | None  # how it was decided, if not by the rules alone
    doubt: str | None
    calls: tuple[DoubtfulCall, ...]  # those that could change it


@dataclass(frozen=True)
class Play:
    """A game as ruled, without the geometry, so that a large pile takes little memory."""

    halves: Mapping[Player, Half]
    outcome: Outcome
    headline: str
    explanation: str
    caveat: str | None
    score_certain: bool
    has_question: bool  # beyond its close calls
    rules: str  # as a sentence
    calls: tuple[DoubtfulCall, ...]
    contested: tuple[DoubtfulCall, ...]  # all, which matter where a game is decided by the shapes left
    warnings: tuple[Doubt, ...]
    changes: tuple[str, ...]
    fingerprint: Fingerprint
    ruled_by: str  # the title of its rule set
    rules_are_inferred: bool
    board_rules: str | None  # and that of the one which its board's code names

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        """Sum up an analysis whose names are under `a` and `b`."""
        judgement = analysis.judgement
        question, listed = judgement.question or judgement.score_question, {r.shot.id for r in judgement.rulings}
        return cls(
            halves={player: _half(analysis, player) for player in PLAYERS},
            outcome=judgement.outcome,
            headline=words.headline(analysis),
            explanation=words.explanation(analysis),
            caveat=None if judgement.final else words.caveat(analysis),
            score_certain=judgement.score_certain,
            has_question=question is not None and not (question.code == "is-in" and question.ids[0] in listed),
            rules=words.rule_applied(judgement.agreement),
            calls=tuple(_call(analysis, ruling) for ruling in judgement.rulings if ruling.could_change_outcome),
            contested=tuple(_call(analysis, ruling) for ruling in judgement.rulings if ruling.contested),
            warnings=tuple(replace(warning, where_mm=None) for warning in analysis.warnings),
            changes=tuple(change.message for change in analysis.changes),
            fingerprint=Fingerprint.of(judgement.board),
            ruled_by=judgement.agreement.rules.title,
            rules_are_inferred=judgement.agreement.rules_from == "sheet",
            board_rules=RULE_SETS[code.rules].title if (code := analysis.reading.code) else None,
        )

    @property
    def is_over(self) -> bool:
        """Whether the rules themselves give a winner or a draw."""
        return self.outcome.state in ("won", "draw")

    def result(self, time_up: TimeUp = "shapes") -> Played:
        """Give the result as the game stands. An unfinished one goes by the shapes left, unless it is to be drawn."""
        winner, calls, note, doubt = self.outcome.winner, self.calls, None, self.caveat
        if self.outcome.state == "undetermined":
            doubt = f"{self.headline}. {self.explanation}"
        elif not self.is_over and time_up == "draw":
            note = "Unfinished."
        elif not self.is_over:
            left = [self.halves[player].shapes_left for player in PLAYERS]
            winner, calls = winner_as_played(self.outcome, *left), self._calls_on_shapes()
            note = f"Decided by the shapes left, {max(left)} to {min(left)}."
            is_narrow = not self.score_certain and max(left) - min(left) <= 1
            doubt = doubt or (NEAR if calls else NARROW if is_narrow else None)
        return Played(winner, note, doubt, calls)

    def _calls_on_shapes(self) -> tuple[DoubtfulCall, ...]:
        """List the calls that could end the game, and those that the lead rests on if they are enough to undo it."""
        leader = max(PLAYERS, key=lambda player: self.halves[player].shapes_left)
        lead = self.halves[leader].shapes_left - self.halves[opponent(leader)].shapes_left
        props = [call for call in self.contested if not lead or call.favours == leader]
        return tuple(call for call in self.contested if call in self.calls or (call in props and len(props) >= lead))

    @property
    def sides(self) -> dict[Player, str]:
        """The plainest word for each half: its pen if the pens differ, and else its place."""
        by_pen = len({half.pen for half in self.halves.values()} - {None}) == 2
        return {player: str(half.pen) if by_pen else half.place for player, half in self.halves.items()}


@dataclass(frozen=True, eq=False)
class Entry:
    """A photo or a page."""

    label: str
    found: Play | Failure
    notes: Notes = field(default_factory=Notes)
    copies: tuple[str, ...] = ()  # the labels of other files with the same bytes

    @property
    def is_back(self) -> bool:
        """Whether it is a blank page, or the back of a sheet."""
        return isinstance(self.found, Failure) and self.found.code == BackOfSheetError.code

    @property
    def play(self) -> Play | None:
        """The game, if one was read."""
        return self.found if isinstance(self.found, Play) else None


def _call(analysis: Analysis, ruling: Ruling) -> DoubtfulCall:
    favours = ruling.shot.by if ruling.call == "hit" else opponent(ruling.shot.by)
    return DoubtfulCall(ruling.shot.id, words.shot_title(analysis, ruling), words.shot_story(analysis, ruling), favours)


def _half(analysis: Analysis, player: Player) -> Half:
    judgement, other, pen = analysis.judgement, opponent(player), analysis.reading.pens.get(player)
    calls = [ruling.call for ruling in judgement.rulings if ruling.shot.by == player]
    return Half(
        name=analysis.options.names.get(player.lower()),
        title=analysis.players.titles[player],
        place=analysis.players.places[player],
        pen=pen.name if pen else None,
        shapes_taken=len(judgement.shapes(other)) - len(judgement.state.standing(other)),
        shapes_left=len(judgement.state.standing(player)),
        hits=calls.count("hit"),
        shots=len(calls),
    )
