"""CSV files as spreadsheets save and open them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

import chardet

SEPARATORS = ",;\t|"
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


def decode(content: bytes) -> tuple[str, str]:
    """A file's text, and the encoding that was assumed."""
    encoding = str(chardet.detect(content, max_bytes=len(content) + 1)["encoding"] or "utf-8")
    return content.decode(encoding, "replace"), encoding


def rows_of(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with its number, as far as the text makes sense with this separator."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for number, row in enumerate(reader, 1):
            yield number, [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell for cell in row]
    except csv.Error:
        return


def encode_rows(rows: Iterable[Sequence[str]], separator: str = ",") -> bytes:
    """A file that Excel knows for UTF-8, and in which no cell is a formula."""
    cells = [[f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in rows]
    width, text = max(map(len, cells)), io.StringIO()
    # All is quoted, so that a program that expects the other separator cannot start a cell in the middle of a name.
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL)
    writer.writerows(row + [""] * (width - len(row)) for row in cells)
    return text.getvalue().encode("utf-8-sig")
