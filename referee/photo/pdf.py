"""The pages of a scanned PDF, as photos."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium

from referee.common.errors import UnreadableError
from referee.photo.photo import Photo

PLAIN_DPI = 300  # for a page that holds no scan
LONGER_SIDE_PX = (1600, 4200)  # a coarser page would lose any sharp layer over its scan, and a finer one shows no more
SCAN_SHARE = 0.25  # of the page; a smaller picture is a logo or a stamp
DAMAGED = "This PDF is cut short or damaged. Copy it again, or scan the sheets anew."

PORTFOLIO = "This PDF is only a cover for the files attached to it. Open it, and save those."
_LOCK = threading.Lock()  # PDFium may be used by one thread at a time, even on different documents


def count_pages(source: Path | bytes) -> int:
    """How many pages a PDF has. Raises `UnreadableError`."""
    with _opened(source) as document:
        if document.count_attachments() and not any(_scans(page) for page in document):
            raise UnreadableError(PORTFOLIO)
        return len(document)


def load_page(source: Path | bytes, number: int) -> Photo:
    """A page, counted from 1, as a viewer shows it and at its scan's own resolution. Raises `UnreadableError`."""
    with _opened(source) as document, closing(document[number - 1]) as page:
        least, most = (side / max(page.get_size()) for side in LONGER_SIDE_PX)
        with closing(page.render(scale=min(max(max(_scans(page), default=PLAIN_DPI / 72), least), most))) as bitmap:
            pixels = np.array(bitmap.to_numpy()[..., :3])
    return Photo(pixels, (pixels.shape[1], pixels.shape[0]))


def _scans(page: pdfium.PdfPage) -> list[float]:
    """The pixels to a point of each large picture on a page."""
    found = []
    for picture in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = picture.get_bounds()
        if (area := (right - left) * (top - bottom)) > SCAN_SHARE * math.prod(page.get_size()):
            found.append(math.sqrt(math.prod(picture.get_px_size()) / area))
    return found


@contextmanager
def _opened(source: Path | bytes) -> Iterator[pdfium.PdfDocument]:
    try:
        with _LOCK, closing(pdfium.PdfDocument(source)) as document:
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise UnreadableError("This PDF is locked with a password. Save a copy that has none.") from None
        raise UnreadableError(DAMAGED) from error
    except OSError as error:
        raise UnreadableError("This PDF cannot be opened. Check its name and drive.") from error
