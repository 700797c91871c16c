"""Work shared among processes, one to a core. Threads would wait for each other through most of a reading."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

import cv2
import psutil

Job = TypeVar("Job")
Done = TypeVar("Done")

PROCESS_BYTES = 700_000_000  # about twice what reading a 12 MP photo takes, which leaves the machine room
WAKE_S = 0.5  # on Windows, Ctrl+C ends no untimed wait
MOST_PROCESSES = 60  # Windows cannot wait on more at once


def usable_cores() -> int:
    """The cores that this process may use, or fewer if the machine has too little memory to fill them all."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, int(psutil.virtual_memory().total) // PROCESS_BYTES))


def map_in_processes(
    work: Callable[[Job], Done], jobs: Sequence[Job], processes: int
) -> Generator[tuple[int, Done | None], None, None]:
    """Each job's index and result as it is done, or None for a job whose process died. The others go on."""
    if processes == 1:
        yield from _alone(work, jobs)
        return
    waiting = deque(enumerate(jobs))
    hands: dict[Any, BaseProcess] = {}
    busy: dict[Any, int] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < min(processes, MOST_PROCESSES):
                line = next((line for line in hands if line not in busy), None) or _start(work, hands)
                busy[line], job = waiting.popleft()
                with suppress(OSError):  # a process that has died is noticed below
                    line.send(job)
            if not (done_first := wait(list(busy), WAKE_S)):
                continue
            ready: Any = done_first[0]
            try:
                done = ready.recv()
            except (EOFError, OSError):
                done = None
                hands.pop(ready).join()
                ready.close()
            yield busy.pop(ready), done
    finally:
        for line, process in hands.items():
            process.kill()
            process.join()
            line.close()


def _alone(work: Callable[[Job], Done], jobs: Sequence[Job]) -> Generator[tuple[int, Done], None, None]:
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        yield from enumerate(map(work, jobs))
    finally:
        cv2.setNumThreads(threads)


def _start(work: Callable[[Job], Done], hands: dict[Any, BaseProcess]) -> Any:
    context = multiprocessing.get_context("spawn")  # a fork would copy the locks of OpenCV's threads, but not them
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(work, theirs), daemon=True)
    with _interrupts_held():
        process.start()
    theirs.close()
    hands[ours] = process
    return ours


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A child inherits the block, so Ctrl+C cannot break into its imports. Windows has no such thing."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting that would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(work: Callable[[Job], Done], line: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to answer
    threading.Thread(target=_end_with_parent, daemon=True).start()
    cv2.setNumThreads(1)
    with suppress(EOFError, ConnectionError):
        while True:
            line.send(work(line.recv()))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
