"""Where the sheet is and how large: the map from millimetres to pixels that every later stage uses."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
import shapely

from referee.common.arrays import Array, Points
from referee.common.errors import UsageError
from referee.game.board import Fold, Point
from referee.game.paper import A4_MM, LETTER_MM
from referee.photo import Photo
from referee.photo.reading import Hints
from referee.photo.sheetmap import SheetMap
from referee.vision.sheet import SheetOutline, find_sheet, paper_size_mm, sheet_from_corners, trim_borders
from referee.vision.sheet.board_code import OwnBoard, find_own_board
from referee.vision.sheet.borders import Box
from referee.vision.sheet.scanner import within_lid
from referee.vision.sheet.several import find_sheets
from referee.vision.tracing import parts, point

SCAN_TOLERANCE = 0.012  # a picture this near to a paper's proportions is a scan; a camera's 4:3 is 3% off Letter
CLOSE_UP_SHARE = 0.85  # of a sheet's area that a photo without edges is first taken to show
LONGEST_MM = 450  # a picture without edges, however narrow, is taken to show no more than this
LEAST_SHARE = 0.005  # of the photo, within corners that people give
BEYOND_MM = 30  # a bent edge strays no further than this from the line between its corners
LEAST_KINK_MM = 0.8  # a smaller bend at the fold is within the error of the edge
CORNER_ROOM = 0.08  # of a side: a fold that ends nearer to a corner says little about its half's plane
SLIDE_PER_KINK = 3  # seen from 45°, a raised fold seems to slide about this many times as far as its ends bulge


@dataclass(frozen=True, eq=False)
class Framing:
    """The sheet's place in a photo."""

    sheet_map: SheetMap
    size_mm: Point
    corners_px: Points | None
    edge_px: Points  # the sheet's outline, or the picture's where there is none
    picture_px: Points  # the corners of the photo, less any bars of a screenshot
    whole: bool = True  # whether all four sides were seen
    assumed: bool = False  # whether the corners were given, or are those of a scan
    own_board: OwnBoard | None = None  # if the sheet is one of the referee's printed boards

    def in_view(self) -> shapely.Polygon:
        """The part of the sheet that the photo shows, in millimetres."""
        shown = parts(parts(shapely.Polygon(self.edge_px))[0] & shapely.Polygon(self.picture_px))
        room = shapely.box(-BEYOND_MM, -BEYOND_MM, self.size_mm[0] + BEYOND_MM, self.size_mm[1] + BEYOND_MM)
        if not shown:
            return shapely.Polygon()
        outline = shapely.get_coordinates(shown[0].exterior.segmentize(shown[0].length / 40))
        return next(iter(parts(shapely.Polygon(self.sheet_map.to_mm(outline)).buffer(0) & room)), shapely.Polygon())


def box_corners(x0: float, y0: float, x1: float, y1: float) -> Points:
    """A rectangle's corners, clockwise from the top left."""
    return np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]], float)


def homography(from_points: Points, to_points: Points) -> Array:
    """The homography between two quadrilaterals."""
    return cv2.getPerspectiveTransform(from_points.astype(np.float32), to_points.astype(np.float32))


def frame_photo(photo: Photo, hints: Hints) -> Framing:
    """Frame a photo by the sheet's corners, or by the picture's own where the sheet fills it."""
    box_px = trim_borders(photo)
    sheet = find_sheet(photo, box_px) if hints.corners_px is None else sheet_from_corners(hints.corners_px)
    return _frame(photo, hints, box_px, sheet)


def frame_sheets(photo: Photo, hints: Hints) -> tuple[Framing, list[Framing]]:
    """The photo framed as one sheet, and each sheet in reading order if it seems to hold several."""
    if hints.corners_px is not None:
        return frame_photo(photo, hints), []
    box_px = trim_borders(photo)
    sheet = find_sheet(photo, box_px)
    whole = _frame(photo, hints, box_px, sheet)
    if whole.assumed and whole.own_board:
        return whole, []
    if pair := _scanned_side_by_side(photo, hints.paper_mm):
        return whole, pair
    several = find_sheets(photo, box_px, sheet)
    if not several and box_px != (untrimmed := (0, 0, *photo.size_px)):  # a scanner's dark lid passes for bars
        several, box_px = find_sheets(photo, untrimmed, None), untrimmed
    return whole, [_frame_outline(photo, hints, box_px, each) for each in several]


def _frame(photo: Photo, hints: Hints, box_px: Box, sheet: SheetOutline | None) -> Framing:
    papers = [hints.paper_mm] if hints.paper_mm else [A4_MM, LETTER_MM]
    if not (sheet and all(sheet.seen)) and (glass_px := within_lid(photo)):
        on_glass = box_corners(*glass_px) - 0.5
        if any(_is_scan(on_glass[2] - on_glass[0], paper) for paper in papers):
            return _scanned_board(photo, on_glass, hints.paper_mm) or _without_edges(on_glass, papers)
    framing = _frame_outline(photo, hints, box_px, sheet) if sheet else None
    if (
        not (framing and framing.own_board)
        and hints.corners_px is None
        and (scan := _scanned_board(photo, box_corners(0, 0, *photo.size_px) - 0.5, hints.paper_mm))
    ):
        return scan
    return framing or _without_edges(box_corners(*box_px) - 0.5, papers)


def _frame_outline(photo: Photo, hints: Hints, box_px: Box, sheet: SheetOutline) -> Framing:
    picture, size = box_corners(*box_px) - 0.5, paper_size_mm(sheet, box_px, hints.paper_mm)
    upright = size[0] < size[1]
    own = find_own_board(photo, sheet.corners_px, upright=upright)
    if own and hints.paper_mm is None:
        size = own.code.paper_mm if upright else own.code.paper_mm[::-1]
    plane = homography(box_corners(0, 0, *size), sheet.corners_px)
    edge, given = np.concatenate(sheet.sides_px), hints.corners_px is not None
    if given and (shapely.Polygon(edge) & shapely.Polygon(picture)).area < LEAST_SHARE * np.prod(photo.size_px):
        width, height = photo.size_px
        raise UsageError(f"Those corners hold almost none of the photo, which is {width} by {height} pixels.")
    return Framing(SheetMap((plane,)), size, sheet.corners_px, edge, picture, all(sheet.seen), given, own)


def _without_edges(picture: Points, papers: list[Point]) -> Framing:
    """A scan if it has a paper's proportions, and else a close-up."""
    size_px = picture[2] - picture[0]
    for paper in papers:
        if _is_scan(size_px, paper):
            return replace(
                frame_picture(picture, size_px.max() / max(paper)), corners_px=picture, whole=True, assumed=True
            )
    by_area = np.sqrt(size_px.prod() / (CLOSE_UP_SHARE * np.prod(papers[0])))
    return frame_picture(picture, max(by_area, size_px.max() / LONGEST_MM))


def _is_scan(size_px: Points, paper_mm: Point) -> bool:
    return bool(abs(max(paper_mm) / min(paper_mm) * size_px.min() / size_px.max() - 1) < SCAN_TOLERANCE)


def _scanned_board(photo: Photo, picture: Points, told_mm: Point | None) -> Framing | None:
    """A scan of a printed board. Its code settles that, where its bare margins could pass for bars or for a desk."""
    size_px = picture[2] - picture[0]
    paper = next((paper for paper in (A4_MM, LETTER_MM) if _is_scan(size_px, paper)), None)
    upright = bool(size_px[0] < size_px[1])
    if paper is None or (own := find_own_board(photo, picture, upright=upright)) is None:
        return None
    size = point(np.sort(told_mm or paper)[:: 1 if upright else -1])
    plane = homography(box_corners(0, 0, *size), picture)
    return Framing(SheetMap((plane,)), size, picture, picture, picture, assumed=True, own_board=own)


def _scanned_side_by_side(photo: Photo, told_mm: Point | None) -> list[Framing]:
    """Two printed boards that fill one scanned page. No edge parts them, but each half of the page has its code."""
    half = np.divide(photo.size_px, (2, 1) if photo.size_px[0] > photo.size_px[1] else (1, 2))
    pictures = (box_corners(0, 0, *half) - 0.5 + start for start in (0 * half, photo.size_px - half))
    boards = [board for picture in pictures if (board := _scanned_board(photo, picture, told_mm))]
    return boards if len(boards) > 1 else []


def frame_picture(picture_px: Points, px_per_mm: float) -> Framing:
    """Frame a picture that shows no edges, at a guess of its scale."""
    plane = np.array([[px_per_mm, 0, picture_px[0, 0]], [0, px_per_mm, picture_px[0, 1]], [0, 0, 1]])
    size = point((picture_px[2] - picture_px[0]) / px_per_mm)
    return Framing(SheetMap((plane,)), size, None, picture_px, picture_px, whole=False)


def bend_at(framing: Framing, fold: Fold) -> tuple[Framing, Fold]:
    """Give each half its own plane if the edges kink at the fold. Also gives the fold in the new millimetres."""
    corners = box_corners(0, 0, *framing.size_mm)
    offsets = np.array([fold.offset_mm(point(corner)) for corner in corners])
    sides = np.flatnonzero(offsets * np.roll(offsets, -1) < 0)
    if framing.corners_px is None or len(sides) != 2 or sides[1] - sides[0] != 2:
        return framing, fold
    start, way = np.array(fold.start_mm), np.subtract(fold.end_mm, fold.start_mm)
    line = shapely.LineString([start - 2 * way, start + 3 * way])
    met = shapely.get_coordinates(line & shapely.LinearRing(framing.sheet_map.to_mm(framing.edge_px)))
    if len(met) < 2:
        return framing, fold
    along = sides[0] % 2  # the axis along which the two cut sides run
    seen = met[[met[:, 1 - along].argmin(), met[:, 1 - along].argmax()]]
    ends = seen.copy()
    ends[:, 1 - along] = 0, framing.size_mm[1 - along]
    kink = np.abs(ends - seen).sum()
    slide = framing.size_mm[along] / 2 - ends[:, along].mean()
    ends[:, along] += np.clip(slide, -SLIDE_PER_KINK * kink, SLIDE_PER_KINK * kink)
    if kink < LEAST_KINK_MM or np.abs(ends[:, along] / framing.size_mm[along] - 0.5).max() > 0.5 - CORNER_ROOM:
        return framing, fold
    seen_px = framing.sheet_map.to_px(seen)
    planes = tuple(
        homography(np.r_[corners[half], ends], np.r_[framing.corners_px[half], seen_px])
        for half in (offsets < 0, offsets > 0)
    )
    first, last = ends if (ends[1] - ends[0]) @ way > 0 else ends[::-1]
    hinge = Fold(point(first), point(last))
    return replace(framing, sheet_map=SheetMap(planes, hinge)), hinge
