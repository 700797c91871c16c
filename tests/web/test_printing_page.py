"""Printing from the page, and a printed board's rules in a kept game."""

import cv2
import pypdfium2
import pytest
from playwright.sync_api import expect

from calibration.render.printed_board import scan
from referee.game.rules import FOLDSHOT
from referee.report.printing.formats import pdf
from referee.report.printing.order import Order, one_board
from tests.web.browsing import game_on, is_accessible, press, upload
from tests.web.calls import at, ok, refusal, start

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def foldshot_scan():
    pages = one_board(Order("web", FOLDSHOT, 3, "a4"), "easy", None).pages
    return cv2.imencode(".png", scan(pdf(pages), 0, 4))[1].tobytes()


def test_a_boards_rules_hold_until_people_choose_others(api, foldshot_scan):
    game = start(api, foldshot_scan, usual_rules="foldshot-digital")
    game = ok(api.patch(at(game), json={"extra_shot": True}))
    assert game == ok(api.get(at(game)))
    assert (game["settings"]["rules"], game["verdict"]["warnings"]) == ("foldshot", [])
    assert "as the board's code says" in game["page"]["rule"]
    verdict = ok(api.patch(at(game), json={"rules": "fold-to-fire"}))["verdict"]
    assert (verdict["rules"], verdict["board_code"]["gave_rules"]) == ("fold-to-fire", False)
    assert [warning["code"] for warning in verdict["warnings"]] == ["rules-unlike-board"]


def test_the_rules_of_the_last_game_give_way_to_a_boards_and_are_not_forgotten(phone, foldshot_scan):
    key = "paper-referee.settings.1"
    phone.evaluate(f"localStorage.setItem('{key}', JSON.stringify({{ rules: 'foldshot-digital' }}))")
    upload(phone, foldshot_scan)
    press(phone, "Rules and names")
    phone.get_by_label("Name on the top half").fill("Ana")
    press(phone, "Rule again")
    expect(phone.get_by_role("dialog")).to_have_count(0)
    assert game_on(phone)["verdict"]["board_code"] == {"rules": "foldshot", "paper": "a4", "gave_rules": True}
    assert phone.evaluate(f"JSON.parse(localStorage.getItem('{key}')).rules") == "foldshot-digital"


@pytest.mark.parametrize(
    "query", [{"shapes": "many"}, {"shapes": "13"}, {"paper": "a0"}, {"angle": "inf"}, {"seed": ""}]
)
def test_a_wrong_request_to_print_is_refused(api, query):
    assert refusal(api.get("/api/page/print/pages", params={"seed": "x", **query}))[:2] == (400, "usage")


def test_a_booklet_is_chosen_seen_printed_and_saved(phone):
    phone.get_by_role("link", name="Print boards").click()
    phone.get_by_label("Shapes a side").select_option("2")
    phone.get_by_label("Paper", exact=False).select_option("a4")
    phone.get_by_label("Seed").fill("<b>Zoë</b>")
    expect(phone.locator(".sheets .shown")).to_contain_text("Seed “<b>Zoë</b>”")
    expect(phone.get_by_label("Next page")).to_be_hidden()
    phone.get_by_label("A booklet").check()
    expect(phone.get_by_text("Page 1 of 27")).to_be_visible()
    expect(phone.get_by_label("Level")).to_be_hidden()
    phone.reload()
    press(phone, "Next page")
    expect(phone.locator(".sheets .shown")).to_contain_text("Booklet “<b>Zoë</b>”")
    is_accessible(phone)
    with phone.expect_download() as download:
        press(phone, "Save as PDF")
    for content in (download.value.path().read_bytes(), phone.pdf(prefer_css_page_size=True)):
        with pypdfium2.PdfDocument(content) as document:
            assert len(document) == 27 and document[1].get_size() == pytest.approx((595.3, 841.9), abs=1)
            assert "Board 1" in document[1].get_textpage().get_text_bounded()
    phone.get_by_label("Seed").fill(" ")
    expect(phone.get_by_text("The seed is empty")).to_be_visible()
    expect(phone.get_by_role("button", name="Print")).to_be_disabled()
