"""Random logs give one verdict, by the command, over HTTP, at the live table and on screen."""

import json
import random
from dataclasses import replace

import pytest
from starlette.testclient import TestClient

from referee import vision
from referee.cli import main
from referee.game.rules import RULE_SETS
from referee.service.arguments import make_options
from referee.service.library import Library
from referee.service.live.game import LiveGame
from referee.service.live.journal import write_state
from referee.service.live.keeping import Keeper
from referee.storage.journals import Journal
from referee.storage.records import HOST
from referee.web.app import make_app
from referee.web.live.tables import Tables
from referee.web.play.moves import match_of
from referee.web.play.record import record_from
from tests.live.desk import ready
from tests.report.readings import reading
from tests.storage.keeping import photo
from tests.web.calls import at, ok, start

pytestmark = pytest.mark.slow

LIVE, ENTRIES = "/api/page/live", 14


@pytest.fixture(scope="module")
def tracked():
    """A table's state, for its picture of a sheet. Each log puts a game of its own on it."""
    return ready().table.standing.state


def serve(folder):
    return TestClient(make_app(library := Library(folder), Tables(library)), "http://localhost")


def play_on_screen(api, chance, rules):
    """Fire at the opponent's shapes with an unsteady hand, until the game is over. Returns the last view."""
    choices = {"seed": str(chance.random()), "rules": rules, "count": 2, "robot": None}
    view = ok(api.post("/api/page/play", json=choices))
    fold = match_of(record_from(view["record"])).board.fold
    while view["turn"]:
        x, y, _ = chance.choice([s for s in view["shapes"] if s["owner"] != view["turn"] and not s["taken"]])["place"]
        move = {"kind": "fire", "dot": fold.mirror((chance.gauss(x, 7), chance.gauss(y, 7)))}
        if (answer := api.post("/api/page/play/move", json={"record": view["record"], "move": move})).is_success:
            view = answer.json()
    return view


def put_on_the_table(folder, tracked, seen, rules):
    game = LiveGame.on(replace(seen, shots=(), sheet_map=tracked.game.reading.sheet_map), make_options(rules, None))
    for shot in seen.shots:
        game = game.with_shot(shot.by, shot.dot, shot.mark, seen.shapes)
    library, state = Library(folder), replace(tracked, game=game)
    Keeper(library, HOST).keep(state, state)
    write_state(Journal(library.database, f"page-{HOST}"), state, ())
    return {"id": game.id}


def flags(log):
    """What stands at the end of a log, as the command's flags."""
    calls, dropped, kept = {}, set(), set()
    for entry in log:
        calls |= {entry["id"]: entry["call"]} if entry["kind"] == "call" else {}
        dropped ^= {entry["id"]} if entry["kind"] in ("drop", "restore") else set()
        kept |= {entry["id"]} if entry["kind"] == "keep" else set()
    given = [f"--call={name}={call}" for name, call in calls.items() if name not in dropped]
    return [*given, *(f"--drop={name}" for name in dropped), *(f"--keep={name}" for name in kept - dropped)]


def of_verdict(verdict):
    shots = [(shot["id"], shot["ruling"]) for shot in verdict["shots"]]
    return shots, {shape["id"] for shape in verdict["shapes"] if shape["hit"]}, verdict["outcome"]["winner"]


def of_page(shots, shapes, winners):
    named = [(shot.get("id") or f"{shot['by'].lower()}{shot['number']}", shot["call"]) for shot in shots]
    return named, {shape["id"] for shape in shapes if shape["taken"]}, next(iter(winners), None)


@pytest.mark.parametrize("seed", range(3))
def test_every_way_in_gives_the_same_verdict(seed, tracked, tmp_path, monkeypatch, capsys):
    chance, api = random.Random(seed), serve(data := tmp_path / "data")
    view = play_on_screen(api, chance, rules := chance.choice(list(RULE_SETS)))
    seen = reading(match_of(record_from(view["record"])).board, ordered=True)
    monkeypatch.setattr(vision, "read", lambda *_: seen)
    (path := tmp_path / "game.png").write_bytes(photo(1))
    by_photo, by_table = start(api, photo(1), rules=rules), put_on_the_table(data, tracked, seen, rules)
    log, undone = [], []

    def agreed_verdict():
        assert main(["judge", str(path), "--json", "--rules", rules, *flags(log)]) == 0
        told = [json.loads(capsys.readouterr().out), *(ok(api.get(f"{at(g)}/verdict")) for g in (by_photo, by_table))]
        board = ok(api.get(LIVE))["board"]
        at_table = of_page(board["shots"], board["shapes"], [p["id"] for p in board["players"] if p["won"]])
        assert list(map(of_verdict, told)) == [at_table] * 3, log
        assert len({verdict["outcome"]["message"] for verdict in told}) == 1
        return at_table

    assert agreed_verdict() == of_page(view["shots"], view["shapes"], [view["winner"]])
    for number in range(ENTRIES):
        said = Library(data).games.load(by_photo["id"], None).step.corrections
        name, at_table = chance.choice(seen.shots).id, chance.random() < 0.5
        action = chance.choice(["correct"] * 4 + ["rules", "restart"] + ["undo"] * bool(log) + ["redo"] * bool(undone))
        if action == "correct":
            calls = [call for call in ("hit", "miss", "void") if call != said.calls.get(name)]
            entries = [{"kind": "call", "call": chance.choice(calls)}] * 2 + [{"kind": "drop"}]
            entries += [{"kind": "keep"}] * (name not in said.kept)
            entry = ({"kind": "restore"} if name in said.dropped else chance.choice(entries)) | {"id": name}
            for game in [by_photo] + [by_table] * (not at_table):
                for _ in range(chance.choice([1, 2])):
                    ok(api.post(f"{at(game)}/corrections", json=entry, headers={"Idempotency-Key": str(number)}))
            if at_table:
                ok(api.post(LIVE, json=entry))
            log, undone = [*log, entry], []
        elif action == "rules":
            changes = {"rules": (rules := chance.choice(list(RULE_SETS)))}
            for game in [by_photo] + [by_table] * (not at_table):
                ok(api.patch(at(game), json=changes))
            if at_table:
                ok(api.post(LIVE, json={"kind": "settings", "changes": changes, "finished_too": True}))
        elif action == "restart":
            api = serve(data)
        else:
            (undone if action == "undo" else log).append((log if action == "undo" else undone).pop())
            for game in (by_photo, by_table):
                ok(api.post(f"{at(game)}/{action}"))
        agreed_verdict()
