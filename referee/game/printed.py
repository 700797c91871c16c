"""The referee's own printed boards: the choices, where things lie on the page, and what the QR code says."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from referee.game.board import Point, Ring
from referee.game.paper import A4_MM, LETTER_MM
from referee.game.rules import RULE_SETS, RulesName

Level: TypeAlias = Literal["easy", "medium", "hard"]

LEVELS: tuple[Level, ...] = ("easy", "medium", "hard")
COUNTS = range(2, 13)  # shapes a side, unless players draw their own
USUAL_COUNT = 6

# Boards that are already on paper must stay readable, so a new layout needs a new `CODE_FORMAT`.
CODE_FORMAT = "REFEREE1"
SIDE_MM = 10.0  # from the paper's edge to the frame; home printers need up to 6.4
END_MM = 13.0  # from the top and the foot to any ink; some inkjets need 12.7 at the foot
BAND_MM = 34.0  # from the top and the foot to the frame, with room for the names and the code
CODE_MM = 16.8  # a module is then 0.8 mm, which a photo of 3 pixels a millimetre still shows
CODE_MODULES = 21

PAPERS_MM = {"a4": A4_MM, "letter": LETTER_MM}
PAPER_TITLES = {"a4": "A4", "letter": "Letter"}


@dataclass(frozen=True)
class BoardCode:
    """What a board's QR code says."""

    rules: RulesName
    paper: str  # a key of `PAPERS_MM`

    @property
    def paper_mm(self) -> Point:
        """The upright paper's width and height."""
        return PAPERS_MM[self.paper]

    @property
    def text(self) -> str:
        """The code's content, short enough for the smallest QR code."""
        return f"{CODE_FORMAT} {RULE_SETS[self.rules].code_word} {self.paper.upper()}"

    def modules(self) -> list[list[int]]:
        """The QR code's rows, with 1 for black. Each code has a mask of its own, so that no two look alike."""
        import segno

        symbol = segno.make_qr(self.text, error="M", version=1, mask=CODES.index(self) % 8, boost_error=False)
        return [list(row) for row in symbol.matrix]


CODES = tuple(BoardCode(rules.name, paper) for rules in RULE_SETS.values() for paper in PAPERS_MM)


def paper_name(paper_mm: Point) -> str:
    """The key of this paper in `PAPERS_MM`."""
    return next(name for name, size_mm in PAPERS_MM.items() if size_mm == paper_mm)


def frame_mm(paper_mm: Point) -> Ring:
    """The frame that play stays within, centred on the upright paper, clockwise from the top left."""
    right, foot = paper_mm[0] - SIDE_MM, paper_mm[1] - BAND_MM
    return (SIDE_MM, BAND_MM), (right, BAND_MM), (right, foot), (SIDE_MM, foot)


def code_places_mm(paper_mm: Point) -> tuple[Point, Point]:
    """Where the QR code's top left corner may be: above the frame's left end, or above its right."""
    return (SIDE_MM, END_MM), (paper_mm[0] - SIDE_MM - CODE_MM, END_MM)


def middle_codes_mm(paper_mm: Point) -> tuple[Point, Point]:
    """The top left corners of further codes, above the frame's middle and below it."""
    left = (paper_mm[0] - CODE_MM) / 2
    return (left, END_MM), (left, paper_mm[1] - END_MM - CODE_MM)


def match_modules(code: str) -> list[list[int]]:
    """The rows of the QR code of a tournament's match. Boards on paper rely on every argument here."""
    import segno

    return [
        list(row)
        for row in segno.make_qr(code, error="M", version=1, mask=int(code[-1], 16) % 8, boost_error=False).matrix
    ]
