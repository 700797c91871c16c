"""A video file, decoded in a thread of its own while the frames before are refereed."""

import queue
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import cv2

from referee.errors import NotFoundError, UnreadableError
from referee.live.capture.frames import LEAST_GAP_S, Frame, Outage

HELD_S = (0.2, 0.4, 0.6)  # a recorder may drop the frames in which nothing moves, so the last is shown again
AHEAD_BYTES = 100_000_000  # of frames that wait: enough to keep decoding through one keyframe
WHOLE = 0.9  # of the length that a file claims; that is only an estimate
NOT_A_VIDEO = "{} is not a video that can be read. It may be cut short or damaged. Give an MP4, MOV, WebM or AVI file."


class VideoFile:
    """The frames of a file, turned as it says, and as fast as they are taken."""

    live = False

    def __init__(self, name: str) -> None:
        self.name, path = name, Path(name)
        try:
            with path.open("rb"):
                pass
        except (FileNotFoundError, ValueError):
            raise NotFoundError(
                f"There is no file {name}. Give a video, a camera's number or a stream's URL."
            ) from None
        except OSError as error:
            raise UnreadableError(f"{name} cannot be read ({error.strerror}).") from None
        # The decoder takes a name with a colon for an address, and OpenCV only names that are valid text.
        self._file = path.open("rb") if any("\ud800" <= letter <= "\udfff" for letter in name) else None
        self._capture = cv2.VideoCapture(self._file or str(path.resolve()), cv2.CAP_FFMPEG, [])  # type: ignore[arg-type]
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        read, self._first = self._capture.read()
        if not read:
            raise UnreadableError(NOT_A_VIDEO.format(name))
        if not self._capture.grab():
            raise UnreadableError(f"{name} holds one picture, and no film. For a photo, use: referee judge PHOTO")
        self._waiting: queue.Queue[Frame | Outage | None] = queue.Queue(max(2, AHEAD_BYTES // self._first.nbytes))
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._decode, name="video", daemon=True)
        self._thread.start()

    def frames(self) -> Iterator[Frame | Outage]:
        """Every frame that is worth having, then an outage if the file breaks off."""
        last = Frame(self._first, 0.0)
        yield last
        while not self._closed.is_set() and (frame := self._waiting.get()) is not None:
            if isinstance(frame, Frame):
                if frame.t - last.t > HELD_S[-1]:
                    yield from (Frame(last.pixels, last.t + held_s) for held_s in HELD_S)
                last = frame
            yield frame

    def close(self) -> None:
        """Stop decoding."""
        self._closed.set()
        while self._thread.is_alive():
            with suppress(queue.Empty):
                self._waiting.get(timeout=0.01)
        self._capture.release()
        if self._file:
            self._file.close()

    def _decode(self) -> None:
        capture, t, given_t = self._capture, 0.0, 0.0
        rate = capture.get(cv2.CAP_PROP_FPS)
        step_s = 1 / rate if 0.1 < rate < 1000 else 1 / 30
        try:
            while not self._closed.is_set():
                stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                t = stamp if stamp > t else t + step_s
                if t - given_t >= LEAST_GAP_S and (pixels := capture.retrieve()[1]) is not None:
                    frame = Frame(pixels, t)
                    frame.photo.halved(2)  # every motion check needs it, and this thread has time to spare
                    self._waiting.put(frame)
                    given_t = t
                if not capture.grab():
                    break
            length_s = capture.get(cv2.CAP_PROP_FRAME_COUNT) * step_s
            if t + 1 < WHOLE * length_s:
                self._waiting.put(Outage(f"The video breaks off after {t:.0f} s of {length_s:.0f}. It is damaged."))
        finally:
            self._waiting.put(None)
