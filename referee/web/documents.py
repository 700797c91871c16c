"""The JSON of the HTTP API. `docs/http.md` says which of it programs may rely on."""

from typing import Any

from referee.errors import NoGameError
from referee.game.board import PLAYERS
from referee.report import words
from referee.report.data import spot_dict, verdict_of
from referee.verdict import SCHEMA
from referee.web.games import Ruled
from referee.web.page_data import headline, page_dict
from referee.web.settings import settings_dict
from referee.web.store.database import Entry


def error_dict(code: str, message: str, source: str | None = None) -> dict[str, Any]:
    """The object that stands for a verdict that could not be given, and for any failed request."""
    return {"schema": SCHEMA, "source": source, "error": {"code": code, "message": message}}


def verdict_dict(ruled: Ruled) -> dict[str, Any]:
    """What `referee judge --json` prints: a verdict, the answer for a lone mark, or why there is no game."""
    game, sight = ruled.game, ruled.game.step.sight
    if ruled.case:
        return verdict_of(ruled.case).to_dict()
    if ruled.spot:
        return spot_dict(ruled.spot, ruled.spot_rulings, game.source)
    return error_dict(NoGameError.code, str(sight.reading.why_no_game), game.source)


def pending_list(ruled: Ruled) -> list[dict[str, Any]]:
    """The dots that wait for a fold."""
    step = ruled.game.step
    return [
        {
            "id": shot.id,
            "by": shot.by,
            "dot_px": step.sight.reading.sheet_map.to_px(shot.dot.centre_mm).round(1).tolist(),
        }
        for shot in step.pending_shots
    ]


def game_dict(ruled: Ruled) -> dict[str, Any]:
    """A whole game."""
    game, step = ruled.game, ruled.game.step
    return {
        "schema": SCHEMA,
        "id": game.id,
        "added_at": game.added_at,
        "settings": settings_dict(game.settings),
        "photo": {"number": step.sight.number, "size_px": list(step.sight.photo.size_px)},
        "verdict": verdict_dict(ruled),
        "new": [name for name in step.sight.new if name not in step.corrections.dropped],
        "pending": pending_list(ruled),
        "undo": step.action if game.depth else None,
        "page": page_dict(ruled),
    }


def summary_dict(ruled: Ruled) -> dict[str, Any]:
    """What a list says of a game. It is stored, so that listing rules on nothing."""
    if (case := ruled.case) is None:
        return {"headline": headline(ruled), "players": [], "state": None}
    players = [case.players.titles[player] for player in PLAYERS]
    return {"headline": words.headline(case), "players": players, "state": case.judgement.outcome.state}


def entry_dict(entry: Entry) -> dict[str, Any]:
    """A game in a list."""
    times = {"added_at": entry.added_at, "changed_at": entry.changed_at}
    return {"id": entry.id, "source": entry.source, **times, **entry.summary}
