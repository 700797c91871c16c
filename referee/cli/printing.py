"""What `referee board` and `referee booklet` share: their options, and saving what they make."""

import argparse
import os
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from referee.cli.console import FAILED, complain, text_width
from referee.errors import UsageError
from referee.game.printed import PAPERS_MM, USUAL_COUNT
from referee.game.rules import FOLD_TO_FIRE, RULE_SETS
from referee.game.wording import listed
from referee.report.printable import printable

if TYPE_CHECKING:
    from referee.report.printing.order import Order, Printout


def add_order_arguments(parser: argparse.ArgumentParser, out: str) -> None:
    """Add what to deal, and where to save it."""
    shapes = "a side, from 2 to 12, or 0 for players to draw their own (default: %(default)s)"
    parser.add_argument("--shapes", type=int, default=USUAL_COUNT, metavar="N", help=shapes)
    seed = "the same text deals the same again; write --seed=-1a if it starts with a dash (default: a new seed)"
    parser.add_argument("--seed", metavar="TEXT", help=seed)
    parser.add_argument("--out", default="", metavar="FILE", help=f"{out}, or a folder (default: a PDF here)")
    default = "(default: %(default)s)"
    parser.add_argument("--rules", type=str.lower, choices=RULE_SETS, default=FOLD_TO_FIRE.name, help=default)
    parser.add_argument("--paper", type=str.lower, choices=PAPERS_MM, default="a4", help=default)
    generator = "as printed at the foot of a board or booklet, to make it again (default: the newest)"
    parser.add_argument("--generator", type=int, metavar="N", help=generator)


def order_from(options: argparse.Namespace) -> "Order":
    """What the options ask for. Raises `UsageError`."""
    from referee.play.dealing import GENERATOR
    from referee.play.seeds import new_seed
    from referee.report.printing.order import Order

    if options.generator not in (None, GENERATOR):
        advice = "Check the number at the foot of the page, or upgrade Paper Referee."
        raise UsageError(f"This release has generator {GENERATOR}, and no generator {options.generator}. {advice}")
    seed = new_seed() if options.seed is None else options.seed
    return Order(seed, RULE_SETS[options.rules], options.shapes, options.paper)


def destination(out: str, suffixes: Sequence[str]) -> tuple[Path, str | None]:
    """The folder that `--out` names as typed, and the file if it names one. Raises `UsageError`."""
    # A shell leaves the tilde in `--out=~/boards`.
    path = Path(os.path.expanduser(out))  # noqa: PTH111 (never raises)
    if out.endswith(("/", os.sep)) or not path.suffix or os.path.isdir(path):  # noqa: PTH112 (never raises)
        return path, None
    if path.suffix.lower() not in suffixes:
        raise UsageError(f"--out takes a {listed(suffixes, 'or')} file, or a folder, not {str(path)!r}.")
    return path.parent, path.name


def save(printout: "Printout", folder: Path, name: str | None) -> int:
    """Save the pages beside any file of the same name, say so, and return the exit status."""
    from referee.report.files import save_new
    from referee.report.printing import formats

    path = folder / (name or f"{printout.stem}.pdf")
    suffix = path.suffix.lower()
    if suffix == ".svg":
        content = formats.svg(printout.pages[0]).encode()
    else:
        content = formats.png(printout.pages[0]) if suffix == ".png" else formats.pdf(printout.pages)
    try:
        saved = save_new(content, path)
    except OSError as error:
        return unsaved(path, error)
    print(f"Saved {printable(str(saved))}")
    print(f"Seed: {printable(printout.seed)} (generator {printout.deals[0].generator})")
    print(textwrap.fill(f"{printout.summary} Print on one side, at actual size.", text_width()))
    return 0


def unsaved(path: Path, error: OSError) -> int:
    """Say why a file was not saved, and return the exit status."""
    blocked = isinstance(error, FileExistsError | NotADirectoryError)
    why = "a file is in the place of its folder" if blocked else error.strerror
    complain(f"{path} cannot be saved ({why}). Choose another name or folder.")
    return FAILED
