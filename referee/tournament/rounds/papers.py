"""A tournament's files: a round's boards, the certificates, and the two reports."""

from collections.abc import Callable
from functools import lru_cache, partial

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
from referee.tournament.spreadsheet import encode_rows
from referee.tournament.standings import Outing, Standing

SLANTS_DEG = 10, 25  # near enough to level that the upper half is the one that a verdict calls A
MATCH_COLUMNS = ("Round", "Table", "Starts", "Against", "Result", "Notes")
PLACES = {1: "First place", 2: "Second place", 3: "Third place"}


_dealt = lru_cache(maxsize=1024)(deal)


def files_of(state: State, separator: str = ",") -> dict[str, Callable[[], bytes]]:
    """Give what makes each of a tournament's files, by its usual name."""
    return {
        "boards.pdf": partial(boards_pdf, state),
        "results.csv": partial(results_csv, state, separator),
        "results.html": partial(results_html, state),
        "certificates.pdf": partial(certificates_pdf, state),
    }


def deal_of(state: State, fixture: Fixture) -> Deal:
    """Deal a match's board, which is the same each time and no other match's, not even after a swap."""
    tournament, rules = state.tournament, RULE_SETS[state.pile.settings["rules"]]
    seed = tournament.drawn("board", fixture.code)[:16]
    angle = 0 if rules.level_fold else SLANTS_DEG[0] + int(seed, 16) % (SLANTS_DEG[1] - SLANTS_DEG[0])
    return _dealt(seed, rules, tournament.shapes, PAPERS_MM[tournament.paper], "medium", angle)


def board_of(state: State, fixture: Fixture) -> tuple[Deal, Page]:
    """A match's shapes, and their page."""
    dealt = deal_of(state, fixture)
    return dealt, match_page(dealt, state.pile.title, fixture.round, fixture.table, fixture.names, fixture.code)


def boards_pdf(state: State, number: int | None = None) -> bytes:
    """Print a round, by default the last: every table, or its play-offs while any is out. Raises `UsageError`."""
    number = len(state.rounds) if number is None else number
    if not (0 < number <= len(state.rounds) and state.rounds[number - 1]):
        raise UsageError("That round has not been paired, or has no match.")
    play_offs = [fixture for fixture in state.rounds[number - 1] if fixture.match.play_offs and not fixture.result]
    return pdf([board_of(state, fixture)[1] for fixture in play_offs or state.rounds[number - 1]])


def certificates_pdf(state: State) -> bytes:
    """A page for each player who has played. Only the first three places are named. Raises `UsageError`."""
    if not state.is_over:
        raise UsageError(f"Certificates are for the end, and the tournament is not over. {state.headline}")
    paper_mm, pages = PAPERS_MM[state.tournament.paper], []
    for line in state.standings.lines:
        if line.points or line.played:
            details = f"{_feat(line, len(state.rounds))}. {state.pile.added_at[:10]}"
            award = PLACES.get(line.place or 0, "For taking part")
            pages.append(certificate(paper_mm, state.pile.title, line.name, award, details))
    return pdf(pages)


def _feat(line: Standing, rounds: int) -> str:
    if not (stage := str(line.details.get("Reached", "")).lower()):
        return f"{counted(line.points, 'point')} in {counted(rounds, 'round')}"
    return "Won the knockout" if stage == "winner" else f"Reached {'the ' * stage.endswith('final')}{stage}"


def regulations(state: State) -> str:
    """How it is played."""
    tournament, rules = state.tournament, RULE_SETS[state.pile.settings["rules"]]
    rounds = f", {counted(tournament.planned, 'round')}" * bool(tournament.planned)
    options = f"{OPTIONS[tournament.time_up]} {OPTIONS[tournament.close_calls]}"
    return f"{SYSTEMS[tournament.system]}{rounds}. {rules.title} rules. {options}"


def results_csv(state: State, separator: str = ",") -> bytes:
    """The standings, and under them every match."""
    matches = [
        (str(each.round), str(each.table), *each.names, each.headline, " ".join(filter(None, (each.note, each.doubt))))
        for each in state.fixtures.values()
    ]
    notes = (state.headline,), (regulations(state),), (state.standings.ranking,)
    return encode_rows([*state.standings.spreadsheet_rows, (), MATCH_COLUMNS, *matches, (), *notes], separator)


def results_html(state: State) -> bytes:
    """One page to print, with the cross-table or the bracket."""
    parts = {"state": state, "title": state.pile.title, "terms": regulations(state)}
    return template("rounds/report.html").render(parts, cross=_cross_table(state), bracket=_bracket(state)).encode()


def _cross_table(state: State) -> list[tuple[str, ...]]:
    numbers = {line.player: number for number, line in enumerate(state.standings.lines, 1)}

    def cell(outing: Outing) -> str:
        if outing.opponent is None:
            return "–" if outing.kind == "absent" else "bye"
        result = "v" if outing.kind == "out" else "LDW"[outing.points] + "F" * (outing.kind == "forfeit")
        return f"{result}\xa0{numbers[outing.opponent]}"

    rows = [
        (str(numbers[line.player]), line.name, *map(cell, state.cross_table.outings[line.player]), str(line.points))
        for line in state.standings.lines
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
