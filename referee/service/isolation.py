"""Decoding strangers' files in processes of their own, so that a bad one ends only its own request."""

import multiprocessing
import queue
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import cv2

from referee.common.errors import RefereeError, TooLargeError, UnreadableError

Done = TypeVar("Done")

PROCESSES = 3  # one more than the photos that are read at once, for live frames
LONGEST_S, MOST_BYTES = 20.0, 1_500_000_000  # a 200 MP JPEG takes a fifth of either
TOO_SLOW = "This picture takes too long to decode. Save it smaller, as a JPEG."
BROKE = "This picture cannot be decoded, or needs too much memory. Save it smaller, as a JPEG."


def in_place(work: Callable[[], Done]) -> Done:
    """For the files of people who are trusted."""
    return work()


class Isolated:
    """Runs work that can be pickled. Any thread may call it. Raises what the work does, or another `RefereeError`."""

    def __init__(self, longest_s: float = LONGEST_S) -> None:
        self._longest_s = longest_s
        self._idle: queue.LifoQueue[Any] = queue.LifoQueue()
        for _ in range(PROCESSES):
            self._idle.put(None)  # each is started when it is first wanted

    def __call__(self, work: Callable[[], Done]) -> Done:
        hand = self._idle.get()
        try:
            process, line = hand = hand if hand and hand[0].is_alive() else _start()
            try:
                line.send(work)
                done = line.recv() if line.poll(self._longest_s) else TooLargeError(TOO_SLOW)
            except (EOFError, OSError):
                done = UnreadableError(BROKE)
            if isinstance(done, RefereeError):
                if str(done) in (TOO_SLOW, BROKE):
                    process.kill()
                    process.join()
                raise done
            return done  # type: ignore[no-any-return]
        finally:
            self._idle.put(hand)


def _start() -> tuple[Any, Any]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    (process := context.Process(target=_serve, args=(theirs,), daemon=True)).start()
    theirs.close()
    return process, ours


def _serve(line: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent finishes the work in hand
    cv2.setNumThreads(1)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    with suppress(EOFError, ConnectionError):
        while True:
            line.send(_tried(line.recv()))


def _tried(work: Callable[[], object]) -> object:
    try:
        return work()
    except RefereeError as error:
        return error
    except Exception:  # its message might quote the file
        return UnreadableError(BROKE)
