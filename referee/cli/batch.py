"""Working through many photos: two at a time, reported in order, and never stopped by a bad one."""

import json
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from referee.cli.console import FAILED, STATUS_BY_CODE, WAKE_S, complain, unsaved
from referee.cli.wording import FLAGS
from referee.common.printable import printable
from referee.report.advice import advised
from referee.report.failure import Failure

THREADS = 2  # each holds a whole photo, so more would cost more memory than a laptop can spare
LOOK_AHEAD = 4  # photos started and not yet printed: enough that one slow photo does not idle the other thread


@dataclass(frozen=True)
class Output:
    """What to print and to save for one sheet. It holds no pixels, so that waiting results are small."""

    output: str | dict[str, Any]  # text, or a JSON object
    pictures: tuple[tuple[Path, bytes], ...] = ()
    title: str | None = None  # of one of several sheets in a photo


Work: TypeAlias = Callable[[str], Sequence[Output]]
Done: TypeAlias = Sequence[Output] | Failure


def failure_status(failure: Failure) -> int:
    """The exit status for a photo that gave no result."""
    return STATUS_BY_CODE.get(failure.code, FAILED)


def run_batch(sources: Sequence[str], work: Work, *, as_json: bool) -> int:
    """Do the work for each photo, print and save each result as its turn comes, and return the highest status."""
    status = 0
    with closing(_in_order(sources, work)) as results:
        for source, result in zip(sources, results, strict=True):
            if isinstance(result, Failure):
                _report_failure(source, result, as_json)
                status = max(status, failure_status(result))
                continue
            for each in result:
                saved = _save(each.pictures)
                status = max(status, FAILED if len(saved) < len(each.pictures) else 0)
                _report(each.output, saved, heading=each.title or (source if len(sources) > 1 else None))
    return status


def _in_order(sources: Sequence[str], work: Work) -> Generator[Done, None, None]:
    if len(sources) == 1:
        yield _attempt(work, sources[0])
        return
    pool = ThreadPoolExecutor(THREADS)
    started: deque[Future[Done]] = deque()
    try:
        for source in sources:
            if len(started) == LOOK_AHEAD:
                yield _result_of(started.popleft())
            started.append(pool.submit(_attempt, work, source))
        while started:
            yield _result_of(started.popleft())
    finally:
        pool.shutdown(cancel_futures=True)


def _result_of(work: Future[Done]) -> Done:
    while True:
        with suppress(TimeoutError):  # see `wait_while`
            return work.result(WAKE_S)


def _attempt(work: Work, source: str) -> Done:
    try:
        return work(source)
    except Exception as error:
        return Failure.of(error)


def _save(pictures: Sequence[tuple[Path, bytes]]) -> list[str]:
    saved = []
    for path, content in pictures:
        from referee.common.files import save_new

        try:
            saved.append(str(save_new(content, path)))
        except OSError as error:
            unsaved(path, error)
            break
    return saved


def _report(output: str | dict[str, Any], saved: list[str], heading: str | None) -> None:
    if isinstance(output, dict):
        print(json.dumps({**output, "pictures": saved} if saved else output), flush=True)
        return
    if saved:
        output += "\n\n" + "\n".join(f"Picture: {printable(path)}" for path in saved)
    print(output if heading is None else f"== {printable(heading)} ==\n{output}\n", flush=True)


def _report_failure(source: str, failure: Failure, as_json: bool) -> None:
    complain(f"{source}: {advised(failure, FLAGS)}")
    if as_json:
        print(json.dumps(failure.to_dict(source)), flush=True)
