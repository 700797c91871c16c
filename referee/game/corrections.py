"""People's last word on what was read and ruled: each command that they can give, and what these add up to.

A flag, a tap, a word at the live table and a roster's cell are all parsed into these commands.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import TypeAlias

import msgspec

from referee.common.errors import UsageError
from referee.game.board import Board, Player, Shape, is_maybe
from referee.game.figures import joined
from referee.game.rules import RULE_SETS, Agreement, RulesName
from referee.game.ruling import Call, Ruling
from referee.game.wording import listed


@dataclass(frozen=True)
class Corrections:
    """Changes that need no second reading of the photo. The case of an id tells a shape (`A1`) from a shot (`a1`)."""

    calls: Mapping[str, Call] = field(default_factory=dict)
    dropped: tuple[str, ...] = ()  # false shapes and shots, and maybes that are nothing
    kept: tuple[str, ...] = ()  # shapes and shots that are just as they were read
    joined: tuple[tuple[str, ...], ...] = ()  # each is the parts of one shape, which takes the first listed part's id
    unequal: bool = False  # whether the sides did draw different numbers of shapes
    folded: tuple[str, ...] = ()  # dots with no mark that were fired
    unfolded: tuple[str, ...] = ()  # and those that wait for a fold
    decided: tuple[str, ...] = ()  # shots whose ruling the players take as final
    finished: Player | None = None  # who took the other's last shape first
    rules: RulesName | None = None  # the answer to the question of which they play by

    @classmethod
    def of(cls, commands: Iterable["Command"]) -> "Corrections":
        """Add up some commands, first to last. Raises `UsageError`."""
        return reduce(lambda said, command: command.after(said), commands, cls())

    @property
    def ids(self) -> tuple[str, ...]:
        """All that people have spoken of."""
        parts = (name for parts in self.joined for name in parts)
        return (*self.calls, *self.dropped, *self.kept, *parts, *self.folded, *self.unfolded, *self.decided)

    def chosen(self, agreement: Agreement) -> Agreement:
        """The agreement under the rules that people named, where only the sheet was to tell them."""
        if self.rules is None or agreement.rules_from != "sheet":
            return agreement
        return replace(agreement, rules=RULE_SETS[self.rules], rules_from="people")

    def renamed(self, ids: Mapping[str, str]) -> "Corrections":
        """Put the corrections under other ids, less what is said of any piece that is not given one."""

        def known(names: Iterable[str]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(ids[name] for name in names if name in ids))

        calls = {ids[name]: call for name, call in self.calls.items() if name in ids}
        groups = tuple(parts for parts in map(known, self.joined) if len(parts) > 1)
        lists = {name: known(getattr(self, name)) for name in ("dropped", "kept", "folded", "unfolded", "decided")}
        return replace(self, calls=calls, joined=groups, **lists)  # type: ignore[arg-type]

    def applied(self, board: Board) -> Board:
        """The board with its parts joined, less what is false, and with no doubt of what people vouched for."""
        listed_ids = [piece.id for piece in board.shapes + board.shots]
        maybe_ids = {piece.id for piece in board.maybe_shapes + board.maybe_shots}
        require_ids(self.kept, listed_ids, "shape or shot", "keep")
        require_ids((name for name in self.dropped if name not in maybe_ids), listed_ids, "shape or shot", "drop")
        shot_ids = [shot.id for shot in board.shots]
        require_ids(self.folded, shot_ids, "dot", "fold for")
        require_ids(self.unfolded, [shot.id for shot in board.shots if not shot.mark.seen], "unmarked dot", "wait for")
        require_ids((name for name in self.decided if name not in maybe_ids), shot_ids, "shot", "decide")
        sure = {*self.kept, *self.folded, *board.added_ids}
        board = replace(
            board,
            shapes=tuple(replace(s, p_real=1.0, part_of=None) if s.id in sure else s for s in board.shapes),
            shots=tuple(replace(s, p_real=1.0, p_by=1.0) if s.id in sure else s for s in board.shots),
        )
        for parts in _merged(self.joined):
            board = _with_joined(board, parts)
        return _without(board, self.dropped)

    def with_calls(self, rulings: Sequence[Ruling]) -> tuple[Ruling, ...]:
        """The rulings with people's calls in place of the referee's."""
        require_ids(self.calls, [r.shot.id for r in rulings if not is_maybe(r.shot.id)], "shot", "call")
        for ruling in rulings:
            if self.calls.get(ruling.shot.id) == "hit" and ruling.nearest is None:
                raise UsageError(f"Shot {ruling.shot.id} cannot be called a hit: the other side has no shapes.")
        return tuple(r.called(self.calls[r.shot.id]) if r.shot.id in self.calls else r for r in rulings)


class Command(msgspec.Struct, frozen=True, tag_field="kind"):
    """One correction that needs no second reading of the photo. Its fields are its JSON, in requests and in storage."""

    @property
    def action(self) -> str:
        """What the command does, in words that can follow "Undo"."""
        raise NotImplementedError

    def after(self, said: Corrections) -> Corrections:
        """Add the command to the earlier corrections. Raises `UsageError`."""
        raise NotImplementedError

    def check(self, board: Board, rulings: Sequence[Ruling]) -> None:
        """Raise `UsageError` if the command does not fit the game as it stands."""
        alone = self.after(Corrections())
        alone.applied(board)
        alone.with_calls(rulings)


class Overrule(Command, frozen=True, tag="call"):
    """Overrule a shot, or confirm a contested one. A maybe that hit is then a shot, and any other is nothing."""

    id: str
    call: Call

    @property
    def action(self) -> str:
        return f"calling {'the mark' if is_maybe(self.id) else self.id} {self.call}"

    def after(self, said: Corrections) -> Corrections:
        if is_maybe(self.id) and self.call != "hit":
            return Drop(self.id).after(said)
        said = Keep(self.id).after(said) if is_maybe(self.id) else said
        return replace(said, calls={**said.calls, self.id: self.call})

    def check(self, board: Board, rulings: Sequence[Ruling]) -> None:
        if self.id not in [shot.id for shot in board.maybe_shots]:
            super().check(board, rulings)


class Decide(Command, frozen=True, tag="decide"):
    """Take the referee's rulings on some close calls as final. Their chances stay what they were."""

    ids: tuple[str, ...]

    @property
    def action(self) -> str:
        return "leaving it to the referee"

    def after(self, said: Corrections) -> Corrections:
        return replace(said, decided=_once(*said.decided, *self.ids))


class Folded(Command, frozen=True, tag="folded"):
    """Say that the sheet was folded for some pending dots. A request that names none means all."""

    ids: tuple[str, ...] = ()

    @property
    def action(self) -> str:
        return "confirming the fold"

    def after(self, said: Corrections) -> Corrections:
        unfolded = tuple(name for name in said.unfolded if name not in self.ids)
        return replace(said, folded=_once(*said.folded, *self.ids), unfolded=unfolded)


class Unfolded(Command, frozen=True, tag="not-folded"):
    """Say that a dot still waits for its fold."""

    id: str

    @property
    def action(self) -> str:
        return "saying that the dot waits"

    def after(self, said: Corrections) -> Corrections:
        if self.id in said.folded:
            raise UsageError(f"The sheet cannot be both folded and not folded for {self.id}.")
        return replace(said, unfolded=_once(*said.unfolded, self.id))


class Finished(Command, frozen=True, tag="finished"):
    """Say who took the other's last shape first, which decides Fold to Fire when both sides are out."""

    player: Player

    @property
    def action(self) -> str:
        return "saying who finished first"

    def after(self, said: Corrections) -> Corrections:
        return replace(said, finished=self.player)


class PlayedBy(Command, frozen=True, tag="rules"):
    """Answer the question of which rules the game was played by."""

    rules: RulesName

    @property
    def action(self) -> str:
        return "saying which way you play"

    def after(self, said: Corrections) -> Corrections:
        return replace(said, rules=self.rules)


class Drop(Command, frozen=True, tag="drop"):
    """Say that a shape, a shot or a maybe is nothing. Its ink stays known, so it is not found again."""

    id: str

    @property
    def action(self) -> str:
        return "dismissing the ink" if is_maybe(self.id) else f"dropping {self.id}"

    def after(self, said: Corrections) -> Corrections:
        return replace(said, dropped=_once(*said.dropped, self.id))


class Restore(Command, frozen=True, tag="restore"):
    """Let what was dropped count again."""

    id: str

    @property
    def action(self) -> str:
        return "restoring the ink" if is_maybe(self.id) else f"restoring {self.id}"

    def after(self, said: Corrections) -> Corrections:
        require_ids([self.id], said.dropped, "undone shot", "restore")
        return replace(said, dropped=tuple(name for name in said.dropped if name != self.id))

    def check(self, board: Board, rulings: Sequence[Ruling]) -> None:
        """Accept any board, since what was dropped is not on it."""


class Keep(Command, frozen=True, tag="keep"):
    """Vouch for a doubtful shape or shot, or for a maybe, which is then listed as one."""

    id: str

    @property
    def action(self) -> str:
        return "confirming the ink" if is_maybe(self.id) else f"confirming {self.id}"

    def after(self, said: Corrections) -> Corrections:
        if self.id in said.dropped:
            raise UsageError(f"{self.id} cannot be both kept and dropped.")
        return replace(said, kept=_once(*said.kept, self.id))

    def check(self, board: Board, rulings: Sequence[Ruling]) -> None:
        if self.id not in [piece.id for piece in board.maybe_shapes + board.maybe_shots]:
            super().check(board, rulings)


class Join(Command, frozen=True, tag="join"):
    """Say that some parts are one shape."""

    ids: tuple[str, ...]

    @property
    def action(self) -> str:
        return "joining the shapes"

    def after(self, said: Corrections) -> Corrections:
        if len(parts := _once(*self.ids)) < 2:
            raise UsageError("To join, give the ids of two or more different shapes, as in A1,A2.")
        return replace(said, joined=(*said.joined, parts))


class Unequal(Command, frozen=True, tag="unequal"):
    """Say that the sides did draw different numbers of shapes."""

    @property
    def action(self) -> str:
        return "accepting unequal sets"

    def after(self, said: Corrections) -> Corrections:
        return replace(said, unequal=True)


AnyCommand: TypeAlias = (
    Overrule | Decide | Drop | Restore | Keep | Join | Unequal | Folded | Unfolded | Finished | PlayedBy
)


def require_ids(wanted: Iterable[str], known: Sequence[str], noun: str, verb: str) -> None:
    """Raise `UsageError`, naming the ids that there are, if a wanted id is not among them."""
    for name in wanted:
        if name not in known:
            choice = f"The ids are {listed(known)}." if known else "This sheet has none."
            raise UsageError(f"There is no {noun} {name!r} to {verb}. {choice}")


def _once(*names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))


def _merged(groups: Iterable[Sequence[str]]) -> list[list[str]]:
    """Two joins that share a part make one shape."""
    merged: list[list[str]] = []
    for group in groups:
        linked = [name for earlier in merged if set(earlier) & set(group) for name in earlier]
        merged = [earlier for earlier in merged if not set(earlier) & set(group)]
        merged.append(list(dict.fromkeys([*linked, *group])))
    return merged


def _with_joined(board: Board, names: Sequence[str]) -> Board:
    shapes, maybes = ({shape.id: shape for shape in group} for group in (board.shapes, board.maybe_shapes))
    require_ids((name for name in names if name not in maybes), list(shapes), "shape", "join")
    parts = [shapes[name] for name in names if name in shapes] + [maybes[name] for name in names if name in maybes]
    if len({part.owner for part in parts}) > 1:
        raise UsageError(f"{listed(names)} cannot be one shape: they are on different halves.")
    if parts[0].id in maybes:
        raise UsageError(f"{listed(names)} cannot be joined: none is a shape yet. Keep one, and join the rest to it.")
    own = [part for part in parts if not (part.id in maybes and part.part_of in names)]  # the others are within these
    whole = joined(own) if len(own) > 1 else own[0]

    def rest(group: Iterable[Shape]) -> tuple[Shape, ...]:
        left = (whole if s.id == whole.id else s for s in group if s.id == whole.id or s.id not in names)
        return tuple(replace(shape, part_of=whole.id) if shape.part_of in names else shape for shape in left)

    return replace(board, shapes=rest(board.shapes), maybe_shapes=rest(board.maybe_shapes))


def _without(board: Board, names: Collection[str]) -> Board:
    shapes = (shape for shape in board.shapes if shape.id not in names)
    return replace(
        board,
        shapes=tuple(replace(shape, part_of=None) if shape.part_of in names else shape for shape in shapes),
        shots=tuple(shot for shot in board.shots if shot.id not in names),
        maybe_shapes=tuple(s for s in board.maybe_shapes if s.id not in names and s.part_of not in names),
        maybe_shots=tuple(shot for shot in board.maybe_shots if shot.id not in names),
    )
