"""What somebody asks to print, from the command or the web page, and the pages that answer it."""

from dataclasses import dataclass

from referee.game.printed import PAPERS_MM, Level
from referee.game.rules import RuleSet
from referee.play.dealing import GENERATOR, Deal, deal
from referee.play.seeds import plain_seed, tidy_seed
from referee.play.series import deal_series
from referee.report.printing.board import board_page, rating_sentence
from referee.report.printing.page import Page
from referee.report.printing.rules_page import rules_page
from referee.report.printing.score_sheet import score_sheet


@dataclass(frozen=True)
class Order:
    """The choices that a board and a booklet share."""

    seed: str
    rules: RuleSet
    count: int  # shapes a side, or 0
    paper: str  # a key of `PAPERS_MM`
    link: str | None = None  # to a public server, for a phone's own camera


@dataclass(frozen=True)
class Pages:
    """Pages, with a name for their file and some words on them."""

    pages: tuple[Page, ...]
    deals: tuple[Deal, ...]
    kind: str  # "board" or "booklet"
    seed: str
    summary: str

    @property
    def stem(self) -> str:
        """The file's name, in plain letters and without its ending."""
        return f"{self.kind}-{plain_seed(self.seed)}"


def one_board(order: Order, level: Level, angle_deg: float | None) -> Pages:
    """A board. Raises `UsageError` if it cannot be dealt."""
    dealt = deal(order.seed, order.rules, order.count, PAPERS_MM[order.paper], level, angle_deg)
    return Pages((board_page(dealt, link=order.link),), (dealt,), "board", dealt.seed, rating_sentence(dealt))


def booklet(order: Order) -> Pages:
    """The rules, the boards and a score sheet. Raises `UsageError` if the boards cannot be dealt."""
    seed = tidy_seed(order.seed)
    deals = deal_series(seed, order.rules, order.count, PAPERS_MM[order.paper])
    recipe = (
        f"referee booklet --seed {plain_seed(seed)} --rules {order.rules.name} --shapes {order.count} "
        f"--paper {order.paper} --generator {GENERATOR}"
    )
    boards = (board_page(dealt, f"Board {number}", seed, order.link) for number, dealt in enumerate(deals, 1))
    pages = (rules_page(deals, seed, recipe), *boards, score_sheet(deals))
    summary = f"The rules, {len(deals)} boards and a score sheet, on {len(pages)} pages."
    if order.count:
        ratings = f"{deals[0].rating:.1f} shots a shape on the first board, and {deals[-1].rating:.1f} on the last"
        summary += f" A simulated player needs {ratings}."
    return Pages(pages, deals, "booklet", seed, summary)
