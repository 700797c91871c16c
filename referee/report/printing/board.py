"""A board's page: the play within the frame, and round it the names, the code and how to make it again."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

import segno
import shapely

from referee.game.board import Board, Point, Ring
from referee.game.printed import (
    CODE_MM,
    END_MM,
    SIDE_MM,
    BoardCode,
    code_places_mm,
    middle_codes_mm,
    paper_name,
)
from referee.game.zones import no_play_zones
from referee.play.dealing import LINE_MM, WIDTHS_MM, Deal
from referee.play.seeds import plain_seed, seed_key
from referee.report.printing.page import (
    BLACK,
    FAINT,
    MUTED,
    TEAL,
    WASH,
    Item,
    Lines,
    Page,
    Style,
    Words,
    patch,
    rectangle,
    rounded,
)
from referee.report.printing.type import paragraph, shortened

TITLE, SUBTITLE, LABEL = Style(6.4, bold=True), Style(3.3, TEAL, bold=True), Style(2.6, MUTED, bold=True)
RULE, SMALL_PRINT = Style(3.0), Style(2.25, MUTED)
NAME_BOX_MM = (60.0, 14.0)
GUTTER_MM = 6.0
FOLD_DASHES_MM = (2.5, 1.75)
HATCH_MM = 4.0  # between the lines of a no-play zone's shading
SEED_MM = 70.0  # of a footer's line; a longer seed is cut short, and its key stands for it
LOOKALIKE = re.compile(r"I|(?<![A-Za-z])l(?![a-z])")  # Inter draws both as a bare stroke, and no word tells which


def board_page(deal: Deal, title: str | None = None, booklet_seed: str | None = None, link: str | None = None) -> Page:
    """The page of a board, alone or in a booklet."""
    # A fold that leans far to the left would run through a name box at the top left.
    mirrored = 90 < deal.angle_deg < 135
    heading = title or deal.rules.title
    detail = deal.rules.title if title else f"{deal.level.capitalize()} board"
    origin = f"Booklet {quoted(booklet_seed)}" if booklet_seed else f"Seed {quoted(deal.seed)}"
    items = (
        *play_area(deal.board),
        *_name_boxes(deal, mirrored),
        *head(deal, heading, detail, mirrored),
        *_foot(deal, origin, mirrored),
        *(_link(link, deal.paper_mm) if link else ()),
    )
    return Page(title or f"{deal.rules.title} board {quoted(deal.seed)}", deal.paper_mm, items)


def quoted(seed: str) -> str:
    """A seed as a page shows it: without what no type can show, and cut short if it is long."""
    shown = "".join("·" if unicodedata.category(letter) in ("Cc", "Cs", "Cn") else letter for letter in seed)
    return f"“{shortened(shown, SMALL_PRINT, SEED_MM)}”"


def play_area(board: Board, hatch_mm: float = HATCH_MM) -> Iterator[Lines]:
    """The frame, the zones, the fold and the shapes."""
    frame = board.area_mm or ()
    for zone in no_play_zones(frame, board.fold):
        yield Lines((zone,), FAINT, 0.25, closed=True)  # a tint's edge could pass for the paper's
        if hatching := _hatching(zone, hatch_mm):
            yield Lines(hatching, FAINT, 0.15)
    yield Lines((frame,), MUTED, 0.35, closed=True)
    fold = shapely.LineString([board.fold.start_mm, board.fold.end_mm]) & shapely.Polygon(frame)
    yield Lines((_points(fold),), BLACK, LINE_MM, dashes_mm=FOLD_DASHES_MM)
    if board.shapes:
        yield Lines(tuple(shape.outline_mm for shape in board.shapes), BLACK, LINE_MM, closed=True)


def _points(line: shapely.Geometry) -> Ring:
    return tuple((x, y) for x, y in shapely.get_coordinates(line).tolist())


def _hatching(zone: Ring, gap_mm: float) -> tuple[Ring, ...]:
    region = shapely.Polygon(zone)
    left, top, right, foot = region.bounds
    starts = (step * gap_mm for step in range(int((left + top) / gap_mm), int((right + foot) / gap_mm) + 1))
    cuts = (shapely.LineString([(at - top, top), (at - foot, foot)]) & region for at in starts)
    return tuple(_points(part) for cut in cuts for part in shapely.get_parts(cut) if part.length > gap_mm / 8)


def name_box(label: str, corner_mm: Point, width_mm: float) -> Iterator[Item]:
    """A tinted box to write in. With an outline, it could pass for a shape if the board's code were hidden."""
    (left, top), height = corner_mm, NAME_BOX_MM[1]
    yield patch(WASH, rounded(left, top, width_mm, height))
    yield Words(label, (left + 3, top + 4.2), LABEL)
    yield Lines((((left + 3, top + height - 2.5), (left + width_mm - 3, top + height - 2.5)),), FAINT, 0.2)


def _name_boxes(deal: Deal, mirrored: bool) -> Iterator[Item]:
    (width, height), (box_width, box_height) = deal.paper_mm, NAME_BOX_MM
    lefts = (SIDE_MM, width - SIDE_MM - box_width)[:: -1 if mirrored else 1]
    for number, (left, top) in enumerate(zip(lefts, (END_MM + 1, height - END_MM - 1 - box_height), strict=True), 1):
        yield from name_box(f"Player {number}", (left, top), box_width)


def head(deal: Deal, title: str, detail: str, mirrored: bool) -> Iterator[Item]:
    """The board's own code, with two lines beside it."""
    corner = code_places_mm(deal.paper_mm)[not mirrored]
    yield qr_code(BoardCode(deal.rules.name, paper_name(deal.paper_mm)).modules(), corner)
    x = corner[0] + CODE_MM + GUTTER_MM if mirrored else corner[0] - GUTTER_MM
    for text, y, style in ((title, 8.2, TITLE), (detail, 13.8, SUBTITLE)):
        yield Words(text, (x, END_MM + y), style, "start" if mirrored else "end")


def _link(link: str, paper_mm: Point) -> Iterator[Item]:
    left, top = middle_codes_mm(paper_mm)[0]
    yield qr_code([list(row) for row in segno.make_qr(link, error="L").matrix], (left, top))
    for line, text in enumerate(("Who won?", "Scan this.")):
        yield Words(text, (left - 3, top + 7 + 4 * line), LABEL, "end")


def qr_code(modules: list[list[int]], corner_mm: Point) -> Lines:
    """A code of the usual size, from its rows."""
    module, bars = CODE_MM / len(modules), []
    for y, row in enumerate(modules):
        for black, run in groupby(range(len(row)), row.__getitem__):
            if black:
                first, *rest = run
                left, top = corner_mm[0] + first * module, corner_mm[1] + y * module
                bars.append(rectangle(left, top, (1 + len(rest)) * module, module))
    return patch(BLACK, *bars)


def _foot(deal: Deal, origin: str, mirrored: bool) -> Iterator[Item]:
    width, height = deal.paper_mm
    left = SIDE_MM + (NAME_BOX_MM[0] + GUTTER_MM) * mirrored
    room, top = width - 2 * SIDE_MM - NAME_BOX_MM[0] - GUTTER_MM, height - END_MM - CODE_MM
    zones = " Keep out of the shading." if no_play_zones(deal.board.area_mm, deal.board.fold) else ""
    yield Words(f"{deal.rules.hit_rule.capitalize()}.{zones}", (left, top + 2.4), RULE)
    yield Words(rating_sentence(deal), (left, top + 6.4), SMALL_PRINT)
    yield Words(f"{origin}, generator {deal.generator}. To make this board again:", (left, top + 9.55), SMALL_PRINT)
    # Each option stays on one line with its value.
    lines = paragraph(
        " ".join(part.replace(" ", "\xa0") for part in recipe(deal)), (left, top + 12.7), SMALL_PRINT, room
    )
    yield from (Words(line.text.replace("\xa0", " "), line.at_mm, line.style) for line in lines)


def rating_sentence(deal: Deal) -> str:
    """How hard the halves are, or what to do on a board with no shapes."""
    if deal.rating is None:
        alike = "all of one kind and size" if deal.rules.uniform_shapes else "of varied sizes"
        across = f"about {sum(WIDTHS_MM[deal.level]) / 2:.0f} mm across"
        return f"Each player draws the same shapes on their own half, {alike}, {across}."
    first, second = (deal.shots_to_clear[player] for player in ("A", "B"))
    return f"An even board: a simulated player needs {first:.1f} shots to clear one half, and {second:.1f} the other."


def recipe(deal: Deal) -> list[str]:
    """The command that makes a board again, in parts."""
    seed = seed_key(deal.seed) if LOOKALIKE.search(deal.seed) else plain_seed(deal.seed)
    return [
        "referee board",
        f"--seed {seed}",
        f"--rules {deal.rules.name}",
        f"--shapes {deal.count}",
        f"--level {deal.level}",
        f"--angle {deal.angle_deg:g}",
        f"--paper {paper_name(deal.paper_mm)}",
        f"--generator {deal.generator}",
    ]
