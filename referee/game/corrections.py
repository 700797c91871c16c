"""People's last word on what was read and ruled."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from referee.errors import UsageError
from referee.game.board import Board
from referee.game.ruling import Call, Ruling
from referee.game.wording import listed


@dataclass(frozen=True)
class Corrections:
    """Changes that need no second look at the photo. The case of an id tells a shape (`A1`) from a shot (`a1`)."""

    calls: Mapping[str, Call] = field(default_factory=dict)
    dropped: tuple[str, ...] = ()

    def without_dropped(self, board: Board) -> Board:
        """The board less its false shapes and shots."""
        require_ids(self.dropped, [part.id for part in board.shapes + board.shots], "shape or shot", "drop")
        shapes = tuple(shape for shape in board.shapes if shape.id not in self.dropped)
        return replace(board, shapes=shapes, shots=tuple(shot for shot in board.shots if shot.id not in self.dropped))

    def with_calls(self, rulings: Sequence[Ruling]) -> tuple[Ruling, ...]:
        """The rulings with people's calls in place of the referee's."""
        require_ids(self.calls, [ruling.shot.id for ruling in rulings], "shot", "call")
        for ruling in rulings:
            if self.calls.get(ruling.shot.id) == "hit" and ruling.nearest is None:
                raise UsageError(f"Shot {ruling.shot.id} cannot be called a hit: the other side has no shapes.")
        return tuple(r.called(self.calls[r.shot.id]) if r.shot.id in self.calls else r for r in rulings)


def require_ids(wanted: Iterable[str], known: Sequence[str], noun: str, verb: str) -> None:
    """Raise `UsageError`, naming the ids that there are, if a wanted id is not among them."""
    for name in wanted:
        if name not in known:
            choice = f"The ids are {listed(known)}." if known else "This sheet has none."
            raise UsageError(f"There is no {noun} {name!r} to {verb}. {choice}")
