"""The page's own routes for looking after what is kept: the bin, and whatever has been found damaged or lost."""

from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from referee.common.errors import NotFoundError
from referee.report.verdict import Json
from referee.service.library import Library
from referee.service.requests import checked
from referee.service.unclaimed import judge_back, unclaimed
from referee.storage import notices
from referee.web.errors import ForbiddenError
from referee.web.workers import Workers


def keeping_routes(library: Library, workers: Workers) -> list[Route]:
    """Each handler at its path."""
    pooled = workers.database_pool.endpoint

    def contents(request: Request) -> Json:
        return {"deleted": [vars(each) for each in library.bin.contents(request.state.visitor.limited_to)]}

    def restore(request: Request) -> None:
        library.restore(request.path_params["thing"], request.state.visitor.limited_to)

    def erase(request: Request, body: Json) -> None:
        ids = checked(body.get("ids"), list[str], 'This needs "ids", of what is to be erased')
        library.bin.empty(request.state.visitor.limited_to, ids)

    def repairs(request: Request) -> Json:
        _require_host(request)
        with library.database.transaction(writing=True) as db:
            if request.method == "DELETE":
                notices.dismiss(db)
            return {"notices": notices.notices(db), "unclaimed": unclaimed(library)}

    async def judge(request: Request) -> Response:
        _require_host(request)
        async with workers.turn_at(game_id := request.path_params["game"]):
            if game_id not in await workers.database_pool.run(partial(unclaimed, library)):
                raise NotFoundError("Those photos belong to a game already.")
            await workers.reading_pool.run(partial(judge_back, library, game_id))
        return Response(status_code=204)

    return [
        Route("/api/bin", pooled(contents)),
        Route("/api/bin", pooled(erase, with_body=True), methods=["DELETE"]),
        Route("/api/bin/{thing}/restore", pooled(restore), methods=["POST"]),
        Route("/api/page/repairs", pooled(repairs), methods=["GET", "DELETE"]),
        Route("/api/page/repairs/{game}", judge, methods=["POST"]),
    ]


def _require_host(request: Request) -> None:
    if not request.state.visitor.is_host:
        raise ForbiddenError("Only whoever runs the referee may do that.")
