"""The JSON of the HTTP API. `docs/reference/http.md` says which of it programs may rely on."""

from dataclasses import asdict
from typing import Any

from referee.report.verdict import SCHEMA
from referee.service.documents import verdict_dict
from referee.service.games import RuledGame
from referee.service.settings import settings_dict
from referee.storage.games import Listing
from referee.web.page_data import page_dict


def error_dict(code: str, message: str, source: str | None = None) -> dict[str, Any]:
    """The object that stands for a verdict that could not be given, and for any failed request."""
    return {"schema": SCHEMA, "source": source, "error": {"code": code, "message": message}}


def game_dict(ruled: RuledGame) -> dict[str, Any]:
    """A whole game."""
    game, step = ruled.game, ruled.game.step
    return {
        "schema": SCHEMA,
        "id": game.id,
        "added_at": game.added_at,
        "settings": settings_dict(game.settings),
        "photo": {"number": step.observation.number, "size_px": list(step.observation.photo.size_px)},
        "sheets": list(step.observation.neighbours) or [game.id],
        "verdict": (verdict := verdict_dict(ruled)),
        "new": [name for name in step.observation.new if name not in step.corrections.dropped],
        "pending": verdict.get("pending", []),
        "undo": step.action if game.can_undo else None,
        "redo": game.redo,
        "page": page_dict(ruled),
    }


def entry_dict(entry: Listing) -> dict[str, Any]:
    """A game in a list."""
    times = {"added_at": entry.added_at, "changed_at": entry.changed_at, "expires_at": entry.expires_at}
    return {"id": entry.id, "source": entry.source, **times, **asdict(entry.summary), "pile": entry.pile}
