"""The standings of a pile, from the games that count."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

from referee.game.wording import counted, listed
from referee.tournament.entries import Entry
from referee.tournament.notices import alike_names, board_rules, likely_typos, other_rules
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

    @cached_property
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
    alerts: tuple[str, ...] = ()  # those of the notices that say that the standings lack something, or mix rules

    @classmethod
    def of(cls, entries: Sequence[Entry], notices: Sequence[str] = (), alerts: Sequence[str] = ()) -> Self:
        """Score these entries."""
        results = settle(entries)
        lines = _standings(results)
        alerts, alike = (*alerts, *board_rules(results)), alike_names(line.name for line in lines)
        typos = likely_typos({line.name: line.played + line.set_apart for line in lines})
        return cls(results, lines, (*alerts, *other_rules(results), *notices, *alike, *typos), alerts)

    def having(self, status: str) -> list[Result]:
        """The results of one status."""
        return [result for result in self.results if result.status == status]

    @property
    def summary(self) -> str:
        """How many games count, how many do not, and how many rest on the organiser's word."""
        games = self.having("counted")
        bases = Counter(result.basis for result in games)
        backs = sum(result.entry.is_back for result in self.having("left-out"))
        words = f"{len(games)} of {counted(len(self.results) - backs, 'game')} counted"
        decided = [f"{bases['entered']} with an entered result"] if bases["entered"] else []
        decided += [f"{bases['accepted']} accepted as played"] if bases["accepted"] else []
        parts = [f"{words} ({listed(decided)})" if decided else words]
        others = {"set apart": len(self.having("set-apart")), "left out": len(self.having("left-out")) - backs}
        parts += [f"{count} {fate}" for fate, count in others.items() if count]
        return (
            ", ".join(parts)
            + "."
            + f" Passed over as blank or as the back of a sheet: {counted(backs, 'page')}." * bool(backs)
        )

    @property
    def rules(self) -> list[str]:
        """Each agreement that a game was ruled by, as a sentence."""
        return list(dict.fromkeys(result.entry.play.rules for result in self.results if result.entry.play))


def _standings(results: Sequence[Result]) -> tuple[Standing, ...]:
    games: dict[str, list[tuple[Result, int]]] = defaultdict(list)
    for result in results:
        for index, player in enumerate(result.players if result.status != "left-out" else ()):
            games[folded(player.name)].append((result, index))
    tallies = {key: _tally(tuple(own)) for key, own in games.items()}
    points = {key: line.points for key, (line, _) in tallies.items()}

    def merit(key: str) -> tuple[bool, int, int, int, float]:
        line, points_from = tallies[key]
        among_level = sum(won for other, won in points_from if points[other] == points[key])
        return line.played > 0, points[key], among_level, line.shapes_taken, line.hits / (line.shots or 1)

    merits = {key: merit(key) for key in tallies}
    places: dict[tuple[object, ...], int] = {}
    lines = []
    for place, key in enumerate(sorted(sorted(tallies), key=merits.__getitem__, reverse=True), 1):
        line = tallies[key][0]
        lines.append(_placed(line, places.setdefault(merits[key], place)) if line.played else line)
    return tuple(lines)


@lru_cache(maxsize=4096)  # so that a change to one game tallies only its players again
def _tally(games: tuple[tuple[Result, int], ...]) -> tuple[Standing, tuple[tuple[str, int], ...]]:
    """One player's line, and the points that they took from each opponent."""
    name = Counter(result.players[index].name for result, index in games).most_common(1)[0][0]
    played = [(result, index) for result, index in games if result.status == "counted"]
    won = [DRAW_POINTS if result.winner is None else WIN_POINTS * (result.winner == index) for result, index in played]
    halves = [half for result, index in played if (half := result.players[index].half)]
    taken, hits, shots = (sum(getattr(half, count) for half in halves) for count in ("shapes_taken", "hits", "shots"))
    line = Standing(
        name, won.count(WIN_POINTS), won.count(DRAW_POINTS), won.count(0), taken, hits, shots, len(games) - len(played)
    )
    return line, tuple(zip((folded(result.players[1 - index].name) for result, index in played), won, strict=True))


@lru_cache(maxsize=4096)
def _placed(line: Standing, place: int) -> Standing:
    return replace(line, place=place)
