"""From a photo to the reading of one of its sheets."""

from collections.abc import Callable
from dataclasses import replace

import shapely

from referee.common.arrays import Image
from referee.common.errors import UsageError
from referee.game.board import Doubt
from referee.photo import Photo
from referee.photo.reading import NO_HINTS, Hints, Reading
from referee.vision.pipeline import read_sheet
from referee.vision.sheet.framing import Framing, frame_sheets
from referee.vision.stages import stage_pictures
from referee.vision.workings import Workings

FURTHER_SHEETS = "This photo shows {} sheets, and this is the verdict on one of them."
FURTHER_PAGES = "This file has {} pages, and only the first was read."


def read(
    photo: Photo,
    hints: Hints = NO_HINTS,
    stages: Callable[[str, Image], None] | None = None,
    workings: Workings | None = None,
) -> Reading:
    """Read a photo of any paper. `stages` is given each stage's name and picture, and `workings` is filled in.

    Raises `UsageError` for hints that do not fit the photo.
    """
    reading = _read_chosen(photo, hints, workings := workings or Workings())
    if stages and workings.framing and workings.segmentation:
        for name, picture in stage_pictures(photo, workings.framing, workings.segmentation, reading):
            stages(name, picture)
    if photo.pages == 1:
        return reading
    message = FURTHER_PAGES.format(photo.pages)
    doubts = (*reading.doubts, Doubt("further-pages", message, unsettles=False, remedies=("pages",)))
    return replace(reading, doubts=doubts, why_no_game=reading.why_no_game and f"{reading.why_no_game} {message}")


def _read_chosen(photo: Photo, hints: Hints, workings: Workings) -> Reading:
    whole, several = frame_sheets(photo, hints)
    if hints.sheet >= max(len(several), 1):
        raise UsageError(f"This photo has no sheet {hints.sheet + 1}.")
    reading = read_sheet(photo, several[hints.sheet] if several else whole, hints, workings)
    if not several:
        return reading
    if reading.why_no_game and len(several) == 2 and not hints.sheet and _spans(whole, several):
        book = read_sheet(photo, whole, hints, workings)  # the two may be the pages of an open book
        if not book.why_no_game:
            return book
    others = Doubt("second-sheet", FURTHER_SHEETS.format(len(several)), unsettles=False)
    return replace(reading, sheets=len(several), doubts=(*reading.doubts, others))


def _spans(whole: Framing, parts: list[Framing]) -> bool:
    return bool(shapely.contains_xy(shapely.Polygon(whole.edge_px), [part.edge_px.mean(0) for part in parts]).all())
