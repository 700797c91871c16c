"""Profiles on disk."""

import json
import os
from pathlib import Path

import pytest

import referee
from referee.common.errors import NotFoundError, UnreadableError, UsageError
from referee.profile import PenTrial, Profile, load_profile, save_profile, store
from referee.profile.distortion import Distortion

FIXTURE = Path(__file__).with_name("version-1.json")
PENS = (PenTrial("purple", 6, 6, 0.39, "well", 0.35), PenTrial("red", 6, 6, 0.73, "well", 0.35))
PROFILE = Profile((1920, 1080), Distortion(0.2566, 0.0138), 4.1, 0.35, PENS)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "profiles_folder", lambda: tmp_path / "profiles")


def changed(**values):
    return json.dumps(json.loads(FIXTURE.read_text()) | values).encode()


def test_version_1_is_read_and_written():
    assert load_profile(FIXTURE) == PROFILE
    assert json.loads(save_profile(PROFILE, "desk").read_text()) == json.loads(FIXTURE.read_text())


def test_a_name_is_found_in_any_case_and_a_wrong_one_lists_the_others():
    save_profile(PROFILE, "Room 4")
    assert load_profile(" room 4") == PROFILE
    with pytest.raises(NotFoundError, match="Those saved are: room 4"):
        load_profile("room 5")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_an_editor_is_read(tmp_path, encoding):
    (path := tmp_path / "edited.json").write_text(FIXTURE.read_text(), encoding, newline="\r\n")
    assert load_profile(path) == PROFILE


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a profile|not a file"),
        (b"\xff\xd8\xff", "not a profile"),
        (b"[1]", "not a profile"),
        (FIXTURE.read_bytes()[:100], "damaged"),
        (changed(distortion={"k1": 5, "k2": 0}), "damaged"),
        (changed(distortion={"k1": float("nan"), "k2": 0}), "damaged"),
        (changed(size_px=[0, 0]), "damaged"),
        (changed(version=2), "newer"),
    ],
    ids=["empty", "photo", "list", "cut", "wild", "nan", "no-size", "newer"],
)
def test_a_bad_file_is_named(tmp_path, content, cause):
    (path := tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(UnreadableError, match=cause):
        load_profile(path)


@pytest.mark.parametrize("profile", ["", "a" * 51, "what?", 7])
def test_a_bad_name_is_refused_before_the_photo_is_read(profile):
    with pytest.raises(UsageError, match="name"):
        referee.judge("absent.jpg", profile=profile)


def test_another_file_is_never_replaced(tmp_path):
    (path := tmp_path / "marks.json").write_text("{}")
    with pytest.raises(UsageError, match="not a profile"):
        save_profile(PROFILE, path)
    assert path.read_text() == "{}"


def test_a_failed_save_leaves_the_old_profile(monkeypatch):
    path = save_profile(PROFILE, "desk")

    def full(_):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        save_profile(Profile((640, 480), Distortion(), 2.0, 1.0), "desk")
    assert (load_profile("desk"), list(path.parent.iterdir())) == (PROFILE, [path])
