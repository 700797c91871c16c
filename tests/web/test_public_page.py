"""A phone alone, in Chromium, through Caddy over HTTPS."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from calibration.benchmark.serving import CHROMIUM
from tests.web import sheets
from tests.web.browsing import choose, is_accessible, press, says, upload, visiting
from tests.web.filming import FakeCamera, after_shot_s

pytestmark = pytest.mark.slow

SHARE_SHEET = """navigator.canShare = () => true;
navigator.share = async ({ files }) => (window.shared = `${files[0].type} ${files[0].size > 1000}`);"""
SHARE_MENU = """async () => {
  const body = new FormData();
  body.append("photos", await (await fetch("/static/rendered-sample.jpg")).blob(), "shared.jpg");
  await fetch("/share", { method: "POST", body });
}"""


@pytest.fixture(scope="module")
def trusting(browser):
    flags = ["--ignore-certificate-errors", "--no-proxy-server"]  # Caddy's own authority signs it
    with closing(browser.browser_type.launch(executable_path=CHROMIUM, args=flags)) as running:
        yield running


def test_from_a_photo_to_a_verdict_to_a_link(trusting, public):
    with visiting(trusting, public.url, "phone") as page:
        page.add_init_script(SHARE_SHEET)
        page.reload()
        expect(page.get_by_label("Take a photo")).to_have_attribute("capture", "environment")
        expect(page.locator(".privacy")).to_contain_text("erased 30 days after you last")
        is_accessible(page)
        upload(page, sheets.photo().jpeg)
        says(page, headline := f"{sheets.winner()} wins")
        press(page, "Share the picture")
        while not (shared := page.evaluate("window.shared")):
            assert page.evaluate("performance.now()") < 120_000
        assert shared == "image/png true"
        press(page, "Share a link")
        with visiting(trusting, page.locator("dialog .link").inner_text(), "phone") as other:
            says(other, headline)
            other.locator(".chip").first.click()
            expect(other.locator(".stage .call")).to_be_visible()
            expect(other.locator(".segments")).to_have_count(0)
            is_accessible(other)
            press(page, "Withdraw the link")
            expect(page.get_by_role("dialog")).to_contain_text("opens nothing")
            other.reload()
            expect(other.locator("main")).to_contain_text("withdrawn")
        page.goto(public.url)
        press(page, "Delete all my data")
        press(page, "Erase for good")
        expect(page.get_by_role("heading", name="Kept games")).to_have_count(0)


def test_with_no_signal_it_opens_keeps_the_photo_and_sends_it_later(trusting, public):
    with visiting(trusting, public.url, "phone") as page:
        page.evaluate("navigator.serviceWorker.ready.then(() => null)")
        page.context.set_offline(True)
        page.reload()
        choose(page, "Choose a photo", sheets.photo().jpeg)
        expect(page.get_by_text("kept on this phone")).to_be_visible()
        page.reload()
        expect(page.get_by_text("1 photo is kept on this phone")).to_be_in_viewport()
        page.context.set_offline(False)
        says(page, f"{sheets.winner()} wins")
        page.evaluate(SHARE_MENU)
        page.goto(public.url)
        expect(page.locator(".answer")).to_be_visible()
        games = page.evaluate("fetch('/api/games').then((answer) => answer.json())")["games"]
        assert [game["source"] for game in games] == ["shared.jpg", "game.jpg"]


@pytest.mark.parametrize("has_worker", [True, False])
def test_a_live_game_needs_only_the_phones_camera(trusting, public, tmp_path, has_worker):
    camera = FakeCamera(tmp_path / "film.y4m")
    flags = [*camera.flags, "--ignore-certificate-errors", "--no-proxy-server"]
    with (
        closing(trusting.browser_type.launch(executable_path=CHROMIUM, args=flags)) as filming,
        visiting(filming, f"{public.url}/#live", "phone", permissions=["camera"], service_workers="block") as page,
    ):
        if not has_worker:
            page.route("**/jpeg-worker.js", lambda route: route.abort())
        press(page, "Start the camera")
        if not has_worker:
            expect(page.get_by_text("background worker failed")).to_be_visible()
        says(page, "Either may start")
        if has_worker:
            camera.play_to(after_shot_s(1))
            expect(page.locator(".live-more .chip")).to_have_count(1)
            says(page, "Orange to play")
