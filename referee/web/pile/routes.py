"""The routes behind the pile's screen. They serve only the bundled page."""

from collections.abc import Callable
from contextlib import AsyncExitStack
from functools import partial
from typing import TypeVar

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.printable import printable
from referee.service.library import Library
from referee.tournament.adding import add_sheet, count_sheets
from referee.tournament.piles import SETTINGS, Piles
from referee.tournament.tables import standings_csv
from referee.web.bodies import json_object, spooled
from referee.web.pile.documents import listed_dict, pile_dict, report_of
from referee.web.routes import LONGEST_SOURCE
from referee.web.workers import Workers

Done = TypeVar("Done")


def pile_routes(library: Library, workers: Workers) -> list[Route]:
    """Each handler at its path."""
    handlers, piles = _Handlers(Piles(library), workers), "/api/page/piles"
    return [
        Route(piles, handlers.every, methods=["GET"]),
        Route(piles, handlers.start, methods=["POST"]),
        Route(piles + "/{pile}", handlers.show, methods=["GET"]),
        Route(piles + "/{pile}", handlers.change, methods=["PATCH"]),
        Route(piles + "/{pile}", handlers.delete, methods=["DELETE"]),
        Route(piles + "/{pile}/sheets", handlers.add, methods=["POST"]),
        Route(piles + "/{pile}/sheets/{sheet}", handlers.change_sheet, methods=["PATCH"]),
        Route(piles + "/{pile}/sheets/{sheet}", handlers.remove_sheet, methods=["DELETE"]),
        Route(piles + "/{pile}/standings.csv", handlers.spreadsheet, methods=["GET"]),
        Route(piles + "/{pile}/report.html", handlers.report, methods=["GET"]),
    ]


class _Handlers:
    """None of them does slow work itself."""

    def __init__(self, piles: Piles, workers: Workers) -> None:
        self._piles, self._workers = piles, workers

    async def every(self, request: Request) -> Response:
        piles = await self._workers.clerks.run(partial(self._piles.records.every, request.state.visitor.limited_to))
        return JSONResponse({"piles": [listed_dict(pile) for pile in piles if pile.sheets]})

    async def start(self, request: Request) -> Response:
        pile = await self._workers.clerks.run(partial(self._piles.start, request.state.visitor.owner))
        return JSONResponse(listed_dict(pile), 201)

    async def show(self, request: Request) -> Response:
        return await self._on_pile(request, lambda *pile: JSONResponse(pile_dict(self._piles.score(*pile))))

    async def change(self, request: Request) -> Response:
        changes = await json_object(request)
        pile = await self._on_pile(request, self._piles.records.load)
        async with AsyncExitStack() as turns:
            for sheet_id in sorted(sheet.id for sheet in pile.sheets if set(changes) & set(SETTINGS)):
                await turns.enter_async_context(self._workers.turn_at(sheet_id))
            await self._on_pile(request, partial(self._piles.change, changes=changes))
        return await self.show(request)

    async def delete(self, request: Request) -> Response:
        await self._on_pile(request, self._piles.delete)
        return Response(status_code=204)

    async def add(self, request: Request) -> Response:
        name = printable(request.query_params.get("source", "")[:LONGEST_SOURCE]) or "Photo"
        with self._workers.place_in_queue():
            async with spooled(request, self._piles.library.folder) as content:
                pile = await self._on_pile(request, self._piles.records.load)

                def add(page: int | None) -> None:
                    add_sheet(self._piles, pile.id, name, content(), page)

                # A page at a time, so that other people's photos do not wait for a whole PDF.
                pages = await self._workers.readers.run(lambda: count_sheets(content()))
                for page in range(1, pages + 1) if pages else [None]:
                    if not await request.is_disconnected():
                        await self._workers.readers.run(partial(add, page))
        return Response(status_code=204)

    async def change_sheet(self, request: Request) -> Response:
        change = partial(self._piles.change_sheet, changes=await json_object(request))
        return await self._on_sheet(request, change)

    async def remove_sheet(self, request: Request) -> Response:
        return await self._on_sheet(request, self._piles.remove_sheet)

    async def spreadsheet(self, request: Request) -> Response:
        separator = ";" if request.query_params.get("decimal") == "," else ","
        content = await self._on_pile(request, lambda *pile: standings_csv(self._piles.score(*pile).pile, separator))
        return _download(content, "standings.csv", "text/csv")

    async def report(self, request: Request) -> Response:
        scored = await self._on_pile(request, self._piles.score)
        content = await self._workers.readers.run(partial(report_of, scored, self._piles.library))
        return _download(content, "report.html", "text/html")

    async def _on_pile(self, request: Request, work: Callable[[str, str | None], Done]) -> Done:
        return await self._workers.clerks.run(
            partial(work, request.path_params["pile"], request.state.visitor.limited_to)
        )

    async def _on_sheet(self, request: Request, work: Callable[[str, str | None, str], None]) -> Response:
        async with self._workers.turn_at(sheet_id := request.path_params["sheet"]):
            await self._on_pile(request, lambda pile_id, owner: work(pile_id, owner, sheet_id))
        return await self.show(request)


def _download(content: bytes, name: str, media_type: str) -> Response:
    return Response(content, 200, {"content-disposition": f'attachment; filename="{name}"'}, media_type)
