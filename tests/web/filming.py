"""The rendered sample clip, before Chromium's fake camera or sent straight to the page's routes."""

import json
import threading
import time
from functools import cache
from pathlib import Path

import cv2

from tests.web.calls import ok

CLIP = Path(__file__).parents[2] / "sample_photos" / "short-game.mp4"
TRUTH = json.loads(CLIP.with_suffix(".json").read_text())
LIVE = "/api/page/live"
FPS = 10


@cache
def frame_at(t: float) -> bytes:
    video = cv2.VideoCapture(str(CLIP))
    video.set(cv2.CAP_PROP_POS_FRAMES, round(t * FPS))
    return cv2.imencode(".jpg", video.read()[1])[1].tobytes()


def after_shot_s(count: int) -> float:
    """A moment at which the sheet lies open and bare of hands, with so many shots on it."""
    return TRUTH["shots"][count - 1]["t_clear"] + 0.3 if count else 0.0


def show(api, t: float, until) -> dict:
    """Hold one frame before the referee until its view passes a test."""
    api.put(f"{LIVE}/cameras/test").raise_for_status()
    for _ in range(300):
        ok(api.post(f"{LIVE}/cameras/test", content=frame_at(t)))
        if until(view := ok(api.get(LIVE))):
            return view
    raise AssertionError(view)


class FakeCamera:
    """A film of one frame, which Chromium reads again and again, and which is rewritten as the clip plays.

    So the clip neither loops nor runs on while a slow machine is looking: it waits, as players wait for a call.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._video, self._shown = path, cv2.VideoCapture(str(CLIP)), 0
        first = self._video.read()[1]
        self._head = f"YUV4MPEG2 W{first.shape[1]} H{first.shape[0]} F{FPS}:1 Ip A1:1 C420jpeg\nFRAME\n".encode()
        self._player = None
        path.touch()
        self._write(first)
        self.flags = "--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={path}"

    def play_to(self, t: float) -> None:
        """Start playing on at the clip's own speed, to hold the frame of this moment."""
        if self._player:
            self._player.join()
        self._player = threading.Thread(target=self._play, args=(round(t * FPS),), daemon=True)
        self._player.start()

    def _play(self, last: int) -> None:
        due_s = time.monotonic()
        while self._shown < last:
            self._write(self._video.read()[1])
            self._shown, due_s = self._shown + 1, due_s + 1 / FPS
            time.sleep(max(0.0, due_s - time.monotonic()))

    def _write(self, frame) -> None:
        with self._path.open("r+b") as film:
            film.write(self._head + cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_I420).tobytes())
