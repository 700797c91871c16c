"""A photo without its location data, and with its picture unharmed."""

import io
import re

import cv2
from PIL.Image import Exif

from referee.photo.jpeg import ORIENTATION_TAG, read_header
from referee.photo.photo import Photo

_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")  # within a scan, any other byte after FF is picture data
_COMMENT, _END = 0xFE, 0xD9
_APPLICATIONS = range(0xE0, 0xF0)
_COLOUR = {0xE2: b"ICC_PROFILE\0", 0xEE: b"Adobe"}  # the applications' segments that say what the colours mean
_JFIF = b"\xff\xe0\x00\x10JFIF\0\x01\x01\0\0\x01\0\x01\0\0"  # written anew, since the photo's may hold a thumbnail


def stripped(content: bytes, photo: Photo) -> tuple[bytes, str]:
    """A file that decodes to the photo's pixels and says nothing else, with its suffix.

    A JPEG keeps its compressed picture byte for byte. Other formats have too many places for a location to hide, so
    their pixels are saved again as a PNG, which loses nothing.
    """
    if content.startswith(b"\xff\xd8\xff"):
        return _stripped_jpeg(content), ".jpg"
    return cv2.imencode(".png", photo.pixels, (cv2.IMWRITE_PNG_COMPRESSION, 1))[1].tobytes(), ".png"


def _stripped_jpeg(content: bytes) -> bytes:
    """Whatever follows the picture goes too: depth maps and the films of motion photos have locations of their own."""
    head, body, position = b"", [], 2
    while found := _MARKER.search(content, position):
        start, marker = found.start(), found[0][1]
        body.append(content[position:start])
        if marker == _END:
            break
        position = start + 2 + max(2, int.from_bytes(content[start + 2 : start + 4]))
        data = content[start + 4 : position]
        if marker == _APPLICATIONS[0] and data.startswith(b"JFIF\0"):
            head = _JFIF
        elif (marker not in _APPLICATIONS and marker != _COMMENT) or (
            marker in _COLOUR and data.startswith(_COLOUR[marker])
        ):
            body.append(content[start:position])
    else:
        body.append(content[position:])
    if 2 <= (orientation := read_header(io.BytesIO(content))[1]) <= 8:
        (exif := Exif())[ORIENTATION_TAG] = orientation
        head += b"\xff\xe1" + (len(segment := exif.tobytes()) + 2).to_bytes(2) + segment
    return b"".join([b"\xff\xd8", head, *body, b"\xff\xd9"])
