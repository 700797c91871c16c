"""A tournament as it stands: its fixtures, its standings, and what is to be done next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from referee.common.errors import NotFoundError
from referee.game.wording import listed
from referee.storage.records import KeptPile
from referee.storage.tournaments import Tournament
from referee.tournament.rounds.fixtures import Fixture, fixtures_of
from referee.tournament.rounds.pairing import Pairing
from referee.tournament.scorer import Row
from referee.tournament.standings import DRAW_POINTS, WIN_POINTS, CrossTable, Merit, Outing, Standings, points_of

NO_SUCH_TOURNAMENT = "There is no such tournament. It may have been deleted."
MOST_LISTED = 7  # tables in a headline
SYSTEMS = {"swiss": "Swiss", "round-robin": "Round robin", "knockout": "Knockout"}
_POINTS = f"A win or a bye is {WIN_POINTS} points, and a draw {DRAW_POINTS}."
_SONNEBORN = "then by Sonneborn-Berger (the points of those they beat, and half of those they drew with)"
RANKINGS = {
    "swiss": f"{_POINTS} Players who are level are parted by Buchholz (all their opponents' points), {_SONNEBORN}.",
    "round-robin": f"A win is {WIN_POINTS} points, and a draw {DRAW_POINTS}. Players who are level are parted by "
    f"their games against each other, {_SONNEBORN}.",
    "knockout": "Players are placed by the round that they reached.",
}
STAGES = ("Winner", "Final", "Semi-final", "Quarter-final")


@dataclass(frozen=True)
class State:
    """A tournament at one revision. Raises `NotFoundError` for a pile that is none."""

    pile: KeptPile
    revision: int = 0
    rows: Sequence[Row] = ()
    pile_alerts: Sequence[str] = ()

    @property
    def tournament(self) -> Tournament:
        """What is stored of it."""
        if self.pile.tournament is None:
            raise NotFoundError(NO_SUCH_TOURNAMENT)
        return self.pile.tournament

    @cached_property
    def rounds(self) -> list[list[Fixture]]:
        """The fixtures of each round."""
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
        """The matches whose results are in doubt."""
        return [fixture for fixture in self.fixtures.values() if fixture.doubt]

    @property
    def uncredited(self) -> list[Row]:
        """The sheets whose match or halves are not known."""
        played_off = {
            self.tournament.code(each.round, replace(each.match, play_offs=earlier))
            for each in self.fixtures.values()
            for earlier in range(each.match.play_offs)
        }
        return [
            row
            for row in self.rows
            if not (row.entry.is_back or row.sheet.credit.code in played_off)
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
                if self.tournament.system == "knockout" and outing.opponent is not None
                if outing.points < WIN_POINTS and later.kind != "absent"
            ),
        ]

    def byes(self, number: int) -> list[str]:
        """Who has one in a round."""
        return [self.tournament.entrants[m.a].name for m in self.tournament.rounds[number - 1] if m.b is None]

    @cached_property
    def cross_table(self) -> CrossTable:
        """Each entrant's outing in each round."""
        tournament = self.tournament
        outings = [[Outing("absent")] * len(self.rounds) for _ in tournament.entrants]
        for index, (matches, fixtures) in enumerate(zip(tournament.rounds, self.rounds, strict=True)):
            is_in = all(fixture.result for fixture in fixtures)  # until then a bye would lead
            is_in |= tournament.finished and tournament.system == "knockout"
            bye = Outing("bye", 0 if tournament.system == "round-robin" else WIN_POINTS) if is_in else Outing("out")
            for match in matches[len(fixtures) :]:
                outings[match.a][index] = bye
            for fixture in fixtures:
                pair = fixture.match.a, int(fixture.match.b or 0)
                for player, other in (pair, pair[::-1]):
                    outings[player][index] = _outing(fixture, player, other)
        return CrossTable(outings, is_swiss=tournament.system == "swiss")

    @cached_property
    def pairing(self) -> Pairing:
        """What pairs the next round."""
        last, fixtures = (self.tournament.rounds[-1], self.rounds[-1]) if self.rounds else ((), [])
        winners = {match.slot: match.a for match in last[len(fixtures) :]}
        winners |= {each.match.slot: each.winner for each in fixtures if each.winner is not None}
        return Pairing(self.tournament, self.cross_table.points, winners)

    @property
    def to_play_off(self) -> list[Fixture]:
        """The drawn matches of a knockout's last round."""
        drawn = [each for own in self.rounds[-1:] for each in own if each.result == "draw"]
        return drawn if self.tournament.system == "knockout" else []

    @cached_property
    def hindrance(self) -> str | None:
        """Why the round is not over."""
        if self.tournament.finished:
            return None
        if out := self.out:
            first = [each for each in out if each.round == out[0].round]
            tables = f"{'Tables' if len(first) > 1 else 'Table'} {listed([str(each.table) for each in first])}"
            if len(first) > MOST_LISTED:
                tables = f"{len(first)} tables"
            return f"{tables} of round {out[0].round} {'are' if len(first) > 1 else 'is'} still out."
        if self.to_play_off:
            return f"Table {self.to_play_off[0].table} is drawn, and a knockout needs a winner. Play it off."
        if self.doubtful and self.tournament.close_calls == "look":
            return "Some results are in doubt. Look at them, or accept them as ruled."
        return None

    @cached_property
    def is_over(self) -> bool:
        """Whether the last round is in, or it was finished early."""
        return self.tournament.finished or (bool(self.rounds) and not self.hindrance and not self.pairing.has_more())

    @property
    def headline(self) -> str:
        """Where things stand."""
        if not self.is_over:
            return self.hindrance or (f"Round {len(self.rounds)} is complete." if self.rounds else "Ready for round 1.")
        first = self.standings.leaders
        won = f"{first[0]} wins" if len(first) == 1 else f"{listed(first)} share first place"
        return f"{won}, as ruled. Results marked ? are in doubt." if self.doubtful else f"{won}."

    @cached_property
    def players(self) -> dict[int, str]:
        """The entrants' names by their numbers. One who left before they were ever paired was listed by mistake."""
        paired = {player for matches in self.tournament.rounds for match in matches for player in (match.a, match.b)}
        return {n: each.name for n, each in enumerate(self.tournament.entrants) if n in paired or not each.has_left}

    @cached_property
    def standings(self) -> Standings:
        """The table."""
        table, system, names = self.cross_table, self.tournament.system, self.players
        gone = frozenset(player for player in names if self.tournament.entrants[player].has_left)
        if system == "knockout":
            ranked = Standings.of(table, names, self._progress, {"Reached": self._reached}, RANKINGS[system], counts=())
            return replace(ranked, gone=gone)
        first = {"Buchholz": table.buchholz} if system == "swiss" else {"Direct encounter": table.direct_encounter}

        def merit(player: int) -> Merit:
            parted = table.buchholz(player) if system == "swiss" else table.by_encounters[player]
            return table.points[player], parted, table.sonneborn_berger(player)

        details = {**first, "Sonneborn-Berger": table.sonneborn_berger}
        return replace(Standings.of(table, names, merit, details, RANKINGS[system]), gone=gone)

    def _progress(self, player: int) -> tuple[int, int, bool]:
        """Give a player's last round of a knockout, their points in it, and whether they won it and are still here."""
        rounds = [
            (n, outing) for n, outing in enumerate(self.cross_table.outings[player], 1) if outing.kind != "absent"
        ]
        number, outing = rounds[-1] if rounds else (0, Outing("absent"))
        points = DRAW_POINTS if outing.kind == "out" else outing.points
        return number, points, points == WIN_POINTS and not self.tournament.entrants[player].has_left

    def _reached(self, player: int) -> str:
        number, points, goes_on = self._progress(player)
        final = len(self.tournament.rounds[0]).bit_length() if self.rounds else 0  # the first round has every slot
        is_walkover = self.is_over and not self.tournament.finished
        is_champion = (points == WIN_POINTS and number == final) or (goes_on and is_walkover)
        stage = 0 if is_champion else max(1, final + 1 - number - goes_on)
        return "" if not number else STAGES[stage] if stage < len(STAGES) else f"Round {number + goes_on}"


def _outing(fixture: Fixture, player: int, other: int) -> Outing:
    if fixture.result is None:
        return Outing("out", 0, other)
    points = 0 if fixture.result == "both-forfeit" else points_of(player, fixture.winner)
    return Outing("forfeit" if fixture.result.endswith("forfeit") else "played", points, other, bool(fixture.doubt))
