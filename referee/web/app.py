"""The whole application: the page, the API, and the answers to what goes wrong."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from functools import partial
from importlib.metadata import version
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from referee.common.errors import RefereeError, StorageError
from referee.common.printable import printable
from referee.game.rules import RULE_SETS
from referee.report.failure import Failure
from referee.report.verdict import SCHEMA
from referee.service.library import Library
from referee.service.reporting import LONGEST_NOTE
from referee.service.settings import LONGEST_NAME
from referee.storage.links import Links
from referee.storage.scoreboards import ScoreboardTokens
from referee.tournament.piles import Piles
from referee.tournament.rounds.keeping import Tournaments
from referee.web.access import ABOUT_PATH, HEALTH_PATH, NOBODY, Sharing, Visitor
from referee.web.bodies import MOST_PHOTO_BYTES, TOO_LARGE, source_of
from referee.web.documents import error_dict
from referee.web.errors import HTTP_STATUS, BusyError
from referee.web.gate import Gate
from referee.web.health import check_health
from referee.web.keeping import keeping_routes
from referee.web.limits import Limits
from referee.web.live.routes import LiveRoutes
from referee.web.live.tables import Tables
from referee.web.own_data import own_data_routes
from referee.web.page_files import page_routes
from referee.web.pile.routes import pile_routes
from referee.web.play.routes import play_routes
from referee.web.printing.routes import printing_routes
from referee.web.routes import GameRoutes
from referee.web.sharing import invitation_dict, sharing_routes
from referee.web.tournament.routes import TournamentRoutes
from referee.web.wording import for_page
from referee.web.workers import Workers

CHORES_S = 600  # so the newest backup lacks at most ten minutes of changes


def make_app(library: Library, tables: Tables, sharing: Sharing | None = None, limits: Limits | None = None) -> ASGIApp:
    """The application for the games in a library, and for those in play."""
    workers, links = Workers(library, limits or Limits()), ScoreboardTokens(library.database)
    tournaments = Tournaments(Piles(library))

    def passes(kind: str, token: str) -> str | None:
        if kind == "scoreboard":
            return links.owner_of(token)
        if kind == "room":
            return NOBODY if any(tournaments.opened_by(token, use) for use in ("room", "season")) else None
        return Links(library.database).game_of(token) and NOBODY

    async def about(request: Request) -> Response:
        return JSONResponse(_about(request.state.visitor, sharing, library.life))

    async def health(request: Request) -> Response:
        await workers.database_pool.run(partial(check_health, library))
        return JSONResponse({"status": "ok"}, headers={"cache-control": "no-store"})

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        rounds = [asyncio.create_task(work) for work in (tables.tend(), _do_chores(library))]
        yield
        for task in rounds:
            task.cancel()
        workers.close()
        await asyncio.to_thread(library.tend)

    routes = [
        Route(HEALTH_PATH, health),
        Route(ABOUT_PATH, about),
        *GameRoutes(library, workers).routes(),
        *LiveRoutes(library, workers, tables, links, sharing).routes(),
        *keeping_routes(library, workers),
        *pile_routes(tournaments.piles, workers),
        *TournamentRoutes(tournaments, workers, sharing).routes(),
        *play_routes(library, workers),
        *printing_routes(workers, sharing.link if sharing and sharing.is_public else None),
        *sharing_routes(library, workers, sharing),
        *own_data_routes(library, workers, tables),
        *page_routes(),
    ]
    handlers = dict.fromkeys((RefereeError, HTTPException, OSError, Exception), _failed)
    return Gate(Starlette(routes=routes, exception_handlers=handlers, lifespan=lifespan), sharing, passes)


async def _do_chores(library: Library) -> None:
    while True:
        await asyncio.sleep(CHORES_S)
        await asyncio.to_thread(library.tend)


def _about(visitor: Visitor, sharing: Sharing | None, life: timedelta | None) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "version": version("paper-referee"),
        "role": "host" if visitor.is_host else "guest",
        "rules": [{"name": r.name, "title": r.title, "hit_rule": r.hit_rule} for r in RULE_SETS.values()],
        "most_photo_bytes": MOST_PHOTO_BYTES,
        "page": {
            "invitation": invitation_dict(sharing) if sharing and visitor.is_host else None,
            "is_shared": sharing is not None,
            "contact": sharing and sharing.contact,
            "kept_days": life and life.days,
            "secure_port": sharing and sharing.secure_port,
            "too_large": TOO_LARGE,
            "longest_name": LONGEST_NAME,
            "longest_note": LONGEST_NOTE,
        },
    }


async def _failed(request: Request, error: Exception) -> Response:
    """Every failure has the same JSON. A fault of the referee's own is also logged, by the server."""
    if isinstance(error, OSError):
        error = StorageError.of(error)
    if isinstance(error, RefereeError):
        code, status, message = error.code, HTTP_STATUS[error.code], for_page(Failure.of(error))
    elif isinstance(error, HTTPException):
        code, status = "not-found" if error.status_code == 404 else "usage", error.status_code
        message = f"{error.detail}: the referee has no such request."
    else:
        code, status, message = (
            "fault",
            500,
            "The referee failed at this, through a fault of its own. Nothing was lost.",
        )
    headers = {"retry-after": str(error.wait_s)} if isinstance(error, BusyError) else None
    return JSONResponse(error_dict(code, printable(message), source_of(request)), status, headers)
