"""What a camera's processor and its encoder do to frames."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from numpy.random import Generator

from referee.common.arrays import Image

TICKS = 1000  # to a second, in the file
LOST = 0.06  # of the frames of a camera that stutters start a run that is dropped or repeated
_TO_BT2020 = np.array([[0.8956, 0.0880, 0.0164], [0.0114, 0.9195, 0.0691], [0.0433, 0.3293, 0.6274]])  # ITU-R BT.2087


def smoothed(frames: Iterable[Image]) -> Iterator[Image]:
    """Noise reduction in space and time, which takes fine colour and faint ink with it and leaves a trail."""
    last = None
    for frame in frames:
        luma, *chroma = cv2.split(cv2.cvtColor(frame, cv2.COLOR_BGR2YCrCb))
        planes = [cv2.bilateralFilter(luma, 3, 22, 2), *(cv2.blur(plane, (5, 5)) for plane in chroma)]
        frame = cv2.cvtColor(cv2.merge(planes), cv2.COLOR_YCrCb2BGR)
        last = frame if last is None else cv2.addWeighted(frame, 0.75, last, 0.25, 0)
        yield cv2.addWeighted(last, 1.5, cv2.blur(last, (5, 5)), -0.5, 0)


def stuttering(rng: Generator, frames: Iterable[Image]) -> Iterator[Image | None]:
    """Runs of one to four frames are dropped, which is None, or show the frame before them again."""
    left, repeats, last = 0, False, None
    for frame in frames:
        if left:
            left -= 1
            yield last if repeats else None
            continue
        yield (last := frame)
        if rng.random() < LOST:
            left, repeats = int(rng.integers(1, 5)), bool(rng.integers(2))


def record(
    frames: Iterable[Image | None], fps: float, size_px: tuple[int, int], tags: frozenset[str], path: Path
) -> None:
    """Write a file: of high quality, squeezed as a messenger does, or in HLG as a recent phone films."""
    codec, options = "mpeg4", {"qmin": "3", "qmax": "3"}
    if "compressed" in tags:
        codec, options = "libx264", {"crf": "29", "preset": "veryfast"}
    if "hdr" in tags:
        codec, options = "libx265", {"crf": "22", "preset": "ultrafast", "x265-params": "log-level=none"}
    with av.open(path, "w") as file:
        stream = file.add_stream(codec, Fraction(fps).limit_denominator(), options)
        assert isinstance(stream, av.VideoStream)
        context = stream.codec_context
        (stream.width, stream.height), context.time_base = size_px, Fraction(1, TICKS)
        if "hdr" in tags:
            stream.pix_fmt, context.color_trc, context.color_primaries = "yuv420p10le", 18, 9
        for number, pixels in enumerate(frames):
            if pixels is not None:
                frame = av.VideoFrame.from_ndarray(
                    np.asarray(_in_hlg(pixels) if "hdr" in tags else pixels, np.uint8), "bgr24"
                )
                frame.pts, frame.time_base = round(number * TICKS / fps), Fraction(1, TICKS)
                file.mux(stream.encode(frame))
        file.mux(stream.encode(None))


def _in_hlg(pixels: Image) -> Image:
    """White at 75% of the signal, by ITU-R BT.2408."""
    light = cv2.transform(cv2.LUT(pixels, np.linspace(0, 1, 256, dtype=np.float32) ** 2.2), _TO_BT2020)
    scene = 0.265 * (np.arange(256) / 255) ** (2 / 1.2)
    signal = np.where(
        scene < 1 / 12, np.sqrt(3 * scene), 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    )
    return cv2.LUT(cv2.convertScaleAbs(cv2.sqrt(light), alpha=255), np.rint(255 * signal).astype(np.uint8))
