"""`referee calibrate`, on rendered pictures of its own card."""

import json
from pathlib import Path

import cv2
import pypdfium2
import pytest

from referee.live.capture import sources
from referee.live.capture.frames import Frame, Outage
from referee.profile import load_profile, store
from referee.profile.detection import find_card
from tests.profile.cameras import SIZE_PX, photo_of, wide

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "profiles_folder", lambda: tmp_path / "profiles")


class Camera:
    """The card resting in three places, and then the plug is pulled."""

    name, live, closed = "camera 0", True, False

    def frames(self):
        yield from (Frame(wide().cards[number // 2], number) for number in range(6))
        yield Outage("gone")

    def close(self):
        self.closed = True


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_card_prints_whole_and_true_to_size(referee, paper):
    run = referee("calibrate", "--paper", paper, "--json")
    with pypdfium2.PdfDocument(json.loads(run.out)["card"]) as document:
        detection = find_card(photo_of(document[0].render(scale=4 * 25.4 / 72).to_numpy()))
    assert (run.status, detection.found) == (0, 88)
    assert detection.px_per_mm == pytest.approx(4, rel=0.005)


def test_photos_give_plain_words_and_a_profile_though_one_is_bad(referee):
    for number, pixels in enumerate(wide().cards):
        cv2.imwrite(f"{number}.jpg", pixels)
    run = referee("calibrate", "0.jpg", "1.jpg", "game.jpg", "--save", "Desk", "2.jpg", "3.jpg", "4.jpg")
    profile = load_profile("desk")
    assert run.out.startswith(f"This set-up can settle a call as close as about {profile.closest_call_mm:g} mm.")
    assert "Red pen: it transfers well" in run.out
    assert run.out.endswith("--profile Desk\n")
    assert (run.status, run.err.startswith("referee: game.jpg: The calibration card was not found")) == (4, True)


def test_a_video_gives_one_json_object(referee):
    writer = cv2.VideoWriter("card.avi", cv2.VideoWriter.fourcc(*"MJPG"), 2, SIZE_PX)
    for number in range(6):
        writer.write(wide().cards[number // 2])
    writer.release()
    run = referee("calibrate", "card.avi", "--json", "--save", "here.json")
    told = json.loads(run.out)
    assert (run.status, told["pictures"], told["profile"]) == (0, 3, "here.json")
    assert told["lens"]["distortion_percent"] == pytest.approx(load_profile("here.json").distortion.percent, abs=0.1)


def test_people_at_a_camera_are_guided_and_lose_nothing_if_it_stops(referee, monkeypatch):
    camera = Camera()
    monkeypatch.setattr(sources, "open_source", lambda _: camera)
    run = referee("calibrate", "0")
    assert "2 of 5: lay the card towards one corner" in run.err
    assert "broke off" in run.err
    assert "Measured in 3 pictures" in run.out
    assert camera.closed
    assert load_profile("camera").size_px == SIZE_PX


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["game.jpg"], 4, "card was not found"),
        (["absent.jpg"], 3, "absent.jpg"),
        (["notes.mp4"], 3, "not a video"),
        (["--save", "desk"], 2, "nothing to measure"),
        (["game.jpg", "--out", "x.pdf"], 2, "use --save"),
        (["game.jpg", "--save", "./cat.jpg"], 2, "not a profile"),
        (["--out", "card.docx"], 2, ".pdf"),
    ],
)
def test_bad_input_is_named_and_saves_nothing(referee, arguments, status, cause):
    Path("notes.mp4").write_text("not a film")
    before = sorted(Path().iterdir())
    run = referee("calibrate", *arguments)
    assert (run.status, run.out, sorted(Path().iterdir())) == (status, "", before)
    assert cause in " ".join(run.err.split())
