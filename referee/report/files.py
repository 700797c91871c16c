"""Saving files whole or not at all."""

import itertools
import os
from collections.abc import Iterable
from pathlib import Path

import cv2

from referee.arrays import Image

# A picture is mostly flat colour, so one filter and quick compression make a PNG nearly as small as the slowest.
ENCODINGS = {
    ".png": (cv2.IMWRITE_PNG_COMPRESSION, 2, cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_UP),
    ".jpg": (cv2.IMWRITE_JPEG_QUALITY, 92),
    ".jpeg": (cv2.IMWRITE_JPEG_QUALITY, 92),
}
COMPACT = (cv2.IMWRITE_WEBP_QUALITY, 55)  # pen lines and labels stay sharp, at a third of a JPEG's size
STEM_CHARACTERS = 50  # at four bytes each, and with an ending, this fits the 255 bytes that file systems allow


def encode(picture: Image, suffix: str = ".png") -> bytes:
    """A picture as the bytes of a PNG or JPEG file."""
    return cv2.imencode(suffix.lower(), picture, ENCODINGS[suffix.lower()])[1].tobytes()


def encode_compactly(picture: Image) -> bytes:
    """A picture as a small WebP file, for a page that holds hundreds."""
    return cv2.imencode(".webp", picture, COMPACT)[1].tobytes()


def stem_for(source: str) -> str:
    """The start of the name of a file made from a photo: the photo's own, less what is awkward in a file name."""
    stem = "".join(letter if letter.isprintable() else "_" for letter in Path(source).stem)
    return stem[:STEM_CHARACTERS].lstrip(".- ") or "photo"


def save_new(content: bytes, path: Path) -> Path:
    """Save under this name or, if it is taken, under the first free one with a number. Raises `OSError`."""
    draft = _draft_for(path)
    try:
        with draft.open("xb") as file:
            file.write(content)
        names = itertools.chain([path], (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2)))
        return next(name for name in names if _claim(draft, name))
    finally:
        draft.unlink(missing_ok=True)


def save_over(parts: Iterable[bytes], path: Path) -> None:
    """Save in place of any file of this name, which stays as it was until the new one is whole. Raises `OSError`."""
    draft = _draft_for(path)
    try:
        with draft.open("xb") as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _draft_for(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".referee-{os.urandom(8).hex()}.part")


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
