"""Working through many photos: two at a time, reported in order, and never stopped by a bad one."""

import json
import os
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from referee.cli.console import FAILED, complain, status_of
from referee.errors import RefereeError
from referee.report.printable import printable
from referee.verdict import SCHEMA

THREADS = 2  # each holds a whole photo, so more would cost more memory than a laptop can spare
LOOK_AHEAD = 4  # photos started and not yet printed: enough that one slow photo does not idle the other thread


@dataclass(frozen=True)
class Result:
    """What to print and to save for one photo. It holds no pixels, so that waiting results are small."""

    output: str | dict[str, Any]  # text, or a JSON object
    pictures: tuple[tuple[Path, bytes], ...] = ()


@dataclass(frozen=True)
class Failure:
    """Why a photo gave no result."""

    code: str
    message: str
    status: int


def run_batch(sources: Sequence[str], work: Callable[[str], Result], *, as_json: bool) -> int:
    """Do the work for each photo, print and save each result as its turn comes, and return the highest status."""
    status = 0
    with closing(_in_order(sources, work)) as results:
        for source, result in zip(sources, results, strict=True):
            if isinstance(result, Failure):
                _report_failure(source, result, as_json)
                status = max(status, result.status)
                continue
            saved = _save(result.pictures)
            status = max(status, FAILED if len(saved) < len(result.pictures) else 0)
            _report(result.output, saved, heading=source if len(sources) > 1 else None)
    return status


def _in_order(sources: Sequence[str], work: Callable[[str], Result]) -> Generator[Result | Failure, None, None]:
    if len(sources) == 1:
        yield _attempt(work, sources[0])
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(THREADS)
    started: deque[Future[Result | Failure]] = deque()
    try:
        for source in sources:
            if len(started) == LOOK_AHEAD:
                yield started.popleft().result()
            started.append(pool.submit(_attempt, work, source))
        while started:
            yield started.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _attempt(work: Callable[[str], Result], source: str) -> Result | Failure:
    try:
        return work(source)
    except RefereeError as error:
        return Failure(error.code, str(error), status_of(error))
    except Exception as error:
        if os.environ.get("REFEREE_DEBUG"):
            raise
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        message = f"The referee itself failed on this photo ({cause}). Try another photo, and please report this one."
        return Failure("internal", message, FAILED)


def _save(pictures: Sequence[tuple[Path, bytes]]) -> list[str]:
    saved = []
    for path, content in pictures:
        from referee.report.files import save_new

        try:
            saved.append(str(save_new(content, path)))
        except OSError as error:
            complain(f"{path} cannot be saved ({error.strerror}). Choose a folder that you can write to.")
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
    complain(f"{source}: {failure.message}")
    if as_json:
        error = {"code": failure.code, "message": failure.message}
        print(json.dumps({"schema": SCHEMA, "source": source, "error": error}), flush=True)
