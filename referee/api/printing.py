"""`referee.board` and `referee.booklet`."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from referee.common.errors import UsageError
from referee.game.printed import PAPERS_MM, USUAL_COUNT, Level
from referee.game.rules import RULE_SETS, RulesName

if TYPE_CHECKING:
    from referee.report.printing.order import Order, Pages


@dataclass(frozen=True, eq=False)
class Printout:
    """A board or a booklet, ready to print. Its seed and generator make the same one again."""

    seed: str
    generator: int
    summary: str
    _pages: "Pages" = field(repr=False)

    def save(self, path: str | os.PathLike[str] = "") -> Path:
        """Save as a .pdf file, a board also as .svg or .png, or as a PDF in a folder. Returns the file's path.

        A file that is there already is kept, and the new one gets a number. Raises `UsageError` or `OSError`.
        """
        from referee.common.files import destination, save_new
        from referee.report.printing import formats

        if not isinstance(path, str | os.PathLike):
            raise UsageError(f"Give the path of a file or a folder to save in, not {path!r}.")
        pages = self._pages.pages
        kinds = (".pdf", ".svg", ".png") if len(pages) == 1 else (".pdf",)
        file = destination(os.fspath(path), kinds, f"{self._pages.stem}.pdf")
        if (suffix := file.suffix.lower()) == ".svg":
            return save_new(formats.svg(pages[0]).encode(), file)
        return save_new(formats.png(pages[0]) if suffix == ".png" else formats.pdf(pages), file)


def board(
    *,
    seed: str | None = None,
    shapes: int = USUAL_COUNT,
    rules: RulesName = "fold-to-fire",
    paper: str = "a4",
    level: Level = "medium",
    angle: float | None = None,
    generator: int | None = None,
) -> Printout:
    """Deal one fair board. The options are those of `referee board`. Raises `UsageError`."""
    from referee.report.printing.order import one_board
    from referee.service.arguments import choose

    if not isinstance(angle, int | float | None):
        raise UsageError(f"The angle must be a number of degrees, not {angle!r}.")
    order = _order(seed, shapes, rules, paper, generator)
    return _printout(one_board(order, choose(level, get_args(Level), "The level"), angle))


def booklet(
    *,
    seed: str | None = None,
    shapes: int = USUAL_COUNT,
    rules: RulesName = "fold-to-fire",
    paper: str = "a4",
    generator: int | None = None,
) -> Printout:
    """Deal the rules, 25 boards and a score sheet. The options are those of `referee booklet`. Raises `UsageError`."""
    from referee.report.printing import order

    return _printout(order.booklet(_order(seed, shapes, rules, paper, generator)))


def _order(seed: str | None, shapes: int, rules: str, paper: str, generator: int | None) -> "Order":
    from referee.play.dealing import GENERATOR
    from referee.play.seeds import new_seed
    from referee.report.printing.order import Order
    from referee.service.arguments import choose

    if generator not in (None, GENERATOR):
        advice = "Check the number at the foot of the page, or upgrade Paper Referee."
        raise UsageError(f"This release has generator {GENERATOR}, and no generator {generator}. {advice}")
    if not isinstance(seed, str | int | None):
        raise UsageError(f"The seed must be text, not {seed!r}.")
    if not isinstance(shapes, int):
        raise UsageError(f"The number of shapes must be a whole number, not {shapes!r}.")
    rule_set, paper = RULE_SETS[choose(rules, RULE_SETS, "The rules")], choose(paper, PAPERS_MM, "The paper")
    return Order(new_seed() if seed is None else str(seed), rule_set, shapes, paper)


def _printout(pages: "Pages") -> Printout:
    return Printout(pages.seed, pages.deals[0].generator, pages.summary, pages)
