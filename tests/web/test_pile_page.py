"""A pile on the page, in Chromium and through its routes, against the real server."""

import csv
import io
from functools import cache

import pytest
from PIL import Image
from playwright.sync_api import expect

from calibration.benchmark.serving import Server
from referee.storage.database import Database
from tests.web import sheets
from tests.web.browsing import PATIENCE_MS, close, is_accessible, press, says, visiting

pytestmark = pytest.mark.slow

PILES = "/api/page/piles"


def saved(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path().read_bytes()


def test_from_a_pile_of_photos_to_exported_standings(browser, tmp_path):
    winner = sheets.winner().lower()
    named = f"Zoë-{winner} vs =Ben.jpg"
    files = {
        named: sheets.photo().jpeg,
        "again.jpg": sheets.photo(quarters=2).jpeg,
        "other.jpg": sheets.other_sheet().jpeg,
        "torn.jpg": b"no picture",
    }
    with Server(tmp_path) as first, visiting(browser, f"{first.url}/#pile", "phone") as page:
        summary = page.locator(".pile-top .lead")
        card = lambda label: page.get_by_role("listitem", name=label, exact=True)  # noqa: E731
        says(page, "Score a pile")
        chosen = [{"name": name, "mimeType": "image/jpeg", "buffer": content} for name, content in files.items()]
        page.get_by_label("Add photos or a PDF").set_input_files(chosen)
        expect(summary).to_have_text("0 of 4 games counted, 4 set apart.")
        expect(page.get_by_role("progressbar")).to_be_hidden()
        expect(card("torn.jpg")).to_contain_text("This is not a picture")
        expect(card("again.jpg")).to_contain_text(f"the same sheet as {named}")
        card(named).get_by_role("button", name="Use this photo").click()
        expect(summary).to_have_text("1 of 4 games counted, 2 set apart, 1 left out.")

        for field, name in zip(card("other.jpg").locator("input").all(), ("Cy", "zoë"), strict=True):
            field.fill(name)
            field.press("Tab")
        card("other.jpg").get_by_label("Result").select_option("draw")
        expect(summary).to_contain_text("2 of 4 games counted (1 with an entered result)")
        is_accessible(page)

        game_id = card(named).get_by_role("link").get_attribute("href").rpartition("=")[2]
        first.kill()
        sheets.doubt_a_shot(tmp_path, game_id, sheets.dot_px(sheets.photo(), -1))
        with Server(tmp_path, port=first.port):
            page.reload()
            expect(card(named)).to_contain_text("This is not certain")
            leaders_points = page.locator(".pile-standings tbody td:nth-child(7)").first
            expect(leaders_points).to_have_text("3?")
            assert b'alt="Shot ' in saved(page, "Save the report")
            press(page, "Step through the calls")
            press(page, "Miss")
            expect(page.locator(".pile-outcome")).not_to_contain_text("in doubt")
            press(page, "Undo calling")
            press(page, "Confirm the hit")
            expect(page.locator(".pile-outcome")).to_contain_text("Zoë wins. The game counts.")
            is_accessible(page)
            close(page)
            expect(leaders_points).to_have_text("3")
            expect(page.get_by_role("button", name="Step through the calls")).to_be_hidden()

            rows = list(csv.reader(io.StringIO(saved(page, "Save as spreadsheet").decode("utf-8-sig"))))
            assert [[*row[:1], row[1].title(), *row[2:7]] for row in rows[1:4]] == [
                ["1", "Zoë", "2", "1", "1", "0", "3"],
                ["2", "Cy", "1", "0", "1", "0", "1"],
                ["3", "'=Ben", "1", "0", "0", "1", "0"],
            ]
            card(named).get_by_role("link").click()
            says(page, "Zoë wins")
            page.get_by_role("link", name="Back to the pile").click()
            report = saved(page, "Save the report").decode()
            assert report.count('alt="The sheet of game') == 3 and "The organiser entered this result." in report


@cache
def scan(pages=1):
    with Image.open(io.BytesIO(sheets.photo().jpeg)) as page:
        page.save(
            file := io.BytesIO(),
            "PDF",
            save_all=True,
            append_images=[*[page] * (pages - 1), Image.new("RGB", (80, 99))],
            quality=90,
        )
    return file.getvalue()


def test_a_pdf_is_kept_as_games_that_follow_the_piles_rules(api):
    pile = f"{PILES}/{api.post(PILES).json()['id']}"
    for name in ("scan.pdf", "scan.pdf", "copy.pdf"):
        assert api.post(f"{pile}/sheets", params={"source": name}, content=scan()).is_success
    played, blank = api.patch(pile, json={"rules": "foldshot", "title": "7B"}).json()["sheets"]
    assert (played["label"], blank["headline"]) == ("scan.pdf#page=1", "No game")
    assert "copy.pdf#page=1, and counts once" in " ".join(played["remarks"])
    assert "In Foldshot all shapes are of one kind" in " ".join(played["remarks"])
    assert api.get(f"/api/games/{played['id']}").json()["settings"]["rules"] == "foldshot"

    sheet = f"{pile}/sheets/{blank['id']}"
    assert (
        api.patch(sheet, json={"names": ["Ana", "Ben"], "result": "name:Ben"}).json()["standings"][0]["player"] == "ben"
    )
    for bad in ({"names": "Ana"}, {"names": ["x" * 61, ""]}, {"result": 3}, {"use": "yes"}):
        assert api.patch(sheet, json=bad).status_code == 400
    assert api.patch(pile, json={"rules": "chess"}).status_code == 400

    api.delete(sheet)
    assert len(api.get(pile).json()["sheets"]) == 1
    assert api.delete(pile).status_code == 204
    assert api.get(pile).status_code == api.get(f"/api/games/{played['id']}").status_code == 404


def test_the_name_of_a_copy_tells_who_played_unless_it_disagrees_or_names_were_typed(api):
    pile = f"{PILES}/{api.post(PILES).json()['id']}"

    def names_after(source):
        api.post(f"{pile}/sheets", params={"source": source}, content=sheets.photo().jpeg)
        (sheet,) = api.get(pile).json()["sheets"]
        return {field["name"] for field in sheet["fields"]}

    side = sheets.winner().lower()
    assert names_after("IMG_1.jpg") == {""}
    assert names_after(f"Ana-{side} vs Ben.jpg") == {"Ana", "Ben"}
    assert names_after(f"Ana vs Ben-{side}.jpg") == names_after(f"Ana-{side} vs Ben (2).jpg") == {""}

    pile = f"{PILES}/{api.post(PILES).json()['id']}"
    names_after("IMG_1.jpg")
    api.patch(f"{pile}/sheets/{api.get(pile).json()['sheets'][0]['id']}", json={"names": ["Zoe", "Zoë"]})
    assert names_after(f"Ana-{side} vs Ben.jpg") == {"Zoe", "Zoë"}
    assert "count as different players" in api.get(pile).json()["notices"][-1]


def test_a_guest_has_only_their_own_piles(shared, connect):
    own, other, host = (connect(shared) for _ in range(3))
    for client, link in ((own, shared.links[0]), (other, shared.links[0]), (host, shared.links[1])):
        client.get(link)
    pile = f"{PILES}/{own.post(PILES).json()['id']}"
    own.post(f"{pile}/sheets", content=b"torn")
    assert [len(client.get(PILES).json()["piles"]) for client in (own, other, host)] == [1, 0, 1]
    tries = (
        other.get(pile),
        other.get(f"{pile}/report.html"),
        other.post(f"{pile}/sheets", content=b"x"),
        other.delete(pile),
    )
    assert {answer.status_code for answer in tries} == {404}


def test_a_change_of_rules_that_fails_half_way_changes_no_game(api, server):
    pile = f"{PILES}/{api.post(PILES).json()['id']}"
    api.post(f"{pile}/sheets", params={"source": "scan.pdf"}, content=scan())
    before = api.get(pile).json()
    with Database(server.data).transaction(writing=True) as db:
        db.execute("CREATE TRIGGER full BEFORE UPDATE ON games BEGIN SELECT RAISE(FAIL, 'disk full'); END")
    refused = api.patch(pile, json={"rules": "foldshot"})
    with Database(server.data).transaction(writing=True) as db:
        db.execute("DROP TRIGGER full")
    assert "disk full" in refused.text
    assert api.get(pile).json() == before
    assert api.get(f"/api/games/{before['sheets'][0]['id']}").json()["settings"]["rules"] == "fold-to-fire"


def test_a_rename_and_names_that_wait_their_turn_outlast_a_reload(phone, api, server):
    pile = f"{PILES}/{(pile_id := api.post(PILES).json()['id'])}"
    api.post(f"{pile}/sheets", content=b"torn")
    phone.goto(f"{server.url}/#pile={pile_id}")
    says(phone, "Results")
    # The pile is asked for again and no answer comes, so every later change has to wait.
    phone.route(f"**{pile}", lambda route: None if route.request.method == "GET" else route.fallback(), times=1)
    phone.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    phone.get_by_label("One player").fill("Ana")
    press(phone, "Rename")
    phone.get_by_label("Title").fill("7B")
    press(phone, "Save")
    phone.reload()
    while ((kept := api.get(pile).json())["title"], kept["names"]) != ("7B", ["Ana"]):
        assert phone.evaluate("performance.now()") < PATIENCE_MS
    phone.reload()
    says(phone, "7B")
    expect(phone.get_by_label("One player")).to_have_value("Ana")
