"""A tournament as it stands: its fixtures, its standings, and what is to be done next."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from referee.common.errors import NotFoundError
from referee.game.wording import listed
from referee.storage.records import KeptPile
from referee.storage.tournaments import Tournament
from referee.tournament.rounds.fixtures import Fixture, fixtures_of
from referee.tournament.rounds.pairing import Pairing
from referee.tournament.rounds.tie_breaks import CrossTable, Outing
from referee.tournament.scorer import Row
from referee.tournament.standings import DRAW_POINTS, WIN_POINTS

NO_SUCH_TOURNAMENT = "There is no such tournament. It may have been deleted."
MOST_LISTED = 7  # tables in a headline
SYSTEMS = {"swiss": "Swiss", "round-robin": "Round robin", "knockout": "Knockout"}
TIE_BREAKS = {
    "swiss": {"Buchholz": CrossTable.buchholz, "Sonneborn-Berger": CrossTable.sonneborn_berger},
    "round-robin": {"Direct encounter": CrossTable.direct_encounter, "Sonneborn-Berger": CrossTable.sonneborn_berger},
    "knockout": {},
}
_POINTS = f"A win or a bye is {WIN_POINTS} points, and a draw {DRAW_POINTS}."
_SONNEBORN = "then by Sonneborn-Berger (the points of those they beat, and half of those they drew with)"
RANKINGS = {
    "swiss": f"{_POINTS} Players who are level are parted by Buchholz (all their opponents' points), {_SONNEBORN}.",
    "round-robin": f"A win is {WIN_POINTS} points, and a draw {DRAW_POINTS}. Players who are level are parted by "
    f"their games against each other, {_SONNEBORN}.",
    "knockout": f"{_POINTS} Players are placed by the round that they reached.",
}


@dataclass(frozen=True)
class Line:
    """One player in the standings."""

    player: int
    name: str
    place: int
    points: int
    record: tuple[int, int, int]  # won, drawn and lost, without byes
    tie_breaks: tuple[float, ...]
    provisional: bool  # one of their results is in doubt


@dataclass(frozen=True)
class State:
    """Raises `NotFoundError` for a pile that is no tournament."""

    pile: KeptPile
    revision: int = 0
    rows: Sequence[Row] = ()
    pile_alerts: Sequence[str] = ()

    @property
    def tournament(self) -> Tournament:
        if self.pile.tournament is None:
            raise NotFoundError(NO_SUCH_TOURNAMENT)
        return self.pile.tournament

    @cached_property
    def rounds(self) -> list[list[Fixture]]:
        return fixtures_of(self.tournament, self.rows)

    @cached_property
    def fixtures(self) -> dict[str, Fixture]:
        """All, by their codes."""
        return {fixture.code: fixture for own in self.rounds for fixture in own}

    @property
    def out(self) -> list[Fixture]:
        """The matches that have no result."""
        return [fixture for fixture in self.fixtures.values() if fixture.result is None]

    @property
    def doubtful(self) -> list[Fixture]:
        return [fixture for fixture in self.fixtures.values() if fixture.doubt]

    @property
    def uncredited(self) -> list[Row]:
        """The sheets whose match or halves are not known."""
        return [
            row
            for row in self.rows
            if not row.entry.is_back
            and (row.sheet.credit.code not in self.fixtures or (row.entry.play and not row.sheet.credit.half_of_a))
        ]

    @property
    def alerts(self) -> list[str]:
        """What the standings lack, and who went on in a knockout by a result that has since changed."""
        outings, entrants = self.cross_table.outings, self.tournament.entrants
        return [
            *self.pile_alerts,
            *(
                f"{entrant.name} is in round {number + 1}, but did not win in round {number} as its result now stands."
                for entrant, own in zip(entrants, outings, strict=True)
                for number, (outing, later) in enumerate(pairwise(own), 1)
                if self.tournament.system == "knockout" and outing.points < WIN_POINTS and later.kind != "absent"
            ),
        ]

    def byes(self, number: int) -> list[str]:
        """Who has one in a round."""
        return [self.tournament.entrants[m.a].name for m in self.tournament.rounds[number - 1] if m.b is None]

    @cached_property
    def cross_table(self) -> CrossTable:
        tournament = self.tournament
        outings = [[Outing("absent")] * len(self.rounds) for _ in tournament.entrants]
        for index, (matches, fixtures) in enumerate(zip(tournament.rounds, self.rounds, strict=True)):
            for match in matches[len(fixtures) :]:
                outings[match.a][index] = Outing("bye", 0 if tournament.system == "round-robin" else WIN_POINTS)
            for fixture in fixtures:
                pair = fixture.match.a, int(fixture.match.b or 0)
                for player, other in (pair, pair[::-1]):
                    outings[player][index] = _outing(fixture, player, other)
        return CrossTable(outings)

    @cached_property
    def pairing(self) -> Pairing:
        last, fixtures = (self.tournament.rounds[-1], self.rounds[-1]) if self.rounds else ((), [])
        winners = {match.slot: match.a for match in last[len(fixtures) :]}
        winners |= {each.match.slot: each.winner for each in fixtures if each.winner is not None}
        return Pairing(self.tournament, self.cross_table.points, winners)

    @cached_property
    def hindrance(self) -> str | None:
        """Why the round is not over."""
        if out := self.out:
            first = [each for each in out if each.round == out[0].round]
            tables = f"{'Tables' if len(first) > 1 else 'Table'} {listed([str(each.table) for each in first])}"
            if len(first) > MOST_LISTED:
                tables = f"{len(first)} tables"
            return f"{tables} of round {out[0].round} {'are' if len(first) > 1 else 'is'} still out."
        drawn = [each for own in self.rounds[-1:] for each in own if each.result == "draw"]
        if drawn and self.tournament.system == "knockout":
            return f"Table {drawn[0].table} is drawn, and a knockout needs a winner. Play it off, and enter who won."
        if self.doubtful and self.tournament.close_calls == "look":
            return "Some results are in doubt. Look at them, or accept them as ruled."
        return None

    @cached_property
    def is_over(self) -> bool:
        return bool(self.rounds) and not self.hindrance and not self.pairing.has_more()

    @property
    def headline(self) -> str:
        """Where things stand."""
        if not self.is_over:
            return self.hindrance or (f"Round {len(self.rounds)} is complete." if self.rounds else "Ready for round 1.")
        first = [line.name for line in self.standings if line.place == 1]
        won = f"{first[0]} wins" if len(first) == 1 else f"{listed(first)} share first place"
        return f"{won}, as ruled. Results marked ? are in doubt." if self.doubtful else f"{won}."

    @cached_property
    def standings(self) -> list[Line]:
        table, entrants = self.cross_table, self.tournament.entrants
        breaks = [
            tuple(each(table, p) for each in TIE_BREAKS[self.tournament.system].values()) for p in range(len(entrants))
        ]
        merits: list[tuple[float, ...]] = [(points, *own) for points, own in zip(table.points, breaks, strict=True)]
        if self.tournament.system == "knockout":
            merits = [
                max(((n, o.points > 0) for n, o in enumerate(own, 1) if o.kind != "absent"), default=())
                for own in table.outings
            ]
        in_doubt = {player for each in self.doubtful for player in (each.match.a, each.match.b)}
        entered = (  # one who left before they were ever paired was on the list by mistake
            player
            for player, own in enumerate(table.outings)
            if not entrants[player].has_left or any(outing.kind != "absent" for outing in own)
        )
        by_name = sorted(entered, key=lambda player: entrants[player].name.casefold())
        places: dict[tuple[float, ...], int] = {}
        lines = []
        for place, player in enumerate(sorted(by_name, key=merits.__getitem__, reverse=True), 1):
            points = [outing.points for outing in table.outings[player] if outing.kind in ("played", "forfeit")]
            record = points.count(WIN_POINTS), points.count(DRAW_POINTS), points.count(0)
            shared = places.setdefault(merits[player], place)
            lines.append(
                Line(
                    player,
                    entrants[player].name,
                    shared,
                    table.points[player],
                    record,
                    breaks[player],
                    player in in_doubt,
                )
            )
        return lines

    @property
    def columns(self) -> tuple[str, ...]:
        return ("Place", "Player", "Played", "Won", "Drawn", "Lost", "Points", *TIE_BREAKS[self.tournament.system])

    @property
    def cells(self) -> list[tuple[str, ...]]:
        """The standings under their columns."""
        return [
            (
                str(line.place),
                line.name + " (left)" * self.tournament.entrants[line.player].has_left,
                *map(str, (sum(line.record), *line.record)),
                f"{line.points}{'?' * line.provisional}",
                *(f"{each:g}" for each in line.tie_breaks),
            )
            for line in self.standings
        ]

    @property
    def ranking(self) -> str:
        """How the places are decided."""
        return RANKINGS[self.tournament.system] + " Points marked ? rest on a doubtful ruling." * bool(self.doubtful)


def _outing(fixture: Fixture, player: int, other: int) -> Outing:
    if fixture.result is None:
        return Outing("out", 0, other)
    points = DRAW_POINTS if fixture.result == "draw" else WIN_POINTS * (fixture.winner == player)
    return Outing("forfeit" if fixture.result.endswith("forfeit") else "played", points, other)
