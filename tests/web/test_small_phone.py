"""On a phone of 360 × 640, each screen shows its answer and the button that is needed next with no scrolling."""

import os

import pytest
from playwright.sync_api import expect

from referee.storage.records import HOST
from referee.tournament.adding import add_sheet
from referee.tournament.piles import Piles
from tests.web import sheets
from tests.web.browsing import close, game_on, press, upload
from tests.web.playing import begin, dot_for, fire, waiting
from tests.web.test_answers import JPEG, Kept
from tests.web.test_hurried import open_a_hit, open_pile

pytestmark = pytest.mark.slow

UNCOVERED = """(element) => {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [4, height - 4].every((down) => element.contains(document.elementFromPoint(left + width / 2, top + down)));
}"""


def shows(page, name, *wanted):
    within = page.get_by_role("dialog").last if page.get_by_role("dialog").count() else page
    parts = [
        within.locator(each if each[0] in ".h" else f":is(button, .button, a):has-text('{each}')").first
        for each in wanted
    ]
    for part in parts:
        expect(part).to_be_visible()
    if folder := os.environ.get("REFEREE_SCREENSHOTS"):
        page.wait_for_timeout(700)
        page.screenshot(path=f"{folder}/{name}.png")
    assert [each for each, part in zip(wanted, parts, strict=True) if not part.evaluate(UNCOVERED)] == [], name


def test_a_photos_screens(phone, server):
    shows(
        phone, "home", "Choose a photo", "In or out?", "Referee live", "Score a pile", "Print boards", "Play on screen"
    )
    upload(phone, sheets.photo().jpeg)
    sheets.doubt_a_shot(server.data, game_on(phone)["id"], sheets.dot_px(sheets.photo(), -1))
    phone.reload()
    shows(phone, "verdict", "h1", ".rule", "Yes", "No", "Next photo")
    open_a_hit(phone)
    shows(phone, "replay", ".stage .call", ".story h3", ".segments")
    close(phone)
    for opener, wanted in {
        "Rules and names": "Rule again",
        "This ruling is wrong": "Save the file",
        "Move the corners": "Use these corners",
        "Number of shapes": "Look again",
        "Ask the coach": ".notes li",
        "Delete": "Delete the game",
    }.items():
        press(phone, opener)
        shows(phone, opener.replace(" ", "-"), wanted)
        close(phone)
    phone.get_by_role("link", name="Games").click()
    upload(phone, sheets.blank())
    shows(phone, "no-game", "h1", "Place the corners", "Take it again")


def test_a_piles_calls_include_the_referees_question(phone, server, monkeypatch):
    piles = Piles(Kept(server.data, monkeypatch).library)
    add_sheet(piles, pile := piles.start(HOST).id, "Ana-blue vs Ben-red.jpg", JPEG, None)
    phone.goto(f"{server.url}/#pile={pile}")
    press(phone, "Step through the calls")
    shows(phone, "pile-question", "Yes", "No")
    with phone.expect_response(lambda response: response.request.method == "POST"):
        press(phone, "Yes")
    assert piles.library.games.load(piles.score(pile, None).rows[0].sheet.id, None).depth == 1


def test_a_piles_screens(phone, api, server):
    phone.get_by_role("link", name="Score a pile").click()
    shows(phone, "pile-start", "Add photos or a PDF")
    side = sheets.winner().lower()
    files = {f"Ana-{side} vs Ben.jpg": sheets.photo().jpeg, f"Cy-{side} vs Di.jpg": sheets.other_sheet().jpeg}
    pile = open_pile(phone, api, **files)
    sheets.doubt_a_shot(server.data, pile()["order"][0], sheets.dot_px(sheets.photo(), -1))
    phone.reload()
    shows(phone, "pile", ".lead", "Step through the calls", ".pile-standings tbody tr")
    press(phone, "Step through the calls")
    shows(phone, "pile-call", ".stage .call", ".segments", "Confirm the hit")
    close(phone)
    press(phone, "Change the rules")
    shows(phone, "pile-rules", "Rule again")
    close(phone)
    open_pile(phone, api, unnamed=sheets.photo().jpeg)
    expect(phone.locator(".lead")).to_contain_text("Name the players")
    shows(phone, "pile-unnamed", ".pile-sheet input")


def test_the_other_screens(phone):
    home = phone.url
    phone.get_by_role("link", name="Print boards").click()
    shows(phone, "print", "Print", "Save as PDF")
    phone.goto(f"{home}#live")
    shows(phone, "live", "Start the camera")
    phone.goto(f"{home}#play")
    shows(phone, "play-setup", "Start a new game")
    phone.goto(home)
    begin(phone, "A friend")
    waiting(phone)
    shows(phone, "play", "h1", "Fold and press")
    while (view := waiting(phone))["turn"]:
        fire(phone, dot_for(view))
    shows(phone, "play-over", "h1", "Play again")
