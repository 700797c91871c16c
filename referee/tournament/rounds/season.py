"""A season: several tournaments in one table. A player is the same in each if their name is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

from referee.common.errors import NotFoundError
from referee.game.wording import counted, listed
from referee.report.verdict import SCHEMA, Json
from referee.storage.expiry import renew_on_opening
from referee.tournament.notices import alike_names
from referee.tournament.page import template
from referee.tournament.rounds.keeping import Tournaments
from referee.tournament.rounds.state import State
from referee.tournament.seats import folded
from referee.tournament.spreadsheet import encode_rows
from referee.tournament.standings import CrossTable, Outing, Standing, Standings

RANKING = "Each player has their points from every event. Those who are level are parted by events won, then games won."
EVENT_COLUMNS = ("Date", "Event", "Place", "Points", "Games")


@dataclass(frozen=True)
class Season:
    """A season as it stands."""

    events: Sequence[State]  # the first first

    @classmethod
    def open(cls, tournaments: Tournaments, owner: str | None, name: str) -> Self:
        """Score every event of a season, which is a use of each. Raises `NotFoundError`."""
        if not (piles := tournaments.of_season(owner, name) if folded(name) else []):
            raise NotFoundError(f"No tournament is in a season called “{name}”.")
        for pile in piles:
            renew_on_opening(tournaments.piles.library.database, pile.id)
        return cls([tournaments.state(pile.id, None) for pile in piles])

    @property
    def title(self) -> str:
        """The season's name, as its first event spells it."""
        return str(self.events[0].tournament.season)

    @cached_property
    def _lines(self) -> list[list[tuple[State, Standing]]]:
        """Each player's line in each event that they entered."""
        players: dict[str, list[tuple[State, Standing]]] = {}
        for event in self.events:
            for line in event.standings.lines:
                players.setdefault(folded(line.name), []).append((event, line))
        return list(players.values())

    @cached_property
    def standings(self) -> Standings:
        """The season's table."""
        outings = [[each for event, line in own for each in _outings(event, line)] for own in self._lines]
        table, names = CrossTable(outings), {player: own[-1][1].name for player, own in enumerate(self._lines)}
        entered = [sum(any(o.kind != "absent" for o in _outings(*each)) for each in own) for own in self._lines]
        firsts = [sum(event.is_over and line.place == 1 for event, line in own) for own in self._lines]
        wins = [sum(line.won for _, line in own) for own in self._lines]
        details = {"Events": entered.__getitem__, "Events won": firsts.__getitem__}
        return Standings.of(table, names, lambda p: (table.points[p], firsts[p], wins[p]), details, RANKING)

    @property
    def headline(self) -> str:
        """Who leads."""
        begun = sum(bool(event.rounds) for event in self.events)
        first, after = self.standings.leaders, f"after {counted(begun, 'event')}"
        if not self.standings.lines or not self.standings.lines[0].points:
            return "No game has been played yet."
        return f"{first[0]} leads {after}." if len(first) == 1 else f"{listed(first)} share the lead {after}."

    @property
    def notices(self) -> list[str]:
        """The names that may be one player's."""
        return list(alike_names(line.name for line in self.standings.lines))

    def history(self, name: str) -> Json:
        """Give one player's line, and their games in each event. Raises `NotFoundError`."""
        for line, told in zip(self.standings.lines, self._dicts, strict=True):
            if folded(line.name) == folded(name):
                events = [_event_dict(*each) for each in self._lines[line.player]]
                return {"schema": SCHEMA, "season": self.title, **told, "history": events}
        raise NotFoundError(f"No player of this season is called “{name}”. Spell the name as its table does.")

    @cached_property
    def _dicts(self) -> list[Json]:
        return self.standings.to_dicts()

    def to_dict(self) -> Json:
        """Give the table and the events as JSON."""
        events = [
            {"name": each.pile.title, "date": each.pile.added_at[:10], "over": each.is_over} for each in self.events
        ]
        things = {"headline": self.headline, "notices": self.notices, "events": events}
        return {"schema": SCHEMA, "name": self.title, **things, "standings": self._dicts}

    def files(self, separator: str = ",") -> dict[str, Callable[[], bytes]]:
        """Give what makes each of the season's files, by its usual name."""
        return {"season.csv": partial(self._csv, separator), "season.html": self._html}

    def _csv(self, separator: str) -> bytes:
        """Give the table as a spreadsheet, and under it each player's events."""
        own = [(line.name, *row) for line in self.standings.lines for row in self._event_rows(line)]
        rows = [*self.standings.spreadsheet_rows, (), ("Player", *EVENT_COLUMNS), *own, (), (self.standings.ranking,)]
        return encode_rows(rows, separator)

    def _html(self) -> bytes:
        """Give one document to print: the table, and a part for each player."""
        players = [(line, self._event_rows(line)) for line in self.standings.lines]
        parts = {"title": self.title, "season": self, "players": players, "columns": EVENT_COLUMNS}
        return template("rounds/season.html").render(parts).encode()

    def _event_rows(self, line: Standing) -> list[tuple[str, ...]]:
        events = (_event_dict(*each) for each in self._lines[line.player])
        return [(e["date"], e["event"], str(e["place"] or ""), str(e["points"]), " ".join(e["games"])) for e in events]


def _outings(event: State, line: Standing) -> Sequence[Outing]:
    return event.cross_table.outings[line.player]


def _event_dict(event: State, line: Standing) -> Json:
    def told(outing: Outing) -> str:
        if outing.opponent is None:
            return "Had a bye."
        waits = "Did not play" if event.tournament.finished else "Is to play"
        verb = waits if outing.kind == "out" else ("Lost to", "Drew with", "Beat")[outing.points]
        how = " by forfeit" * (outing.kind == "forfeit")
        return f"{verb} {event.tournament.entrants[outing.opponent].name}{how}{'?' if outing.in_doubt else '.'}"

    games = [told(outing) for outing in _outings(event, line) if outing.kind != "absent"]
    when = {"event": event.pile.title, "date": event.pile.added_at[:10]}
    return {**when, "place": line.place if event.is_over else None, "points": line.points, "games": games}
