"""The threads that do slow work, so that the event loop only moves bytes and memory stays bounded."""

import asyncio
import itertools
import math
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import TypeVar
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from referee.service.library import Library
from referee.web.bodies import MOST_PHOTO_BYTES, TOO_LARGE, json_object, spooled
from referee.web.errors import BusyError
from referee.web.limits import ASKER, Asker, Limits, Quota

Result = TypeVar("Result")

READING_THREADS = 2  # reading a 12 MP photo takes about 250 MB, and a laptop has little use for more at once
DRAWING_THREADS = 1  # has its own queue, so that evidence never waits behind a class's uploads
DATABASE_THREADS = 2  # for the database and the rules, which take milliseconds
PILE_THREADS = 2  # a whole pile can take a minute to rule, for which no single game should wait
MOST_QUEUED = 2000  # from one address in one pool: the pictures of the largest pile, twice


class WorkerPool:
    """A fixed number of threads, which addresses take turns at, and the visitors behind each."""

    def __init__(self, threads: int, name: str) -> None:
        self._pool, self._free = ThreadPoolExecutor(threads, name), threads
        self._queue: list[tuple[Asker, asyncio.Future[None]]] = []
        self._served: dict[object, int] = {}  # when each last had a turn, while anyone waits
        self._turns = itertools.count(1)

    async def run(self, work: Callable[[], Result]) -> Result:
        """Wait for the work's turn and its result. Raises `BusyError`."""
        asker, turn = ASKER.get(), asyncio.get_running_loop().create_future()
        if len(self._queue) >= MOST_QUEUED and sum(a.address == asker.address for a, _ in self._queue) >= MOST_QUEUED:
            raise BusyError("Too many requests from your network are waiting.", 30)
        self._queue.append((asker, turn))
        self._deal()
        try:
            await turn
            return await asyncio.wrap_future(self._pool.submit(work))
        finally:
            self._free += not turn.cancelled()
            self._deal()

    def endpoint(
        self, handler: Callable[..., object], *, with_body: bool = False
    ) -> Callable[[Request], Awaitable[Response]]:
        """Make an endpoint that runs a blocking handler here, on the request and, if asked, its JSON body.

        The handler returns a response, the JSON of one, or None for status 204.
        """

        def respond(*arguments: object) -> Response:
            if isinstance(answer := handler(*arguments), Response):
                return answer
            return Response(status_code=204) if answer is None else JSONResponse(answer)

        async def endpoint(request: Request) -> Response:
            body = [await json_object(request)] if with_body else []
            return await self.run(lambda: respond(request, *body))

        return endpoint

    def _deal(self) -> None:
        served = self._served
        while self._free and self._queue:
            first = min(self._queue, key=lambda each: (served.get(each[0].address, 0), served.get(each[0], 0)))
            self._queue.remove(first)
            if not first[1].cancelled():
                served[first[0]] = served[first[0].address] = next(self._turns)
                self._free -= 1
                first[1].set_result(None)
        if self._free:
            served.clear()

    def close(self) -> None:
        """Take no more work."""
        self._pool.shutdown(wait=False, cancel_futures=True)


class Workers:
    """The pools of one server, and the way in for photos. Only the event loop may use it."""

    def __init__(self, library: Library, limits: Limits) -> None:
        self.reading_pool = WorkerPool(READING_THREADS, "reading")
        self.drawing_pool = WorkerPool(DRAWING_THREADS, "drawing")
        self.database_pool = WorkerPool(DATABASE_THREADS, "database")
        self.pile_pool = WorkerPool(PILE_THREADS, "piles")
        self.quota, self._library = Quota(limits), library
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def turn_at(self, game_id: str) -> asyncio.Lock:
        """Give the lock that is held while a game is changed, so that two phones' changes follow one another."""
        return self._locks.setdefault(game_id, asyncio.Lock())

    @asynccontextmanager
    async def upload(
        self, request: Request, most_bytes: int = MOST_PHOTO_BYTES, too_large: str = TOO_LARGE
    ) -> AsyncIterator[Callable[[], bytes]]:
        """Receive a photo within the limits, and give a function that returns its bytes."""
        with self.quota.place_in_queue():
            await self.require_room(request.state.visitor.owner)
            async with spooled(request, self._library.folder, most_bytes, too_large) as content:
                yield content

    async def require_room(self, owner: str) -> None:
        """Raise `FullError` if a visitor, the asker's address or the server may store no more."""
        library, quota = self._library, self.quota
        if math.isfinite(quota.limits.stored_bytes.visitor):
            owners = quota.to_measure(owner)
            sizes = await self.database_pool.run(
                lambda: {o: library.photos.bytes_of(library.games.ids(o)) for o in owners}
            )
            quota.require_room(owner, sizes, library.photos.stored)

    def close(self) -> None:
        """Drop all work that has not begun."""
        for pool in (self.reading_pool, self.drawing_pool, self.database_pool, self.pile_pool):
            pool.close()
