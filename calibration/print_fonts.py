"""Make the printed pages' fonts from the picture's: `python -m calibration.print_fonts`.

reportlab embeds only TrueType outlines, and the bundled Inter has PostScript ones.
"""

from importlib import import_module
from pathlib import Path

from referee.report.picture.typefaces import FONTS as SOURCES
from referee.report.printing.type import FACES, FONTS

# Latin with its accents, Greek, Cyrillic and punctuation.
LETTERS = [*range(0x20, 0x250), *range(0x370, 0x460), *range(0x1E00, 0x1F00), *range(0x2010, 0x2027)]
CURVE_ERROR = 1.0  # in the font's units, of which a letter has thousands


def convert(source: Path, target: Path) -> None:
    """Save a font's common letters with quadratic outlines."""
    # fontTools, which comes with matplotlib, has no type hints.
    tables, subset, building, curves, glyphs = (
        import_module(f"fontTools.{name}")
        for name in ("ttLib", "subset", "fontBuilder", "pens.cu2quPen", "pens.ttGlyphPen")
    )
    font = tables.TTFont(source, recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(layout_features=[], name_IDs=["*"], drop_tables=["GPOS", "GSUB", "GDEF"]))
    cutter.populate(unicodes=LETTERS)
    cutter.subset(font)
    outlines = {}
    for name, glyph in font.getGlyphSet().items():
        pen = glyphs.TTGlyphPen(None)
        glyph.draw(curves.Cu2QuPen(pen, CURVE_ERROR, reverse_direction=True))
        outlines[name] = pen.glyph()
    del font["CFF "]
    font.sfntVersion = "\0\1\0\0"
    builder = building.FontBuilder(font=font)
    builder.isTTF = True
    builder.setupGlyf(outlines)
    builder.setupMaxp()
    font.save(target)


if __name__ == "__main__":
    for face in FACES.values():
        convert(SOURCES / f"{face}.otf", FONTS / f"{face}.ttf")
