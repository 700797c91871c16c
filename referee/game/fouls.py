"""Dots that wait for a fold, and the fouls that only live play can see."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from referee.game.board import Blot, Board, Player, Shape, Shot, opponent
from referee.game.zones import is_on_wrong_half, void_shots

FoulCode: TypeAlias = Literal[
    "out-of-turn", "two-dots", "no-play-zone", "wrong-half", "shape-added", "shape-changed", "shape-removed"
]


@dataclass(frozen=True)
class PendingDot:
    """A dot whose landing must not be shown yet."""

    by: Player
    dot: Blot
    folded: bool = False  # the sheet has been folded since, but the landing is covered
    old: bool = False  # it was there, with no mark, when the sheet was first seen
    withdrawn: bool = False  # the players said that it does not count

    @property
    def counts(self) -> bool:
        """Whether it is known to be a turn that has been taken."""
        return not (self.old or self.withdrawn)


@dataclass(frozen=True)
class Foul:
    """A breach of the rules, which stays open until the players decide it."""

    code: FoulCode
    by: Player
    dot: Blot | None = None  # the dot at fault
    shape: Shape | None = None  # or the shape as it now is
    decided: bool = False


def fouls_of(
    new: PendingDot, waiting: Sequence[PendingDot], due: Player | None, board: Board, *, same_fold: bool
) -> Iterator[FoulCode]:
    """List a new dot's fouls. With `same_fold`, it was fired by the same fold as its player's last shot."""
    unfired, is_early = [each.by for each in waiting if each.counts and not each.folded], due == opponent(new.by)
    if new.by in unfired or (same_fold and is_early):
        yield "two-dots"
    elif unfired or (is_early and not any(each.counts for each in waiting)):
        yield "out-of-turn"
    shot = Shot("", new.by, new.dot, Blot.disc(board.fold.mirror(new.dot.centre_mm), 0, seen=False))
    if void_shots(board, (shot,))[0]:
        yield "wrong-half" if is_on_wrong_half(board.fold, shot) else "no-play-zone"
