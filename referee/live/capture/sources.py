"""Opening whatever people name: a camera, a stream or a video file."""

import os
import re

from referee.live.capture import cameras, video
from referee.live.capture.frames import FrameSource

STREAM = re.compile(r"(rtsps?|rtmps?|https?|udp|tcp|srt)://", re.IGNORECASE)


def open_source(text: str | None) -> FrameSource:
    """Open a camera by its number or name, a stream by its URL, or a file; with none, the first camera that works.

    Raises `NotFoundError` or `UnreadableError`.
    """
    if text is None or re.fullmatch(r"\d{1,4}", text, re.ASCII):
        return cameras.open_camera(None if text is None else int(text))
    if STREAM.match(text):
        return cameras.open_stream(text)
    if not os.path.lexists(text) and any(each.name.casefold() == text.casefold() for each in cameras.list_cameras()):
        return cameras.open_camera(text.casefold())
    return video.VideoFile(text)
