"""From a picture's own colour space to sRGB, so that a pen keeps its colour."""

import io
import struct

import cv2
import numpy as np

from referee.common.arrays import Image

_SRGB_RED_X, _P3_RED_X = 0.436, 0.515  # the red primary's X tells the common gamuts apart
_RED_X_TOLERANCE = 0.02
_GAMMA_RANGE = (2.0, 2.6)  # curves in this range differ from sRGB's by a few levels
# Applied to encoded values, this is exact near grey and about half corrects the most vivid ink, ten times faster than
# a full conversion. Display P3 is what phones save, so its speed matters.
_P3_TO_SRGB = np.array([[1.0983, -0.0786, -0.0197], [0, 1.0421, -0.0421], [0, -0.2249, 1.2249]])


def to_srgb(pixels: Image, profile: bytes | None) -> Image:
    """Convert blue, green, red pixels from an ICC profile. One that is damaged or not for RGB is ignored."""
    if not profile or profile[16:20] != b"RGB ":
        return pixels
    red_x = _red_x(profile) if _has_usual_curve(profile) else 0
    if abs(red_x - _SRGB_RED_X) < _RED_X_TOLERANCE:
        return pixels
    if abs(red_x - _P3_RED_X) < _RED_X_TOLERANCE:
        return cv2.transform(pixels, _P3_TO_SRGB)
    return _convert_fully(pixels, profile)


def _tag(profile: bytes, name: bytes) -> bytes:
    count = min(int.from_bytes(profile[128:132]), (len(profile) - 132) // 12)
    for index in range(count):
        found, start, length = struct.unpack_from(">4sII", profile, 132 + 12 * index)
        if found == name:
            return profile[start : start + length]
    return b""


def _red_x(profile: bytes) -> float:
    return int.from_bytes(_tag(profile, b"rXYZ")[8:12]) / 65536


def _has_usual_curve(profile: bytes) -> bool:
    curve = _tag(profile, b"gTRC")
    low, high = _GAMMA_RANGE
    if curve.startswith(b"para"):
        return low <= int.from_bytes(curve[12:16]) / 65536 <= high
    count = int.from_bytes(curve[8:12])
    middle = int.from_bytes(curve[12 + count // 2 * 2 :][:2])
    if count <= 1:
        return low <= middle / 256 <= high
    level = count // 2 / (count - 1)
    return bool(level**high <= middle / 65535 <= level**low)


def _convert_fully(pixels: Image, profile: bytes) -> Image:
    from PIL import Image as Pillow
    from PIL import ImageCms

    try:
        transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), "RGB", "RGB")
    except ImageCms.PyCMSError:
        return pixels
    picture = Pillow.fromarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB))
    return cv2.cvtColor(np.asarray(transform.apply(picture)), cv2.COLOR_RGB2BGR)
