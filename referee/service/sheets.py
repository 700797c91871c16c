"""The several sheets that one photo may show. People number them from 1, row by row, and `Hints.sheet` from 0."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from referee.common.errors import UsageError
from referee.game.wording import listed
from referee.photo.reading import Hints, Reading

Read: TypeAlias = Callable[[Hints], Reading]
SEVERAL = "second-sheet"


def played_sheets(read: Read, hints: Hints) -> dict[int, Reading]:
    """Read every sheet that holds a game, and give each by its index. If none does, give the first alone."""
    first = read(replace(hints, sheet=0))
    readings = [first, *(read(replace(hints, sheet=index)) for index in range(1, first.sheets))]
    played = {index: reading for index, reading in enumerate(readings) if reading.why_no_game is None}
    empty = [str(index + 1) for index in range(first.sheets) if index not in played]
    rest = f" No game was found on sheet {listed(empty, 'or')}." if empty else ""

    def told(index: int, reading: Reading) -> Reading:
        message = f"This photo shows {first.sheets} sheets, and this is sheet {index + 1}, counted row by row.{rest}"
        doubts = (replace(doubt, message=message) if doubt.code == SEVERAL else doubt for doubt in reading.doubts)
        return replace(reading, doubts=tuple(doubts))

    return {index: told(index, reading) for index, reading in played.items()} or {0: first}


def chosen_sheets(read: Read, hints: Hints, number: int | None, *, is_corrected: bool) -> dict[int, Reading]:
    """Read the sheet of this number, or with none every played one.

    Corrections are about one sheet, so they raise `UsageError` if it is not clear which.
    """
    if number is not None:
        if type(number) is not int or number < 1:
            raise UsageError(f"The sheet must be a whole number from 1 up, not {number!r}.")
        return {number - 1: read(replace(hints, sheet=number - 1))}
    if not is_corrected:
        return played_sheets(read, hints)
    bare = Hints(hints.paper_mm, hints.corners_px)
    try:
        if (first := read(hints)).sheets == 1:
            return {0: first}
    except UsageError:  # a point that is not on the first sheet may be on another
        if read(bare).sheets == 1:
            raise
    index, *others = played_sheets(read, bare)
    if others:
        numbers = listed([str(each + 1) for each in (index, *others)])
        message = f"This photo shows games on sheets {numbers}, counted row by row. Say which sheet you mean."
        raise UsageError(message).with_remedy("sheet")
    return {index: read(replace(hints, sheet=index))}


def sheet_name(name: str, index: int) -> str:
    """Name one of the several sheets in a photo."""
    return f"{name}, sheet {index + 1}"


def split_sheet_name(name: str) -> tuple[str, int | None]:
    """Undo `sheet_name`, however people punctuate it."""
    found = re.fullmatch(r"(.+?)[\s,#(]+sheet[\s=]*(\d{1,3})\)?", name, re.IGNORECASE)
    return (found[1], int(found[2]) - 1) if found else (name, None)
