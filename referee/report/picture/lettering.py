"""Measuring, wrapping and shortening text."""

import re

from referee.report.picture.shaping import clusters, shaped
from referee.report.picture.style import Type
from referee.report.picture.typefaces import font_for


def can_set(text: str) -> bool:
    """Whether some font has each letter of the text."""
    return text.isascii() or all(font_for(cluster, False) for cluster in clusters(text))


def width_of(text: str, style: Type) -> float:
    """The width of one line."""
    return shaped(text, style.bold)[1] * style.size


def wrapped(text: str, style: Type, width: float) -> list[str]:
    """The text in lines no wider than this. A number stays with its unit, and an endless word is cut short."""
    lines: list[str] = []
    room = 0.0
    for whole in re.split(r" (?!mm\b)", text):
        word = shortened(whole, style, width)
        needed = width_of(" ", style) + width_of(word, style)
        if needed <= room:
            lines[-1] += f" {word}"
            room -= needed
        else:
            lines.append(word)
            room = width - width_of(word, style)
    return lines


def shortened(text: str, style: Type, width: float) -> str:
    """The text, or as much of it as fits before an ellipsis."""
    if width_of(text, style) <= width:
        return text
    fitted, keep = text, len(parts := clusters(text))
    while keep and (needed := width_of(fitted, style)) > width:
        keep = min(keep - 1, int(keep * width / needed))
        fitted = "".join(parts[:keep]).rstrip() + "…"
    return fitted
