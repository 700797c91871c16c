"""The page's own routes for looking after what is kept: the bin, and whatever has been found damaged or lost."""

from functools import partial

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.common.errors import NotFoundError
from referee.service.library import Library
from referee.service.requests import checked
from referee.service.unclaimed import judge_back, unclaimed
from referee.storage import notices
from referee.web.bodies import json_object
from referee.web.errors import ForbiddenError
from referee.web.workers import Workers


def keeping_routes(library: Library, workers: Workers) -> list[Route]:
    """Each handler at its path."""

    async def contents(request: Request) -> Response:
        deleted = await workers.database_pool.run(partial(library.bin.contents, request.state.visitor.limited_to))
        return JSONResponse({"deleted": [vars(each) for each in deleted]})

    async def restore(request: Request) -> Response:
        await workers.database_pool.run(
            partial(library.restore, request.path_params["thing"], request.state.visitor.limited_to)
        )
        return Response(status_code=204)

    async def erase(request: Request) -> Response:
        ids = checked((await json_object(request)).get("ids"), list[str], 'This needs "ids", of what is to be erased')
        await workers.database_pool.run(partial(library.bin.empty, request.state.visitor.limited_to, ids))
        return Response(status_code=204)

    async def repairs(request: Request) -> Response:
        def report() -> Response:
            with library.database.transaction(writing=True) as db:
                if request.method == "DELETE":
                    notices.dismiss(db)
                return JSONResponse({"notices": notices.notices(db), "unclaimed": unclaimed(library)})

        _require_host(request)
        return await workers.database_pool.run(report)

    async def judge(request: Request) -> Response:
        _require_host(request)
        async with workers.turn_at(game_id := request.path_params["game"]):
            if game_id not in await workers.database_pool.run(partial(unclaimed, library)):
                raise NotFoundError("Those photos belong to a game already.")
            await workers.reading_pool.run(partial(judge_back, library, game_id))
        return Response(status_code=204)

    return [
        Route("/api/bin", contents, methods=["GET"]),
        Route("/api/bin", erase, methods=["DELETE"]),
        Route("/api/bin/{thing}/restore", restore, methods=["POST"]),
        Route("/api/page/repairs", repairs, methods=["GET", "DELETE"]),
        Route("/api/page/repairs/{game}", judge, methods=["POST"]),
    ]


def _require_host(request: Request) -> None:
    if not request.state.visitor.is_host:
        raise ForbiddenError("Only whoever runs the referee may do that.")
