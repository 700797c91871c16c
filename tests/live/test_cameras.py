"""Choosing a camera and keeping its newest frame, with stand-ins for the system's cameras."""

import threading
from contextlib import closing

import cv2
import numpy as np
import pytest

from referee.common.errors import NotFoundError, UnreadableError
from referee.live.capture import cameras
from referee.live.capture.cameras import Camera, Feed, open_camera
from referee.live.capture.frames import Frame, Outage
from referee.live.capture.sources import open_source

PICTURE = np.random.default_rng(0).integers(0, 255, (48, 64, 3), np.uint8)


class Capture:
    """Gives each of some pictures, and then nothing."""

    def __init__(self, pictures):
        self.pictures, self.asked, self.drained = iter(pictures), {}, threading.Event()

    def isOpened(self):
        return True

    def set(self, name, value):
        self.asked[name] = value

    def read(self):
        if (picture := next(self.pictures, None)) is None:
            self.drained.set()
        return picture is not None, picture

    def release(self):
        pass


@pytest.fixture
def plug(monkeypatch):
    def plug_in(**pictures):
        captures = [Capture(each) for each in pictures.values()]
        monkeypatch.setattr(cameras, "list_cameras", lambda: [Camera(n, name) for n, name in enumerate(pictures)])
        monkeypatch.setattr(cv2, "VideoCapture", lambda number, backend: captures[number])
        return captures

    for name in ("WAKING_S", "SILENT_S", "RETRY_S"):
        monkeypatch.setattr(cameras, name, 0.1)
    return plug_in


def test_a_camera_that_gives_a_picture_is_picked_and_asked_for_its_full_size(plug):
    captures = plug(Integrated=[PICTURE], Busy=[], Desk=[PICTURE])
    with closing(open_camera(None)) as feed:
        assert feed.name == "camera 2 (Desk)"
    assert captures[2].asked[cv2.CAP_PROP_FRAME_WIDTH] >= 3840


@pytest.mark.parametrize(
    ("plugged", "number", "error", "words"),
    [
        ({}, None, NotFoundError, "No camera was found"),
        ({"Desk": [PICTURE]}, 3, NotFoundError, r"no camera 3. There is camera 0 \(Desk\)"),
        ({"Desk": []}, 0, UnreadableError, "Another program may be using it"),
        ({"Desk": [PICTURE * 0]}, 0, UnreadableError, "Open its shutter"),
    ],
)
def test_each_fault_of_a_camera_is_named(plug, plugged, number, error, words):
    plug(**plugged)
    with pytest.raises(error, match=words):
        open_camera(number)


def test_refused_permission_is_named(monkeypatch):
    monkeypatch.setattr(cameras, "list_cameras", lambda: [Camera(0, "Desk", "/dev/video0")])
    monkeypatch.setattr(cameras.sys, "platform", "linux")
    monkeypatch.setattr(cameras.os, "access", lambda *_: False)
    with pytest.raises(UnreadableError, match="Permission to use camera 0"):
        open_camera(0)


def test_stale_frames_are_dropped_and_a_camera_that_stops_is_started_again(plug):
    first, plugged_in = Capture([PICTURE + np.uint8(n) for n in range(5)]), threading.Event()

    def restart():
        if not plugged_in.is_set():
            raise NotFoundError("unplugged")
        return Capture([PICTURE])

    with closing(Feed("the camera", first, restart)) as feed:
        first.drained.wait()
        frames = feed.frames()
        assert (next(frames).pixels == PICTURE + np.uint8(4)).all()
        assert isinstance(next(frames), Outage)
        plugged_in.set()
        assert isinstance(next(frames), Frame)


def test_a_camera_is_chosen_by_its_name(plug):
    plug(Integrated=[PICTURE], Desk=[PICTURE])
    with closing(open_source("integrated")) as feed:
        assert feed.name == "camera 0 (Integrated)"


def test_a_namesake_is_not_taken_for_a_camera_that_was_unplugged(monkeypatch):
    own, other = Camera(0, "Webcam", "usb-1"), Camera(1, "Webcam", "usb-2")
    monkeypatch.setattr(cameras, "list_cameras", lambda: [Camera(0, "Webcam", "usb-2")])
    with pytest.raises(NotFoundError):
        cameras._restarter(own, [own, other])()


def test_the_answer_to_a_permission_prompt_is_waited_for(plug, monkeypatch):
    (capture,) = plug(Desk=[PICTURE])
    answers = iter([False, False])
    capture.isOpened = lambda: next(answers, True)
    monkeypatch.setattr(cameras, "_is_asking", lambda: True)
    with closing(open_camera(0)) as feed:
        assert feed.name == "camera 0 (Desk)"
