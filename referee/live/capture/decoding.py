"""The pictures of a file or a stream, by PyAV. OpenCV hides their tags and their damage, and may have no decoder."""

from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

import av

from referee.live.capture.colour import Developer

USUAL_STEP_S = 1 / 30
LONGEST_STEP_S = 600.0  # a larger step between two frames is the join of two recordings
WHOLE = 0.9  # of the length that a file states, which may be rounded or padded
ESTIMATED = ("avi", "mpegts", "mpeg", "h264", "hevc", "mjpeg")  # formats whose length is only worked out from a header


class Decoder:
    """Raises `av.FFmpegError`, or `IndexError` if there is no picture in it."""

    def __init__(self, source: str | BinaryIO, timeout_s: float | None = None) -> None:
        # A file may name other files and addresses, as a playlist does. None of them is opened.
        options = {} if isinstance(source, str) else {"protocol_whitelist": "none"}
        self._container = av.open(source, "r", timeout=timeout_s, metadata_errors="replace", container_options=options)
        films = [
            each for each in self._container.streams.video if not each.disposition & av.stream.Disposition.attached_pic
        ]
        self._stream = sorted(films, key=lambda each: -each.width * each.height)[0]
        self._stream.thread_type = "AUTO"
        self.develop = Developer(self._stream)
        self._reached_s, self._is_broken = 0.0, False

    def pictures(self) -> Iterator[tuple[av.VideoFrame, float]]:
        """Each picture with its time from the first. Time goes on across joins, and damaged parts are passed over."""
        rate = self._stream.guessed_rate
        usual_s, t, last = 1 / float(rate) if rate and rate < 1000 else USUAL_STEP_S, None, None
        for frame in self._frames():
            step_s = usual_s if frame.time is None or last is None else frame.time - last
            t, last = 0.0 if t is None else t + (step_s if 0 < step_s < LONGEST_STEP_S else usual_s), frame.time
            yield frame, t

    def _frames(self) -> Iterator[av.VideoFrame]:
        try:
            for packet in self._container.demux():
                if packet.pts is not None and packet.time_base:
                    self._reached_s = max(
                        self._reached_s, float((packet.pts + (packet.duration or 0)) * packet.time_base)
                    )
                if packet.stream.index == self._stream.index:
                    self._is_broken = packet.is_corrupt if packet.size else self._is_broken
                    with suppress(av.InvalidDataError):
                        yield from self._stream.decode(packet)
        except av.FFmpegError:
            self._is_broken = True

    def breaks_off(self) -> bool:
        """Once all is read: whether the last picture was torn, or sound and picture both end before their time."""
        container = self._container
        stated_s = 0 if container.format.name in ESTIMATED else (container.duration or 0) / av.time_base
        return self._is_broken or self._reached_s + 1 < WHOLE * stated_s

    def close(self) -> None:
        """Let go of the source."""
        self._container.close()
