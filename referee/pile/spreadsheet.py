"""CSV files as spreadsheets save and open them."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

SEPARATORS = ",;\t|"
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# What Excel's plain "CSV" is in. Detectors of encodings go by the letters of running prose, and turn Iñigo into Ińigo.
OLD_ENCODINGS = {
    "cp1252": "Western European",
    "mac_roman": "Mac Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp850": "DOS Western",
    "cp932": "Japanese",
}
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


def decode(content: bytes) -> tuple[str, str | None]:
    """A file's text and, if the file does not tell its encoding, the name of the one that was assumed."""
    marked = next((name for mark, name in _MARKS.items() if content.startswith(mark)), None)
    if marked or b"\0" in content[:2]:
        return content.decode(marked or ("utf-16-le" if content[0] else "utf-16-be"), "replace"), None
    try:
        return content.decode("utf-8-sig"), None
    except UnicodeDecodeError:
        best = min(OLD_ENCODINGS, key=lambda name: _oddities(content.decode(name, "replace")))
        return content.decode(best, "replace"), OLD_ENCODINGS[best]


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


def _oddities(text: str) -> int:
    """How much of a text no name would hold: signs, a capital after a small letter, and a jumble of accents."""
    count = sum(not (letter.isascii() or letter.isalpha() or letter in "’“”–—\xa0") for letter in text)
    for word in re.findall(r"[^\W\d_]+", text):
        if not word.isascii():
            latin = [unicodedata.name(letter, "").startswith("LATIN") for letter in word]
            count += word not in (word.lower(), word.upper(), word.title())
            count += any(latin) and not (all(latin) and any(letter.isascii() for letter in word))
    return count
