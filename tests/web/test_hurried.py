"""The page in a hurried person's hands: double taps, stale windows, lost answers, and edits left half made."""

import re

import pytest
from playwright.sync_api import expect

from referee.storage.database import Database
from tests.web import sheets
from tests.web.browsing import PATIENCE_MS, choose, close, double_tap, game_on, pause, press, says, upload
from tests.web.calls import ok
from tests.web.playing import begin, dot_for, fire, waiting
from tests.web.test_pile_page import PILES, scan

pytestmark = pytest.mark.slow


def open_a_hit(page):
    page.locator(".details").evaluate("(details) => { details.open = true; }")
    page.locator(".player button:has(.chip.hit)").first.click()


def another_window(page):
    (other := page.context.new_page()).goto(page.url)
    return other


def open_pile(page, api, **files):
    pile = ok(api.post(PILES))["id"]
    for name, content in files.items():
        ok(api.post(f"{PILES}/{pile}/sheets", params={"source": name}, content=content))
    page.goto(f"{page.url.partition('#')[0]}#pile={pile}")
    return lambda: ok(api.get(f"{PILES}/{pile}"))


def names_in(pile):
    return [field["name"] for field in pile["sheets"][0]["fields"]]


def test_a_double_tap_on_miss_or_undo_acts_once(phone):
    upload(phone, sheets.photo().jpeg)
    open_a_hit(phone)
    press(phone, "Void")
    double_tap(phone, "Miss")
    close(phone)
    double_tap(phone, re.compile("^Undo"))
    assert game_on(phone)["undo"].endswith("void")


def test_a_change_whose_answer_is_lost_times_out_and_is_made_once(phone):
    phone.clock.install()
    upload(phone, sheets.photo().jpeg)
    open_a_hit(phone)
    press(phone, "Void")
    press(phone, "Miss")
    expect(phone.get_by_role("button", name="Miss", exact=True)).to_have_attribute("aria-pressed", "true")
    close(phone)
    made = []
    phone.route("**/undo", lambda route: made.append(route.fetch()), times=1)
    press(phone, re.compile("^Undo"))
    while not made:
        pause(phone)
    phone.clock.fast_forward(20_000)
    expect(phone.get_by_role("alert")).to_contain_text("safe to try again")
    press(phone, re.compile("^Undo"))
    expect(phone.get_by_role("button", name=re.compile("^Undo calling .. void"))).to_be_visible()
    expect(phone.get_by_role("alert")).to_have_count(0)


def test_a_double_tap_on_ready_skips_nobody_and_on_play_again_starts_one_game(phone):
    begin(phone, "A friend", "Place your own shapes")
    waiting(phone, "placing")
    double_tap(phone, "Ready")
    says(phone, "Blue places")
    press(phone, "Ready")
    while (view := waiting(phone))["turn"]:
        fire(phone, dot_for(view))
    double_tap(phone, "Play again")
    assert waiting(phone, "placing")["record"]["placing"] == ["A", "B"]


def test_play_on_screen_survives_a_hung_request_and_a_stale_window(phone):
    phone.clock.install()
    begin(phone, "A friend")
    view, stale = waiting(phone), another_window(phone)
    waiting(stale)
    phone.route("**/play/move", lambda route: None, times=1)
    with phone.expect_request("**/play/move"):
        fire(phone, dot_for(view, right_mm=14))
    phone.clock.fast_forward(20_000)
    expect(phone.get_by_role("alert")).to_contain_text("safe to try again")
    pause(phone)
    press(phone, "Fold and press")
    says(phone, "Red's turn")
    fire(stale, dot_for(view))
    expect(stale.get_by_role("alert")).to_contain_text("moved on in another window")
    assert [shot["call"] for shot in waiting(stale)["shots"]] == ["miss"]


def test_the_last_names_are_only_offered(phone):
    upload(phone, sheets.photo().jpeg)
    press(phone, "Rules and names")
    for field, name in zip(phone.get_by_role("textbox").all(), ("Ana", "Ben"), strict=True):
        field.fill(name)
    press(phone, "Rule again")
    says(phone, re.compile("(Ana|Ben) wins"))
    phone.get_by_role("link", name="Games").click()
    upload(phone, sheets.photo(quarters=2).jpeg)
    assert game_on(phone)["settings"]["names"] == {}
    press(phone, re.compile(f"Ben: {sheets.winner().lower()}"))
    says(phone, "Ben wins")


def test_reporting_a_wrong_ruling_and_a_bad_next_photo_leave_the_result_alone(phone):
    upload(phone, sheets.photo().jpeg)
    press(phone, "This ruling is wrong")
    expect(phone.get_by_role("img", name="The sheet as it will be saved")).to_be_visible()
    expect(phone.get_by_role("dialog")).to_contain_text("attach the file to a bug report")
    phone.get_by_label("What is wrong?").select_option(index=1)
    with phone.expect_download():
        press(phone, "Save the file")
    expect(phone.get_by_text("The kept game is unchanged.")).to_be_visible()
    assert game_on(phone)["undo"] is None
    choose(phone, "Next photo", sheets.blank())
    says(phone, "No game found")
    phone.get_by_role("link", name="Paper Referee").click()
    expect(phone.locator(".games li").first).to_contain_text(f"{sheets.winner()} wins")


def test_a_name_is_saved_without_leaving_its_field_and_a_stale_window_overwrites_none(phone, api):
    pile = open_pile(phone, api, one=sheets.photo().jpeg)
    stale = another_window(phone)
    stale.locator(".pile-sheet input").first.wait_for()
    with phone.expect_response("**/sheets/*"):
        phone.locator(".pile-sheet input").first.press_sequentially("Ana")
    stale.locator(".pile-sheet input").first.fill("Cy")
    expect(stale.get_by_role("alert")).to_contain_text("the pile has “Ana”")
    press(stale, "Keep what is saved")
    expect(stale.locator(".pile-sheet input").first).to_have_value("Ana")
    stale.locator(".pile-sheet input").last.fill("Ben")
    stale.reload()
    while names_in(pile()) != ["Ana", "Ben"]:
        assert names_in(pile()) == ["Ana", ""] and stale.evaluate("performance.now()") < 30_000

    phone.reload()
    phone.get_by_label("Result").select_option(label="Ben won")
    expect(phone.locator(".pile-sheet h3")).to_have_text("Ben wins")
    double_tap(phone, "Swap names")
    assert (names_in(pile()), pile()["sheets"][0]["headline"]) == (["Ben", "Ana"], "Ben wins")


def test_a_pile_counts_each_sheet_once_and_says_what_it_lacks(phone, api):
    named = f"Ana-{sheets.winner().lower()} vs Ben"
    pile = open_pile(
        phone, api, **{f"{named}.jpg": sheets.photo().jpeg, f"{named} (2).jpg": sheets.photo(quarters=2).jpeg}
    )
    for card in phone.locator(".pile-sheet").nth(0), phone.locator(".pile-sheet").nth(1):
        pause(phone)
        card.get_by_role("button", name="Use this photo").click()
        expect(card).to_have_attribute("data-status", "counted")
        expect(phone.locator(".pile-top .lead")).to_contain_text("1 of 2 games counted")
    choose(phone, "Add more", sheets.photo().jpeg)
    expect(phone.get_by_text(f"It is in the pile already, as {named}.jpg")).to_be_visible()

    address = phone.url
    phone.get_by_role("link", name="Paper Referee").click()
    phone.locator(".games li").first.get_by_role("button").click()
    expect(phone.get_by_role("dialog")).to_contain_text("It is in the pile “Results”, and will no longer count")
    press(phone, "Delete the game")
    expect(phone.get_by_text("It is in the bin.")).to_be_visible()
    assert pile()["alerts"][0].startswith("In the bin, and not counted")
    phone.locator(".toast").get_by_role("button", name="Undo").click()
    expect(phone.locator(".games li").first).to_contain_text("In the pile")
    phone.goto(address)
    press(phone, "Change the rules")
    expect(phone.get_by_label("As the sheet shows")).to_be_checked()
    phone.get_by_role("radio", name=re.compile("^Fold to Fire")).check()
    press(phone, "Rule again")
    expect(phone.get_by_role("dialog")).to_have_count(0)
    assert pile()["settings"]["rules"] == "fold-to-fire"


def test_a_file_that_was_stopped_half_way_says_so_until_it_is_added_again(phone, api, server):
    pile, database = open_pile(phone, api), Database(server.data)
    file = {"name": "scan.pdf", "mimeType": "application/pdf", "buffer": scan(pages=3)}
    phone.get_by_label("Add more").set_input_files(file)
    while not pile()["sheets"]:
        phone.wait_for_timeout(100)
        assert phone.evaluate("performance.now()") < PATIENCE_MS
    with database.transaction(writing=True):  # so that the next page waits, however slow the browser is
        press(phone, "Stop")
        phone.reload()
    expect(phone.locator(".pile-alerts")).to_contain_text("of the 4 pages of scan.pdf")
    phone.get_by_label("Add more").set_input_files(file)
    expect(phone.get_by_text("of its 4 pages already")).to_be_visible()
    expect(phone.locator(".pile-alerts")).to_be_empty()


def test_mid_game_a_contested_shot_may_yet_matter(phone, server):
    upload(phone, sheets.photo(3).jpeg)
    sheets.doubt_a_shot(server.data, game_on(phone)["id"], sheets.dot_px(sheets.photo(3), 0))
    phone.reload()
    expect(phone.locator(".contested-shots")).to_contain_text("May yet matter to the result")
