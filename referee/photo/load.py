"""From a path, a file's bytes or an array to a photo."""

import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np

from referee.common.arrays import Array
from referee.common.errors import NotFoundError, RefereeError, TooLargeError, UnreadableError
from referee.photo.formats import HEAD_BYTES, name_format
from referee.photo.jpeg import decode_jpeg
from referee.photo.photo import Photo
from referee.photo.pixels import Decoded, check_size, to_bgr, turn_upright
from referee.photo.profiles import to_srgb


def load_photo(source: str | os.PathLike[str] | bytes | Array, page: int = 1) -> Photo:
    """Read a picture of any common format, told by its content, or a page of a TIFF. An array is RGB, RGBA or grey.

    Raises `NotFoundError`, `UnreadableError` or `TooLargeError`. It may be called from several threads at once.
    """
    if isinstance(source, np.ndarray):
        return _finish(_from_array(source), None)
    if isinstance(source, bytes | bytearray | memoryview):
        return _finish(_decode(io.BytesIO(source), page), None)
    name = os.fsdecode(source)
    with open_file(Path(name)) as file:
        return _finish(_decode(file, page), name)


def open_file(path: Path) -> BinaryIO:
    """Open a user's file to read. Raises `NotFoundError` or `UnreadableError`."""
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise UnreadableError("This is a folder, not a photo. Give the photos that are in it.").with_remedy("score")
        if not stat.S_ISREG(mode):  # opening one could wait for ever
            raise UnreadableError("This is a pipe or a device, not a file. Save the photo to a file and give that.")
        return path.open("rb")
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise NotFoundError("There is no such file. Check its name and folder.") from None
    except PermissionError:
        raise UnreadableError("There is no permission to read this file. Change that, or give a copy.") from None
    except OSError as error:
        raise UnreadableError(f"The file cannot be opened ({error.strerror}). Check its name and drive.") from None


def opened(source: Path | bytes) -> BinaryIO:
    """A user's file, or an upload, to read. Raises `NotFoundError` or `UnreadableError`."""
    return io.BytesIO(source) if isinstance(source, bytes) else open_file(source)


def _decode(file: BinaryIO, page: int) -> Decoded:
    with damage_named("picture"):
        kind = name_format(file.read(HEAD_BYTES))
    with damage_named(kind):
        file.seek(0)
        if kind == "JPEG" and (decoded := decode_jpeg(file)) is not None:
            return decoded
        from referee.photo.decoders import decode  # it changes Pillow's limit of size, which a JPEG can do without

        return decode(file, kind, page)


@contextmanager
def damage_named(kind: str) -> Iterator[None]:
    """Whatever a codec raises becomes `UnreadableError` or `TooLargeError`."""
    try:
        yield
    except RefereeError:
        raise
    except MemoryError:
        raise TooLargeError("There is not enough memory to read this picture. Save it smaller, as a JPEG.") from None
    except Exception as error:  # on bad data the codecs raise a dozen unrelated types
        raise UnreadableError(
            f"This {kind} file is cut short or damaged. Copy or send the photo again, or save it anew as a JPEG."
        ) from error


def _from_array(array: Array) -> Decoded:
    channels = array.shape[2] if array.ndim == 3 else 1
    if array.ndim not in (2, 3) or channels > 4 or array.size == 0 or array.dtype.kind not in "buif":
        raise UnreadableError(
            f"An array of shape {array.shape} and type {array.dtype} is not a picture. "
            "Give numbers in rows and columns: grey, RGB or RGBA."
        )
    size = array.shape[1], array.shape[0]
    check_size(size)
    return Decoded(to_bgr(array, rgb=True), size)


def _finish(decoded: Decoded, source: str | None) -> Photo:
    pixels = to_srgb(decoded.pixels, decoded.profile)
    pixels, size = turn_upright(pixels, decoded.size, decoded.orientation)
    return Photo(pixels, size, source, decoded.pages)
