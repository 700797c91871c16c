"""A game that is being followed: its shots in their order, the dots that wait, the fouls, and whose turn it is."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from referee.game.board import PLAYERS, Blot, Doubt, Player, Shape, Shot, remark
from referee.game.corrections import AnyCommand, Corrections
from referee.game.fouls import Foul, PendingDot
from referee.game.guarantees import LEFT_UNFINISHED
from referee.game.options import GameOptions
from referee.game.ruling import Ruling
from referee.photo.additions import with_kept_listed
from referee.photo.reading import Hints, Reading
from referee.report.analysis import Analysis
from referee.report.names import name_players
from referee.service.games import in_force
from referee.service.ruling import rule

SHAPE_IN_DOUBT = "A shape was drawn, changed or rubbed out during the game. That counts only if the players accept it."
LOST_OR_FOUL = "A dot came out of turn, so the shot before it may have been lost. Decide the foul to settle it."
FIRED_OR_NOT = "A dot with no mark was on the sheet when the referee first saw it, and may have been fired."


@dataclass(frozen=True, eq=False)
class LiveGame:
    """Lengths are the millimetres of the first keyframe, and the reading's map is that of the last."""

    reading: Reading
    options: GameOptions
    joined: int = 0  # so many shots were fired before the referee saw the sheet, in an order that is not known
    waiting: tuple[PendingDot, ...] = ()
    fouls: tuple[Foul, ...] = ()
    first: Player | None = None  # by the coin
    ended: bool = False
    shapes_each: int | None = None  # see `Hints`
    commands: tuple[AnyCommand, ...] = ()  # given at this table since it was loaded, for the kept game's log
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    # Each keyframe makes a new game and few change the rulings, so the last analysis is handed on, with its grounds.
    _last_ruled: list[tuple[object, Analysis]] = field(default_factory=list, repr=False)

    @classmethod
    def on(cls, reading: Reading, options: GameOptions) -> Self:
        """The game on a sheet that is seen for the first time. A name given by a half's place is tied to that half."""
        places = {place: p.lower() for p, place in name_players(reading, reading.board().fold, {}).places.items()}
        names = {places.get(key, key): name for key, name in options.names.items()}
        reading = replace(reading, ordered=not reading.shots)
        return cls(reading, replace(options, names=names), joined=len(reading.shots))

    @cached_property
    def analysis(self) -> Analysis:
        """The game as ruled."""
        doubts = list(self.reading.doubts)
        if any(foul.shape and not foul.decided for foul in self.fouls):
            doubts.append(Doubt("shape-in-doubt", SHAPE_IN_DOUBT))
        if any(each.old for each in self.pending):
            doubts.append(Doubt("fired-or-not", FIRED_OR_NOT))
        said = in_force(self.options.corrections, self.reading)
        options = GameOptions(self.options.agreement.all_fired, self._names(), said)
        reading = replace(self.reading, doubts=tuple(doubts))
        grounds = reading.board(), reading.pens, options, self.fouls, self.shapes_each, self.ended
        analysis = next((analysis for earlier, analysis in self._last_ruled if earlier == grounds), None)
        analysis = analysis or self._with_lost_shots(rule(reading, options, Hints(shapes_each=self.shapes_each)))
        self._last_ruled[:] = [(grounds, analysis)]
        return replace(analysis, reading=replace(reading, doubts=analysis.reading.doubts))

    def _with_lost_shots(self, analysis: Analysis) -> Analysis:
        """A hit may have been lost before a dot that came out of turn, or where play stopped with no winner."""
        state, doubts = analysis.judgement.state, analysis.reading.doubts
        lost = [foul.by for foul in self.fouls if foul.code == "out-of-turn" and not foul.decided]
        if analysis.ordered and any(0 < len(state.standing(player)) <= lost.count(player) for player in PLAYERS):
            doubts += (Doubt("shot-lost-or-foul", LOST_OR_FOUL),)
        elif self.ended and state.outcome.state == "in-progress":
            doubts += (remark(LEFT_UNFINISHED, "Play stopped before the referee saw a winner."),)
        else:
            return analysis
        return rule(replace(analysis.reading, doubts=doubts), analysis.options, analysis.hints)

    def _names(self) -> dict[str, str]:
        """With one pen a photo's players are named by their places, which change here when the sheet is turned."""
        names = dict(self.options.names)
        if len({pen.name for pen in self.reading.pens.values()}) < 2:
            names |= {p.lower(): f"Player {p}" for p in PLAYERS if p.lower() not in names}
        return names

    @property
    def has_begun(self) -> bool:
        """Whether the referee has called a shot."""
        return len(self.reading.shots) > self.joined

    @property
    def is_decided(self) -> bool:
        """Whether there is a winner or a draw, certain or not."""
        return self.analysis.judgement.outcome.state != "in-progress"

    @property
    def deciding_fouls(self) -> list[Foul]:
        """The undecided fouls that keep a result from being certain."""
        may_be_lost = any(doubt.code == "shot-lost-or-foul" for doubt in self.analysis.reading.doubts)
        open_fouls = (foul for foul in self.fouls if self.is_decided and not foul.decided)
        return [foul for foul in open_fouls if foul.shape or (may_be_lost and foul.code == "out-of-turn")]

    @property
    def has_result(self) -> bool:
        """Whether it is decided, or was ended as it stood."""
        return self.ended or self.is_decided

    @property
    def turn(self) -> Player | None:
        """Who fires next, or None if either may."""
        judgement, earlier = self.analysis.judgement, {shot.id for shot in self.reading.shots[: self.joined]}
        unordered = sum(ruling.shot.id in earlier for ruling in judgement.rulings)
        if unordered == len(judgement.rulings) > 0 and any(each.old for each in self.waiting):
            return None
        return judgement.due(self.first, unordered)

    @property
    def pending(self) -> list[PendingDot]:
        """The dots that people are told of."""
        return [each for each in self.waiting if not each.withdrawn and (self.joined or not each.old)]

    def after(self, command: AnyCommand) -> Self:
        """Give the game after a command of the players'. Raises `UsageError`."""
        command.check(self.analysis.judgement.board, self.analysis.judgement.rulings)
        game = self.revised(*with_kept_listed(self.reading, command.after(self.options.corrections)))
        return replace(game, commands=(*self.commands, command))

    def revised(self, reading: Reading, said: Corrections) -> Self:
        """Take a reading and its corrections as people left them. A shot that they added was not called live."""
        joined = max(0, self.joined + len(reading.shots) - len(self.reading.shots))
        shapes_each = None if said.unequal else self.shapes_each
        options = replace(self.options, corrections=said)
        return replace(self, reading=reading, options=options, joined=joined, shapes_each=shapes_each)

    def ruling(self, shot_id: str) -> Ruling:
        """The ruling of a shot that has not been undone."""
        return next(ruling for ruling in self.analysis.judgement.rulings if ruling.shot.id == shot_id)

    def with_shot(self, by: Player, dot: Blot, mark: Blot, shapes: Iterable[Shape], p_real: float = 1.0) -> Self:
        """The game after one more shot, with the shapes as they were traced beside its mark."""
        numbers = [int(shot.id[1:]) for shot in self.reading.shots if shot.by == by]
        shot = Shot(f"{by.lower()}{max(numbers, default=0) + 1}", by, dot, mark, p_real=p_real)
        return replace(self, reading=replace(self.reading, shapes=tuple(shapes), shots=(*self.reading.shots, shot)))
