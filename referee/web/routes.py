"""The HTTP API for games. `docs/reference/http.md` is its reference."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from referee.common.errors import UsageError
from referee.report.verdict import SCHEMA
from referee.service import edits, settings
from referee.service.documents import verdict_dict
from referee.service.games import RuledGame, as_last_played
from referee.service.library import Library, with_settings
from referee.service.reporting import report_file
from referee.storage.log import KeptGame
from referee.web.bodies import LONGEST_SOURCE, SHARE_PATH, files_in_form, json_object, source_of
from referee.web.documents import entry_dict, game_dict
from referee.web.pictures import picture
from referee.web.preconditions import preconditions_of
from referee.web.workers import WorkerPool, Workers

PHOTO_USES = {"turn": edits.add_turn, "closer": edits.add_closer}
KEEP_PICTURE = "private, max-age=86400"  # for one whose address has a `v` that changes when the picture does


class GameRoutes:
    """The handlers. None of them does slow work itself."""

    def __init__(self, library: Library, workers: Workers) -> None:
        self._library, self._workers = library, workers

    def routes(self) -> list[Route]:
        """Each handler at its path."""
        game = "/api/games/{game}"
        return [
            Route("/api/games", self._list, methods=["GET"]),
            Route("/api/games", self._start, methods=["POST"]),
            Route(SHARE_PATH, self._take_shared, methods=["POST"]),
            Route(game, self._show, methods=["GET"]),
            Route(game, self._change_settings, methods=["PATCH"]),
            Route(game, self._delete, methods=["DELETE"]),
            Route("/api/page/games/{game}/listing", self._listing, methods=["GET"]),
            Route(f"{game}/photos", self._add_photo, methods=["POST"]),
            Route(f"{game}/corrections", self._correct, methods=["POST"]),
            Route(f"{game}/undo", self._undo, methods=["POST"]),
            Route(f"{game}/redo", self._redo, methods=["POST"]),
            Route(f"{game}/verdict", self._verdict, methods=["GET"]),
            Route(f"{game}/case", self._case, methods=["GET"]),
            Route(f"{game}/pictures/{{name}}", self._picture, methods=["GET"]),
        ]

    async def _list(self, request: Request) -> Response:
        owner = request.state.visitor.limited_to
        entries = await self._workers.database_pool.run(lambda: self._library.games.listings(owner))
        return JSONResponse({"schema": SCHEMA, "games": [entry_dict(entry) for entry in entries]})

    async def _listing(self, request: Request) -> Response:
        game_id, owner = request.path_params["game"], request.state.visitor.limited_to
        return JSONResponse(
            entry_dict(await self._workers.database_pool.run(lambda: self._library.games.listing(game_id, owner)))
        )

    async def _start(self, request: Request) -> Response:
        chosen, owner = settings.from_query(request.query_params), request.state.visitor.owner
        source = source_of(request)
        conditions = preconditions_of(request)
        async with self._workers.upload(request) as content:
            return await self._workers.reading_pool.run(
                lambda: _answer(self._library.start(content(), owner, source, chosen, conditions), 201)
            )

    async def _take_shared(self, request: Request) -> Response:
        start, owner = self._library.start, request.state.visitor.owner
        async with self._workers.upload(request) as content:
            form = request.headers.get("content-type", "")
            for name, photo in await self._workers.reading_pool.run(lambda: files_in_form(content(), form)):
                await self._workers.require_room(owner)
                ruled = await self._workers.reading_pool.run(
                    partial(start, photo, owner, name[:LONGEST_SOURCE], settings.from_query({}))
                )
        return RedirectResponse(f"/#game={ruled.game.id}", 303)

    async def _show(self, request: Request) -> Response:
        game_id, owner = request.path_params["game"], request.state.visitor.limited_to
        return await self._workers.database_pool.run(lambda: _answer(self._library.open(game_id, owner)))

    async def _change_settings(self, request: Request) -> Response:
        changes = await json_object(request)
        return await self._change(request, self._workers.database_pool, lambda g: with_settings(g, changes))

    async def _delete(self, request: Request) -> Response:
        game_id, owner = request.path_params["game"], request.state.visitor.limited_to
        async with self._workers.turn_at(game_id):
            await self._workers.database_pool.run(lambda: self._library.delete(game_id, owner))
        return Response(status_code=204)

    async def _add_photo(self, request: Request) -> Response:
        if (edit := PHOTO_USES.get(request.query_params.get("use", ""))) is None:
            raise UsageError('Say what the photo is for: "use" must be turn or closer.')
        async with self._workers.upload(request) as content:
            return await self._change(
                request, self._workers.reading_pool, lambda game: self._library.with_photo(game, content(), edit)
            )

    async def _correct(self, request: Request) -> Response:
        correction = edits.parse(await json_object(request))

        def correct(game: KeptGame) -> KeptGame:
            return self._library.corrected(game, correction)

        if not isinstance(correction, edits.Rereading):
            return await self._change(request, self._workers.database_pool, correct)
        with self._workers.quota.place_in_queue():
            return await self._change(request, self._workers.reading_pool, correct)

    async def _undo(self, request: Request) -> Response:
        return await self._change(request, self._workers.database_pool, self._library.undone)

    async def _redo(self, request: Request) -> Response:
        return await self._change(request, self._workers.database_pool, self._library.redone)

    async def _verdict(self, request: Request) -> Response:
        return await self._workers.database_pool.run(
            lambda: JSONResponse(verdict_dict(RuledGame.of(self._game(request))))
        )

    async def _case(self, request: Request) -> Response:
        shot, _, call = request.query_params.get("call", "").partition("=")

        def pack() -> bytes:
            game = self._game(request)
            if shot:  # in the file alone
                game = self._library.corrected(game, edits.parse({"kind": "call", "id": shot, "call": call}))
            return report_file(
                RuledGame.of(game),
                self._library.reader(game.id, game.settings).load,
                request.query_params.get("note", ""),
            )

        content = await self._workers.drawing_pool.run(pack)
        disposition = f'attachment; filename="ruling-{request.path_params["game"]}.zip"'
        return Response(content, headers={"content-disposition": disposition}, media_type="application/zip")

    async def _picture(self, request: Request) -> Response:
        name = request.path_params["name"]

        def paint() -> bytes:
            game = self._game(request)
            game = as_last_played(game) if name == "sheet.jpg" else game
            return picture(RuledGame.of(game), self._library.reader(game.id, game.settings).load, name)

        content = await self._workers.drawing_pool.run(paint)
        headers = {"cache-control": KEEP_PICTURE} if "v" in request.query_params else None
        return Response(content, 200, headers, "image/png" if PurePosixPath(name).suffix == ".png" else "image/jpeg")

    def _game(self, request: Request) -> KeptGame:
        return self._library.games.load(request.path_params["game"], request.state.visitor.limited_to)

    async def _change(self, request: Request, pool: WorkerPool, edit: Callable[[KeptGame], KeptGame]) -> Response:
        game_id, owner, conditions = (
            request.path_params["game"],
            request.state.visitor.limited_to,
            preconditions_of(request),
        )
        async with self._workers.turn_at(game_id):
            return await pool.run(lambda: _answer(self._library.change(game_id, owner, conditions, edit)))


def _answer(ruled: RuledGame, status: int = 200) -> Response:
    return JSONResponse(game_dict(ruled), status, {"etag": f'"{ruled.game.revision}"'})
