"""The routes behind the pile's screen. They serve only the bundled page."""

from functools import partial

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.game.wording import counted
from referee.report.verdict import Json
from referee.tournament.adding import add_sheet
from referee.tournament.piles import Piles
from referee.tournament.tables import standings_csv
from referee.web.bodies import json_object
from referee.web.pile.documents import listed_dict, pile_dict, report_of
from referee.web.pile.files import add_upload, download, separator_for
from referee.web.preconditions import preconditions_of
from referee.web.workers import Workers


def pile_in(request: Request) -> tuple[str, str | None]:
    """Give the id of the pile in a request's path, and the owner whose piles its visitor may open."""
    return request.path_params["pile"], request.state.visitor.limited_to


def pile_routes(piles: Piles, workers: Workers) -> list[Route]:
    """Each handler at its path."""
    pool = workers.pile_pool

    def every(request: Request) -> Json:
        kept = piles.records.every(request.state.visitor.limited_to)
        plain = (each for each in kept if each.sheets and not each.pile.tournament)
        return {"piles": [listed_dict(each.pile, each.sheets) | {"expires_at": each.expires_at} for each in plain]}

    async def start(request: Request) -> Response:
        begin = partial(piles.start, request.state.visitor.owner, preconditions_of(request))
        with workers.quota.place_in_queue():
            return JSONResponse(listed_dict(await pool.run(begin), 0), 201)

    def show(request: Request) -> Json:
        return pile_dict(piles.open(*pile_in(request)), preconditions_of(request).revision)

    def change(request: Request, changes: Json) -> Json:
        piles.change(*pile_in(request), preconditions_of(request), changes)
        return show(request)

    async def add(request: Request) -> Response:
        pile = await pool.run(partial(piles.records.load, *pile_in(request)))
        same = await add_upload(request, workers, piles, pile, partial(add_sheet, piles, pile.id))
        if len(same) == 1:
            return JSONResponse({"remark": same[0] and f"It is in the pile already, as {same[0]}, and counts once."})
        remark = f"The pile had {sum(map(bool, same))} of its {counted(len(same), 'page')} already. Each counts once."
        return JSONResponse({"remark": remark if any(same) else None})

    async def change_sheet(request: Request) -> Response:
        sheet_id = request.path_params["sheet"]
        if request.method == "DELETE":
            work = partial(piles.remove_sheet, *pile_in(request), sheet_id)
        else:
            changes = await json_object(request)
            work = partial(piles.change_sheet, *pile_in(request), preconditions_of(request), sheet_id, changes)
        async with workers.turn_at(sheet_id):
            await pool.run(work)
        return await pool.endpoint(show)(request)

    def file(request: Request) -> Response:
        scored = piles.score(*pile_in(request))
        files = {
            "standings.csv": partial(standings_csv, scored.pile, separator_for(request)),
            "report.html": partial(report_of, scored, piles.library),
        }
        return download(files, request)

    one = "/api/page/piles/{pile}"
    return [
        Route("/api/page/piles", pool.endpoint(every)),
        Route("/api/page/piles", start, methods=["POST"]),
        Route(one, pool.endpoint(show)),
        Route(one, pool.endpoint(change, with_body=True), methods=["PATCH"]),
        Route(one, pool.endpoint(lambda request: piles.delete(*pile_in(request))), methods=["DELETE"]),
        Route(one + "/sheets", add, methods=["POST"]),
        Route(one + "/sheets/{sheet}", change_sheet, methods=["PATCH", "DELETE"]),
        Route(one + "/{name}", pool.endpoint(file)),
    ]
