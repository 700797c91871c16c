"""How far a long run has got, on standard error."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from referee.cli.console import complain

LINES = 10  # for a whole run, where standard error is a log and not a terminal


@contextmanager
def progress(total: int) -> Iterator[Callable[[], None]]:
    """Gives the function that counts one more photo as judged."""
    console, done = Console(stderr=True), itertools.count(1)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Judging", total=total)

        def advance() -> None:
            bar.advance(task)
            if not console.is_terminal and (count := next(done)) * LINES // total > (count - 1) * LINES // total:
                complain(f"Judged {count} of {total}")

        yield advance
