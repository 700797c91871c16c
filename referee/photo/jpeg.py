"""The fast way to read an ordinary JPEG, with OpenCV alone."""

import struct
from collections.abc import Iterator
from typing import BinaryIO

import cv2
import numpy as np

from referee.photo.pixels import Decoded, check_size, reduction
from referee.photo.quiet import quiet_codecs

_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_EXIF, _PROFILE, _SCAN = 0xE1, 0xE2, 0xDA
ORIENTATION_TAG = 0x0112
_MAX_SEGMENTS = 10_000  # a depth map or a profile takes some hundreds
_MAX_BYTES_A_PIXEL = 5  # noise at the best quality takes about four; what follows is a motion photo's film
_MAX_SCANS = 200  # encoders write about ten, and each costs a pass over the whole picture
_FLAGS = {1: cv2.IMREAD_COLOR, 2: cv2.IMREAD_REDUCED_COLOR_2, 4: cv2.IMREAD_REDUCED_COLOR_4}


def decode_jpeg(file: BinaryIO) -> Decoded | None:
    """Decode a grey or colour JPEG, reduced if it is huge. None for CMYK and for whatever OpenCV gives up on."""
    width = height = channels = orientation = 0
    profile = b""
    for marker, body in _segments(file):
        if marker in _FRAMES:
            height, width, channels = struct.unpack_from(">HHB", body, 1)
        elif marker == _EXIF and body.startswith(b"Exif\0"):
            orientation = orientation or exif_orientation(body[6:])
        elif marker == _PROFILE and body.startswith(b"ICC_PROFILE\0"):
            profile += body[14:]
    size = width, height
    check_size(size)
    if channels not in (1, 3):
        return None
    length = min(file.tell() + _MAX_BYTES_A_PIXEL * width * height + 2**16, file.seek(0, 2))
    file.seek(0)
    data = file.read(length)
    if _has_endless_scans(data):
        raise ValueError("too many scans")
    flags = _FLAGS[1 << (reduction(size) - 1).bit_length()] | cv2.IMREAD_IGNORE_ORIENTATION
    with quiet_codecs() as complaints:
        pixels = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    if pixels is None:
        return None
    if any(b"premature end" in line for line in complaints) and (pixels[-1] == 128).all():
        raise ValueError("the decoder filled the missing rows with grey")
    return Decoded(pixels, size, orientation, profile or None)


def _segments(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """The marker and the body of each segment before the first scan."""
    file.seek(2)
    previous = b""
    for _ in range(_MAX_SEGMENTS):
        byte = file.read(1)
        if previous == b"\xff" and byte not in b"\xff\0":  # stray bytes between segments are skipped
            if byte[0] == _SCAN:
                return
            yield byte[0], file.read(max(0, int.from_bytes(file.read(2)) - 2))
        previous = byte
    raise ValueError("no scan")


def _has_endless_scans(data: bytes) -> bool:
    # Searching a whole file costs a millisecond, so an ordinary one is spared: only a progressive one has many scans.
    start = data.find(b"\xff\xc2\0", 0, 2**18)
    return start >= 0 and sum(data.count(b"\xff\xda\0" + bytes([n]), start) for n in (8, 10, 12)) > _MAX_SCANS


def exif_orientation(exif: bytes) -> int:
    """The orientation in an EXIF block, or 0 if it has none or is damaged."""
    order = "<" if exif.startswith(b"II") else ">"
    try:
        (start,) = struct.unpack_from(order + "I", exif, 4)
        (count,) = struct.unpack_from(order + "H", exif, start)
        for entry in range(start + 2, start + 2 + 12 * count, 12):
            tag, kind = struct.unpack_from(order + "HH", exif, entry)
            if tag == ORIENTATION_TAG:
                return int(struct.unpack_from(order + ("H" if kind == 3 else "I"), exif, entry + 8)[0])
    except struct.error:
        pass
    return 0
