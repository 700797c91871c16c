"""How each match stands: by what the organiser entered, or else by its best sheet, doubtful or not."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from referee.game.board import PLAYERS, Player, opponent
from referee.game.outcome import winner_as_played
from referee.storage.tournaments import Entered, Match, Tournament
from referee.tournament.entries import DoubtfulCall, Play
from referee.tournament.scorer import Row

DISAGREE = "Its photos give different results. Remove the one that is wrong."
NEAR_ON_SHAPES = "It is decided by the shapes left, and a close call could change that."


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
    """Those of each round."""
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
    is_over = play.outcome.state in ("won", "draw")
    return True, not credit.from_guest, is_over, 0 if is_over else shots, credit.accepted, not play.caveat, shots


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
        return fixture
    row, played = fixture.rows[0], [each for each in fixture.rows if merit(each)[0]]
    results = [_result(each, fixture.names, tournament) for each in played]
    if not results or not (play := row.entry.play):
        unread = "Its photo shows no game." if not row.entry.play else "Its sheet shows no shot."
        return replace(
            fixture, note="Tap whose half is whose." if row.entry.play and not row.sheet.credit.half_of_a else unread
        )
    is_over = play.outcome.state in ("won", "draw")
    calls = play.calls if is_over or tournament.time_up == "draw" else _calls_on_shapes(play)
    is_accepted = all(each.sheet.credit.accepted for each in (played if len(set(results)) > 1 else [row]))
    doubt = (len(set(results)) > 1 and DISAGREE) or play.caveat or (NEAR_ON_SHAPES if calls else None)
    notes = [*([] if is_over else [_time_up(play, tournament)]), *play.changes]
    notes += ["Sent from a guest's phone."] * row.sheet.credit.from_guest
    notes += ["The names were swapped on its sheet."] * (half_of_a(row, fixture.names) != row.sheet.credit.half_of_a)
    fixture = replace(fixture, result=results[0], note=" ".join(notes) or None)
    return fixture if is_accepted else replace(fixture, doubt=doubt, calls=calls)


def _time_up(play: Play, tournament: Tournament) -> str:
    left = sorted((half.shapes_left for half in play.halves.values()), reverse=True)
    return "Unfinished." if tournament.time_up == "draw" else f"Decided by the shapes left, {left[0]} to {left[1]}."


def _result(row: Row, names: tuple[str, str], tournament: Tournament) -> Entered:
    winner: Player | None = None
    if play := row.entry.play:
        on_shapes = winner_as_played(play.outcome, *(play.halves[player].shapes_left for player in PLAYERS))
        winner = on_shapes if tournament.time_up == "shapes" else play.outcome.winner
    return "draw" if winner is None else "A" if winner == half_of_a(row, names) else "B"


def _calls_on_shapes(play: Play) -> tuple[DoubtfulCall, ...]:
    """Those that could end the game, and those that the lead rests on if there are enough of them to undo it."""
    leader = max(PLAYERS, key=lambda player: play.halves[player].shapes_left)
    lead = play.halves[leader].shapes_left - play.halves[opponent(leader)].shapes_left
    props = [call for call in play.contested if not lead or call.favours == leader]
    return tuple(call for call in play.contested if call in play.calls or (call in props and len(props) >= lead))
