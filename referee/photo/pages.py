"""Files of several pages, as scanners save them: PDF and TIFF."""

from dataclasses import replace
from pathlib import Path

from referee.common.errors import TooLargeError, UnreadableError
from referee.photo import pdf
from referee.photo.formats import HEAD_BYTES, is_pdf, is_tiff
from referee.photo.load import damage_named, load_photo, opened
from referee.photo.photo import Photo
from referee.photo.tiff import page_frames

MOST_PAGES = 1000  # many times what a scanner's feeder holds


def count_pages(source: Path | bytes) -> int | None:
    """How many pages a PDF or a TIFF has, or None for one plain picture. Raises a `RefereeError`."""
    with opened(source) as file:
        head = file.read(HEAD_BYTES)
        if is_pdf(head):
            pages = pdf.count_pages(source)
        elif is_tiff(head):
            with damage_named("TIFF"):
                if (pages := len(page_frames(file))) == 1:
                    return None
        else:
            return None
    if pages > MOST_PAGES:
        raise TooLargeError(f"This file has {pages} pages, and the referee reads up to {MOST_PAGES}. Split it.")
    if not pages:
        raise UnreadableError(pdf.DAMAGED)
    return pages


def load_page(source: Path | bytes, number: int) -> Photo:
    """A page, counted from 1. Raises a `RefereeError`."""
    with opened(source) as file:
        head = file.read(HEAD_BYTES)
    return pdf.load_page(source, number) if is_pdf(head) else replace(load_photo(source, number), pages=1)


def page_name(name: str, number: int) -> str:
    """What a page is called, in the form that browsers open."""
    return f"{name}#page={number}"
