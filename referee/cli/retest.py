"""`referee retest`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from referee.cli import arguments
from referee.cli.batch import Output, run_batch
from referee.cli.console import say
from referee.common.errors import NotFoundError
from referee.common.printable import printable
from referee.game.wording import counted
from referee.report.verdict import SCHEMA

REPORTS = 'Files from "This ruling is wrong", or folders of them'


def retest(
    paths: Annotated[list[str], Argument(metavar="PATH", callback=arguments.expanded, help=REPORTS)],
    as_json: arguments.AsJson = False,
) -> None:
    """Judge reported rulings again with no help, and count those that are now right.

    referee retest reports
    """
    from referee.service import retesting

    files = [
        str(file) for path in map(Path, paths) for file in (sorted(path.glob("*.zip")) if path.is_dir() else [path])
    ]
    if not files:
        raise NotFoundError("There is no reported ruling there. Each is a .zip file.")
    right: list[bool] = []

    def judge(source: str) -> list[Output]:
        found = retesting.retest(Path(source))
        right.extend([not found.faults] * found.is_corrected)
        if as_json:
            told = {"faults": found.faults, "corrected": found.is_corrected, "note": found.note}
            return [Output({"schema": SCHEMA, "source": source, **told})]
        words = ", ".join(counted(count, fault) for fault, count in found.faults.items()) or "Right"
        return [Output(printable(f"{words if found.is_corrected else 'Nothing was corrected'}. {found.note}"))]

    status = run_batch(files, judge, as_json=as_json)
    say(f"Right with no help: {sum(right)} of {counted(len(right), 'corrected ruling')}.")
    raise Exit(status)
