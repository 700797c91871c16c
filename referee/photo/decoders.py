"""Every format but the ordinary JPEG, each by the library that reads it in the least memory."""

import io
from contextlib import suppress
from dataclasses import replace
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageCms, ImageFile, UnidentifiedImageError
from PIL.TiffImagePlugin import IMAGELENGTH, IMAGEWIDTH, X_RESOLUTION, Y_RESOLUTION

from referee.common.arrays import Array, Image
from referee.common.errors import TooLargeError
from referee.photo.jpeg import ORIENTATION_TAG, quiet_pillow, require_whole
from referee.photo.pixels import MAX_PIXELS, Decoded, check_size, convert, join_strips, reduction, to_bgr, white_level
from referee.photo.tiff import directories, page_frames

OBLONG, MOST_OBLONG = 1.02, 2.5  # a fax's pixels are up to twice as tall as they are wide (ITU-T T.4)
_DEEP_MODES = ("I", "I;16", "I;16L", "I;16B", "I;16N", "F")  # which Pillow's `convert` would clip to white

# The limit is the whole process's: Pillow has none for one call, and swapping it in and out would race.
if Pillow.MAX_IMAGE_PIXELS is not None:
    Pillow.MAX_IMAGE_PIXELS = max(Pillow.MAX_IMAGE_PIXELS, MAX_PIXELS)


def decode(file: BinaryIO, kind: str, page: int) -> Decoded:
    """Decode a picture of a format that `name_format` named. Bad data raises whatever its codec raises."""
    quiet_pillow()
    file.seek(0)
    if kind == "HEIC":
        return _decode_heic(file)
    if kind == "TIFF":
        frames = page_frames(file)
        return replace(_decode_tiff(file, frames[page - 1]), pages=len(frames))
    picture = _open(file, kind)
    if kind != "WebP":
        is_grey_if_cut = kind == "JPEG" and picture.mode != "CMYK"
        decoded = _decode_with_pillow(picture)
        if is_grey_if_cut:
            require_whole(decoded.pixels)
        return decoded
    size, orientation, profile = picture.size, _orientation(picture), picture.info.get("icc_profile")
    del picture  # Pillow would hold four copies of a WebP's pixels
    return Decoded(to_bgr(_decode_with_opencv(file), rgb=False), size, orientation, profile)


def _open(file: BinaryIO, kind: str, frame: int = 0) -> ImageFile.ImageFile:
    try:
        picture = Pillow.open(file, formats=[kind.upper()])
        if frame:
            picture.seek(frame)
    except Pillow.DecompressionBombError:
        raise TooLargeError(
            f"The picture has far more than the {MAX_PIXELS // 10**6} megapixels that the referee reads. "
            "Save it smaller: 12 megapixels are plenty."
        ) from None
    check_size(picture.size)
    return picture


def _decode_heic(file: BinaryIO) -> Decoded:
    import pillow_heif

    picture = pillow_heif.open_heif(file, bgr_mode=True)  # libheif turns the picture upright itself
    check_size(picture.size)
    samples = np.asarray(picture)
    size = samples.shape[1], samples.shape[0]
    return Decoded(to_bgr(samples, rgb=False), size, profile=picture.info.get("icc_profile"))


def _decode_tiff(file: BinaryIO, frame: int) -> Decoded:
    tags = directories(file)[frame]
    try:
        decoded = _decode_with_pillow(_open(file, "TIFF", frame))
    except UnidentifiedImageError:  # Pillow has no mode for some, such as colour in floats
        if frame:
            raise
        check_size((tags[IMAGEWIDTH], tags[IMAGELENGTH]))
        samples = _decode_with_opencv(file)  # which turns a TIFF upright
        decoded = Decoded(to_bgr(samples, rgb=False), (samples.shape[1], samples.shape[0]))
    tallness = float(tags.get(X_RESOLUTION) or 1) / float(tags.get(Y_RESOLUTION) or tags.get(X_RESOLUTION) or 1)
    if not OBLONG < tallness < MOST_OBLONG:
        return decoded
    across, down = (tallness, 1.0) if tags.get(ORIENTATION_TAG, 1) > 4 else (1.0, tallness)
    size = round(decoded.size[0] * across), round(decoded.size[1] * down)
    return replace(decoded, pixels=cv2.resize(decoded.pixels, None, fx=across, fy=down), size=size)


def _decode_with_opencv(file: BinaryIO) -> Array:
    file.seek(0)
    try:
        samples = cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_UNCHANGED)
    except cv2.error as error:
        if error.code == cv2.Error.StsNoMem:
            raise MemoryError from error
        raise
    if samples is None:
        raise ValueError("OpenCV cannot decode it")
    return samples


def _decode_with_pillow(picture: ImageFile.ImageFile) -> Decoded:
    size = picture.size
    if picture.format in ("JPEG", "MPO"):
        factor = 1 << (reduction(size) - 1).bit_length()
        picture.draft(None, (max(1, size[0] // factor), max(1, size[1] // factor)))
    picture.load()  # turns a TIFF upright, and drops its orientation
    if picture.format == "TIFF":
        size = picture.size
    profile = picture.info.get("icc_profile")
    white = 255.0
    if picture.mode in _DEEP_MODES:
        sample = tuple(min(length, 1024) for length in picture.size)
        white = white_level(np.asarray(picture.resize((sample[0], sample[1]), Pillow.Resampling.NEAREST)))
    to_screen = _transform_to_srgb(picture.mode, profile)

    def read_rows(top: int, bottom: int) -> Image:
        strip = picture.crop((0, top, picture.width, bottom))
        if to_screen is not None:
            strip = to_screen.apply(strip)
        elif strip.mode not in _DEEP_MODES:
            mode = "RGBA" if strip.has_transparency_data else "L" if strip.mode in ("1", "L") else "RGB"
            strip = strip if strip.mode == mode else strip.convert(mode)
        return convert(np.asarray(strip), white, rgb=True)

    return Decoded(join_strips(picture.size, read_rows), size, _orientation(picture), profile)


def _transform_to_srgb(mode: str, profile: bytes | None) -> ImageCms.ImageCmsTransform | None:
    """For the modes that mean little without a profile."""
    with suppress(ImageCms.PyCMSError):
        if mode == "LAB":
            return ImageCms.buildTransform(ImageCms.createProfile("LAB"), ImageCms.createProfile("sRGB"), mode, "RGB")
        if mode == "CMYK" and profile:
            return ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    return None


def _orientation(picture: Pillow.Image) -> int:
    try:
        return int(picture.getexif().get(ORIENTATION_TAG, 1))
    except Exception:  # damaged metadata does not spoil the pixels
        return 1
