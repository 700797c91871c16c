"""Which font sets a letter: Inter, or else one of the machine's own."""

import os
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import uharfbuzz as hb

FONTS = Path(__file__).with_name("fonts")
SYSTEM_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "~/.fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
    "$WINDIR/Fonts",
    "$LOCALAPPDATA/Microsoft/Windows/Fonts",
)
# By their files' names: the plain faces that Linux, macOS and Windows come with, and the styles that suit Inter least.
USUAL = re.compile(
    r"NotoSans|DejaVuSans|wqy|Geeza|Hiragino Sans|AppleSDGothic|Kohinoor|segoeui|msyh|malgun|Nirmala|Leela"
)
UNLIKE = re.compile(r"italic|oblique|serif|mono|thin|light|black|condensed|nastaliq", re.IGNORECASE)
DRAWABLE = {"glyf", "CFF ", "CFF2", "CBDT", "sbix"}
_INVISIBLE = re.compile(
    "[\u200b-\u200f\ufe00-\ufe0f\U000e0000-\U000e0fff]"
)  # they steer a font, which need not list them


@cache
def inter(bold: bool) -> hb.Font:
    """Our own type."""
    return _font(FONTS / ("Inter-SemiBold.otf" if bold else "Inter-Regular.otf"))


@lru_cache(maxsize=4096)
def font_for(cluster: str, bold: bool) -> hb.Font | None:
    """The best font that has all of a letter and its accents, or of an emoji."""
    wanted = is_emoji(cluster)
    if not wanted and has(inter(bold), cluster):
        return inter(bold)
    fonts = (font for font in _system_fonts(bold) if has(font, cluster))
    fallback = inter(bold) if has(inter(bold), cluster) else None
    return min(fonts, key=lambda font: _has_colour(font) != wanted, default=fallback)


def has(font: hb.Font, cluster: str) -> bool:
    """Whether a font has each part of a cluster."""
    return all(font.get_nominal_glyph(ord(letter)) for letter in _INVISIBLE.sub("", cluster))


def is_emoji(cluster: str) -> bool:
    """Whether it is shown as a picture in colour, where a font allows (Unicode Technical Standard 51)."""
    is_wide_symbol = unicodedata.category(cluster[0]) == "So" and unicodedata.east_asian_width(cluster[0]) == "W"
    return "\ufe0f" in cluster or "\U0001f000" <= cluster[0] <= "\U0001faff" or is_wide_symbol


def _has_colour(font: hb.Font) -> bool:
    return bool(font.face.has_color_png or font.face.has_color_layers or font.face.has_color_paint)


@cache
def _font(file: Path) -> hb.Font:
    return hb.Font(hb.Face(hb.Blob.from_file_path(file)))


@cache
def _system_fonts(bold: bool) -> list[hb.Font]:
    """A file is mapped and not read, so hundreds take a moment. Apple's last resort has a box for every letter."""

    def unlikeness(file: Path) -> tuple[object, ...]:
        return bool(UNLIKE.search(file.stem)), not USUAL.match(file.stem), ("Bold" in file.stem) != bold, file.stem

    folders = (Path(os.path.expandvars(os.path.expanduser(name))) for name in SYSTEM_FOLDERS)  # noqa: PTH111 (never raises)
    files = (file for folder in folders if folder.is_absolute() for file in folder.rglob("*.[oOtT][tT][fFcC]"))
    usable = (file for file in files if os.access(file, os.R_OK) and file.is_file() and "LastResort" not in file.stem)
    return [font for font in map(_font, sorted(usable, key=unlikeness)) if DRAWABLE & set(font.face.table_tags)]
