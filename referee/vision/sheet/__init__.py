"""Finding the sheet in a photo, and telling its size."""

from referee.vision.sheet.borders import trim_borders
from referee.vision.sheet.find import find_sheet
from referee.vision.sheet.sheet import SheetOutline, sheet_from_corners
from referee.vision.sheet.size import paper_size_mm

__all__ = ["SheetOutline", "find_sheet", "paper_size_mm", "sheet_from_corners", "trim_borders"]
