"""The live screen in Chromium, whose fake camera plays the rendered sample clip."""

import json
import re
import socket
from contextlib import closing

import pytest
from playwright.sync_api import expect

from calibration.benchmark.serving import CHROMIUM, Server
from tests.web.browsing import close, double_tap, is_accessible, press, says, visiting
from tests.web.filming import CLIP, TRUTH, FakeCamera, after_shot_s

pytestmark = pytest.mark.slow

NAMES = {"A": "Ana", "B": "Ben"}
OWN_NAME = socket.gethostname().lower().partition(".")[0] + ".local"  # unlike 127.0.0.1, no secure context
# A test machine has neither voices nor a screen, so these stand in for them, and note what is asked of them.
DEVICES = """
window.spoken = [];
window.locks = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => [
  { name: "remote", lang: "en-US", localService: false, default: true },
  { name: "local", lang: "en-GB", localService: true, default: false },
];
speechSynthesis.speak = ({ text, voice }) => text && spoken.push(`${voice.name}: ${text}`);
if (navigator.wakeLock) navigator.wakeLock.request = async () => {
  locks.push({ released: false, release() { this.released = true; } });
  return locks.at(-1);
};
"""


@pytest.fixture(scope="module")
def camera(tmp_path_factory):
    return FakeCamera(tmp_path_factory.mktemp("camera") / "film.y4m")


@pytest.fixture(scope="module")
def filming(browser, camera):
    flags = [*camera.flags, "--deny-permission-prompts", "--no-proxy-server"]
    flags.append(f"--host-resolver-rules=MAP {OWN_NAME} 127.0.0.1")
    with closing(browser.browser_type.launch(executable_path=CHROMIUM, args=flags)) as running:
        yield running


def test_a_clip_through_the_fake_camera_gives_the_calls_and_the_winner(filming, camera, tmp_path):
    with Server(tmp_path) as server, visiting(filming, server.url, "phone", permissions=["camera"]) as page:
        page.add_init_script(DEVICES)
        page.evaluate("(kept) => localStorage.setItem('paper-referee.settings.1', kept)", json.dumps({"names": NAMES}))
        page.reload()
        page.get_by_role("link", name="Referee live").click()
        press(page, "Start the camera")
        says(page, "Either may start")
        expect(page.locator(".live-player h2")).to_have_text(["Orange", "Green"])
        press(page, "Ana: orange")
        expect(page.locator(".live-checks .met")).to_have_count(4)

        spoken = []
        for count, shot in enumerate(TRUTH["shots"], 1):
            camera.play_to(after_shot_s(count))
            expect(page.locator(".live-more .chip")).to_have_count(count)
            expect(page.locator(".live-caption")).to_contain_text(f"{NAMES[shot['by']]}: {shot['ruling'].title()}")
            expect(page.locator(".live-call .called .call strong")).to_have_text(shot["ruling"])
            if count == 1:
                says(page, "Ana to play")
                spoken = page.evaluate("spoken")
                page.reload()  # it goes on with no touch, and says nothing twice
                expect(page.locator(".live-board.has-picture")).to_be_visible()
            if count == 2:
                double_tap(page, re.compile("^Undo"))
                expect(page.locator(".live-more .chip")).to_have_count(1)
                press(page, re.compile("^Count .. again"))
                expect(page.locator(".live-more .chip")).to_have_count(2)
        winner, loser = NAMES[TRUTH["outcome"]["winner"]], NAMES["A"]
        says(page, f"{winner} wins")
        expect(page.locator(".live-left strong")).to_have_text(["0", "2"])
        assert [line for line in spoken + page.evaluate("spoken") if re.search("hits|misses|wins", line)] == [
            f"local: {winner} hits. {loser} has 1 shape left.",
            f"local: {loser} misses.",
            f"local: {winner} hits.",
            f"local: {winner} wins!",
        ]
        page.evaluate("locks.at(-1).release(); document.dispatchEvent(new Event('visibilitychange'))")
        assert page.evaluate("locks.map((lock) => lock.released)") == [True, False]

        press(page, "Mute")
        heard = page.evaluate("spoken")
        press(page, "Overrule")
        press(page, "Miss")
        says(page, f"{loser} to play")
        press(page, "Hit")
        says(page, f"{winner} wins")
        close(page)
        assert page.evaluate("spoken") == heard
        press(page, "Scoreboard link")
        overlay = page.get_by_role("textbox", name="streaming").input_value()
        close(page)

        page.get_by_role("link", name="Kept game").click()
        press(page, "Replay shot by shot")
        assert page.evaluate("locks.at(-1).released")
        expect(page.locator(".recap-score")).to_contain_text(f"{loser}: 1 of 2 shapes left")
        expect(page.locator(".recap [data-shot]")).to_have_count(1)
        press(page, "Next shot")
        expect(page.locator(".recap .call strong")).to_have_text("miss")
        page.goto(f"{server.url}/#live")
        expect(page.get_by_role("button", name="Unmute")).to_be_visible()
        is_accessible(page)

        page.goto(overlay)
        says(page, f"{winner} wins")
        grounds = "[...document.querySelectorAll('html, body')].map((each) => getComputedStyle(each).backgroundColor)"
        assert (page.evaluate(grounds), page.get_by_role("button").count()) == (["rgba(0, 0, 0, 0)"] * 2, 0)
    assert "Traceback" not in "".join(server.log)


def test_refused_permission_a_busy_camera_and_no_camera_are_explained(filming, server):
    with visiting(filming, f"{server.url}/#live", "laptop") as page:
        press(page, "Start the camera")
        expect(page.locator(".live-note")).to_contain_text("Permission to use the camera was refused")
        # The fake camera can be neither busy nor absent, so these are the errors that the standard names for that.
        fail = "(name) => { navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', name)); }"
        for name, words in (("NotReadableError", "The camera is busy"), ("NotFoundError", "No camera was found")):
            page.evaluate(fail, name)
            press(page, "Try again")
            expect(page.locator(".live-note")).to_contain_text(words)


def test_a_phone_on_plain_http_is_led_to_https(filming, shared):
    with filming.new_context(ignore_https_errors=True) as context:
        page = context.new_page()
        page.goto(shared.links[0].replace("127.0.0.1", OWN_NAME) + "#live")
        guest = context.cookies()
        press(page, "Start the camera")
        expect(page.get_by_role("dialog")).to_contain_text(re.compile("not private.*Chrome.*Safari"))
        page.get_by_role("link", name="Go on to the encrypted page").click()
        page.wait_for_url("https://*/#live")
        press(page, "Start the camera")
        expect(page.locator(".live-note")).to_contain_text("Permission to use the camera was refused")
        assert context.cookies() == guest


def test_watch_shows_its_own_picture_and_asks_for_no_camera(browser, tmp_path):
    watch = Server(tmp_path, str(CLIP), "--names", "A=Ana,B=Ben", verb="watch")
    with watch, visiting(browser, watch.links[-1], "laptop") as page:
        expect(page.locator(".live-camera img")).to_have_js_property("naturalWidth", 1280)
        expect(page.locator(".live-player h2")).to_have_text(list(NAMES.values()))
        assert (page.locator("video").count(), page.get_by_role("button", name="Start the camera").count()) == (0, 0)
