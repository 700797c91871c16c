"""What is stored of a tournament, within its pile's record. The names of these fields are the stored format."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from referee.game.board import Player

System: TypeAlias = Literal["swiss", "round-robin", "knockout"]
Entered: TypeAlias = Literal["A", "B", "draw", "A-by-forfeit", "B-by-forfeit", "both-forfeit"]  # who won
TimeUp: TypeAlias = Literal["shapes", "draw"]
CloseCalls: TypeAlias = Literal["stand", "look"]


@dataclass(frozen=True)
class Entrant:
    """A player, who is known by their place in the list."""

    name: str
    has_left: bool = False
    sits_out: int | None = None  # this round


@dataclass(frozen=True)
class Match:
    """Two entrants, of whom `a` has the upper half and starts. With no `b` it is a bye."""

    a: int
    b: int | None = None
    slot: int = 0  # in a knockout's bracket
    entered: Entered | None = None
    play_offs: int = 0  # how often it was drawn in a knockout, and given a new board


@dataclass(frozen=True)
class Change:
    """A line of the record."""

    at: str
    by: str
    words: str


@dataclass(frozen=True)
class Tournament:
    """A tournament's players and pairings. A round lists its tables in order, and then its byes."""

    seed: str  # a secret: the lots, the boards, the codes and the links all come from it
    system: System
    entrants: tuple[Entrant, ...]
    planned: int  # the most rounds, or 0 for as many as the system needs
    shapes: int
    paper: str
    time_up: TimeUp = "shapes"
    close_calls: CloseCalls = "stand"
    rounds: tuple[tuple[Match, ...], ...] = ()
    clock_ends: str | None = None
    changes: tuple[Change, ...] = ()
    finished: bool = False  # early, as it stood
    season: str | None = None  # its owner's tournaments that name one season make one table
    renewals: Mapping[str, int] = field(default_factory=dict)  # how often each of its links was replaced

    def drawn(self, *purpose: object) -> str:
        """Hexadecimal digits that nobody can foresee, and that are the same each time for one purpose."""
        return hashlib.sha256(" ".join(map(str, (self.seed, *purpose))).encode()).hexdigest().upper()

    def code(self, number: int, match: Match) -> str:
        """What the board of a match in this round says. It tells nothing of the players, and changes with them."""
        return "M" + self.drawn("match", number, match.a, match.b, *["again"] * match.play_offs)[:19]


@dataclass(frozen=True)
class Credit:
    """The match that a sheet is of."""

    code: str | None = None  # None until it is known
    half_of_a: Player | None = None  # the half, in the sheet's game, that the match's `a` had
    from_guest: bool = False
    accepted: bool = False
