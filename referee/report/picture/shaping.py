"""From a line of text in any scripts to its glyphs and their pixels, by HarfBuzz."""

import io
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

import uharfbuzz as hb
from PIL import Image as Pillow

from referee.report.picture.style import Type
from referee.report.picture.typefaces import font_for, has, inter, is_emoji

ABOVE, BELOW, BESIDE = 1.4, 0.7, 0.5  # the room round a line's baseline, in ems; stacked accents take most of it
_NO_FONT = hb.Font(hb.Face(b""))  # it has no ligatures, which would join clusters
_KINDS = {"R": "R", "AL": "R", "L": "L", "EN": "1", "AN": "1"}
_TURNED = r"R(?: *(?:R|1|\([R1 ]*\)))*"  # in those kinds: a name, with any number or bracket that belongs to it


@dataclass(frozen=True)
class Glyph:
    """One of a font's glyphs, with its place on the line in ems. Its y points up."""

    font: hb.Font
    id: int
    x: float
    y: float


def clusters(text: str) -> list[str]:
    """Split text into each letter with its accents, and each emoji whole."""
    buffer = hb.Buffer()
    buffer.add_codepoints(list(map(ord, text)))
    buffer.guess_segment_properties()
    buffer.flags = hb.BufferFlags.PRESERVE_DEFAULT_IGNORABLES
    hb.shape(_NO_FONT, buffer)
    starts = sorted({0, len(text), *(info.cluster for info in buffer.glyph_infos)})
    return [text[start:end] for start, end in pairwise(starts)]


@lru_cache(maxsize=4096)
def shaped(text: str, bold: bool) -> tuple[tuple[Glyph, ...], float]:
    """The glyphs from left to right, and the line's width in ems."""
    glyphs, x = [], 0.0
    for piece, font, direction in _runs(text, bold) if not text.isascii() else [(text, inter(bold), "ltr")]:
        buffer, em = hb.Buffer(), font.face.upem
        buffer.add_codepoints(list(map(ord, piece)))
        buffer.direction = direction
        buffer.guess_segment_properties()
        hb.shape(font, buffer, {"calt": font is not inter(bold)})  # Inter would make an arrow of "->"
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            glyphs.append(Glyph(font, info.codepoint, x + place.x_offset / em, place.y_offset / em))
            x += place.x_advance / em
    return tuple(glyphs), x


def _runs(text: str, bold: bool) -> Iterator[tuple[str, hb.Font, str]]:
    """Our sentences run from left to right. A name that runs the other way is turned by itself, as in HTML's bdi."""
    parts, fonts = clusters(text), [inter(bold)]
    for part in parts:
        stays = fonts[-1] is not inter(bold) and not part.isascii() and not is_emoji(part) and has(fonts[-1], part)
        fonts.append(fonts[-1] if stays else font_for(part, bold) or inter(bold))
    kinds = "".join(_KINDS.get(unicodedata.bidirectional(part[0]), part if part in "():,." else " ") for part in parts)
    for span in re.finditer(f"{_TURNED}|[^R]+", kinds):
        is_turned = span[0].startswith("R")
        ways = {at: (fonts[at + 1], "rtl" if is_turned and kinds[at] != "1" else "ltr") for at in range(*span.span())}
        runs = [("".join(parts[at] for at in run), *way) for way, run in groupby(ways, ways.__getitem__)]
        yield from runs[::-1] if is_turned else runs


def painted(text: str, style: Type, shift_px: float = 0.0) -> tuple[Pillow.Image, tuple[int, int]]:
    """The line on a clear ground, and where its baseline starts in that picture, but for a shift of under a pixel."""
    (glyphs, width), size = shaped(text, style.bold), style.size
    left, above, below = (math.ceil(room * size) for room in (BESIDE, ABOVE, BELOW))
    whole = hb.RasterExtents(0, 0, math.ceil(width * size) + 2 * left, above + below, 0)
    outlines, in_colour = hb.RasterDraw(), []
    outlines.extents = whole
    for glyph in glyphs:
        x, y, scale = left + shift_px + glyph.x * size, above - glyph.y * size, size / glyph.font.face.upem
        if emoji := _in_colour(glyph, scale):
            in_colour.append((emoji[0], (round(x + emoji[1][0]), round(y + emoji[1][1]))))
        else:
            outlines.transform = scale, 0, 0, -scale, x, y
            outlines.draw_glyph(glyph.font, glyph.id)
    line = Pillow.new("RGBA", (whole.width, whole.height), style.colour)
    line.putalpha(_pixels(outlines.render(), "L", "L"))
    for picture, at in in_colour:
        line.alpha_composite(picture, at)
    return line, (left, above)


def _in_colour(glyph: Glyph, scale: float) -> tuple[Pillow.Image, tuple[float, float]] | None:
    """An emoji, and its top left corner from its origin. Apple's and Google's are bitmaps, and Microsoft's layers."""
    font, face = glyph.font, glyph.font.face
    is_bitmap = face.has_color_png and (png := font.get_glyph_color_png(glyph.id).data)
    if not (is_bitmap or face.glyph_has_color_paint(glyph.id) or face.get_glyph_color_layers(glyph.id)):
        return None
    box = font.get_glyph_extents(glyph.id)
    corner = box.x_bearing * scale, -box.y_bearing * scale
    size = max(1, round(box.width * scale)), max(1, round(-box.height * scale))
    if is_bitmap:
        return Pillow.open(io.BytesIO(png)).convert("RGBA").resize(size, Pillow.Resampling.LANCZOS), corner
    layers = hb.RasterPaint()
    layers.extents, layers.transform = hb.RasterExtents(0, 0, *size, 0), (scale, 0, 0, -scale, -corner[0], -corner[1])
    layers.paint_glyph(font, glyph.id)
    return _pixels(layers.render(), "RGBA", "BGRa"), corner


def _pixels(image: hb.RasterImage, mode: str, layout: str) -> Pillow.Image:
    extents = image.extents
    return Pillow.frombytes(mode, (extents.width, extents.height), image.buffer, "raw", layout, extents.stride)
