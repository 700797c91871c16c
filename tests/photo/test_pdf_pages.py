"""The pages of scanned PDFs."""

import io

import numpy as np
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from referee.common.errors import UnreadableError
from referee.photo.pdf import count_pages, load_page


def scan(*page_sizes, **options):
    """Each page holds a picture of 1200 by 1800 pixels that is red at the top."""
    pixels = np.full((1800, 1200, 3), 255, np.uint8)
    pixels[:300] = 255, 0, 0
    canvas = Canvas(file := io.BytesIO(), **options)
    for size in page_sizes:
        canvas.setPageSize(size)
        canvas.drawImage(ImageReader(Image.fromarray(pixels)), 0, 0, *size)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def test_a_page_has_its_scans_own_pixels_whatever_its_size_in_points():
    content = scan((400, 600), (2400, 3600))
    assert count_pages(content) == 2
    for photo in (load_page(content, 1), load_page(content, 2)):
        assert photo.size_px == (1200, 1800)
        assert photo.pixels[100, 600].tolist() == [0, 0, 255]


def test_a_locked_or_damaged_pdf_names_the_cause():
    with pytest.raises(UnreadableError, match="password"):
        count_pages(scan((400, 600), encrypt="secret"))
    with pytest.raises(UnreadableError, match="damaged"):
        count_pages(scan((400, 600))[:300])
