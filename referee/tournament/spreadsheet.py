"""Workbooks and CSV files, as spreadsheets save and open them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import chardet
import python_calamine

from referee.common.errors import UsageError

Row: TypeAlias = tuple[int, list[str]]  # its number, as the spreadsheet shows it, and its cells
SEPARATORS = ",;\t|"
MOST_COLUMNS = 500
SAVE_AS = "Save it from the spreadsheet as CSV UTF-8."
_VISIBLE = python_calamine.SheetVisibleEnum.Visible
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


class OpenQuoteError(UsageError):
    """A cell of a CSV file opens a quote and does not close it, so where the cell ends cannot be told."""


def decode(content: bytes) -> tuple[str, str]:
    """A file's text, and the encoding that was assumed."""
    encoding = str(chardet.detect(content, max_bytes=len(content) + 1)["encoding"] or "utf-8")
    return content.decode(encoding, "replace"), encoding


def is_workbook(content: bytes) -> bool:
    """Whether a file begins as Excel's and LibreOffice's do."""
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def workbook_tables(content: bytes, most_rows: int) -> list[list[Row]]:
    """Read each sheet of a workbook as text. Raises `UsageError`."""
    try:
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [book.get_sheet_by_name(each.name) for each in book.sheets_metadata if each.visible == _VISIBLE]
    except python_calamine.CalamineError as error:
        raise UsageError(f"This is no workbook that can be read ({error}). {SAVE_AS}") from None
    if any(sheet.total_height > most_rows or sheet.total_width > MOST_COLUMNS for sheet in sheets):
        raise UsageError(
            f"A workbook may have up to {most_rows:,} rows and {MOST_COLUMNS} columns. Keep only the list."
        )

    def text(cell: object) -> str:
        return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)

    return [list(enumerate(([*map(text, row)] for row in each.to_python(skip_empty_area=False)), 1)) for each in sheets]


def rows_of(text: str, separator: str) -> Iterator[Row]:
    """Each row with its number, as far as the text makes sense with this separator."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for number, row in enumerate(reader, 1):
            yield number, [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell for cell in row]
    except csv.Error:
        return


def require_closed_quotes(text: str, separator: str) -> None:
    """Raise `OpenQuoteError` for a quote that would draw the next cells or rows into its own cell."""
    text, edge = "\n".join(text.splitlines()), re.escape(separator)
    for quoted in re.finditer(rf'(?m)(?:^|{edge}) *"((?:[^"]|"")*+)("(?= *(?:{edge}|$)))?(" )?', text):
        if not quoted[2] and (not quoted[3] or "\n" in quoted[1]):  # a nickname may be quoted, as in "Bo" Lee
            line, cell = text.count("\n", 0, quoted.start(1)) + 1, quoted[1].partition("\n")[0][:30]
            raise OpenQuoteError(f"Line {line} opens a quote before “{cell}” and does not close it. Add or remove one.")


def encode_rows(rows: Iterable[Sequence[str]], separator: str = ",") -> bytes:
    """A file that Excel knows for UTF-8, and in which no cell is a formula."""
    cells = [[f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in rows]
    width, text = max(map(len, cells)), io.StringIO()
    # All is quoted, so that a program that expects the other separator cannot start a cell in the middle of a name.
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL)
    writer.writerows(row + [""] * (width - len(row)) for row in cells)
    return text.getvalue().encode("utf-8-sig")
