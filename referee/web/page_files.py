"""The files that the page is made of, with those that make it an app on a phone's home screen."""

import hashlib
import json
import mimetypes
from functools import cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

STATIC = Path(__file__).parent / "static"
FONTS = Path(__file__).parents[1] / "report" / "picture" / "fonts"  # the page is set in the picture's type
# Windows takes these from its registry, where they are often wrong, and browsers then refuse the files.
MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".otf": "font/otf",
    ".webmanifest": "application/manifest+json",
}
PAGES = {
    "/": "index.html",
    "/scoreboard/{token}": "scoreboard.html",
    "/room/{token}": "room.html",
    "/shared/{token}": "shared.html",
    "/manifest.webmanifest": "manifest.webmanifest",
}


def page_routes() -> list[BaseRoute]:
    """Each at its path."""
    for suffix, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)

    def sending(path: str, name: str) -> Route:
        async def send(request: Request) -> Response:
            return FileResponse(STATIC / name)

        return Route(path, send)

    async def worker(request: Request) -> Response:
        return Response(_service_worker(), media_type=MEDIA_TYPES[".js"])

    return [
        *(sending(path, name) for path, name in PAGES.items()),
        Route("/worker.js", worker),
        Mount("/static", StaticFiles(directory=STATIC)),
        Mount("/fonts", StaticFiles(directory=FONTS)),
    ]


@cache
def _service_worker() -> str:
    """It is given the files that open the page with no signal, and changes when any does, so that phones renew them."""
    files = sorted(path for path in STATIC.rglob("*") if path.suffix in (".js", ".css", ".svg"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in (*files, STATIC / "index.html"))).hexdigest()
    shell = ["/", "/api/about", *(f"/static/{path.relative_to(STATIC).as_posix()}" for path in files)]
    own = (STATIC / "js" / "service-worker.js").read_text("utf-8")
    return f'const SHELL = {json.dumps(shell)};\nconst VERSION = "shell-{digest[:16]}";\n{own}'
