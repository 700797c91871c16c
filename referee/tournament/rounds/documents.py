"""A tournament as JSON. `docs/reference/tournaments.md` says what programs may rely on."""

from referee.report.verdict import SCHEMA, Json
from referee.tournament.rounds.collecting import Receipt
from referee.tournament.rounds.fixtures import Fixture
from referee.tournament.rounds.state import State


def match_dict(fixture: Fixture) -> Json:
    """One table."""
    a, b = fixture.names
    winner = None if fixture.winner is None else a if fixture.winner == fixture.match.a else b
    result = {"result": fixture.result, "winner": winner, "headline": fixture.headline}
    return {
        "table": fixture.table,
        "A": a,
        "B": b,
        "starts": "A",
        **result,
        "note": fixture.note,
        "doubt": fixture.doubt,
    }


def round_dict(state: State, number: int) -> Json:
    """Give a round's pairings, with their results so far."""
    matches, byes = list(map(match_dict, state.rounds[number - 1])), state.byes(number)
    return {"schema": SCHEMA, "round": number, "matches": matches, "bye": next(iter(byes), None), "byes": byes}


def standings_dict(state: State) -> Json:
    """The standings, and how things stand."""
    things = {"round": len(state.rounds), "over": state.is_over, "headline": state.headline}
    return {"schema": SCHEMA, "name": state.pile.title, **things, "standings": state.standings.to_dicts()}


def change_dict(state: State) -> Json:
    """The standings, with the last change in words."""
    return standings_dict(state) | {"change": state.tournament.changes[-1].words}


def receipt_dict(source: str, receipt: Receipt) -> Json:
    """What became of one sheet that was added."""
    fixture, failure = receipt.fixture, receipt.failure
    record = failure.to_dict(source) if failure else {"schema": SCHEMA, "source": source}
    return record | {
        "label": receipt.row and receipt.row.sheet.label,
        "round": fixture and fixture.round,
        "match": fixture and match_dict(fixture),
        "message": receipt.words,
    }
