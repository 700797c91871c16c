"""The page's own routes for live play."""

import asyncio
import re
import time
from collections.abc import Callable

import cv2
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.common.errors import NotFoundError, TooLargeError, UnreadableError
from referee.game.options import GameOptions
from referee.live.capture.frames import Frame
from referee.report.encoding import encode
from referee.report.verdict import Json
from referee.service import settings
from referee.service.library import Library
from referee.service.recap import as_it_stood, video_of
from referee.storage.scoreboards import ScoreboardTokens
from referee.web.access import Sharing
from referee.web.bodies import BROKEN_OFF, STALLED_S, json_object
from referee.web.live import views
from referee.web.live.decisions import take_decision
from referee.web.live.tables import Tables, TableSlot
from referee.web.page_data import page_dict
from referee.web.routes import KEEP_PICTURE
from referee.web.sharing import base_address, qr_of
from referee.web.workers import Workers

MOST_FRAME_BYTES = 16_000_000  # a noisy frame of the largest size takes about six
FRAME_S = 0.1  # the answer to a frame waits so long, since a hidden tab's own timers tick only once a second
LONGEST_WAIT_S, POLL_S = 20.0, 0.05  # for news; and how often a table is asked for it
PREVIEW_PX = 1280
SHOWN_PICTURE = re.compile(r"(sheet|question)\.jpg|[ab]\d+-(mark|dot)\.jpg")


class LiveRoutes:
    """The gate has made the holder of a scoreboard's token a visitor at its owner's table, for its paths alone."""

    def __init__(
        self, library: Library, workers: Workers, tables: Tables, links: ScoreboardTokens, sharing: Sharing | None
    ):
        self._library, self._workers, self._tables = library, workers, tables
        self._links, self._sharing = links, sharing

    def routes(self) -> list[Route]:
        """Each handler at its path."""
        live, scoreboard = "/api/page/live", "/api/page/scoreboard/{token}"
        return [
            Route(live, self._screen, methods=["GET"]),
            Route(live, self._decide, methods=["POST"]),
            Route(f"{live}/cameras/{{camera}}", self._connect, methods=["PUT"]),
            Route(f"{live}/cameras/{{camera}}", self._frame, methods=["POST"]),
            Route(f"{live}/frame.jpg", self._preview, methods=["GET"]),
            Route(f"{live}/link", self._link, methods=["POST"]),
            Route(f"{live}/pictures/{{name}}", self._picture, methods=["GET"]),
            Route(scoreboard, self._scoreboard, methods=["GET"]),
            Route(f"{scoreboard}/pictures/{{name}}", self._picture, methods=["GET"]),
            Route("/api/page/games/{game}/after/{count:int}", self._as_it_stood, methods=["GET"]),
            Route("/api/games/{game}/recap.mp4", self._recap, methods=["GET"]),
        ]

    async def _place(self, request: Request) -> TableSlot:
        return await self._tables.of(request.state.visitor.owner)

    async def _screen(self, request: Request) -> Response:
        return await self._next_view(request, views.screen_view, with_guide=True)

    async def _scoreboard(self, request: Request) -> Response:
        return await self._next_view(request, views.scoreboard_view, with_guide=False)

    async def _next_view(self, request: Request, view: Callable[[TableSlot], Json], *, with_guide: bool) -> Response:
        """It waits until the view differs from the one that the page has. 204 says that it still does not."""
        end_s = time.monotonic() + LONGEST_WAIT_S
        await asyncio.to_thread((await self._place(request)).table.catch_up)
        while True:
            place = await self._place(request)
            if views.version(place, with_guide=with_guide) != request.query_params.get("after"):
                break
            if self._tables.closing or time.monotonic() > end_s:
                return Response(status_code=204)
            await asyncio.sleep(POLL_S)
        if (token := request.path_params.get("token")) and not self._links.owner_of(token):  # replaced meanwhile
            return Response(status_code=204)
        return await self._workers.database_pool.run(lambda: JSONResponse(view(place)))

    async def _decide(self, request: Request) -> Response:
        word, place = await json_object(request), await self._place(request)
        place.used_s = time.monotonic()
        await asyncio.to_thread(
            take_decision, place, word
        )  # it may wait for a keyframe, which the database's pool must not
        return await self._workers.database_pool.run(lambda: JSONResponse(views.screen_view(place)))

    async def _connect(self, request: Request) -> Response:
        chosen, place = settings.from_query(request.query_params), await self._place(request)
        await self._workers.require_room(request.state.visitor.owner)
        self._tables.connect(place, request.path_params["camera"], GameOptions(chosen.agreement, chosen.names))
        return Response(status_code=204)

    async def _frame(self, request: Request) -> Response:
        taken_s, jpeg = time.monotonic(), await _frame_bytes(request)
        place = await self._place(request)
        if place.camera != request.path_params["camera"]:
            return JSONResponse({"camera": "other" if place.is_fed else "none"})
        await self._tables.see(place, jpeg, taken_s)
        await asyncio.sleep(taken_s + FRAME_S - time.monotonic() - _encoding_s(request))
        return JSONResponse({"camera": "this"})

    async def _preview(self, request: Request) -> Response:
        place = await self._place(request)
        if not place.has_own_camera or (frame := place.table.frame) is None:
            raise NotFoundError("The referee has no picture of its own to show.")
        return Response(await self._workers.drawing_pool.run(lambda: _reduced(frame)), media_type="image/jpeg")

    async def _link(self, request: Request) -> Response:
        renew, owner = (await json_object(request)).get("renew") is True, request.state.visitor.owner
        token = await self._workers.database_pool.run(lambda: self._links.token_of(owner, renew=renew))
        link = f"{base_address(request, self._sharing)}/scoreboard/{token}"
        return JSONResponse({"link": link, "qr": self._sharing and qr_of(link)})

    async def _picture(self, request: Request) -> Response:
        name, place = request.path_params["name"], await self._place(request)
        if (state := place.table.standing.state) is None or not SHOWN_PICTURE.fullmatch(name):
            raise NotFoundError("This game has no such picture.")
        content = await self._workers.drawing_pool.run(lambda: place.stills.of(state).picture(name))
        return Response(content, 200, {"cache-control": KEEP_PICTURE}, "image/jpeg")

    async def _as_it_stood(self, request: Request) -> Response:
        def page() -> Response:
            game = self._library.games.load(request.path_params["game"], request.state.visitor.limited_to)
            return JSONResponse(page_dict(as_it_stood(game, request.path_params["count"])) | {"pending": []})

        return await self._workers.database_pool.run(page)

    async def _recap(self, request: Request) -> Response:
        def film() -> bytes:
            game = self._library.games.load(request.path_params["game"], request.state.visitor.limited_to)
            return video_of(game, self._library.reader(game.id, game.settings).load(game.step.observation.photo))

        return Response(await self._workers.drawing_pool.run(film), media_type="video/mp4")


async def _frame_bytes(request: Request) -> bytes:
    """A frame shows the room, so it never touches the disk."""
    if int(request.headers.get("content-length", MOST_FRAME_BYTES + 1)) > MOST_FRAME_BYTES:
        raise TooLargeError(f"A frame must state its length, and may have up to {MOST_FRAME_BYTES // 10**6} MB.")
    try:
        jpeg = await asyncio.wait_for(request.body(), STALLED_S)
    except (ClientDisconnect, TimeoutError):
        raise UnreadableError(BROKEN_OFF) from None
    if not jpeg.startswith(b"\xff\xd8"):
        raise UnreadableError("A frame must be a JPEG.")
    return jpeg


def _encoding_s(request: Request) -> float:
    """How long the page took to make this frame, and so will take for the next."""
    found = re.fullmatch(r"\d{1,6}", request.query_params.get("encoding_ms", ""), re.ASCII)
    return int(found[0]) / 1000 if found else 0.0


def _reduced(frame: Frame) -> bytes:
    scale = min(1.0, PREVIEW_PX / max(frame.pixels.shape))
    return encode(cv2.resize(frame.pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), ".jpg")
