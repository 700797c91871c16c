"""The routes behind the pile's screen. They serve only the bundled page."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.game.wording import counted
from referee.tournament.adding import add_sheet
from referee.tournament.piles import Piles
from referee.tournament.tables import standings_csv
from referee.web.bodies import json_object
from referee.web.pile.documents import listed_dict, pile_dict, report_of
from referee.web.pile.files import add_upload, download, separator_for
from referee.web.preconditions import preconditions_of
from referee.web.workers import Workers

Done = TypeVar("Done")


def pile_routes(kept: Piles, workers: Workers) -> list[Route]:
    """Each handler at its path."""
    handlers, piles = _Handlers(kept, workers), "/api/page/piles"
    return [
        Route(piles, handlers.every, methods=["GET"]),
        Route(piles, handlers.start, methods=["POST"]),
        Route(piles + "/{pile}", handlers.show, methods=["GET"]),
        Route(piles + "/{pile}", handlers.change, methods=["PATCH"]),
        Route(piles + "/{pile}", handlers.delete, methods=["DELETE"]),
        Route(piles + "/{pile}/sheets", handlers.add, methods=["POST"]),
        Route(piles + "/{pile}/sheets/{sheet}", handlers.change_sheet, methods=["PATCH"]),
        Route(piles + "/{pile}/sheets/{sheet}", handlers.remove_sheet, methods=["DELETE"]),
        Route(piles + "/{pile}/{name}", handlers.file, methods=["GET"]),
    ]


class _Handlers:
    """None of them does slow work itself."""

    def __init__(self, piles: Piles, workers: Workers) -> None:
        self._piles, self._workers = piles, workers

    async def every(self, request: Request) -> Response:
        piles = await self._workers.pile_pool.run(partial(self._piles.records.every, request.state.visitor.limited_to))
        plain = (each for each in piles if each.sheets and not each.pile.tournament)
        return JSONResponse(
            {"piles": [listed_dict(each.pile, each.sheets) | {"expires_at": each.expires_at} for each in plain]}
        )

    async def start(self, request: Request) -> Response:
        start = partial(self._piles.start, request.state.visitor.owner, preconditions_of(request))
        with self._workers.quota.place_in_queue():
            pile = await self._workers.pile_pool.run(start)
        return JSONResponse(listed_dict(pile, 0), 201)

    async def show(self, request: Request) -> Response:
        seen = preconditions_of(request).revision
        return await self._on_pile(request, lambda *pile: JSONResponse(pile_dict(self._piles.open(*pile), seen)))

    async def change(self, request: Request) -> Response:
        changes = await json_object(request)
        await self._on_pile(request, partial(self._piles.change, conditions=preconditions_of(request), changes=changes))
        return await self.show(request)

    async def delete(self, request: Request) -> Response:
        await self._on_pile(request, self._piles.delete)
        return Response(status_code=204)

    async def add(self, request: Request) -> Response:
        pile = await self._on_pile(request, self._piles.records.load)
        same = await add_upload(request, self._workers, self._piles, pile, partial(add_sheet, self._piles, pile.id))
        if len(same) == 1:
            return JSONResponse({"remark": same[0] and f"It is in the pile already, as {same[0]}, and counts once."})
        remark = f"The pile had {sum(map(bool, same))} of its {counted(len(same), 'page')} already. Each counts once."
        return JSONResponse({"remark": remark if any(same) else None})

    async def change_sheet(self, request: Request) -> Response:
        changes, conditions = await json_object(request), preconditions_of(request)
        return await self._on_sheet(
            request, lambda pile, owner, sheet: self._piles.change_sheet(pile, owner, conditions, sheet, changes)
        )

    async def remove_sheet(self, request: Request) -> Response:
        return await self._on_sheet(request, self._piles.remove_sheet)

    async def file(self, request: Request) -> Response:
        scored = await self._on_pile(request, self._piles.score)
        files = {
            "standings.csv": partial(standings_csv, scored.pile, separator_for(request)),
            "report.html": partial(report_of, scored, self._piles.library),
        }
        return await self._workers.pile_pool.run(partial(download, files, request.path_params["name"]))

    async def _on_pile(self, request: Request, work: Callable[[str, str | None], Done]) -> Done:
        return await self._workers.pile_pool.run(
            partial(work, request.path_params["pile"], request.state.visitor.limited_to)
        )

    async def _on_sheet(self, request: Request, work: Callable[[str, str | None, str], None]) -> Response:
        async with self._workers.turn_at(sheet_id := request.path_params["sheet"]):
            await self._on_pile(request, lambda pile_id, owner: work(pile_id, owner, sheet_id))
        return await self.show(request)
