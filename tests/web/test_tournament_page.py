"""A tournament on the page, in Chromium."""

import os
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

import referee
from calibration.benchmark.serving import CHROMIUM, Server
from referee.service.library import Library
from referee.storage.piles import PileStore
from tests.tournament.playing import play, state_in
from tests.tournament.test_class_list import workbook
from tests.web.browsing import choose, close, is_accessible, pause, press, says, visiting
from tests.web.test_small_phone import shows

pytestmark = pytest.mark.slow

COUNTING = """window.actions = 0;
addEventListener("click", ({ isTrusted }) => (actions += isTrusted), true);
addEventListener("change", ({ target }) => (actions += target.type === "file"), true);"""


def start(page, data, count):
    page.get_by_role("link", name="Run a tournament").click()
    page.get_by_label("Players").fill("\n".join(f"Pupil {letter}" for letter in "ABCDEFGHI"[:count]))
    shows(page, "tournament-start", "Start")
    if count == 4:
        page.get_by_text("Season, system, rounds and rules").click()
        page.get_by_label("Rounds, unless a knockout").fill("3")
    is_accessible(page)
    press(page, "Start")
    says(page, "Tournament")
    pile = state_in(data).pile  # the same boards each time, and so the same rendered games
    PileStore(Library(data).database).save(replace(pile, tournament=replace(pile.tournament, seed="0")))


def pair(page, data, number):
    pause(page)
    with page.expect_download() as boards:
        press(page, f"Pair round {number} and")
    assert boards.value.path().read_bytes().startswith(b"%PDF")
    return state_in(data)


def test_three_swiss_rounds_take_a_dozen_actions(browser, tmp_path):
    """A round's photos are added at once, so more players would take no more."""
    with Server(tmp_path) as server, visiting(browser, server.url, "phone") as page:
        page.evaluate(COUNTING)
        start(page, tmp_path, 4)
        points = {f"Pupil {letter}": 0 for letter in "ABCD"}
        for number in (1, 2, 3):
            state = pair(page, tmp_path, number)
            shows(page, "tournament-round", ".lead", "Collect by camera")
            games = [play(state, each, {"unfinished"} if each.table == 1 else ()) for each in state.rounds[-1]]
            files = [{"name": "image.jpg", "mimeType": "image/jpeg", "buffer": jpeg} for jpeg, _ in games[::-1]]
            page.get_by_label("Add photos").set_input_files(files)
            expect(page.locator('section.card [data-status="out"]')).to_have_count(0)
            for fixture, (_, winner) in zip(state_in(tmp_path).rounds[-1], games, strict=True):
                ruled = dict(zip("AB", fixture.names, strict=True)).get(fixture.result)
                assert ruled == winner or fixture.doubt
                for name in fixture.names:
                    points[name] += 2 * (name == ruled) if ruled else 1
        expect(page.get_by_role("button", name="Certificates")).to_be_visible()
        if page.get_by_role("button", name="Accept all as ruled").count():
            press(page, "Accept all as ruled")
        expect(page.locator(".pile-calls")).to_have_count(0)
        shows(page, "tournament-over", ".lead", "Certificates")
        rows = [row.split("\t") for row in page.locator(".pile-table tbody tr").all_inner_texts()]
        assert {row[1]: int(row[6]) for row in rows} == points
        fields_typed_in = 2
        assert page.evaluate("actions") + fields_typed_in <= 15
        is_accessible(page)


def test_sheets_come_from_a_camera_a_guest_and_plain_paper_while_the_room_watches(browser, tmp_path):
    film = tmp_path / "camera.mjpeg"
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"]
    with (
        Server(data := tmp_path / "data", "--share", "--address", "127.0.0.1") as server,
        closing(browser.browser_type.launch(executable_path=CHROMIUM, args=flags)) as filming,
        visiting(filming, server.links[-1], "phone", permissions=["camera"]) as page,
    ):
        start(page, data, 9)
        *held, sent, plain = (state := pair(page, data, 1)).rounds[0]
        pictures = [cv2.imdecode(np.frombuffer(play(state, each)[0], np.uint8), cv2.IMREAD_COLOR) for each in held]
        upright = (np.rot90(each) if each.shape[0] > each.shape[1] else each for each in pictures)
        film.write_bytes(
            b"".join(cv2.imencode(".jpg", cv2.resize(each, (1920, 1440)))[1].tobytes() * 90 for each in upright)
        )
        press(page, "Collect by camera")
        expect(page.get_by_role("dialog")).to_contain_text("Tables 3 and 4 of round 1 are still out")
        expect(page.get_by_role("dialog")).to_contain_text("counts once")
        close(page)

        with visiting(browser, server.links[0], "phone") as guest:
            guest.get_by_role("link", name="Send your table’s sheet").click()
            says(guest, "Tournament")
            jpeg, winner = play(state, sent)
            choose(guest, "Choose a photo", jpeg)
            expect(guest.locator(".lead")).to_contain_text(f"{winner} wins")
        expect(page.locator(".lead")).to_have_text("Table 4 of round 1 is still out.")

        press(page, "Clock")
        press(page, "Set the clock")
        expect(page.get_by_role("dialog")).to_have_count(0)
        press(page, "Projector and phones")
        with visiting(browser, page.get_by_role("link", name="projector").get_attribute("href"), "laptop") as room:
            expect(room.get_by_role("timer")).to_contain_text("9:")
            expect(room.locator('[data-status="in"]')).to_have_count(3)
            is_accessible(room)
            if folder := os.environ.get("REFEREE_SCREENSHOTS"):
                room.screenshot(path=f"{folder}/room.png")
            assert room.request.get(f"{server.url}/api/page/tournaments").status == 403
        close(page)

        choose(page, "Add photos", play(state, plain, own_board=False)[0])
        press(page, "Choose its match")
        shows(page, "tournament-credit", "h3", ".tournament-halves")
        page.locator(".tournament-halves button").first.click()
        expect(page.locator(".lead")).to_have_text("Round 1 is complete.")
        result = page.locator(".tournament-tables .result").last
        was = result.inner_text()
        pause(page)
        page.locator(".tournament-tables button").last.click()
        pause(page)
        press(page, "Change its match or halves")
        pause(page)
        page.locator(".tournament-halves button").last.click()
        expect(result).not_to_have_text(was)
        pause(page)
        page.locator(".tournament-tables button").first.click()
        press(page, "Both forfeit")
        expect(page.locator(".tournament-tables .result").first).to_have_text("Both forfeit")
        press(page, "Record")
        expect(page.get_by_role("dialog").get_by_role("listitem").first).to_contain_text("Both forfeit. It was:")


def test_a_drawn_knockout_match_gets_its_play_off_board_in_one_tap(phone, server):
    cup = referee.Tournament.new("Cup", ["Ana", "Ben"], system="knockout", shapes=0, data=server.data)
    cup.pair()
    cup.result(1, "draw")
    phone.goto(f"{server.url}/#tournament={state_in(server.data).pile.id}")
    with phone.expect_download() as board:
        press(phone, "Get the play-off board")
    assert board.value.path().read_bytes().startswith(b"%PDF")
    expect(phone.locator(".lead")).to_have_text("Table 1 of round 1 is still out.")


def test_a_class_goes_from_a_gradebook_into_a_season_with_no_name_typed(browser, tmp_path):
    names = [(f"Pupil{letter}", family) for family in ("Fox", "Lee") for letter in "abcdefghijklmnop"][:31]
    pupils = [[f"{last}, {first}", 7000 + number, 5] for number, (first, last) in enumerate(names)]
    book = workbook([["Student", "ID", "Essay"], ["Points Possible", None, 10], *pupils, ["Class average", None, 5]])
    late = " ".join(names[0])

    def enter_results(tables):
        """As if the sheets had come in: rendering and reading them is tested elsewhere."""
        for match in (week := referee.Tournament("Week 1", data=tmp_path)).round()["matches"][:tables]:
            week.result(match["table"], match["A"])

    def set_presence(presence):
        press(page, "Players")
        page.get_by_label(late, exact=True).select_option(presence)
        close(page)

    with Server(tmp_path) as first, visiting(browser, f"{first.url}/#tournament", "phone") as page:
        page.get_by_label("Its name").fill("Week 1")
        page.get_by_text("Season, system, rounds and rules").click()
        page.get_by_label("Season").fill("Autumn")
        page.get_by_label("Open a class list").set_input_files({"name": "7B.xlsx", "mimeType": "", "buffer": book})
        expect(page.locator(".class-list")).to_contain_text("31 players")
        expect(page.get_by_label("Players", exact=True)).to_have_value("\n".join(map(" ".join, names)))
        expect(page.locator(".class-list li")).to_have_text(["Points Possible, 10", "Class average, 5"])
        shows(page, "class-list", "h1")
        is_accessible(page)
        press(page, "Start")
        set_presence("sits-out")
        for number, tables in enumerate((15, 15, 9), 1):
            assert late not in pair(page, tmp_path, number).byes(number) or number == 3
            enter_results(tables)
        expect(page.locator(".lead")).to_contain_text("Tables 10, 11, 12, 13, 14 and 15 of round 3 are still out")
        shows(page, "finish-early", "Finish early")
        press(page, "Finish early")
        pause(page)
        press(page, "Finish")
        expect(page.get_by_role("button", name="Certificates")).to_be_visible()
        page.get_by_role("link", name="The season").click()
        page.get_by_role("link", name="Start the next event").click()
        page.get_by_label("Its name").fill("Week 2")
        press(page, "Start")
        says(page, "Week 2")
        assert len(pair(page, tmp_path, 1).rounds[0]) == 15
        first.kill()
        with Server(tmp_path, port=first.port):
            page.goto(f"{first.url}/#tournament")
            page.get_by_role("link", name="Autumn").click()
            expect(page.locator(".lead")).to_contain_text("after 2 events")
            expect(page.locator(".pile-table tbody tr")).to_have_count(31)
            shows(page, "season", "h1", ".lead")
            is_accessible(page)
            with page.expect_download() as printout:
                press(page, "Save the printout")
            assert printout.value.path().read_text("utf-8").count('class="player"') == 31
            room = page.get_by_role("link", name="projector").get_attribute("href")
            page.get_by_role("link", name=late).click()
            expect(page.locator("section.card h2")).to_have_text(["Week 2", "Week 1"])
            shows(page, "season-player", "h1")
            page.goto(room)
            expect(page.locator(".pile-table tbody tr")).to_have_count(31)
