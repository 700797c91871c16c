"""Where frames come from: a camera, a stream or a video file."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import cv2

from referee.arrays import Image
from referee.photo import Photo

LEAST_GAP_S = 0.08  # frames nearer in time than this tell nothing more, and a slow hand hardly moves between them
STREAM = re.compile(r"(rtsps?|rtmps?|https?|udp|tcp|srt)://", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Frame:
    """One upright picture in blue, green, red, and its time in seconds from the start."""

    pixels: Image
    t: float

    @cached_property
    def photo(self) -> Photo:
        return Photo(self.pixels, (self.pixels.shape[1], self.pixels.shape[0]))


@dataclass(frozen=True)
class Outage:
    """A camera has stopped and is being waited for, or a file has broken off."""

    message: str


class Source(Protocol):
    """Frames, until it is closed or ends. One that is `live` drops those that are not taken in time."""

    name: str
    live: bool

    def frames(self) -> Iterator[Frame | Outage]: ...

    def close(self) -> None: ...


def open_source(text: str | None) -> Source:
    """Open a camera by its number, a stream by its URL or a file; with none, the first camera that gives a picture.

    Raises `NotFoundError` or `UnreadableError`.
    """
    # The decoders' own complaints name no cause that people could act on.
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    from referee.live import cameras, video

    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    if text is None or re.fullmatch(r"\d{1,4}", text, re.ASCII):
        return cameras.open_camera(None if text is None else int(text))
    return cameras.open_stream(text) if STREAM.match(text) else video.VideoFile(text)
