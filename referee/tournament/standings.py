"""From each player's games to their place, for a pile, a tournament and a season alike.

Tie-breaks are as FIDE's Play-Off and Tie-Break Regulations of 2023 define them (C.07, articles 6, 8.1, 9.1, 15 and 16).
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any, Literal, TypeAlias

from referee.tournament.entries import Half

WIN_POINTS, DRAW_POINTS = 2, 1
COUNTS = ("Played", "Won", "Drawn", "Lost", "Points")
Merit: TypeAlias = tuple[Any, ...]  # the greater is placed first


@dataclass(frozen=True)
class Outing:
    """One player's game or round. While it is still `out`, it counts for nothing."""

    kind: Literal["played", "forfeit", "bye", "absent", "out"]
    points: int = 0
    opponent: int | None = None
    in_doubt: bool = False
    half: Half | None = None  # how they fared, where a sheet shows it

    @property
    def is_game(self) -> bool:
        """Whether it was won, drawn or lost against someone."""
        return self.kind in ("played", "forfeit")


def points_of(player: int, winner: int | None) -> int:
    """Give a player's points from a game, which was drawn if nobody won."""
    return DRAW_POINTS if winner is None else WIN_POINTS * (winner == player)


@dataclass(frozen=True)
class CrossTable:
    """Each player's outings, in order."""

    outings: Sequence[Sequence[Outing]]
    is_swiss: bool = True  # otherwise a forfeit is a game like any other, and a round that was not played is nothing

    @cached_property
    def points(self) -> list[int]:
        """Each player's points."""
        return [sum(outing.points for outing in own) for own in self.outings]

    @cached_property
    def _worth(self) -> list[int]:
        """What each player is worth to an opponent in a Swiss, where every round after they left is a draw."""
        gone = (list(takewhile(lambda outing: outing.kind == "absent", reversed(own))) for own in self.outings)
        return [points + DRAW_POINTS * len(own) for points, own in zip(self.points, gone, strict=True)]

    def _faced(self, player: int) -> list[tuple[Outing, int]]:
        """Pair each outing with its opponent's worth. A Swiss's unplayed round is against a dummy of equal points."""
        own = [outing for outing in self.outings[player] if outing.kind != "out"]
        if not self.is_swiss:
            return [(outing, self.points[outing.opponent]) for outing in own if outing.opponent is not None]
        met = [outing.opponent if outing.kind == "played" else None for outing in own]
        return [(o, self.points[player] if n is None else self._worth[n]) for o, n in zip(own, met, strict=True)]

    def buchholz(self, player: int) -> int:
        """Add up the opponents' points."""
        return sum(worth for _, worth in self._faced(player))

    def sonneborn_berger(self, player: int) -> float:
        """Add up the points of each opponent who was beaten, and half of those of each who was drawn with."""
        return sum(worth * outing.points for outing, worth in self._faced(player)) / WIN_POINTS

    def direct_encounter(self, player: int) -> int:
        """Add up the points that a player took from those who are level with them."""
        own = self.outings[player]
        return sum(o.points for o in own if o.opponent is not None and self.points[o.opponent] == self.points[player])

    @cached_property
    def by_encounters(self) -> dict[int, Merit]:
        """Each player's merit among those who are level, by their games against each other."""
        level = defaultdict(list)
        for player, points in enumerate(self.points):
            level[points].append(player)
        return {player: merit for group in level.values() for player, merit in self._parted(set(group)).items()}

    def _parted(self, group: Collection[int]) -> dict[int, Merit]:
        """Apply direct encounter to a group, and again to those whom it leaves level (6.2).

        Where not all have met, it parts only one who leads however the missing games might go (6.3).
        """
        games = {player: [o for o in self.outings[player] if o.is_game and o.opponent in group] for player in group}
        scores = {player: sum(outing.points for outing in own) for player, own in games.items()}
        unmet = {player: len(group) - 1 - len({outing.opponent for outing in own}) for player, own in games.items()}
        if any(unmet.values()):
            leader = max(group, key=scores.__getitem__)
            is_clear = all(scores[p] + WIN_POINTS * unmet[p] < scores[leader] for p in group if p != leader)
            scores = {player: is_clear and player == leader for player in group}
        if len(set(scores.values())) == 1:
            return dict.fromkeys(group, ())
        parts = ((score, {player for player in group if scores[player] == score}) for score in set(scores.values()))
        return {player: (score, *merit) for score, part in parts for player, merit in self._parted(part).items()}


@dataclass(frozen=True)
class Standing:
    """One player's line."""

    player: int
    name: str
    place: int | None
    points: int
    won: int
    drawn: int
    lost: int
    details: Mapping[str, float | str]  # by the title of each further column
    provisional: bool  # whether one of their results is in doubt

    @property
    def played(self) -> int:
        """The number of games that count, without byes."""
        return self.won + self.drawn + self.lost


@dataclass(frozen=True)
class Standings:
    """Every player's line, the leader first."""

    lines: tuple[Standing, ...]
    columns: tuple[str, ...]
    ranking: str  # how the places are decided, in words
    gone: frozenset[int] = frozenset()  # the players who have left

    @classmethod
    def of(
        cls,
        table: CrossTable,
        names: Mapping[int, str],
        merit: Callable[[int], Merit | None],
        details: Mapping[str, Callable[[int], float | str]],
        ranking: str,
        counts: Sequence[str] = COUNTS,
    ) -> "Standings":
        """Place the named players. Those of equal merit share a place, and one with None has no place yet."""
        merits, lines = {player: merit(player) for player in names}, []
        by_name = sorted(names, key=lambda player: names[player].casefold())
        places: dict[Merit | None, int | None] = {None: None}
        for place, player in enumerate(sorted(by_name, key=lambda player: merits[player] or (), reverse=True), 1):
            own, shared = table.outings[player], places.setdefault(merits[player], place)
            games = Counter(outing.points for outing in own if outing.is_game)
            record = table.points[player], games[WIN_POINTS], games[DRAW_POINTS], games[0]
            more = {title: value_of(player) for title, value_of in details.items()}
            lines.append(Standing(player, names[player], shared, *record, more, any(o.in_doubt for o in own)))
        marks = " Those marked ? rest on a doubtful ruling." * any(line.provisional for line in lines)
        return cls(tuple(lines), ("Place", "Player", *counts, *details), ranking + marks)

    def cells(self, line: Standing, mark: str = "?") -> tuple[str, ...]:
        """Put a line under the columns. Its points, or else its last cell, have the mark if it is provisional."""
        values = {title: getattr(line, title.lower()) for title in COUNTS} | dict(line.details)
        texts = {title: value if isinstance(value, str) else f"{value:g}" for title, value in values.items()}
        texts["Points" if "Points" in self.columns else self.columns[-1]] += mark * line.provisional
        return (
            str(line.place or ""),
            line.name + " (left)" * (line.player in self.gone),
            *(texts[title] for title in self.columns[2:]),
        )

    @property
    def rows(self) -> list[tuple[str, ...]]:
        """Every line's cells."""
        return list(map(self.cells, self.lines))

    @property
    def spreadsheet_rows(self) -> list[tuple[str, ...]]:
        """The columns and every line, with plain numbers, and with the doubt in a column of its own."""
        lines = ((*self.cells(line, ""), "yes" * line.provisional) for line in self.lines)
        return [(*self.columns, "In doubt"), *lines]

    def to_dicts(self) -> list[dict[str, Any]]:
        """Give every line as JSON."""
        return [
            {key: getattr(line, key) for key in ("place", "name", "points", "provisional", "won", "drawn", "lost")}
            | {title.lower().replace("-", "_").replace(" ", "_"): value for title, value in line.details.items()}
            for line in self.lines
        ]

    @property
    def leaders(self) -> list[str]:
        """The names in first place."""
        return [line.name for line in self.lines if line.place == 1]
