"""The whole application: the page, the API, and the answers to what goes wrong."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import segno
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from referee.errors import RefereeError, StorageError
from referee.failure import Failure
from referee.game.rules import RULE_SETS
from referee.printable import printable
from referee.service.case_file import LONGEST_NOTE
from referee.service.library import Library
from referee.service.settings import LONGEST_NAME
from referee.storage.scoreboards import ScoreboardTokens
from referee.verdict import SCHEMA
from referee.web.access import Sharing, Visitor
from referee.web.bodies import MOST_PHOTO_BYTES, TOO_LARGE
from referee.web.documents import error_dict
from referee.web.errors import HTTP_STATUS
from referee.web.gate import Gate
from referee.web.keeping import keeping_routes
from referee.web.live.routes import LiveRoutes
from referee.web.live.tables import Tables
from referee.web.pile.routes import pile_routes
from referee.web.play.routes import play_routes
from referee.web.printing.routes import printing_routes
from referee.web.routes import GameRoutes
from referee.web.wording import for_page
from referee.web.workers import Workers

STATIC = Path(__file__).parent / "static"
FONTS = Path(__file__).parents[1] / "report" / "picture" / "fonts"  # the page is set in the picture's type
# Windows takes these from its registry, where they are often wrong, and browsers then refuse the files.
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".otf": "font/otf"}
CHORES_S = 600  # so the newest backup lacks at most ten minutes of changes


def make_app(library: Library, tables: Tables, sharing: Sharing | None = None) -> ASGIApp:
    """The application for the games in a library, and for those in play."""
    workers, links = Workers(), ScoreboardTokens(library.database)
    for suffix, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)

    async def page(request: Request) -> Response:
        return FileResponse(STATIC / "index.html")

    async def scoreboard(request: Request) -> Response:
        return FileResponse(STATIC / "scoreboard.html")

    async def about(request: Request) -> Response:
        return JSONResponse(_about(request.state.visitor, sharing))

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        rounds = [asyncio.create_task(work) for work in (tables.tend(), _do_chores(library))]
        yield
        for task in rounds:
            task.cancel()
        workers.close()
        await asyncio.to_thread(library.tend)

    routes = [
        Route("/", page),
        Route("/scoreboard/{token}", scoreboard),
        Route("/api/about", about),
        *GameRoutes(library, workers).routes(),
        *LiveRoutes(library, workers, tables, links, sharing).routes(),
        *keeping_routes(library, workers),
        *pile_routes(library, workers),
        *play_routes(library, workers),
        *printing_routes(library, workers),
        Mount("/static", StaticFiles(directory=STATIC)),
        Mount("/fonts", StaticFiles(directory=FONTS)),
    ]
    handlers = dict.fromkeys((RefereeError, HTTPException, OSError, Exception), _failed)
    return Gate(Starlette(routes=routes, exception_handlers=handlers, lifespan=lifespan), sharing, links)


async def _do_chores(library: Library) -> None:
    while True:
        await asyncio.sleep(CHORES_S)
        await asyncio.to_thread(library.tend)


def _about(visitor: Visitor, sharing: Sharing | None) -> dict[str, Any]:
    invitation = None
    if sharing and visitor.is_host:
        invitation = {"link": sharing.link, "qr": segno.make_qr(sharing.link).svg_data_uri(scale=8, light="#fff")}
    return {
        "schema": SCHEMA,
        "version": version("paper-referee"),
        "role": "host" if visitor.is_host else "guest",
        "rules": [{"name": r.name, "title": r.title, "hit_rule": r.hit_rule} for r in RULE_SETS.values()],
        "most_photo_bytes": MOST_PHOTO_BYTES,
        "page": {
            "invitation": invitation,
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
    return JSONResponse(error_dict(code, message, printable(request.query_params.get("source", "")) or None), status)
