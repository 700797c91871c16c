"""Pages as PDF, SVG and PNG. The same pages give the same bytes."""

import io
from collections.abc import Sequence
from xml.sax.saxutils import escape

from reportlab.lib.units import inch, mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from referee.report.picture.lettering import can_set
from referee.report.picture.shaping import clusters, painted
from referee.report.picture.style import Type
from referee.report.printing.page import WHITE, Lines, Page, Words
from referee.report.printing.type import font, has_letters, width_mm

PNG_DPI = 300
NON_ZERO = 1  # PDF's rule of filling, under which the bars of a QR code join with no seam
FOREIGN_PX = 128  # the size at which letters of other scripts are drawn; 500 dpi in a name, and more in a footer
ANCHORS = {"start": 0.0, "middle": 0.5, "end": 1.0}


def pdf(pages: Sequence[Page]) -> bytes:
    """One document, with a bookmark for each page, that asks to be printed at its actual size on one side."""
    content = io.BytesIO()
    # Or else it would name Helvetica, which is not embedded. The library's type hint for this is wrong.
    canvas = Canvas(content, invariant=1, initialFontName=font(False).fontName, lang="en-GB")  # type: ignore[arg-type]
    canvas.setTitle(pages[0].title)
    canvas.setAuthor("Paper Referee")
    canvas.setViewerPreference("PrintScaling", "None")
    for number, page in enumerate(pages):
        width, height = page.size_mm
        canvas.setPageSize((width * mm, height * mm))
        canvas.bookmarkPage(str(number))
        canvas.addOutlineEntry(page.title, str(number))
        canvas.scale(mm, mm)
        canvas.setLineJoin(1)
        for item in page.items:
            if isinstance(item, Lines):
                _pdf_lines(canvas, item, height)
            else:
                _pdf_words(canvas, item, height)
        canvas.showPage()
    canvas.save()
    return content.getvalue()


def png(page: Page) -> bytes:
    """A picture that knows its size on paper."""
    import pypdfium2

    content = io.BytesIO()
    with pypdfium2.PdfDocument(pdf([page])) as document:
        document[0].render(PNG_DPI / inch).to_pil().save(content, "PNG", dpi=(PNG_DPI, PNG_DPI))
    return content.getvalue()


def svg(page: Page) -> str:
    """A drawing whose unit is the millimetre. Its words stay text, in Inter where the viewer has it."""
    width, height = page.size_mm
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}mm" height="{height:g}mm" '
        f'viewBox="0 0 {width:g} {height:g}" role="img" font-family="Inter, Helvetica, Arial, sans-serif" '
        f'stroke-linejoin="round" text-rendering="geometricPrecision"><title>{escape(page.title)}</title>'
        f'<rect width="{width:g}" height="{height:g}" fill="{WHITE}"/>'
    )
    items = (_svg_lines(item) if isinstance(item, Lines) else _svg_words(item) for item in page.items)
    return "\n".join([head, *items, "</svg>\n"])


def _pdf_lines(canvas: Canvas, lines: Lines, height_mm: float) -> None:
    path = canvas.beginPath()
    for (x, y), *rest in lines.paths:
        path.moveTo(x, height_mm - y)
        for x, y in rest:
            path.lineTo(x, height_mm - y)
        if lines.closed or lines.fill:
            path.close()
    canvas.setStrokeColor(lines.colour or WHITE)
    canvas.setFillColor(lines.fill or WHITE)
    canvas.setLineWidth(lines.width_mm)
    canvas.setDash(list(lines.dashes_mm))
    canvas.drawPath(path, stroke=int(bool(lines.colour)), fill=int(bool(lines.fill)), fillMode=NON_ZERO)


def _pdf_words(canvas: Canvas, words: Words, height_mm: float) -> None:
    style = words.style
    x, y = words.at_mm[0] - ANCHORS[words.anchor] * width_mm(words.text, style), height_mm - words.at_mm[1]
    if has_letters(words.text):
        canvas.setFillColor(style.colour)
        canvas.setFont(font(style.bold).fontName, style.size_mm)
        canvas.drawString(x, y, words.text)
    else:
        _pdf_foreign_words(canvas, words, x, y)


def _pdf_foreign_words(canvas: Canvas, words: Words, x: float, y: float) -> None:
    """Words in a script that Inter lacks, as a picture set in this machine's fonts. With no such font, a dot each."""
    text = "".join(cluster if can_set(cluster) else "·" for cluster in clusters(words.text))
    red, green, blue = bytes.fromhex(words.style.colour[1:])
    picture, (left, top) = painted(text, Type(FOREIGN_PX, words.style.bold, (red, green, blue)))
    scale = words.style.size_mm / FOREIGN_PX
    corner = x - left * scale, y - (picture.height - top) * scale
    canvas.drawImage(ImageReader(picture), *corner, picture.width * scale, picture.height * scale, mask="auto")


def _svg_lines(lines: Lines) -> str:
    end = "Z" if lines.closed or lines.fill else ""
    data = "".join("M" + "L".join(f"{round(x, 3):g} {round(y, 3):g}" for x, y in path) + end for path in lines.paths)
    stroke = f' stroke="{lines.colour}" stroke-width="{lines.width_mm:g}"' if lines.colour else ""
    dashes = f' stroke-dasharray="{" ".join(map(str, lines.dashes_mm))}"' if lines.dashes_mm else ""
    return f'<path d="{data}" fill="{lines.fill or "none"}"{stroke}{dashes}/>'


def _svg_words(words: Words) -> str:
    (x, y), style = words.at_mm, words.style
    return (
        f'<text x="{x:.2f}" y="{y:.2f}" font-size="{style.size_mm:g}" font-weight="{600 if style.bold else 400}" '
        f'fill="{style.colour}" text-anchor="{words.anchor}">{escape(words.text)}</text>'
    )
