"""The real page, in Chromium, against the real server."""

import base64
import json
import math
import re
import zipfile

import pytest
from playwright.sync_api import expect

from calibration.benchmark.serving import Server
from referee.service.reporting import CASE_RECORD
from tests.web import sheets
from tests.web.browsing import (
    changed,
    choose,
    close,
    drag,
    game_on,
    is_accessible,
    on_screen,
    open_details,
    press,
    says,
    tap,
    touch,
    upload,
    visiting,
)
from tests.web.sheets import SHOTS, photo

pytestmark = pytest.mark.slow


def last_shot(page):
    game = game_on(page)
    ruled = sheets.shot_at(game, sheets.dot_px(photo(), -1))
    return ruled, next(shot for shot in game["page"]["shots"] if shot["id"] == ruled["id"])


def test_from_a_photo_to_its_evidence_and_each_correction(page):
    wins = f"{sheets.winner()} wins"
    says(page, "Who won?")
    is_accessible(page)
    upload(page, photo().jpeg)
    says(page, wins)
    expect(page.locator(".rule")).to_contain_text("Fold to Fire rules")
    expect(page.locator("[data-shot]")).to_have_count(SHOTS)
    is_accessible(page)
    page.get_by_label("Show rulings").uncheck()
    expect(page.locator(".rulings")).to_be_hidden()
    page.get_by_label("Show rulings").check()

    ruled, shown = last_shot(page)
    tap(page, shown["mark"])
    expect(page.locator(".called .call")).to_contain_text(re.compile(r"hit\s*inside by [\d.]+ mm"))
    expect(page.locator(".ruler")).to_contain_text("mm")
    expect(page.locator(".story")).to_contain_text("no real doubt")
    expect(page.locator(".dot img")).to_have_js_property("naturalWidth", 240)
    is_accessible(page)
    press(page, "Miss")
    says(page, "No winner yet")
    press(page, re.compile("^Undo calling"))
    says(page, wins)

    choose(page, "Add a closer photo", sheets.close_up().jpeg)
    expect(page.locator(".story")).to_contain_text("measured in a closer photo")
    close(page)
    changed(page, f"A closer photo was used for .*{ruled['id']}")

    open_details(page)
    press(page, re.compile(f"^{ruled['id']}:"))
    press(page, "Not a shot")
    says(page, "No winner yet")
    changed(page, f"Shot {ruled['id']} was dropped")

    press(page, re.compile(f"^{ruled['target']}:"))
    press(page, "Not a shape")
    changed(page, f"Shape {ruled['target']} was dropped")

    press(page, "Add a lost shot")
    tap(page, sheets.bare_px(photo()), "dialog")
    is_accessible(page)
    press(page, "Add this shot")
    expect(page.locator("[data-shot]")).to_have_count(SHOTS + 1)
    assert sheets.shot_at(game_on(page), sheets.bare_px(photo()))["ruling"] == "miss"
    changed(page, "was added")

    x, y = game_on(page)["page"]["corners_px"][0]
    press(page, "Move the corners")
    drag(page, on_screen(page, [x, y], "dialog"), on_screen(page, [x + 80, y], "dialog"))
    for _ in range(2):
        page.locator(".handle").first.press("ArrowDown")
    press(page, "Use these corners")
    expect(page.get_by_role("listitem").filter(has_text="corners were given by hand")).to_be_visible()
    corners = game_on(page)["verdict"]["sheet"]["corners_px"]
    assert min(math.dist(corner, (x + 80, y + 15)) for corner in corners) < 10
    changed(page, "corners were given by hand")

    press(page, "Move the fold")
    for end in photo().truth["fold_px"]:
        tap(page, end, "dialog")
    press(page, "Use this fold")
    changed(page, "fold was given by hand")
    says(page, wins)


def test_games_names_and_corrections_outlive_a_kill(browser, tmp_path):
    name = "<b>Al</b>"
    with Server(tmp_path) as first, visiting(browser, first.url, "phone", color_scheme="dark") as page:
        upload(page, photo().jpeg)
        press(page, "Rules and names")
        page.get_by_label(f"({sheets.winner().lower()})").fill(name)
        page.get_by_label("A mark that does not show").check()
        is_accessible(page)
        press(page, "Rule again")
        says(page, f"{name} wins")
        is_accessible(page)
        press(page, "This ruling is wrong")
        page.get_by_label("What is wrong?").select_option(f"{last_shot(page)[0]['id']} miss")
        page.get_by_label("Change it in the kept game too").check()
        with page.expect_download() as saved:
            press(page, "Save the file")
        with zipfile.ZipFile(saved.value.path()) as report:
            assert json.loads(report.read(CASE_RECORD))["corrected"]["outcome"]["state"] == "in-progress"
        expect(page.get_by_role("dialog")).to_have_count(0)

        first.kill()
        press(page, re.compile("^Undo"))
        expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
        with Server(tmp_path, port=first.port):
            page.goto(first.url)
            listed = page.get_by_role("link", name="No winner yet").filter(has_text=name)
            listed.scroll_into_view_if_needed()
            expect(listed.locator("img")).to_have_js_property("naturalHeight", 180)
            listed.click()
            changed(page, "was called a miss")
            says(page, f"{name} wins")
            with page.expect_download() as saved:
                press(page, "Save as JSON")
            assert name in [player["name"] for player in json.loads(saved.value.path().read_text())["players"]]
            with page.expect_download() as saved:
                press(page, "Save as picture")
            assert saved.value.path().read_bytes().startswith(b"\x89PNG")
            press(page, "Delete")
            press(page, "Delete the game")
            says(page, "Who won?")
            expect(page.get_by_role("heading", name="Kept games")).to_have_count(0)

            upload(page, photo(quarters=2).jpeg)
            page.get_by_role("button", name=name).first.click()
            says(page, f"{name} wins")
            expect(page.locator(".rule")).not_to_contain_text("A mark that does not show is a miss")
            assert page.locator("main b").count() == 0


def test_a_game_is_followed_photo_by_photo(phone):
    upload(phone, photo(4).jpeg)
    choose(phone, "Next photo", photo(SHOTS - 1, dot=True, quarters=1).jpeg)
    expect(phone.locator(".news")).to_contain_text(re.compile(f"New in photo 2.*{sheets.winner()}’s dot is pending"))
    expect(phone.locator(".news .shot-row")).to_have_count(2)
    expect(phone.locator("[data-shot]")).to_have_count(SHOTS - 1)
    says(phone, "No winner yet")
    is_accessible(phone)
    press(phone, "We folded")
    says(phone, f"{sheets.winner()} wins")


def test_a_warning_shows_its_place_and_can_be_settled(phone):
    upload(phone, photo(5).jpeg)
    choose(phone, "Next photo", photo(4).jpeg)
    expect(phone.locator(".first")).to_contain_text(re.compile("What leaves doubt.*The photo before showed"))
    phone.get_by_label("Show rulings").uncheck()
    press(phone, "Show where")
    expect(phone.locator(".viewport.zoomed .area.doubted")).to_be_in_viewport(ratio=1)
    expect(phone.locator(".rulings")).to_be_visible()
    is_accessible(phone)
    press(phone, re.compile("^Drop"))
    expect(phone.locator(".area.doubted")).to_have_count(0)


def test_the_sheet_is_pinched_and_panned(phone):
    upload(phone, photo().jpeg)

    def view():
        phone.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return [float(n) for n in phone.locator(".sheet .viewport > svg").get_attribute("viewBox").split()]

    x, y = on_screen(phone, [105, 140])
    whole = view()
    touch(phone, *([(x - reach, y), (x + reach, y)] for reach in (30, 50, 70, 90)))
    near = view()
    assert near[2] == pytest.approx(whole[2] / 3, rel=0.05)
    drag(phone, (x, y), (x, y - 100))
    assert view()[1] == pytest.approx(near[1] + 100 * near[2] / 326, abs=2)
    expect(phone.get_by_role("dialog")).to_have_count(0)


def test_a_close_up_of_one_mark_that_is_sent_the_ordinary_way_gets_its_call(phone):
    choose(phone, "Choose a photo", sheets.close_up_of(1).jpeg)
    says(phone, "In: it's a hit")
    expect(phone.locator(".called .call")).to_contain_text("inside by")


def test_one_tap_chooses_among_the_marks_of_a_close_up(phone):
    choose(phone, "In or out?", sheets.close_up_of(2).jpeg)
    says(phone, "In or out?")
    expect(phone.get_by_role("button", name=re.compile("^Mark"))).to_have_count(2)
    is_accessible(phone)
    calls = set()
    for number in (1, 2):
        phone.get_by_role("button", name=f"Mark {number}").tap()
        expect(phone.locator(".called .call")).to_be_visible()
        calls.add(phone.locator("h1").inner_text())
        press(phone, re.compile("^Undo"))
    assert calls == {"In: it's a hit", "Out: it's a miss"}


def test_a_photo_with_nothing_in_it_shows_the_reason_and_what_can_be_pointed_at(phone):
    upload(phone, sheets.blank())
    says(phone, "No game found")
    expect(phone.locator(".lead")).not_to_contain_text("--")
    expect(phone.get_by_alt_text("The photo as it was received")).to_have_js_property("naturalWidth", 800)
    expect(phone.get_by_role("button", name="Tap the mark in question")).to_be_visible()
    is_accessible(phone)


@pytest.mark.parametrize(
    "event", ["new DragEvent('drop', { dataTransfer: files })", "new ClipboardEvent('paste', { clipboardData: files })"]
)
def test_a_photo_can_be_dropped_or_pasted(phone, event):
    says(phone, "Who won?")
    script = """(text) => { const files = new DataTransfer();
        files.items.add(new File([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))], "game.jpg"));
        dispatchEvent(EVENT); }"""
    phone.evaluate(script.replace("EVENT", event), base64.b64encode(photo().jpeg).decode())
    says(phone, f"{sheets.winner()} wins")


def test_a_bad_upload_is_explained_and_the_page_goes_on(phone, tmp_path):
    choose(phone, "Choose a photo", b"not a picture at all")
    expect(phone.get_by_role("alert")).to_contain_text("This is not a picture")
    with (tmp_path / "film.jpg").open("wb") as huge:
        huge.truncate(81_000_000)
    phone.get_by_label("Choose a photo").set_input_files(huge.name)
    expect(phone.get_by_role("alert")).to_contain_text("larger than the 80 MB")
    phone.route("**/api/games?*", lambda route: route.abort(), times=1)
    choose(phone, "Choose a photo", photo().jpeg)
    expect(phone.get_by_role("alert")).to_contain_text("The upload broke off")
    upload(phone, photo().jpeg)


def test_a_host_sees_the_code_and_replays_the_sample_by_keyboard(browser, shared):
    with visiting(browser, shared.links[1], "laptop", reduced_motion="no-preference") as page:
        expect(page.get_by_alt_text("QR code")).to_be_visible()
        assert "key" not in page.url
        page.get_by_role("button", name="How to play").press("Enter")
        expect(page.get_by_role("dialog")).to_contain_text("Fold the sheet and press")
        close(page)
        page.get_by_role("button", name="Try a rendered sample").press("Enter")
        expect(page.locator("h1")).to_contain_text(re.compile("wins|No winner yet"))
        expect(page.locator("h1")).to_be_focused()
        page.get_by_text("Details", exact=True).press("Enter")
        chip = page.get_by_role("button", name=re.compile("^a1:"))
        chip.press("Enter")
        expect(page.locator(".called .call")).to_have_css("opacity", "1")
        page.get_by_role("button", name="Void").press("Space")
        expect(page.get_by_role("button", name="Void", exact=True)).to_have_attribute("aria-pressed", "true")
        expect(page.get_by_role("button", name="Void", exact=True)).to_be_focused()
        close(page)
        expect(chip).to_be_focused()
