"""The fast way to read an ordinary JPEG: its header by Pillow, and its pixels by OpenCV."""

from typing import BinaryIO

import cv2
import numpy as np
from PIL.Image import Exif
from PIL.JpegImagePlugin import JpegImageFile

from referee.photo.pixels import Decoded, check_size, reduction
from referee.photo.quiet import quiet_codecs, quiet_pillow

ORIENTATION_TAG = 0x0112
_MAX_BYTES_A_PIXEL = 5  # noise at the best quality takes about four; what follows is a motion photo's film
_MAX_SCANS = 200  # encoders write about ten, and each costs a pass over the whole picture
_FLAGS = {1: cv2.IMREAD_COLOR, 2: cv2.IMREAD_REDUCED_COLOR_2, 4: cv2.IMREAD_REDUCED_COLOR_4}


def read_header(file: BinaryIO) -> tuple[JpegImageFile, int]:
    """The undecoded picture, and its EXIF orientation or 0. As in a browser, one in XMP does not count."""
    quiet_pillow()
    header, exif = JpegImageFile(file), Exif()
    try:
        exif.load(header.info["exif"])
        return header, int(exif[ORIENTATION_TAG])
    except Exception:  # missing or damaged metadata does not spoil the pixels
        return header, 0


def decode_jpeg(file: BinaryIO) -> Decoded | None:
    """Decode a grey or colour JPEG, reduced if it is huge. None for CMYK and for whatever OpenCV gives up on."""
    header, orientation = read_header(file)
    check_size(size := header.size)
    if header.mode == "CMYK":
        return None
    length = min(file.tell() + _MAX_BYTES_A_PIXEL * size[0] * size[1] + 2**16, file.seek(0, 2))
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
    return Decoded(pixels, size, orientation, header.info.get("icc_profile"))


def _has_endless_scans(data: bytes) -> bool:
    # Searching a whole file costs a millisecond, so an ordinary one is spared: only a progressive one has many scans.
    start = data.find(b"\xff\xc2\0", 0, 2**18)
    return start >= 0 and sum(data.count(b"\xff\xda\0" + bytes([n]), start) for n in (8, 10, 12)) > _MAX_SCANS
