"""Pictures as the bytes of files, and names for them."""

from pathlib import Path

import cv2

from referee.common.arrays import Image

# A picture is mostly flat colour, so one filter and quick compression make a PNG nearly as small as the slowest.
_ONE_FILTER = (19, 32)  # IMWRITE_PNG_FILTER and its UP, which OpenCV 4.10 passes over and has no names for
ENCODINGS = {
    ".png": (cv2.IMWRITE_PNG_COMPRESSION, 2, *_ONE_FILTER),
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
