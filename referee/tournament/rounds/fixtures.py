"""How each match stands: by what the organiser entered, or else by its best sheet, doubtful or not."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from referee.game.board import PLAYERS, Player, opponent
from referee.storage.tournaments import Entered, Match, Tournament
from referee.tournament.entries import DoubtfulCall
from referee.tournament.scorer import Row

DISAGREE = "Its photos give different results. Remove the one that is wrong."


@dataclass(frozen=True)
class Fixture:
    """A match at a table, with its result so far."""

    round: int
    table: int
    match: Match
    code: str
    names: tuple[str, str]
    rows: tuple[Row, ...]  # its sheets, of which the first counts
    result: Entered | None = None
    note: str | None = None  # how it was decided, or why it is not
    doubt: str | None = None
    calls: tuple[DoubtfulCall, ...] = ()

    @property
    def winner(self) -> int | None:
        """The entrant who won."""
        return {"A": self.match.a, "B": self.match.b}.get((self.result or "-")[0])

    @property
    def headline(self) -> str:
        """The result in words."""
        return result_words(self.result, self.names)

    @property
    def title(self) -> str:
        """Which match it is."""
        return f"Round {self.round}, table {self.table}: {' v '.join(self.names)}"


def result_words(result: Entered | None, names: tuple[str, str]) -> str:
    """A result, between these players."""
    if result and result[0] in PLAYERS:
        return f"{names[result[0] == 'B']} wins" + " by forfeit" * result.endswith("forfeit")
    return {"draw": "A draw", "both-forfeit": "Both forfeit"}.get(result or "", "Still out")


def fixtures_of(tournament: Tournament, rows: Sequence[Row]) -> list[list[Fixture]]:
    """List each round's matches, with their sheets and results."""
    credited = defaultdict(list)
    for row in rows:
        credited[row.sheet.credit.code].append(row)

    def fixture(number: int, table: int, match: Match, b: int) -> Fixture:
        code, names = tournament.code(number, match), (tournament.entrants[match.a].name, tournament.entrants[b].name)
        own = tuple(sorted(credited.get(code, ()), key=merit, reverse=True))
        return _settled(Fixture(number, table, match, code, names, own), tournament)

    return [
        [fixture(number, table, match, match.b) for table, match in enumerate(matches, 1) if match.b is not None]
        for number, matches in enumerate(tournament.rounds, 1)
    ]


def merit(row: Row) -> tuple[int, ...]:
    """Which of a match's photos counts: the organiser's own, the one further on in the game, and the surer one."""
    play, credit = row.entry.play, row.sheet.credit
    if not (play and credit.half_of_a and (shots := sum(half.shots for half in play.halves.values()))):
        return (False,)
    further = play.is_over, 0 if play.is_over else shots
    return True, not credit.from_guest, *further, credit.accepted, not play.caveat, shots


def half_of_a(row: Row, names: tuple[str, str]) -> Player | None:
    """The half that the first player had: as credited, unless people have since swapped the names in its game."""
    half, play = row.sheet.credit.half_of_a, row.entry.play
    if half and play and tuple(play.halves[each].name for each in (opponent(half), half)) == names:
        return opponent(half)
    return half


def _settled(fixture: Fixture, tournament: Tournament) -> Fixture:
    if entered := fixture.match.entered:
        return replace(fixture, result=entered, note="Entered by the organiser.")
    if not fixture.rows:
        return (
            replace(fixture, note="Not played, since the tournament ended early.") if tournament.finished else fixture
        )
    row, played = fixture.rows[0], [each for each in fixture.rows if merit(each)[0]]
    results = [_result(each, fixture.names, tournament) for each in played]
    if not results or not (play := row.entry.play):
        unread = "Its photo shows no game." if not row.entry.play else "Its sheet shows no shot."
        return replace(
            fixture, note="Tap whose half is whose." if row.entry.play and not row.sheet.credit.half_of_a else unread
        )
    ruled, disagree = play.result(tournament.time_up), len(set(results)) > 1
    is_accepted = all(each.sheet.credit.accepted for each in (played if disagree else [row]))
    notes = [*filter(None, [ruled.note]), *play.changes]
    notes += ["Sent from a guest's phone."] * row.sheet.credit.from_guest
    notes += ["The names were swapped on its sheet."] * (half_of_a(row, fixture.names) != row.sheet.credit.half_of_a)
    fixture = replace(fixture, result=results[0], note=" ".join(notes) or None)
    return fixture if is_accepted else replace(fixture, doubt=DISAGREE if disagree else ruled.doubt, calls=ruled.calls)


def _result(row: Row, names: tuple[str, str], tournament: Tournament) -> Entered:
    winner = row.entry.play.result(tournament.time_up).winner if row.entry.play else None
    return "draw" if winner is None else "A" if winner == half_of_a(row, names) else "B"
