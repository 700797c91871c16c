"""All that the page shows of a tournament, so that it needs no rules of its own."""

from typing import get_args

from referee.game.board import PLAYERS
from referee.game.wording import counted
from referee.report.verdict import Json
from referee.storage.records import KeptPile, now
from referee.storage.tournaments import Entered
from referee.tournament.rounds.documents import match_dict
from referee.tournament.rounds.fixtures import Fixture, result_words
from referee.tournament.rounds.papers import terms_of
from referee.tournament.rounds.state import SYSTEMS, State
from referee.tournament.scorer import Row
from referee.tournament.seats import folded


def listed_dict(pile: KeptPile) -> Json:
    """A tournament in a list."""
    tournament = State(pile).tournament
    size = f"{SYSTEMS[tournament.system]}, {counted(len(tournament.entrants), 'player')}"
    return {"id": pile.id, "title": pile.title, "added_at": pile.added_at, "size": size}


def room_view(state: State) -> Json:
    """For anyone who has the projector's link. It leads to no photo."""
    tables = [
        {key: match[key] for key in ("table", "A", "B", "headline", "result")} | {"doubt": bool(match["doubt"])}
        for match in map(match_dict, state.rounds[-1] if state.rounds else ())
    ]
    return {
        "title": state.pile.title,
        "revision": state.revision,
        "headline": state.headline,
        "round": len(state.rounds),
        "tables": tables,
        "byes": state.byes(len(state.rounds)) if state.rounds else [],
        "is_over": state.is_over,
        "clock_ends": state.tournament.clock_ends if state.out else None,
        "now": now(),  # a projector's own clock may be wrong
        "columns": state.columns,
        "standings": [
            {"player": folded(line.name), "cells": cells}
            for line, cells in zip(state.standings, state.cells, strict=True)
        ],
    }


def organiser_view(state: State) -> Json:
    """The same, with every round and all that can be changed."""
    tournament, number = state.tournament, len(state.rounds) + 1
    return room_view(state) | {
        "id": state.pile.id,
        "terms": terms_of(state),
        "tie_breaks": state.ranking,
        "alerts": state.alerts,
        "can_pair": not state.hindrance and not state.is_over and state.pairing.has_more(),
        "options": {"time_up": tournament.time_up, "close_calls": tournament.close_calls}
        | ({"rounds": tournament.planned} if tournament.system != "knockout" else {}),
        "rounds": [
            {"matches": list(map(_match, fixtures)), "byes": state.byes(place)}
            for place, fixtures in enumerate(state.rounds, 1)
        ],
        "players": [
            {
                "name": each.name,
                "presence": "left" if each.has_left else "sits-out" if each.sits_out == number else "in",
            }
            for each in tournament.entrants
        ],
        "uncredited": list(map(_sheet, state.uncredited)),
        # In the form that the pile's dialog of calls takes.
        "sheets": [
            {
                "id": each.rows[0].sheet.id,
                "label": each.title,
                "headline": each.headline,
                "status": "counted",
                "players": list(map(folded, each.names)),
                "calls": [call.id for call in each.calls],
                "doubtful": bool(each.doubt),
            }
            for each in state.fixtures.values()
            if each.rows and each.result
        ],
        "changes": [vars(change) for change in tournament.changes[::-1]],
    }


def _match(fixture: Fixture) -> Json:
    choices = [{"value": each, "label": result_words(each, fixture.names)} for each in get_args(Entered)]
    sheets = list(map(_sheet, fixture.rows))
    return match_dict(fixture) | {
        "round": fixture.round,
        "entered": fixture.match.entered or "",
        "choices": choices,
        "sheets": sheets,
    }


def _sheet(row: Row) -> Json:
    found, play = row.entry.found, row.entry.play
    halves = [{"id": p, "place": play.halves[p].place, "pen": play.halves[p].pen} for p in PLAYERS] if play else []
    why = "Its match is not known." if play else getattr(found, "message", "")
    return {"id": row.sheet.id, "label": row.sheet.label, "sight": row.observation, "why": why, "halves": halves}
