"""Measuring and wrapping text in the printed pages' type."""

import unicodedata
from functools import cache
from pathlib import Path

from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from referee.game.board import Point
from referee.report.picture.shaping import clusters, shaped
from referee.report.printing.page import Style, Words

FONTS = Path(__file__).with_name("fonts")  # made by `calibration.print_fonts`
FACES = {False: "Inter-Regular", True: "Inter-SemiBold"}


@cache
def font(bold: bool) -> TTFont:
    """A face of Inter, made known to reportlab."""
    face = TTFont(FACES[bold], FONTS / f"{FACES[bold]}.ttf")
    registerFont(face)
    return face


def has_letters(text: str) -> bool:
    """Whether the bundled type has each letter of the text, and none is an accent that needs placing."""
    return all(ord(letter) in font(False).face.charToGlyph and not unicodedata.combining(letter) for letter in text)


def width_mm(text: str, style: Style) -> float:
    """The width of one line."""
    if has_letters(text):
        return float(font(style.bold).stringWidth(text, style.size_mm))
    return shaped(text, style.bold)[1] * style.size_mm


def shortened(text: str, style: Style, most_mm: float) -> str:
    """The text, or as much of it as fits before an ellipsis."""
    if width_mm(text, style) <= most_mm:
        return text
    parts = clusters(text)
    keep = next(count for count in range(len(parts)) if width_mm("".join([*parts[: count + 1], "…"]), style) > most_mm)
    return "".join(parts[:keep]).rstrip() + "…"


def paragraph(text: str, at_mm: Point, style: Style, most_mm: float) -> list[Words]:
    """Text in lines no wider than this, from the start of its first baseline."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and width_mm(f"{lines[-1]} {word}", style) <= most_mm:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [Words(line, (at_mm[0], at_mm[1] + row * style.line_mm), style) for row, line in enumerate(lines)]
