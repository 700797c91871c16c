"""A decoded video frame as upright 8-bit sRGB, whatever its file's tags say of its shape and its colours."""

from functools import cache

import av
import cv2
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter

from referee.common.arrays import Array, Image

# Code points of ITU-T H.273.
_PQ, _HLG = 16, 18  # transfer functions
_MATRICES = dict.fromkeys((1, 9, 10), Colorspace.ITU709)  # BT.2020's is near to that, and not every PyAV has it
# By primaries, for blue, green, red. On encoded values this is exact near grey, where paper and marks are.
_TO_SRGB = {
    9: np.array([[1.1187, -0.1006, -0.0182], [-0.0083, 1.1329, -0.1246], [-0.0728, -0.5876, 1.6605]]),  # BT.2020
    12: np.array([[1.0983, -0.0786, -0.0197], [0, 1.0421, -0.0421], [0, -0.2249, 1.2249]]),  # Display P3
}
_HEADROOM = 1.6  # paper may be so much brighter than HDR's reference white, and still show its marks


class Developer:
    """For the frames of one stream."""

    def __init__(self, stream: av.VideoStream) -> None:
        self._codec, self._reformatter = stream.codec_context, VideoReformatter()
        self._aspect = float(stream.sample_aspect_ratio or 1)

    def __call__(self, frame: av.VideoFrame) -> Image:
        matrix, width = _MATRICES.get(frame.colorspace, Colorspace.ITU601), round(frame.width * self._aspect)
        # PyAV heeds the source's matrix only if another is named for the result, where it has no meaning.
        converted = self._reformatter.reformat(
            frame, width, frame.height, "bgr24", matrix, Colorspace.FCC, "BICUBIC", frame.color_range
        )
        pixels: Image = np.ascontiguousarray(converted.to_ndarray(), np.uint8)
        if self._codec.color_trc in (_PQ, _HLG):
            pixels = cv2.LUT(pixels, _tone_curve(self._codec.color_trc))
        if (gamut := _TO_SRGB.get(self._codec.color_primaries)) is not None:
            pixels = cv2.transform(pixels, gamut)
        display = frame.side_data.get("DISPLAYMATRIX")
        return pixels if display is None else _displayed(pixels, np.frombuffer(bytes(display), np.int32).reshape(3, 3))


def _displayed(pixels: Image, matrix: Array) -> Image:
    """Turn or mirror a picture by a display matrix, which takes the row (x, y) to (x, y) @ matrix[:2, :2]."""
    if abs(matrix[0, 1]) > abs(matrix[0, 0]):
        pixels, matrix = cv2.transpose(pixels), matrix[[1, 0]]
    flip = {(True, False): 1, (False, True): 0, (True, True): -1}.get((matrix[0, 0] < 0, matrix[1, 1] < 0))
    return pixels if flip is None else cv2.flip(pixels, flip)


@cache
def _tone_curve(transfer: int) -> Image:
    """By ITU-R BT.2100, with reference white where BT.2408 puts it. Above that it is eased into white."""
    signal = np.linspace(0, 1, 256)
    if transfer == _HLG:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        nits = 1000 * scene**1.2
    else:
        root = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
    light = nits / 203 / _HEADROOM
    light = np.where(light < 0.6, light, 1 - 0.4 / (1 + np.maximum(light - 0.6, 0) / 0.4))
    return np.asarray(np.rint(255 * light ** (1 / 2.2)), np.uint8)
