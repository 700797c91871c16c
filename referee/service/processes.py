"""Pools of worker processes: for reading many photos, and for decoding strangers' files apart from the server.

Threads would wait for each other through most of a reading, and a decoder that crashes would take them all with it.
"""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent import futures
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

import cv2
import pebble
import psutil

from referee.common.errors import RefereeError, TooLargeError, UnreadableError

Job = TypeVar("Job")
Done = TypeVar("Done")

PROCESS_BYTES = 700_000_000  # about twice what reading a 12 MP photo takes, which leaves the machine room
WAKE_S = 0.5  # on Windows, Ctrl+C ends no untimed wait
DECODERS = 3  # one more than the photos that are read at once, for live frames
LONGEST_DECODING_S, MOST_DECODING_BYTES = 20.0, 1_500_000_000  # a 200 MP JPEG takes a fifth of either
TOO_SLOW = "This picture takes too long to decode. Save it smaller, as a JPEG."
BROKE = "This picture cannot be decoded, or needs too much memory. Save it smaller, as a JPEG."


def usable_cores() -> int:
    """Count the cores that this process may use, or fewer if the machine has too little memory to fill them all."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, int(psutil.virtual_memory().total) // PROCESS_BYTES))


def map_in_processes(
    work: Callable[[Job], Done], jobs: Sequence[Job], processes: int
) -> Generator[tuple[int, Done | None], None, None]:
    """Yield each job's index and result as it is done, or None for a job whose process died. The others go on."""
    if processes == 1:
        yield from _alone(work, jobs)
        return
    pool = _pool(processes)
    try:
        waiting = {pool.schedule(work, [job]): index for index, job in enumerate(jobs)}
        while waiting:
            for done in futures.wait(waiting, WAKE_S, futures.FIRST_COMPLETED).done:
                has_died = isinstance(done.exception(), pebble.ProcessExpired | BrokenProcessPool)
                yield waiting.pop(done), None if has_died else done.result()
    finally:
        pool.stop()
        pool.join()


def in_place(work: Callable[[], Done]) -> Done:
    """Run work in this process, as the files of trusted people allow."""
    return work()


class Isolated:
    """Runs picklable work in another process, within a limit of time and memory. Any thread may call it."""

    def __init__(self, longest_s: float = LONGEST_DECODING_S) -> None:
        self._longest_s, self._lock = longest_s, threading.Lock()
        self._pool: Any = None

    def __call__(self, work: Callable[[], Done]) -> Done:
        """Give the work's result. Raises the work's own `RefereeError`, or another in place of any other failure."""
        with self._lock:
            if not (self._pool and self._pool.active):
                self._pool = _pool(DECODERS, MOST_DECODING_BYTES)
            task = self._pool.schedule(work, timeout=self._longest_s)
        try:
            done: Done = task.result()
        except RefereeError:
            raise
        except TimeoutError:
            raise TooLargeError(TOO_SLOW) from None
        except Exception:  # its message might quote the file
            raise UnreadableError(BROKE) from None
        return done


def _alone(work: Callable[[Job], Done], jobs: Sequence[Job]) -> Generator[tuple[int, Done], None, None]:
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        yield from enumerate(map(work, jobs))
    finally:
        cv2.setNumThreads(threads)


def _pool(processes: int, most_bytes: int | None = None) -> Any:
    context: Any = multiprocessing.get_context("spawn")  # a fork would copy the locks of OpenCV's threads, but not them
    return pebble.ProcessPool(processes, initializer=_prepare, initargs=[most_bytes], context=context)


def _prepare(most_bytes: int | None) -> None:
    cv2.setNumThreads(1)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if most_bytes and sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
