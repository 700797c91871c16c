import json
import socket
import zipfile
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

import referee
from referee.cli import main
from referee.photo import load_photo
from referee.report.encoding import encode
from referee.web.bodies import MOST_PHOTO_BYTES
from tests.web import sheets
from tests.web.calls import at, correct, ok, refusal, start, undo

pytestmark = pytest.mark.slow

BLANK = encode(np.full((300, 400, 3), 200, np.uint8))


@pytest.fixture
def game(api):
    return start(api, sheets.photo().jpeg, source="game.jpg")


@pytest.fixture
def last(game):
    return sheets.shot_at(game, sheets.dot_px(sheets.photo(), -1))


def test_the_verdict_is_the_commands_and_is_true(api, game):
    assert game["verdict"] == {**referee.judge(sheets.photo().jpeg).to_dict(), "source": "game.jpg"}
    assert ok(api.get(f"{at(game)}/verdict")) == game["verdict"]
    assert ok(api.get(at(game))) == game
    assert game["verdict"]["outcome"]["winner"] == sheets.photo().truth["outcome"]["winner"]
    headlines = {each["id"]: each["headline"] for each in ok(api.get("/api/games"))["games"]}
    assert headlines[game["id"]] == f"{sheets.winner()} wins"


def test_names_go_by_pen_and_settings_change_without_an_upload(api):
    names = {f"name.{sheets.winner()}": "Zoë", "name.green": "Nobody"}
    game = start(api, sheets.photo().jpeg, rules="foldshot-digital", paper="a5", **names)
    assert game["settings"]["names"] == {sheets.photo().truth["outcome"]["winner"]: "Zoë"}
    assert (game["verdict"]["rules"], game["verdict"]["sheet"]["size_mm"]) == ("foldshot-digital", [148, 210])
    game = ok(api.patch(at(game), json={"rules": "fold-to-fire"}))
    assert game["page"]["headline"] == "Zoë wins"
    for wrong in ({"rules": "chess"}, {"names": {"A": "x" * 61}}, {"names": []}, {"extra_shot": 1}, {"colour": 1}, []):
        assert refusal(api.patch(at(game), json=wrong))[:2] == (400, "usage")


def test_a_misspelt_setting_of_a_new_game_is_refused(api):
    status, code, message = refusal(api.post("/api/games?rule=foldshot", content=BLANK))
    assert (status, code, "'rule'" in message) == (400, "usage", True)


def test_corrections_stack_and_undo_goes_back_through_each(api, game, last):
    called = correct(api, game, "call", id=last["id"], call="miss")
    assert called["verdict"]["outcome"]["state"] == "in-progress"
    dropped = correct(api, game, "drop", id=last["target"])
    assert dropped["verdict"]["outcome"]["state"] == "won"
    moved = correct(api, game, "corners", points_px=sheets.photo().truth["corners_px"])
    assert [(c["code"], c["id"]) for c in moved["verdict"]["changes"]] == [
        ("call", last["id"]),
        ("drop", last["target"]),
        ("corners", None),
    ]
    assert [undo(api, game) for _ in range(3)] == [dropped, called, game]
    assert refusal(api.post(f"{at(game)}/undo")) == (400, "usage", "There is nothing to undo.")
    assert [ok(api.post(f"{at(game)}/redo")) for _ in range(3)][-1] == moved
    undo(api, game)
    correct(api, game, "call", id=last["id"], call="void")
    assert refusal(api.post(f"{at(game)}/redo")) == (400, "usage", "There is nothing to redo.")


def test_a_game_lost_to_bad_corners_comes_back_with_good_ones(api, game, last):
    correct(api, game, "call", id=last["id"], call="miss")
    lost = correct(api, game, "corners", points_px=[[0, 0], [100, 0], [100, 140], [0, 140]])
    assert lost["verdict"]["error"]["code"] == "no-game"
    found = correct(api, game, "corners", points_px=sheets.photo().truth["corners_px"])
    again = sheets.shot_at(found, last["dot_px"])
    assert (again["id"], again["ruling"], found["photo"]["number"]) == (last["id"], "miss", 1)


def test_a_senseless_correction_is_refused_and_changes_nothing(api, game, last):
    for wrong in (
        {},
        {"kind": ["call"]},
        {"kind": "call", "id": "z9", "call": "hit"},
        {"kind": "call", "id": last["id"], "call": "maybe"},
        {"kind": "drop"},
        {"kind": "folded"},
        {"kind": "corners", "points_px": [[1, 1]] * 4},
        {"kind": "corners", "points_px": [[0, 0], [10, 10], [20, 20], [30, 30]]},
        {"kind": "fold", "points_px": [[0, 0], [1e9, 5]]},
        {"kind": "fold", "points_px": "here"},
        {"kind": "add-shot", "points_px": [last["dot_px"]]},
        {"kind": "spot", "points_px": [[5, 5]]},
    ):
        status, code, message = refusal(api.post(f"{at(game)}/corrections", json=wrong))
        assert (status, code, "--" in message) == (400, "usage", False), wrong
    assert ok(api.get(at(game))) == game


def test_the_replay_measures_the_margin_that_was_ruled(api, game):
    for rules in ("fold-to-fire", "foldshot", "foldshot-digital"):
        game = ok(api.patch(at(game), json={"rules": rules}))
        for shown, ruled in zip(game["page"]["shots"], game["verdict"]["shots"], strict=True):
            start_mm, end_mm = np.array(shown["evidence"]["gauge"])
            assert np.linalg.norm(end_mm - start_mm) == pytest.approx(abs(ruled["margin_mm"]), abs=0.15)


def test_a_marks_picture_has_its_ink_where_the_page_draws_it(api, game, last):
    shown = next(shot for shot in game["page"]["shots"] if shot["id"] == last["id"])
    patch = cv2.imdecode(np.frombuffer(api.get(f"{at(game)}/pictures/{last['id']}-mark.jpg").content, np.uint8), 0)
    left, top, span, _ = shown["evidence"]["box"]
    x, y = (np.subtract(shown["mark"], (left, top)) / span * len(patch)).astype(int)
    assert patch[y - 15 : y + 15, x - 15 : x + 15].mean() < np.median(patch) - 30


def test_no_game_is_kept_with_its_reason_and_emptying_the_bin_takes_the_photo(api, server):
    game = start(api, BLANK)
    assert (game["verdict"]["error"]["code"], game["page"]["kind"]) == ("no-game", "no-game")
    assert api.get(f"{at(game)}/pictures/photo.jpg").status_code == 200
    assert api.get(f"{at(game)}/pictures/sheet.jpg").status_code == 404
    assert api.delete(at(game)).status_code == 204
    assert refusal(api.get(at(game)))[:2] == (404, "not-found")
    assert api.post(f"/api/bin/{game['id']}/restore").status_code == 204
    assert ok(api.get(at(game))) == game
    api.delete(at(game))
    api.request("DELETE", "/api/bin", json={"ids": [each["id"] for each in ok(api.get("/api/bin"))["deleted"]]})
    assert not (server.data / "photos" / game["id"]).exists()


def test_a_change_is_made_once_and_only_to_the_revision_that_was_seen(api):
    first, again = (api.post("/api/games", content=BLANK, headers={"idempotency-key": "photo"}) for _ in range(2))
    game = ok(first)
    assert game == ok(again)
    conditions = {"if-match": first.headers["etag"], "idempotency-key": "one"}
    assert {api.patch(at(game), json={"touch": True}, headers=conditions).headers["etag"] for _ in range(2)} == {'"2"'}
    stale = api.patch(at(game), json={"touch": False}, headers=conditions | {"idempotency-key": "two"})
    assert refusal(stale)[:2] == (409, "stale") and ok(api.get(at(game)))["settings"]["touch"]


def test_bad_uploads_get_a_clear_message_and_leave_nothing(api, server):
    before = set(server.data.rglob("*"))
    for content, words in ((b"", "empty"), (b"hello", "not a picture"), (sheets.photo().jpeg[:30_000], "cut short")):
        status, code, message = refusal(api.post("/api/games", content=content))
        assert (status, code, words in message) == (415, "unreadable", True)
    endless = (bytes(10**6) for _ in range(MOST_PHOTO_BYTES // 10**6 + 1))
    status, code, message = refusal(api.post("/api/games", content=endless))
    assert (status, code, "80 MB" in message) == (413, "too-large", True)
    assert refusal(api.post("/api/games", files={"photo": BLANK}))[:2] == (400, "usage")
    with socket.create_connection(("127.0.0.1", server.port)) as broken_off:
        broken_off.sendall(b"POST /api/games HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999\r\n\r\n\xff\xd8\xff")
    assert api.get("/").status_code == 200
    assert set(server.data.rglob("*")) == before


def test_uploads_at_once_are_all_answered(api):
    with ThreadPoolExecutor(8) as pool:
        games = list(pool.map(lambda _: start(api, BLANK), range(8)))
    assert len({game["id"] for game in games}) == 8


def test_a_closer_photo_that_fits_nowhere_is_not_kept(api, server, game):
    assert refusal(api.post(f"{at(game)}/photos?use=closer", content=BLANK))[:2] == (422, "other-sheet")
    assert len(list((server.data / "photos" / game["id"]).iterdir())) == 1


def test_a_reported_ruling_holds_only_the_sheet_and_a_folder_of_them_is_a_benchmark(api, game, last, tmp_path, capsys):
    ok(api.patch(at(game), json={"names": {"A": "Rumpelstiltskin"}}))
    for call in ("miss", "hit"):
        correct(api, game, "call", id=last["id"], call=call)
        (tmp_path / f"{call}.zip").write_bytes(api.get(f"{at(game)}/case", params={"note": "See it."}).content)
    with zipfile.ZipFile(tmp_path / "miss.zip") as saved, zipfile.ZipFile(tmp_path / "newer.zip", "w") as newer:
        record = json.loads(saved.read("case.json"))
        newer.writestr("case.json", json.dumps(record | {"version": 3}))
        for picture in (saved.read(record["photo"]["name"]), api.get(f"{at(game)}/pictures/report.jpg").content):
            assert np.ptp(load_photo(picture).pixels[:8], axis=(0, 1)).max() < 3  # the table is painted out
    assert "Rumpelstiltskin" not in str(record)
    assert main(["retest", str(tmp_path), "--json"]) == 1
    out, err = capsys.readouterr()
    hit, miss, newer = map(json.loads, out.splitlines())
    assert (hit["faults"], miss["faults"], miss["note"]) == ({}, {"wrong ruling": 1, "wrong result": 1}, "See it.")
    assert newer["error"]["code"] == "newer-format" and "1 of 2 corrected rulings" in err
