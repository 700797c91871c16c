"""The fast way to read an ordinary JPEG: its header by Pillow, and its pixels by libjpeg-turbo."""

import warnings
from functools import partial
from typing import BinaryIO

import simplejpeg
from PIL.Image import Exif
from PIL.JpegImagePlugin import JpegImageFile

from referee.common.arrays import Image
from referee.photo.pixels import Decoded, check_size, reduction

ORIENTATION_TAG = 0x0112
_MAX_BYTES_A_PIXEL = 5  # noise at the best quality takes about four; what follows is a motion photo's film
_MAX_SCANS = 200  # encoders write about ten, and each costs a pass over the whole picture
_USUAL_SAMPLING = [(1, 1), (2, 1), (2, 2), (1, 2), (4, 1)]  # of the brightness, for each sample of either colour


def quiet_pillow() -> None:
    """Drop Pillow's warnings, which are of damaged metadata and of sizes that `check_size` refuses."""
    warnings.filterwarnings("ignore", module=r"PIL\.")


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
    """Decode a grey or colour JPEG, reduced if it is huge. None for CMYK or a rare subsampling, which are Pillow's."""
    header, orientation = read_header(file)
    check_size(size := header.size)
    brightness, *colours = ((across, down) for _, across, down, _ in header.layer)
    if header.mode == "CMYK" or brightness not in _USUAL_SAMPLING or set(colours) - {(1, 1)}:
        return None
    length = min(file.tell() + _MAX_BYTES_A_PIXEL * size[0] * size[1] + 2**16, file.seek(0, 2))
    file.seek(0)
    data = file.read(length)
    if _has_endless_scans(data):
        raise ValueError("too many scans")
    factor = 1 << (reduction(size) - 1).bit_length()
    decode = partial(simplejpeg.decode_jpeg, data, "BGR", min_width=size[0] // factor, min_height=size[1] // factor)
    try:
        pixels = decode()
    except ValueError as complaint:  # cameras write stray bytes and odd fields that harm no pixel
        if "end of JPEG file" in str(complaint):
            raise
        require_whole(pixels := decode(strict=False))
    return Decoded(pixels, size, orientation, header.info.get("icc_profile"))


def require_whole(pixels: Image) -> None:
    """Raise `ValueError` if a JPEG's last pixels are the grey with which a decoder fills what is missing."""
    if (pixels[-1, -16:] == 128).all():
        raise ValueError("the picture is cut short")


def _has_endless_scans(data: bytes) -> bool:
    # Searching a whole file costs a millisecond, so an ordinary one is spared: only a progressive one has many scans.
    start = data.find(b"\xff\xc2\0", 0, 2**18)
    return start >= 0 and sum(data.count(b"\xff\xda\0" + bytes([n]), start) for n in (8, 10, 12)) > _MAX_SCANS
