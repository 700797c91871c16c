"""A pile, scored: a tournament with no pairings, whose sheets say who met."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from referee.game.wording import counted, listed
from referee.tournament.entries import Entry
from referee.tournament.notices import alike_names, board_rules, likely_typos, other_rules
from referee.tournament.results import Result, settle
from referee.tournament.seats import folded
from referee.tournament.standings import (
    COUNTS,
    DRAW_POINTS,
    WIN_POINTS,
    CrossTable,
    Merit,
    Outing,
    Standings,
    points_of,
)

TIE_BREAKS = (
    f"A win is {WIN_POINTS} points and a draw {DRAW_POINTS}. Players level on points are parted by the points in "
    "their games against each other, then by shapes taken, then by hit rate. Those still level share a place."
)
DETAILS = ("Shapes taken", "Hit rate", "Set apart")
COLUMNS = ("Place", "Player", *COUNTS, *DETAILS)


@dataclass(frozen=True)
class Pile:
    """A pile, scored."""

    results: tuple[Result, ...]
    standings: Standings
    notices: tuple[str, ...] = ()  # about no one game
    alerts: tuple[str, ...] = ()  # those of the notices that say that the standings lack something, or mix rules

    @classmethod
    def of(cls, entries: Sequence[Entry], notices: Sequence[str] = (), alerts: Sequence[str] = ()) -> Self:
        """Score these entries."""
        results = settle(entries)
        lines = (standings := _standings(results)).lines
        alerts, alike = (*alerts, *board_rules(results)), alike_names(line.name for line in lines)
        typos = likely_typos({line.name: line.played + int(line.details["Set apart"]) for line in lines})
        return cls(results, standings, (*alerts, *other_rules(results), *notices, *alike, *typos), alerts)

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
        decided += [f"{doubtful} in doubt"] if (doubtful := sum(bool(result.doubt) for result in games)) else []
        parts = [f"{words} ({listed(decided)})" if decided else words]
        others = {"set apart": len(self.having("set-apart")), "left out": len(self.having("left-out")) - backs}
        parts += [f"{count} {fate}" for fate, count in others.items() if count]
        return (
            ", ".join(parts)
            + "."
            + f" Passed over as blank or as the back of a sheet: {counted(backs, 'page')}." * bool(backs)
        )

    @property
    def to_settle(self) -> list[Result]:
        """The games in doubt. Those whose winner could change come first, and of those the leaders'."""
        places = {folded(line.name): number for number, line in enumerate(self.standings.lines)}

        def urgency(result: Result) -> tuple[bool, bool, int]:
            best = min((places.get(folded(player.name), len(places)) for player in result.players), default=len(places))
            return not (result.played and result.played.doubt), result.status != "counted", best

        return sorted((result for result in self.results if result.doubt or result.open_calls), key=urgency)

    @property
    def rules(self) -> list[str]:
        """Each agreement that a game was ruled by, as a sentence."""
        return list(dict.fromkeys(result.entry.play.rules for result in self.results if result.entry.play))


def _standings(results: Sequence[Result]) -> Standings:
    games = [result for result in results if result.status != "left-out" and result.players]
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for player in (player for result in games for player in result.players):
        spellings[folded(player.name)][player.name] += 1
    numbers = {key: number for number, key in enumerate(spellings)}
    outings: list[list[Outing]] = [[] for _ in numbers]
    for result in games:
        pair = [numbers[folded(player.name)] for player in result.players]
        for seat, player in enumerate(result.players):
            outing = Outing("played", points_of(seat, result.winner), pair[1 - seat], bool(result.doubt), player.half)
            outings[pair[seat]].append(outing if result.status == "counted" else Outing("out"))
    table, halves = CrossTable(outings), [[outing.half for outing in own if outing.half] for own in outings]
    taken, shots = ([sum(getattr(half, key) for half in own) for own in halves] for key in ("shapes_taken", "shots"))
    rates = [sum(half.hits for half in own) / (count or 1) for own, count in zip(halves, shots, strict=True)]
    apart = [own.count(Outing("out")) for own in outings]

    def merit(player: int) -> Merit | None:
        order = table.points[player], table.direct_encounter(player), taken[player], rates[player]
        return order if apart[player] < len(outings[player]) else None

    values = taken.__getitem__, lambda player: f"{rates[player]:.0%}" if shots[player] else "", apart.__getitem__
    names = {numbers[key]: own.most_common(1)[0][0] for key, own in spellings.items()}
    return Standings.of(table, names, merit, dict(zip(DETAILS, values, strict=True)), TIE_BREAKS)
