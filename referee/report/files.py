"""Saving files whole or not at all, and never over one that exists."""

import itertools
import os
from pathlib import Path

import cv2

from referee.arrays import Image

# A picture is mostly flat colour, so one filter and quick compression make a PNG nearly as small as the slowest.
ENCODINGS = {
    ".png": (cv2.IMWRITE_PNG_COMPRESSION, 2, cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_UP),
    ".jpg": (cv2.IMWRITE_JPEG_QUALITY, 92),
    ".jpeg": (cv2.IMWRITE_JPEG_QUALITY, 92),
}
STEM_CHARACTERS = 50  # at four bytes each, and with an ending, this fits the 255 bytes that file systems allow


def encode(picture: Image, suffix: str = ".png") -> bytes:
    """A picture as the bytes of a PNG or JPEG file."""
    return cv2.imencode(suffix.lower(), picture, ENCODINGS[suffix.lower()])[1].tobytes()


def stem_for(source: str) -> str:
    """The start of the name of a file made from a photo: the photo's own, less what is awkward in a file name."""
    stem = "".join(letter if letter.isprintable() else "_" for letter in Path(source).stem)
    return stem[:STEM_CHARACTERS].lstrip(".- ") or "photo"


def save_new(content: bytes, path: Path) -> Path:
    """Save under this name or, if it is taken, under the first free one with a number. Raises `OSError`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".referee-{os.urandom(8).hex()}.part")
    try:
        with draft.open("xb") as file:
            file.write(content)
        names = itertools.chain([path], (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2)))
        return next(name for name in names if _claim(draft, name))
    finally:
        draft.unlink(missing_ok=True)


def _claim(draft: Path, name: Path) -> bool:
    """Give the draft this name unless it is taken, in one step so that two processes cannot both have it."""
    try:
        try:
            os.link(draft, name)
        except FileExistsError:
            raise
        except OSError:  # memory cards and some shared drives have no links
            name.touch(exist_ok=False)
            draft.replace(name)
    except FileExistsError:
        return False
    return True
