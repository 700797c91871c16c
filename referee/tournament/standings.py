"""The standings of a pile, from the games that count."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

from referee.game.wording import counted, listed
from referee.tournament.entries import Entry
from referee.tournament.notices import alike_names, other_rules
from referee.tournament.results import Result, settle
from referee.tournament.seats import folded

WIN_POINTS, DRAW_POINTS = 2, 1
TIE_BREAKS = (
    f"A win is {WIN_POINTS} points and a draw {DRAW_POINTS}. Players level on points are parted by the points in "
    "their games against each other, then by shapes taken, then by hit rate. Those still level share a place."
)
COLUMNS = ("Place", "Player", "Played", "Won", "Drawn", "Lost", "Points", "Shapes taken", "Hit rate", "Set apart")


@dataclass(frozen=True)
class Standing:
    """One player's line."""

    name: str
    won: int
    drawn: int
    lost: int
    shapes_taken: int
    hits: int
    shots: int
    set_apart: int  # their games that do not count yet
    place: int | None = None  # none until one of their games counts

    @property
    def played(self) -> int:
        """The games that count."""
        return self.won + self.drawn + self.lost

    @property
    def points(self) -> int:
        """What the order is by, before any tie-break."""
        return WIN_POINTS * self.won + DRAW_POINTS * self.drawn

    @property
    def cells(self) -> tuple[str, ...]:
        """The line under `COLUMNS`."""
        counts = (self.played, self.won, self.drawn, self.lost, self.points, self.shapes_taken)
        rate = f"{self.hits / self.shots:.0%}" if self.shots else ""
        return (str(self.place or ""), self.name, *map(str, counts), rate, str(self.set_apart))


@dataclass(frozen=True)
class Pile:
    """A pile, scored."""

    results: tuple[Result, ...]
    standings: tuple[Standing, ...]
    notices: tuple[str, ...] = ()  # about no one game

    @classmethod
    def of(cls, entries: Sequence[Entry], notices: Sequence[str] = ()) -> Self:
        """Score these entries."""
        results = settle(entries)
        lines = _standings(results)
        return cls(results, lines, (*other_rules(results), *notices, *alike_names(line.name for line in lines)))

    def having(self, status: str) -> list[Result]:
        """The results of one status."""
        return [result for result in self.results if result.status == status]

    @property
    def summary(self) -> str:
        """How many games count, how many do not, and how many rest on the organiser's word."""
        games = self.having("counted")
        bases = Counter(result.basis for result in games)
        words = f"{len(games)} of {counted(len(self.results), 'game')} counted"
        decided = [f"{bases['entered']} with an entered result"] if bases["entered"] else []
        decided += [f"{bases['accepted']} accepted as played"] if bases["accepted"] else []
        parts = [f"{words} ({listed(decided)})" if decided else words]
        parts += [f"{len(found)} {s.replace('-', ' ')}" for s in ("set-apart", "left-out") if (found := self.having(s))]
        return ", ".join(parts) + "."

    @property
    def rules(self) -> list[str]:
        """Each agreement that a game was ruled by, as a sentence."""
        return list(dict.fromkeys(result.entry.play.rules for result in self.results if result.entry.play))


def _standings(results: Sequence[Result]) -> tuple[Standing, ...]:
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    points_from: dict[str, Counter[str]] = defaultdict(Counter)  # by player, then by opponent
    for result in results:
        for index, player in enumerate(result.players if result.status != "left-out" else ()):
            key, other = folded(player.name), folded(result.players[1 - index].name)
            spellings[key][player.name] += 1
            if result.status != "counted":
                tallies[key]["set_apart"] += 1
                continue
            end = "drawn" if result.winner is None else "won" if result.winner == index else "lost"
            tallies[key][end] += 1
            points_from[key][other] += {"won": WIN_POINTS, "drawn": DRAW_POINTS, "lost": 0}[end]
            if half := player.half:
                tallies[key].update(shapes_taken=half.shapes_taken, hits=half.hits, shots=half.shots)

    counts = ("won", "drawn", "lost", "shapes_taken", "hits", "shots", "set_apart")
    lines = {key: Standing(spellings[key].most_common(1)[0][0], *(t[c] for c in counts)) for key, t in tallies.items()}

    def merit(key: str) -> tuple[int, int, int, int, Fraction]:
        line = lines[key]
        among_level = sum(points for other, points in points_from[key].items() if lines[other].points == line.points)
        return line.played > 0, line.points, among_level, line.shapes_taken, Fraction(line.hits, line.shots or 1)

    merits = {key: merit(key) for key in lines}
    order = sorted(sorted(lines), key=merits.__getitem__, reverse=True)
    ranked = [merits[key] for key in order]
    return tuple(replace(lines[k], place=ranked.index(merits[k]) + 1 if lines[k].played else None) for k in order)
