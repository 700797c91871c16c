"""What a TIFF's tags tell before any pixel is decoded: its pages, and whether it is a camera's raw file."""

from typing import BinaryIO

from PIL.TiffImagePlugin import PHOTOMETRIC_INTERPRETATION, SUBIFD, ImageFileDirectory_v2

from referee.common.errors import UnreadableError
from referee.photo.formats import RAW

_SUBFILE_TYPE, _DNG_VERSION = 254, 50706
_REDUCED, _MASK = 1, 4  # bits of the subfile's type (TIFF 6.0, section 8)
_SENSOR_DATA = (32803, 34892)  # a colour filter array, and linear raw (DNG 1.7, chapter 4)


def directories(file: BinaryIO) -> list[ImageFileDirectory_v2]:
    """The tags of each picture in the file, as far as they can be read."""
    file.seek(0)
    head, found = file.read(16), {}
    head = head if b"+" in head[2:4] else head[:8]
    offset = ImageFileDirectory_v2(head).next
    while offset and offset not in found:
        tags = found[offset] = ImageFileDirectory_v2(head)
        file.seek(offset)
        tags.load(file)
        offset = tags.next if len(tags) else 0
    return list(found.values())


def page_frames(file: BinaryIO) -> list[int]:
    """Which of the file's pictures are pages, and no thumbnails or masks. Raises `UnreadableError` for a raw file."""
    pictures = directories(file)
    first = pictures[0]
    is_preview = first.get(_SUBFILE_TYPE, 0) & _REDUCED and SUBIFD in first  # as in NEF, ARW and their like
    if is_preview or _DNG_VERSION in first or first.get(PHOTOMETRIC_INTERPRETATION) in _SENSOR_DATA:
        raise UnreadableError(RAW)
    return [index for index, tags in enumerate(pictures) if not tags.get(_SUBFILE_TYPE, 0) & (_REDUCED | _MASK)] or [0]
