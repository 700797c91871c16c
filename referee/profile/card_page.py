"""The calibration card as a page to print."""

from collections.abc import Iterator

import numpy as np

from referee.common.arrays import Points
from referee.game.board import Blot, Point
from referee.profile import card
from referee.report.printing.page import BLACK, FAINT, Item, Lines, Page, Style, Words, patch, rectangle
from referee.vision.tracing import point, ring

TITLE = "Paper Referee calibration card"
INKING = (
    "1. With one pen, ink a dot in the middle of one of its rings, as you would in a game.",
    "2. Fold on the dashed line with the ink inside, press the dot as in a game, and open the card.",
    "3. Do that for all six rings, then with the other pen. If both players share a pen, leave the other six empty.",
)
FILMING = (
    "4. Smooth the card flat where you play, with the camera and the light as they will be for the game.",
    "5. Take five photos, with the card in the middle and then towards each corner. Run: referee calibrate PHOTO...",
    "For a webcam, give its number in place of the photos, and move the card when asked: referee calibrate 0",
)
BOX_NOTE = "Marks land on the line below"
TEXT, HEADING = Style(3.3), Style(4.2, bold=True)


def card_page(paper_mm: Point) -> Page:
    """One page, with the card in its middle."""
    middle = np.array(paper_mm) / 2
    items: list[Item] = [_pattern(half, middle) for half in (0, 1)]
    items += [item for pen in (0, 1) for item in _places(pen, middle)]
    items.append(Lines((ring(middle + np.array([card.FOLD.start_mm, card.FOLD.end_mm])),), dashes_mm=(2.5, 2)))
    items.append(Words(TITLE, (middle[0], middle[1] - 26), HEADING, "middle"))
    for top_mm, lines in ((-44, INKING), (37, FILMING)):
        for number, line in enumerate(lines):
            indent_mm = 0 if line[0].isdigit() else 3.8
            items.append(Words(line, (middle[0] - 90 + indent_mm, middle[1] + top_mm + number * TEXT.line_mm), TEXT))
    return Page(TITLE, paper_mm, tuple(items))


def _pattern(half: int, middle_mm: Points) -> Lines:
    """All the black in one path, so that no viewer shows seams between its cells."""
    origin, pattern = middle_mm + card.PATTERN_ORIGINS_MM[half], card.pattern(half)
    black = np.argwhere(np.indices(card.SQUARES).sum(0) % 2 == 0)
    squares = [rectangle(x, y, card.SQUARE_MM, card.SQUARE_MM) for x, y in origin + black * card.SQUARE_MM]
    cell_mm = card.MARKER_MM / card.MARKER_CELLS
    for marker, corners in zip(pattern.getIds(), pattern.getObjPoints(), strict=True):
        cells = np.argwhere(pattern.getDictionary().generateImageMarker(int(marker), card.MARKER_CELLS).T == 0)
        squares += [rectangle(x, y, cell_mm, cell_mm) for x, y in origin + corners[0][:2] + cells * cell_mm]
    return patch(BLACK, *squares)


def _places(pen: int, middle_mm: Points) -> Iterator[Item]:
    places = middle_mm + card.places_mm(pen)
    yield Lines(tuple(Blot.disc(point(at), card.PLACE_RADIUS_MM).edge_mm for at in places), FAINT, 0.2, closed=True)
    yield Lines((ring(middle_mm + card.box_mm(pen)),), width_mm=card.BOX_LINE_MM, closed=True)
    box_x, box_y = middle_mm + card.box_mm(pen).mean(0)
    yield Words(BOX_NOTE, (box_x, box_y - 2), TEXT, "middle")
    yield Words(("First pen", "Second pen")[pen], (places[:, 0].mean(), middle_mm[1] + 28.5), HEADING, "middle")
