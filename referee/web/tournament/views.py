"""All that the page shows of a tournament, so that it needs no rules of its own."""

from typing import get_args

from referee.game.board import PLAYERS
from referee.game.wording import counted
from referee.report.verdict import Json
from referee.storage.records import KeptPile, now
from referee.storage.tournaments import Entered
from referee.tournament.rounds.documents import match_dict
from referee.tournament.rounds.fixtures import Fixture, result_words
from referee.tournament.rounds.papers import regulations
from referee.tournament.rounds.season import Season
from referee.tournament.rounds.state import SYSTEMS, State
from referee.tournament.scorer import Row
from referee.tournament.seats import folded
from referee.web.pile.documents import matters_of, table_dict


def listed_dict(pile: KeptPile) -> Json:
    """A tournament in a list."""
    tournament = State(pile).tournament
    size = f"{SYSTEMS[tournament.system]}, {counted(len(tournament.entrants), 'player')}"
    return {"id": pile.id, "title": pile.title, "added_at": pile.added_at, "size": size, "season": tournament.season}


def room_view(state: State) -> Json:
    """Give what anyone with the projector's link may see, which leads to no photo."""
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
        **table_dict(state.standings),
    }


def organiser_view(state: State) -> Json:
    """Give the projector's view, with every round and all that can be changed."""
    tournament, number = state.tournament, len(state.rounds) + 1
    return room_view(state) | {
        "id": state.pile.id,
        "terms": regulations(state),
        "is_finished": tournament.finished,
        "can_play_off": bool(state.to_play_off) and not state.is_over,
        "alerts": state.alerts,
        "can_pair": not state.hindrance and not state.is_over and state.pairing.has_more(),
        "options": {"time_up": tournament.time_up, "close_calls": tournament.close_calls, "season": tournament.season}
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
                "calls": matters_of(each.rows[0].entry.play, each.calls, each.doubt),
                "doubtful": bool(each.doubt),
            }
            for each in state.fixtures.values()
            if each.rows and each.result
        ],
        "changes": [vars(change) for change in tournament.changes[::-1]],
    }


def season_room_view(season: Season) -> Json:
    """Show a season as the projector shows an event, with its events in place of the tables."""
    return {
        "title": season.title,
        "revision": " ".join(f"{event.pile.id}.{event.revision}" for event in season.events),
        "headline": season.headline,
        "tables": [],
        "byes": [],
        "events": [{"title": event.pile.title, "headline": event.headline} for event in season.events[::-1]],
        **table_dict(season.standings),
    }


def season_view(season: Season) -> Json:
    """Show the organiser the same, with a way to each event, and each player's games."""
    events = [listed_dict(event.pile) | {"headline": event.headline} for event in season.events[::-1]]
    players = [season.history(line.name) for line in season.standings.lines]
    return season_room_view(season) | {"events": events, "notices": season.notices, "players": players}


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
