"""Play on screen and the coach, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.web import sheets
from tests.web.browsing import is_accessible, press, says, touch, upload, visiting
from tests.web.playing import SHEET, begin, dot_for, fire, on_sheet, waiting, wet_dot

pytestmark = pytest.mark.slow


def test_a_whole_game_against_the_robot_by_touch(phone):
    begin(phone)
    view = waiting(phone)
    says(phone, "Your turn")
    assert phone.evaluate("document.documentElement.scrollHeight <= innerHeight")
    phone.touchscreen.tap(*on_sheet(phone, [100, 60]))
    expect(phone.get_by_role("button", name="Fold and press")).to_be_disabled()

    # Until the commit, the dot is all that changes, and the server is not asked.
    ink, asked = phone.locator(".play-ink").inner_html(), []
    phone.on("request", lambda request: asked.append(request.url))
    phone.touchscreen.tap(*on_sheet(phone, [100, 200]))
    touch(phone, *([on_sheet(phone, [x, 240])] for x in (40, 60, 80)))
    expect(phone.locator(".play-wet")).to_have_count(1)
    assert wet_dot(phone) == pytest.approx([120, 200], abs=1.5)
    assert (phone.locator(".play-ink").inner_html(), asked) == (ink, [])
    is_accessible(phone)

    fire(phone, dot_for(view, right_mm=14))
    view = waiting(phone)
    expect(phone.locator(".play-news")).to_contain_text("You missed by")
    ink = phone.locator(".play-ink").inner_html()
    phone.reload()
    assert waiting(phone) == view and phone.locator(".play-ink").inner_html() == ink
    assert [phone.locator(f".play-{blot}").count() for blot in ("dot", "mark")] == [2, 2]

    while view["turn"]:
        fire(phone, dot_for(view))
        view = waiting(phone)
    says(phone, "You win")
    press(phone, "Coach")
    expect(phone.get_by_role("heading", name="Coach, to you")).to_be_in_viewport()
    expect(phone.get_by_text("you tried the same shape again 1 time out of 1")).to_be_visible()
    assert phone.locator(".coach-plot :is(.hit, .miss)").count() == 3
    is_accessible(phone)
    press(phone, "Play again")
    assert waiting(phone, "aiming")["shots"] == []


def test_two_people_place_their_shapes_and_watch_the_sheet_fold(phone):
    begin(phone, "A friend", "Place your own shapes", rules="Fold to Fire")
    first, second = (shape["place"][:2] for shape in waiting(phone, "placing")["shapes"])
    says(phone, "Red places")
    touch(phone, [on_sheet(phone, first)], [on_sheet(phone, second)])
    expect(phone.get_by_role("button", name="Ready")).to_be_disabled()
    touch(phone, [on_sheet(phone, second)], [on_sheet(phone, first)])
    press(phone, "Turn")
    press(phone, "Ready")
    says(phone, "Blue places")
    press(phone, "Ready")
    view = waiting(phone)
    assert view["record"]["places"]["A1"] == pytest.approx([*first, 30], abs=1.5)

    phone.emulate_media(reduced_motion="no-preference")
    phone.evaluate(
        """() => new MutationObserver(() => {
          if (document.querySelector(".play-flap")) window.marks ??= document.querySelectorAll(".play-mark").length;
        }).observe(document.body, { childList: true, subtree: true })"""
    )
    fire(phone, dot_for(view))
    says(phone, "Red's turn")
    assert phone.evaluate("marks") == 0  # the sheet began to fold before the mark was there
    assert [phone.locator(part).count() for part in (".play-flap", ".play-mark", ".play-shape.taken")] == [0, 1, 1]


def test_ready_waits_for_the_check_of_the_last_drag(phone):
    begin(phone, "Place your own shapes")
    first, second = (shape["place"][:2] for shape in waiting(phone, "placing")["shapes"])
    held = []
    phone.route("**/play/move", lambda route: held.append(route))
    with phone.expect_request("**/play/move"):
        touch(phone, [on_sheet(phone, first)], [on_sheet(phone, second)])
    press(phone, "Ready")
    held[0].continue_()
    expect(phone.locator(".misplaced")).to_have_count(2)
    expect(phone.get_by_role("button", name="Ready")).to_be_disabled()
    assert phone.locator(".play").get_attribute("data-phase") == "placing"


def test_the_numbers_of_a_shot_in_a_corner_stay_on_the_sheet(phone):
    begin(phone, "A friend", "Red goes first")
    waiting(phone)
    fire(phone, [200, 34])
    says(phone, "Blue's turn")
    sheet, numbers = phone.locator(SHEET).bounding_box(), phone.locator(".play-ink text").all()
    assert len(numbers) == 2
    for box in (number.bounding_box() for number in numbers):
        assert box["y"] >= sheet["y"] - 1 and box["x"] + box["width"] <= sheet["x"] + sheet["width"]


def test_the_keys_play_and_a_lost_request_loses_nothing(browser, server):
    with visiting(browser, server.url, "laptop") as page:
        begin(page, "A friend")
        waiting(page)
        page.route("**/play/move", lambda route: route.abort(), times=1)
        for key in ("ArrowUp", "Shift+ArrowLeft", "ArrowLeft", "Enter"):
            page.locator(SHEET).press(key)
        expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
        press(page, "Fold and press")
        says(page, "Red's turn")
        assert waiting(page)["shots"][0]["dot"][0] == 105 - 9
        page.go_back()
        is_accessible(page)
        page.get_by_role("link", name="Carry on with your game").click()
        says(page, "Red's turn")


def test_a_kept_game_that_cannot_be_opened_says_why_and_gives_way_to_a_new_one(phone):
    phone.evaluate("localStorage.setItem('paper-referee.play.1', JSON.stringify({ record: { version: 99 } }))")
    phone.evaluate("location.hash = 'play=game'")
    expect(phone.get_by_role("alert")).to_contain_text("newer")
    press(phone, "Dismiss")
    press(phone, "Start a new game")
    says(phone, "Your turn")


def test_the_coach_of_a_photographed_game(phone):
    upload(phone, sheets.photo().jpeg)
    press(phone, "Ask the coach")
    expect(phone.get_by_role("dialog").get_by_role("img", name="The aim plot")).to_have_count(2)
    is_accessible(phone)
