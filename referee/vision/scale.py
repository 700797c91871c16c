"""The ink of a sheet at its true scale, which has to be guessed where the sheet's edges are out of view."""

import numpy as np

from referee.photo import Photo
from referee.vision.ink.segmentation import Segmentation, segment_sheet
from referee.vision.official import room_for_play
from referee.vision.shapes.drawings import Drawings, find_drawings, plain_figures
from referee.vision.shapes.enclosures import with_enclosures
from referee.vision.shapes.figures import SURE
from referee.vision.sheet.framing import Framing, frame_picture

WIDEST_LINE_MM = 1.8  # lines that seem wider, or that make no figure, mean a nearer camera
MARKER_MM = 1.2  # what such lines are then taken to be


def segment_to_scale(photo: Photo, framing: Framing) -> tuple[Framing, Segmentation, Drawings]:
    """The framing that gives the scale, and the maps and figures in it."""
    room = room_for_play(framing, framing.own_board) if framing.own_board else None  # names and a code lie round it
    segmentation, drawings = find_drawings(with_enclosures(segment_sheet(photo, framing, room)))
    widths_mm = [figure.line_mm for figure in drawings.figures if figure.belief > SURE]
    width_mm = float(np.median(widths_mm or [2 * MARKER_MM]))
    if framing.corners_px is None and width_mm > WIDEST_LINE_MM:
        nearer = frame_picture(framing.picture_px, framing.sheet_map.px_per_mm((0, 0)) * width_mm / MARKER_MM)
        finer, again = find_drawings(with_enclosures(segment_sheet(photo, nearer)))
        if widths_mm or len(plain_figures(again)) >= len(plain_figures(drawings)):
            return nearer, finer, again
    return framing, segmentation, drawings
