"""The files that go into a pile or a tournament, and those that come out."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import PurePosixPath
from typing import TypeVar

from starlette.requests import Request
from starlette.responses import Response

from referee.common.errors import NotFoundError
from referee.storage.records import KeptPile
from referee.tournament.adding import begin_file, end_file
from referee.tournament.piles import Piles
from referee.web.bodies import source_of
from referee.web.workers import Workers

Added = TypeVar("Added")
MEDIA_TYPES = {".pdf": "application/pdf", ".html": "text/html", ".csv": "text/csv"}


async def add_upload(
    request: Request,
    workers: Workers,
    piles: Piles,
    pile: KeptPile,
    add: Callable[[str, bytes, int | None], Added],
    *,
    is_one: bool = False,
) -> list[Added]:
    """Give `add` the request's photo, or each page of its file in turn, so that other people's photos do not wait."""
    name, read = source_of(request) or "Photo", workers.reading_pool.run
    added: list[Added] = []
    most_pages = 1 if is_one else workers.quota.limits.pages
    async with workers.upload(request) as content:
        file = await read(lambda: begin_file(piles, pile.id, name, content(), most_pages))
        for page in range(1, file.pages + 1) if file else [None]:
            if file and await request.is_disconnected():
                return added
            await workers.require_room(pile.owner)
            added.append(await read(partial(lambda number: add(name, content(), number), page)))
        if file:
            await workers.pile_pool.run(partial(end_file, piles, pile.id, file))
    return added


def separator_for(request: Request) -> str:
    """Choose a CSV's separator. Where the decimal sign is a comma, spreadsheets expect semicolons."""
    return ";" if request.query_params.get("decimal") == "," else ","


def download(files: Mapping[str, Callable[[], bytes]], request: Request) -> Response:
    """Make the file that a request's path names, for the browser to save. Raises `NotFoundError`."""
    if (name := request.path_params["name"]) not in files:
        raise NotFoundError("There is no such file.")
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(files[name](), 200, headers, MEDIA_TYPES[PurePosixPath(name).suffix])
