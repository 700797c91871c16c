"""What scanners, cameras and mail programs make of a picture."""

import io

import cv2
import numpy as np
import pypdfium2
import pytest
from PIL import Image
from PIL.TiffImagePlugin import AppendingTiffWriter

from referee.common.errors import BackOfSheetError, UnreadableError
from referee.photo import load_photo
from referee.photo.backs import load_front
from referee.photo.pages import count_pages, load_page
from referee.photo.reading import NO_HINTS
from referee.vision.sheet.framing import frame_photo

A4_PX = (840, 1188)


def page(seed, ink=0.8, ruled=False):
    """Six rings and some dots, which take this share of the light."""
    rng, share = np.random.default_rng(seed), np.zeros(A4_PX[::-1], np.float32)
    for radius, width in [(45, 3)] * 6 + [(4, -1)] * 14:
        cv2.circle(share, rng.integers(90, np.subtract(A4_PX, 90)).tolist(), radius, ink, width)
    if ruled:
        share[int(rng.integers(32)) :: 32] = 0.35
    return np.uint8(np.clip(240 * (1 - share) + rng.normal(0, 2, share.shape), 0, 255))


def back_of(seed, share, flip=1, ruled=False):
    """Out of register, and a little askew."""
    moved = cv2.getRotationMatrix2D((420, 594), 0.4, 1) + np.array([[0, 0, 11], [0, 0, -7]])
    through = cv2.warpAffine(cv2.flip(page(seed, share), flip), moved, A4_PX, borderValue=240)
    return np.minimum(through, page(seed + 1, 0, ruled)) if ruled else through


def saved(kind, *pages, **options):
    first, *rest = map(Image.fromarray, pages)
    first.save(file := io.BytesIO(), kind, **{"save_all": True, "append_images": rest} if rest else {}, **options)
    return file.getvalue()


def backs(content):
    found = []
    for number in range(1, count_pages(content) + 1):
        try:
            load_front(content, number)
        except BackOfSheetError:
            found.append(number)
    return found


@pytest.mark.parametrize("kind", ["PDF", "TIFF"])
@pytest.mark.parametrize("ruled", [False, True])
def test_backs_are_told_from_faint_games(kind, ruled):
    pages = [page(1, ruled=ruled), back_of(1, 0.15, ruled=ruled), back_of(3, 0.4, 0, ruled), page(3, ruled=ruled)]
    pages += [page(5, 0.2, ruled), page(7, 0, ruled), page(9, ruled=ruled), cv2.flip(page(9, ruled=ruled), 1)]
    assert backs(saved(kind, *pages)) == [2, 3, 6]


def test_a_tiffs_thumbnails_are_no_pages():
    with AppendingTiffWriter(file := io.BytesIO()) as writer:
        for pixels, kind in ((page(1), 2), (page(1)[::9, ::9], 1), (page(2), 2)):
            Image.fromarray(pixels).save(writer, "TIFF", tiffinfo={254: kind})
            writer.newFrame()
    assert count_pages(file.getvalue()) == load_photo(file.getvalue()).pages == 2
    assert np.array_equal(load_page(file.getvalue(), 2).pixels[..., 0], page(2))


def test_a_faxs_tall_pixels_are_made_square():
    assert load_photo(saved("TIFF", page(1)[::2], dpi=(204, 102))).size_px == A4_PX


@pytest.mark.parametrize("kind", ["JPEG2000", "PPM"])
def test_other_formats_of_scanning_programs_are_read(kind):
    assert np.array_equal(load_photo(saved(kind, page(1))).pixels[..., 0], page(1))


def test_a_pdf_may_have_other_bytes_before_it():
    assert count_pages(b"\xef\xbb\xbfContent-Type: application/pdf\r\n\r\n" + saved("PDF", page(1), page(2))) == 2


def test_a_portfolio_is_named():
    document = pypdfium2.PdfDocument.new()
    document.new_page(600, 800)
    document.new_attachment("scan.pdf").set_data(saved("PDF", page(1)))
    document.save(file := io.BytesIO())
    with pytest.raises(UnreadableError, match="attached"):
        count_pages(file.getvalue())


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (saved("TIFF", page(1)[:40, :40], tiffinfo={50706: b"\1\4\0\0"}), "raw file"),
        (saved("TIFF", page(1)[:40, :40], tiffinfo={254: 1, 330: 8}), "raw file"),
        (b"II*\0\x10\0\0\0CR\2\0" + bytes(99), "raw file"),
        (b"Received: by mail\r\nSubject: Scan\r\n", "e-mail"),
        (b"\x78\x9f\x3e\x22" + bytes(99), "e-mail"),
        (b"\0\x05\x16\x07" + bytes(99), "macOS's note"),
        (b"bplist00\xd3\1\2\\NSURLNameKey", "iCloud"),
        (b"<!DOCTYPE html><title>Sign in", "web page"),
    ],
    ids=["dng", "nef", "cr2", "eml", "winmail", "apple-double", "icloud", "html"],
)
def test_what_only_stands_for_a_photo_is_named(content, words):
    with pytest.raises(UnreadableError, match=words):
        load_photo(content)


@pytest.mark.parametrize("lid", [12, 90, 190])
@pytest.mark.parametrize("strips", [((0, 300), (0, 24)), ((0, 0), (24, 0)), ((240, 0), (0, 0)), ((500, 0), (0, 400))])
def test_a_scanners_lid_is_no_part_of_the_sheet(lid, strips):
    glass = np.pad(page(1), strips, constant_values=lid).astype(float)
    glass += np.random.default_rng(0).normal(0, 2, glass.shape)
    framing = frame_photo(load_photo(np.uint8(glass.clip(0, 255))), NO_HINTS)
    assert framing.whole and sorted(framing.size_mm) == pytest.approx([210, 297], abs=1.5)
    assert framing.corners_px.min(0) == pytest.approx([strips[1][0], strips[0][0]], abs=3)
