"""Setting text in Inter, with the machine's own fonts for the scripts that Inter lacks."""

import os
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from PIL.ImageFont import FreeTypeFont

from referee.report.picture.style import Type

FONTS = Path(__file__).with_name("fonts")
SYSTEM_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    os.path.expandvars("$WINDIR/Fonts"),
)
# The fonts of wide coverage that Linux, macOS and Windows come with. Opening every font would take seconds.
WIDE_FONTS = re.compile(
    r"(NotoSans\w*-(Regular|VF)|DejaVuSans|DroidSansFallback\w*|wqy-\w+|FreeSans|Arial Unicode|PingFang"
    r"|Hiragino Sans GB|AppleSDGothicNeo|segoeui|seguisym|msyh|malgun|Nirmala|LeelawUI)\.(ttf|ttc|otf)",
    re.IGNORECASE,
)
NO_SUCH_LETTER = "\U0010fffd"


def can_set(text: str) -> bool:
    """Whether some font has each letter of the text."""
    return all(_file_with(letter) for letter in text)


def runs(text: str, style: Type) -> Iterator[tuple[str, FreeTypeFont]]:
    """The text in pieces that each take one font. Spaces within a piece stay, so right-to-left names hold."""
    own = FONTS / ("Inter-SemiBold.otf" if style.bold else "Inter-Regular.otf")
    piece, current = "", own
    for letter in text:
        found = current if letter == " " else _file_with(letter)
        file = own if found is None or found.parent == FONTS else found
        if file != current and piece:
            yield piece.rstrip(" "), _font(current, style.size)
            piece = piece[len(piece.rstrip(" ")) :]
        piece, current = piece + letter, file
    yield piece, _font(current, style.size)


@lru_cache(maxsize=4096)
def width_of(text: str, style: Type) -> float:
    """The width of one line."""
    return sum(font.getlength(piece) for piece, font in runs(text, style))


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
    fitted, keep = text, len(text)
    while keep and (needed := width_of(fitted, style)) > width:
        keep = min(keep - 1, int(keep * width / needed))
        fitted = text[:keep].rstrip() + "…"
    return fitted


@lru_cache(maxsize=64)
def _font(file: Path, size: int) -> FreeTypeFont:
    return FreeTypeFont(file, size)


@lru_cache(maxsize=4096)
def _file_with(letter: str) -> Path | None:
    own = FONTS / "Inter-Regular.otf"
    if letter.isascii() or not letter.isprintable() or _has(own, letter):
        return own
    return next((file for file in _system_fonts() if _has(file, letter)), None)


def _has(file: Path, letter: str) -> bool:
    """Pillow does not list a font's letters, but draws all those that it lacks alike."""
    try:
        font = _font(file, 24)
        return bytes(font.getmask(letter)) != bytes(font.getmask(NO_SUCH_LETTER))
    except OSError:
        return False


@cache
def _system_fonts() -> list[Path]:
    folders = (Path(os.path.expanduser(folder)) for folder in SYSTEM_FOLDERS)  # noqa: PTH111 (never raises)
    return [
        Path(parent, name)
        for folder in folders
        for parent, _, names in sorted(os.walk(folder))
        for name in sorted(names)
        if WIDE_FONTS.fullmatch(name)
    ]
