"""A video file, decoded in a thread of its own while the frames before are refereed."""

import queue
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import av

from referee.common.errors import NotFoundError, UnreadableError
from referee.live.capture.decoding import Decoder
from referee.live.capture.frames import LEAST_GAP_S, Frame, Outage

HELD_S = (0.2, 0.4, 0.6)  # a recorder may drop the frames in which nothing moves, so the last is shown again
LONGEST_LAPSE_S = 45.0  # a phone keeps a time-lapse to 40 s, however long it films
AHEAD_BYTES = 100_000_000  # of frames that wait: enough to keep decoding through one keyframe
NOT_A_VIDEO = "{} is not a video that can be read. It may be cut short or damaged. Give an MP4, MOV, WebM or AVI file."


class VideoFile:
    """The frames of a file, turned as it says, and as fast as they are taken."""

    live = False

    def __init__(self, name: str) -> None:
        self.name, path = name, Path(name)
        try:
            self._file = path.open("rb")
        except (FileNotFoundError, ValueError):
            raise NotFoundError(
                f"There is no file {name}. Give a video, a camera's number or a stream's URL."
            ) from None
        except OSError as error:
            raise UnreadableError(f"{name} cannot be read ({error.strerror}).") from None
        try:
            self._open()
        except UnreadableError:
            self._file.close()
            raise
        self._waiting: queue.Queue[Frame | Outage | None] = queue.Queue(max(2, AHEAD_BYTES // self._first.nbytes))
        self._closed, self._last = threading.Event(), Frame(self._first, 0.0)
        self._thread = threading.Thread(target=self._decode, name="video", daemon=True)
        self._thread.start()

    def _open(self) -> None:
        try:
            self._decoder = Decoder(self._file)
            pictures = self._decoder.pictures()
            first, *others = islice(pictures, 2)
        except (av.FFmpegError, IndexError, ValueError, OSError):
            raise UnreadableError(NOT_A_VIDEO.format(self.name)) from None
        if not others:
            raise UnreadableError(f"{self.name} holds one picture, and no film. For a photo, use: referee judge PHOTO")
        self._first, self._pictures = self._decoder.develop(first[0]), chain(others, pictures)

    def frames(self) -> Iterator[Frame | Outage]:
        """Every frame that is worth having, then an outage if the file breaks off."""
        yield (last := self._last)
        while not self._closed.is_set() and (frame := self._waiting.get()) is not None:
            if isinstance(frame, Frame):
                if frame.t - last.t > HELD_S[-1]:
                    yield from (Frame(last.pixels, last.t + held_s) for held_s in HELD_S)
                last = frame
            self._last = last
            yield frame

    def last_look(self) -> Iterator[Frame]:
        """The last frame, held, since people stop filming as soon as the sheet is open."""
        return _held(self._last, self._last.t)

    def slowed(self) -> Iterator[Frame]:
        """The frames again as those of a time-lapse, each of which is a moment by itself. A long film gives none."""
        if self._last.t > LONGEST_LAPSE_S:
            return
        self._decoder.close()
        self._file.seek(0)
        self._decoder = Decoder(self._file)
        for place, (picture, t) in enumerate(self._decoder.pictures(), 1):
            yield from _held(Frame(self._decoder.develop(picture), t), self._last.t + place)

    def close(self) -> None:
        """Stop decoding."""
        self._closed.set()
        while self._thread.is_alive():
            with suppress(queue.Empty):
                self._waiting.get(timeout=0.01)
        self._decoder.close()
        self._file.close()

    def _decode(self) -> None:
        t = given_t = 0.0
        try:
            for picture, t in self._pictures:
                if self._closed.is_set():
                    return
                if t - given_t >= LEAST_GAP_S:
                    frame = Frame(self._decoder.develop(picture), given_t := t)
                    frame.photo.halved(2)  # every motion check needs it, and this thread has time to spare
                    self._waiting.put(frame)
            if self._decoder.breaks_off():
                self._waiting.put(Outage(f"The video breaks off after {t:.0f} s. It is cut short or damaged."))
        finally:
            self._waiting.put(None)


def _held(frame: Frame, start_t: float) -> Iterator[Frame]:
    """One picture, for as long as a keyframe may need."""
    return (Frame(frame.pixels, start_t + 0.2 * step, frame.t) for step in range(1, 6))
