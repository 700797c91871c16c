"""Tie-breaks as FIDE's Play-Off and Tie-Break Regulations of 2023 define them (C.07, articles 6, 8.1, 9.1 and 16)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Literal

from referee.tournament.standings import DRAW_POINTS, WIN_POINTS


@dataclass(frozen=True)
class Outing:
    """One player's round. While a match is still `out`, it counts for nothing."""

    kind: Literal["played", "forfeit", "bye", "absent", "out"]
    points: int = 0
    opponent: int | None = None


@dataclass(frozen=True)
class CrossTable:
    """Each player's outings, round by round."""

    outings: Sequence[Sequence[Outing]]

    @cached_property
    def points(self) -> list[int]:
        return [sum(outing.points for outing in own) for own in self.outings]

    @cached_property
    def _worth(self) -> list[int]:
        """To an opponent. Each round after a player has left is a draw, so that meeting them is no handicap."""
        gone = (list(takewhile(lambda outing: outing.kind == "absent", reversed(own))) for own in self.outings)
        return [
            points + sum(DRAW_POINTS - o.points for o in own) for points, own in zip(self.points, gone, strict=True)
        ]

    def _faced(self, player: int) -> list[tuple[Outing, int]]:
        """A round that was not played is against a dummy with the player's own score."""
        return [
            (
                outing,
                self._worth[outing.opponent]
                if outing.kind == "played" and outing.opponent is not None
                else self.points[player],
            )
            for outing in self.outings[player]
            if outing.kind != "out"
        ]

    def buchholz(self, player: int) -> int:
        """The sum of the opponents' points."""
        return sum(worth for _, worth in self._faced(player))

    def sonneborn_berger(self, player: int) -> float:
        """The points of each opponent who was beaten, and half of those of each who was drawn with."""
        return sum(worth * outing.points for outing, worth in self._faced(player)) / WIN_POINTS

    def direct_encounter(self, player: int) -> int:
        """The points taken from those who are level."""
        own = self.outings[player]
        return sum(o.points for o in own if o.opponent is not None and self.points[o.opponent] == self.points[player])
