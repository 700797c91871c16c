"""A tournament's files: a round's boards, the certificates, and the two reports."""

from functools import lru_cache

from referee.common.errors import UsageError
from referee.game.printed import PAPERS_MM
from referee.game.rules import RULE_SETS
from referee.game.wording import counted
from referee.play.dealing import Deal, deal
from referee.report.printing.formats import pdf
from referee.report.printing.page import Page
from referee.report.printing.tournament import certificate, match_page
from referee.tournament.page import template
from referee.tournament.rounds.edits import OPTIONS
from referee.tournament.rounds.fixtures import Fixture
from referee.tournament.rounds.state import SYSTEMS, State
from referee.tournament.rounds.tie_breaks import Outing
from referee.tournament.spreadsheet import encode_rows

SLANTS_DEG = 10, 25  # near enough to level that the upper half is the one that a verdict calls A
MATCH_COLUMNS = ("Round", "Table", "Starts", "Against", "Result", "Notes")
PLACES = {1: "First place", 2: "Second place", 3: "Third place"}


_dealt = lru_cache(maxsize=1024)(deal)


def deal_of(state: State, fixture: Fixture) -> Deal:
    """The same each time. No two matches have the same, not even at one table after a swap."""
    tournament, rules = state.tournament, RULE_SETS[state.pile.settings["rules"]]
    seed = tournament.drawn("board", fixture.code)[:16]
    angle = 0 if rules.level_fold else SLANTS_DEG[0] + int(seed, 16) % (SLANTS_DEG[1] - SLANTS_DEG[0])
    return _dealt(seed, rules, tournament.shapes, PAPERS_MM[tournament.paper], "medium", angle)


def board_of(state: State, fixture: Fixture) -> tuple[Deal, Page]:
    """A match's shapes, and their page."""
    dealt = deal_of(state, fixture)
    return dealt, match_page(dealt, state.pile.title, fixture.round, fixture.table, fixture.names, fixture.code)


def boards_pdf(state: State, number: int | None = None) -> bytes:
    """A page for each table of a round, by default the last. Raises `UsageError`."""
    number = len(state.rounds) if number is None else number
    if not (0 < number <= len(state.rounds) and state.rounds[number - 1]):
        raise UsageError("That round has not been paired, or has no match.")
    return pdf([board_of(state, fixture)[1] for fixture in state.rounds[number - 1]])


def certificates_pdf(state: State) -> bytes:
    """A page for each player who has played. Only the first three places are named. Raises `UsageError`."""
    if not state.is_over:
        raise UsageError(f"Certificates are for the end, and the tournament is not over. {state.headline}")
    paper_mm, pages = PAPERS_MM[state.tournament.paper], []
    for line in state.standings:
        if line.points or sum(line.record):
            details = (
                f"{counted(line.points, 'point')} in {counted(len(state.rounds), 'round')}. {state.pile.added_at[:10]}"
            )
            pages.append(
                certificate(paper_mm, state.pile.title, line.name, PLACES.get(line.place, "For taking part"), details)
            )
    return pdf(pages)


def terms_of(state: State) -> str:
    """How it is played."""
    tournament, rules = state.tournament, RULE_SETS[state.pile.settings["rules"]]
    rounds = f", {counted(tournament.planned, 'round')}" * bool(tournament.planned)
    options = f"{OPTIONS[tournament.time_up]} {OPTIONS[tournament.close_calls]}"
    return f"{SYSTEMS[tournament.system]}{rounds}. {rules.title} rules. {options}"


def results_csv(state: State, separator: str = ",") -> bytes:
    """The standings, and under them every match. Points are plain numbers here."""
    lines = [
        (*cells[:6], str(line.points), *cells[7:], "yes" * line.provisional)
        for line, cells in zip(state.standings, state.cells, strict=True)
    ]
    matches = [
        (str(each.round), str(each.table), *each.names, each.headline, " ".join(filter(None, (each.note, each.doubt))))
        for each in state.fixtures.values()
    ]
    notes = (state.headline,), (terms_of(state),), (state.ranking,)
    return encode_rows([(*state.columns, "In doubt"), *lines, (), MATCH_COLUMNS, *matches, (), *notes], separator)


def results_html(state: State) -> bytes:
    """One page to print, with the cross-table or the bracket."""
    parts = {"state": state, "title": state.pile.title, "terms": terms_of(state)}
    return template("rounds/report.html").render(parts, cross=_cross_table(state), bracket=_bracket(state)).encode()


def _cross_table(state: State) -> list[tuple[str, ...]]:
    numbers = {line.player: number for number, line in enumerate(state.standings, 1)}

    def cell(outing: Outing) -> str:
        if outing.opponent is None:
            return "bye" if outing.kind == "bye" else "–"
        result = "v" if outing.kind == "out" else "LDW"[outing.points] + "F" * (outing.kind == "forfeit")
        return f"{result}\xa0{numbers[outing.opponent]}"

    rows = [
        (str(numbers[line.player]), line.name, *map(cell, state.cross_table.outings[line.player]), str(line.points))
        for line in state.standings
    ]
    return [("No.", "Player", *(f"R{number}" for number in range(1, len(state.rounds) + 1)), "Points"), *rows]


def _bracket(state: State) -> list[list[list[tuple[str, bool]]]]:
    """For each round and slot, each name and whether it went through."""
    entrants, outings = state.tournament.entrants, state.cross_table.outings
    return [
        [
            [("bye", False) if p is None else (entrants[p].name, outings[p][index].points > 1) for p in (m.a, m.b)]
            for m in sorted(matches, key=lambda match: match.slot)
        ]
        for index, matches in enumerate(state.tournament.rounds)
    ]
