"""The threads that do slow work, so that the event loop only moves bytes and memory stays bounded."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar
from weakref import WeakValueDictionary

from referee.web.errors import BusyError

Result = TypeVar("Result")

READERS = 2  # reading a 12 MP photo takes about 250 MB, and a laptop has little use for more at once
PAINTERS = 1  # has its own queue, so that evidence never waits behind a class's uploads
CLERKS = 2  # for the database and the rules, which take milliseconds
MOST_WAITING = 100  # reads under way or queued: three classes at once, and about a minute of waiting


class WorkerPool:
    """A queue of work for a fixed number of threads."""

    def __init__(self, threads: int, name: str) -> None:
        self._pool = ThreadPoolExecutor(threads, name)

    async def run(self, work: Callable[[], Result]) -> Result:
        """Wait for the work's turn and its result."""
        return await asyncio.wrap_future(self._pool.submit(work))

    def close(self) -> None:
        """Drop the work that has not begun."""
        self._pool.shutdown(wait=False, cancel_futures=True)


class Workers:
    """The lanes of one server. Only the event loop may use it."""

    def __init__(self) -> None:
        self.readers = WorkerPool(READERS, "reader")
        self.painters = WorkerPool(PAINTERS, "painter")
        self.clerks = WorkerPool(CLERKS, "clerk")
        self._waiting = 0
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def turn_at(self, game_id: str) -> asyncio.Lock:
        """Held while a game is changed, so that changes from two phones follow one another."""
        return self._locks.setdefault(game_id, asyncio.Lock())

    @contextmanager
    def place_in_queue(self) -> Iterator[None]:
        """Held from the first byte of an upload to its verdict. Raises `BusyError` if the queue is full."""
        if self._waiting >= MOST_WAITING:
            raise BusyError("The referee has too many photos waiting. Try again in a minute.")
        self._waiting += 1
        try:
            yield
        finally:
            self._waiting -= 1

    def close(self) -> None:
        """Drop all work that has not begun."""
        for lane in (self.readers, self.painters, self.clerks):
            lane.close()
