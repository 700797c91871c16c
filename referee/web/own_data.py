"""All of one visitor's data: to take away, or to erase."""

import tempfile
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from referee.service.library import Library
from referee.storage.archive import write_archive
from referee.web.live.tables import Tables
from referee.web.workers import Workers

CHUNK_BYTES = 1_000_000


def own_data_routes(library: Library, workers: Workers, tables: Tables) -> list[Route]:
    """Each handler at its path. They reach only what the visitor added, even if that is the host."""

    def packed(owner: str) -> BinaryIO:
        file = tempfile.TemporaryFile(dir=library.folder)  # noqa: SIM115 (it is closed once it is sent)
        write_archive(library.database, None, owner, file)
        file.seek(0)
        return file

    async def export(request: Request) -> Response:
        with workers.quota.place_in_queue():
            file = await workers.reading_pool.run(partial(packed, request.state.visitor.owner))
        headers = {"content-disposition": 'attachment; filename="paper-referee.zip"'}
        return StreamingResponse(_chunks(file), headers=headers, media_type="application/zip")

    async def erase(request: Request) -> Response:
        await tables.forget(owner := request.state.visitor.owner)
        await workers.database_pool.run(partial(library.erase, owner))
        return Response(status_code=204)

    return [Route("/api/mine", export, methods=["GET"]), Route("/api/mine", erase, methods=["DELETE"])]


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        yield from iter(partial(file.read, CHUNK_BYTES), b"")
