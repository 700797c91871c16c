"""Cameras and streams: finding one that gives a picture, and always having its newest frame."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Protocol
from urllib.parse import urlsplit

import av
import cv2

from referee.common.arrays import Image
from referee.common.errors import NotFoundError, RefereeError, UnreadableError
from referee.live.capture.decoding import Decoder
from referee.live.capture.frames import Frame, Outage

BACKENDS = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}
ANY_SIZE_PX = 10_000  # asked for this, a driver gives the largest size that it has
MAC_SIZE_PX = 1920, 1080  # AVFoundation scales its picture to whatever is asked, so ask what every Mac's camera nears
PROMPT_S = 60.0  # macOS asks the user once, and OpenCV does not wait for the answer
WAKING_S = 2.5  # a camera's first frames are black
BLANK = 3.0  # grey levels of spread in a picture from behind a shutter
SILENT_S = 2.0  # a feed with no frame for so long has stopped
RETRY_S = 1.0
STREAM_TIMEOUT_S = 5.0

NO_CAMERA = "No camera was found. Plug one in, give a video file, or use a phone's camera on the shared web page."
REFUSED = "Permission to use {} was refused. Add yourself to the group 'video', and log in again."
BUSY = "{} would not start. Another program may be using it: close video calls and camera apps, and try again."
PRIVACY = " Also check that the system's privacy settings let this terminal use the camera."
DARK = "{} gives a blank picture. Open its shutter, and turn on a light."


class Capture(Protocol):
    """What a feed needs of OpenCV's `VideoCapture`."""

    def read(self) -> tuple[bool, Any]: ...

    def release(self) -> None: ...


@dataclass(frozen=True)
class Camera:
    """A camera as the system lists it."""

    number: int
    name: str
    path: str | None = None

    def __str__(self) -> str:
        return f"camera {self.number} ({self.name})"


def list_cameras() -> list[Camera]:
    """The cameras that are plugged in."""
    from cv2_enumerate_cameras import enumerate_cameras

    found = enumerate_cameras(BACKENDS.get(sys.platform, cv2.CAP_ANY))
    return sorted((Camera(each.index, each.name.strip(), each.path) for each in found), key=lambda each: each.number)


def open_camera(number: int | str | None) -> "Feed":
    """The camera with this number or name, or the first that gives a picture, with the lid's tried last."""
    cameras = list_cameras()
    if not cameras:
        raise NotFoundError(NO_CAMERA)
    wanted = [camera for camera in cameras if number in (None, camera.number, camera.name.casefold())]
    if not wanted:
        raise NotFoundError(f"There is no camera {number}. There is {', '.join(map(str, cameras))}.")
    built_in = ("integrated", "facetime", "built-in", "internal", "front", "virtual")
    causes = []
    for camera in sorted(wanted, key=lambda camera: any(word in camera.name.casefold() for word in built_in)):
        try:
            return Feed(str(camera), _start(camera), _restarter(camera, cameras))
        except UnreadableError as error:
            causes.append(str(error))
    raise UnreadableError(" ".join(cause[0].upper() + cause[1:] for cause in causes))


def open_stream(url: str) -> "Feed":
    """A stream. Its name leaves out any password."""
    try:
        parts = urlsplit(url)
    except ValueError:
        raise NotFoundError("That is not a stream's URL. One looks like http://192.168.1.20:8080/video") from None
    name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    def start() -> Capture:
        with suppress(av.FFmpegError, IndexError):
            if (capture := _Stream(url)).read()[0]:
                return capture
            capture.release()
        raise UnreadableError(f"No video comes from {name}. Check the address, and that the camera is sending.")

    return Feed(name, start(), start)


class _Stream:
    """Read as a camera is."""

    def __init__(self, url: str) -> None:
        self._decoder = Decoder(url, STREAM_TIMEOUT_S)
        self._pictures = self._decoder.pictures()

    def release(self) -> None:
        self._decoder.close()

    def read(self) -> tuple[bool, Any]:
        picture = next(self._pictures, None)
        return picture is not None, picture and self._decoder.develop(picture[0])


def _start(camera: Camera) -> cv2.VideoCapture:
    if sys.platform == "linux" and camera.path and not os.access(camera.path, os.R_OK | os.W_OK):
        raise UnreadableError(REFUSED.format(camera))
    capture, backend = _opened(camera), BACKENDS.get(sys.platform)
    width, height = MAC_SIZE_PX if backend == cv2.CAP_AVFOUNDATION else (ANY_SIZE_PX, ANY_SIZE_PX)
    # Over USB 2, most cameras reach their full size only compressed. V4L2 fits the size to the format that it has, and
    # DirectShow forgets the format whenever the size is set.
    capture.set(cv2.CAP_PROP_FOURCC, compressed := cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
    if backend == cv2.CAP_DSHOW:
        capture.set(cv2.CAP_PROP_FOURCC, compressed)
    cause, deadline = BUSY + PRIVACY * (sys.platform != "linux"), time.monotonic() + WAKING_S
    while capture.isOpened() and time.monotonic() < deadline:
        read, pixels = capture.read()
        if not read:
            time.sleep(0.05)
        elif pixels[::8, ::8].std() > BLANK:
            return capture
        else:
            cause = DARK
    capture.release()
    raise UnreadableError(cause.format(camera))


def _opened(camera: Camera) -> cv2.VideoCapture:
    deadline = time.monotonic() + PROMPT_S
    while not (capture := cv2.VideoCapture(camera.number, BACKENDS.get(sys.platform, cv2.CAP_ANY))).isOpened():
        if not _is_asking() or time.monotonic() > deadline:
            break
        time.sleep(RETRY_S)
    return capture


def _is_asking() -> bool:
    """Whether macOS has yet to hear if this terminal may use the camera."""
    if sys.platform != "darwin":
        return False
    device = import_module("AVFoundation").AVCaptureDevice
    return bool(device.authorizationStatusForMediaType_("vide") == 0)


def _restarter(camera: Camera, present: list[Camera]) -> Callable[[], cv2.VideoCapture]:
    """A camera that is plugged in again may have another number, but has the same name. So may one beside it."""
    others = {each.path for each in present if each != camera and each.path}

    def restart() -> cv2.VideoCapture:
        alike = [each for each in list_cameras() if each.name == camera.name and each.path not in others]
        if not alike:
            raise NotFoundError(NO_CAMERA)
        return _start(min(alike, key=lambda each: (each.path != camera.path, abs(each.number - camera.number))))

    return restart


class Feed:
    """Frames as they happen. A thread drains the camera, so that none is ever stale, and restarts it if it stops."""

    live = True

    def __init__(self, name: str, capture: Capture, restart: Callable[[], Capture]) -> None:
        self.name, self._restart = name, restart
        self._started = time.monotonic()
        self._newest: Frame | None = None
        self._arrived, self._closed = threading.Condition(), threading.Event()
        self._thread = threading.Thread(target=self._drain, args=(capture,), name="camera", daemon=True)
        self._thread.start()

    def frames(self) -> Iterator[Frame | Outage]:
        """The newest frame each time, and one outage each time that the frames stop."""
        stopped = False
        while not self._closed.is_set():
            with self._arrived:
                self._arrived.wait_for(lambda: self._newest or self._closed.is_set(), SILENT_S)
                frame, self._newest = self._newest, None
            if frame:
                yield frame
            elif not stopped and not self._closed.is_set():
                yield Outage(f"The picture from {self.name} has stopped. The game goes on when it is back.")
            stopped = frame is None

    def close(self) -> None:
        """Let go of the camera."""
        self._closed.set()
        with self._arrived:
            self._arrived.notify_all()
        self._thread.join(SILENT_S)

    def _drain(self, capture: Capture) -> None:
        while not self._closed.is_set():
            read, pixels = capture.read()
            if read:
                self._offer(pixels)
                continue
            capture.release()
            if not self._closed.wait(RETRY_S):
                try:
                    capture = self._restart()
                except RefereeError:
                    continue
        capture.release()

    def _offer(self, pixels: Image) -> None:
        with self._arrived:
            self._newest = Frame(pixels, time.monotonic() - self._started)
            self._arrived.notify()
