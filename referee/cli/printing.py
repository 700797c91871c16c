"""`referee board` and `referee booklet`."""

import textwrap
from typing import Annotated, Any

from typer import Exit

import referee
from referee.cli.arguments import choice, option
from referee.cli.console import text_width, unsaved
from referee.common.printable import printable
from referee.game.printed import LEVELS, PAPERS_MM, USUAL_COUNT
from referee.game.rules import FOLD_TO_FIRE, RULE_SETS

Count = Annotated[int, option("--shapes", "N", f"A side: 2 to 12, or 0 to draw your own. Default: {USUAL_COUNT}")]
Seed = Annotated[str | None, option("--seed", "TEXT", "The same text deals the same again. Default: a new seed")]
Rules = Annotated[str, choice("--rules", "NAME", RULE_SETS, "Default: the first")]
Paper = Annotated[str, choice("--paper", "SIZE", PAPERS_MM, "Default: a4")]
Generator = Annotated[int | None, option("--generator", "N", "As printed at the foot of a page. Default: the newest")]


def board(
    shapes: Count = USUAL_COUNT,
    seed: Seed = None,
    out: Annotated[str, option("--out", "FILE", "A .pdf, .svg or .png file, or a folder. Default: a PDF here")] = "",
    rules: Rules = FOLD_TO_FIRE.name,
    paper: Paper = "a4",
    generator: Generator = None,
    level: Annotated[str, choice("--level", "LEVEL", LEVELS, "Default: medium")] = "medium",
    angle: Annotated[float | None, option("--angle", "DEGREES", "Of the fold, anticlockwise from level")] = None,
) -> None:
    """Make a fair board to print, as PDF, SVG or PNG.

    referee board --shapes 4 --level hard --out board.pdf
    """
    chosen: dict[str, Any] = {"rules": rules, "level": level}
    _save(referee.board(seed=seed, shapes=shapes, paper=paper, generator=generator, angle=angle, **chosen), out)


def booklet(
    shapes: Count = USUAL_COUNT,
    seed: Seed = None,
    out: Annotated[str, option("--out", "FILE", "A .pdf file, or a folder. Default: here")] = "",
    rules: Rules = FOLD_TO_FIRE.name,
    paper: Paper = "a4",
    generator: Generator = None,
) -> None:
    """Make a booklet to print: the rules, 25 boards and a score sheet.

    referee booklet --seed "class 7B" --paper letter
    """
    chosen: dict[str, Any] = {"rules": rules}
    _save(referee.booklet(seed=seed, shapes=shapes, paper=paper, generator=generator, **chosen), out)


def _save(printout: referee.Printout, out: str) -> None:
    try:
        saved = printout.save(out)
    except OSError as error:
        raise Exit(unsaved(out or "The PDF", error)) from None
    print(f"Saved {printable(str(saved))}")
    print(f"Seed: {printable(printout.seed)} (generator {printout.generator})")
    print(textwrap.fill(f"{printout.summary} Print on one side, at actual size.", text_width()))
