"""`referee tournament`, from a class list to the certificates."""

import itertools
import json
import secrets
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import cv2
import pypdfium2
import pytest
from PIL import Image

from calibration.render.printed_board import scan
from referee import vision
from referee.cli import main
from referee.photo import load_photo
from referee.service.library import Library, with_settings
from referee.storage.codec import pack
from referee.tournament.piles import Piles
from referee.tournament.rounds.collecting import collect
from referee.tournament.rounds.keeping import Tournaments, names_by_half
from tests.tournament.playing import play, state_in

pytestmark = pytest.mark.slow

NAMES = ["Ana Núñez", "=Ben", "<b>Cy", "Di", "Di (2)"]


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(
        "secrets.token_hex", lambda size, real=secrets.token_hex: "0" * 32 if size == 16 else real(size)
    )
    monkeypatch.chdir(tmp_path)

    def step(name, *arguments, status=0):
        assert main(["tournament", name, "7B", *map(str, arguments), "--data", "data", "--json"]) == status
        out, err = capsys.readouterr()
        return err if status == 2 else json.loads(out.splitlines()[-1])

    (tmp_path / "class.txt").write_text("\n".join([*NAMES[:4], "Di"]), "utf-8")
    assert step("new", "--players", "class.txt", "--rounds", 3, "--shapes", 2)["players"] == NAMES
    return step


def test_an_odd_number_play_three_swiss_rounds(run, tmp_path):
    points, byes = Counter(dict.fromkeys(NAMES, 0)), set()
    for number in (1, 2, 3):
        paired = run("pair", "--boards", "boards.pdf")
        with pypdfium2.PdfDocument(tmp_path / "boards.pdf") as pages:
            for match, page in zip(paired["matches"], pages, strict=True):
                text = page.get_textpage()
                assert match["A"] in text.get_text_bounded(bottom=700) and match["B"] in text.get_text_bounded(top=140)
        assert "still out" in run("pair", status=2)
        byes.add(paired["bye"])
        points[paired["bye"]] += 2
        (folder := tmp_path / str(number)).mkdir()
        for fixture in (state := state_in(tmp_path / "data")).rounds[-1]:
            if number in (1, fixture.table):  # the other results are entered, since rendering and reading are slow
                jpeg, winner = play(state, fixture, {"one-pen"} if fixture.table == 1 else (), lettered=True)
                (folder / f"{9 - fixture.table}.jpg").write_bytes(jpeg)
            else:
                run("result", fixture.table, winner := fixture.names[1])
            points.update({winner: 2} if winner else dict.fromkeys(fixture.names, 1))
        if number == 2:
            (folder / "again.jpg").write_bytes(jpeg + b" ")
        if number < 3:
            run("add", folder)
        assert {line["name"]: line["points"] for line in run("standings")["standings"]} == points
    assert len(byes) == 3 and "no further round" in run("pair", status=2)
    assert run("standings", "--csv", "r.csv", "--html", "r.html", "--certificates", "c.pdf")["over"]
    assert "'=Ben" in (tmp_path / "r.csv").read_text("utf-8") and "<b>Cy" not in (tmp_path / "r.html").read_text(
        "utf-8"
    )
    assert len(pypdfium2.PdfDocument(tmp_path / "c.pdf")) == len(NAMES)


def test_a_sheet_with_no_code_is_credited_by_hand_and_a_result_corrected(run, tmp_path):
    run("pair", "--boards", "boards.pdf")
    first, second = (state := state_in(tmp_path / "data")).rounds[0]
    fax = Image.fromarray(scan((tmp_path / "boards.pdf").read_bytes(), 1, 8)).convert("1", dither=Image.Dither.NONE)
    fax.save("unplayed.tif", compression="group4")  # an office scanner's setting for text
    assert [run("add", "unplayed.tif")["match"][key] for key in ("table", "note")] == [2, "Its sheet shows no shot."]
    jpeg, winner = play(state, first, own_board=False)
    for name in ("plain.jpg", "twin.jpg"):
        (tmp_path / name).write_bytes(jpeg + name.encode())
        assert run("add", name)["match"] is None
    half = state_in(tmp_path / "data").uncredited[0].entry.play.outcome.winner
    run("credit", "plain.jpg", 1, "--names", f"{half}={winner}")
    assert "counts already" in run("credit", "twin.jpg", 2, "--names", f"a={second.names[0]}", status=2)
    assert run("round")["matches"][0]["winner"] == winner
    run("result", 2, second.names[1], "--forfeit")
    run("player", first.names[0], "--rename", "Zed")
    assert "A draw. It was:" in run("result", 1, "draw")["change"]
    points = {line["name"]: line["points"] for line in run("standings")["standings"]}
    assert (points["Zed"], points[second.names[0]], points[second.names[1]]) == (1, 0, 2)


def test_a_later_photo_outranks_an_accepted_one_and_swapped_names_are_followed(run, tmp_path):
    tournaments, pile = Tournaments(Piles(library := Library(tmp_path / "data"))), state_in(tmp_path / "data").pile
    tournaments.piles.records.save(replace(pile, tournament=replace(pile.tournament, shapes=6)))  # a game takes long
    run("pair")
    fixture = (state := state_in(tmp_path / "data")).rounds[0][0]
    (tmp_path / "early.jpg").write_bytes(play(state, fixture, {"unfinished"})[0])
    run("add", "early.jpg")
    row = tournaments.state(state.pile.id, None).rows[0]
    assert row.entry.play.outcome.state == "in-progress"
    early = row.sheet
    tournaments.piles.records.put(state.pile.id, replace(early, credit=replace(early.credit, accepted=True)))
    jpeg, winner = play(state, fixture)
    (tmp_path / "late.jpg").write_bytes(jpeg)
    assert run("add", "late.jpg")["match"]["winner"] == winner
    late = tournaments.state(state.pile.id, None).rounds[0][0].rows[0].sheet
    assert late.label == "late.jpg"
    library.save(
        with_settings(library.games.load(late.id, None), {"names": names_by_half(late.credit, fixture.names[::-1])})
    )
    run("player", winner, "--rename", "Zed")
    assert run("round")["matches"][0]["winner"] == fixture.names[fixture.names[0] == winner]


def test_a_camera_takes_an_uncoded_sheet_once_and_a_files_name_means_the_one_that_waits(run, tmp_path):
    run("pair")
    state, tournaments = state_in(tmp_path / "data"), Tournaments(Piles(Library(tmp_path / "data")))
    first, second = (play(state, each, own_board=each.table == 1)[0] for each in state.rounds[0])
    for content in (first, second, second + b" "):
        collect(tournaments, state.pile.id, "image.jpg", content, from_camera=True)
    run("credit", "image.jpg", 2, "--names", f"a={state.rounds[0][1].names[0]}")
    state = state_in(tmp_path / "data")
    assert (len(state.rows), [len(each.rows) for each in state.rounds[0]]) == (2, [1, 1])


def test_a_board_with_no_code_is_known_by_its_shapes_until_its_players_are_swapped(tmp_path):
    tournaments = Tournaments(Piles(Library(tmp_path)))
    pile = tournaments.start("host", "", NAMES[:4], {"shapes": 3})
    tournaments.piles.records.save(replace(pile, tournament=replace(pile.tournament, seed="0")))
    state = tournaments.change(pile.id, None, "", {"kind": "pair"})
    one, other = (fixture.names[0] for fixture in state.rounds[0])
    swapped = tournaments.change(pile.id, None, "", {"kind": "swap", "player": one, "other": other})
    old, _ = play(state, state.rounds[0][0], coded=False)
    assert collect(tournaments, pile.id, "old.jpg", old)[0].fixture is None
    for fixture in swapped.rounds[0]:
        jpeg, winner = play(swapped, fixture, coded=False)
        assert collect(tournaments, pile.id, "new.jpg", jpeg)[0].words.startswith(f"{fixture.title}. {winner} wins")


# For each line it forks, so that nothing is imported twice, and takes a step that is killed within one of its writes.
KILLER = """
import json, os, sys
from contextlib import contextmanager
from pathlib import Path
from referee import vision
from referee.cli import main, organising
from referee.photo.reading import Reading
from referee.storage.codec import unpack
from referee.storage.database import Database
vision.read = lambda *_: unpack(Path("reading.json").read_text(), Reading, "It")  # read once, for all the kills
real = Database.transaction
@contextmanager
def transaction(self, *, writing=False):
    global writes
    with real(self, writing=writing) as db:
        yield db
        writes -= db.total_changes > 0
        if not writes:
            os._exit(9)
Database.transaction = transaction
for writes, *arguments in map(json.loads, sys.stdin):
    if not (child := os.fork()):
        sys.stdout = sys.stderr
        os._exit(main(arguments))
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


@pytest.fixture
def killer(run):
    command = [sys.executable, "-c", KILLER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield process


@pytest.mark.skipif(sys.platform != "linux", reason="it forks, as only Linux safely can")
def test_a_kill_within_any_write_loses_nothing_and_the_step_can_be_taken_again(run, killer, tmp_path):
    def with_kills(step, *arguments):
        for writes in itertools.count(1):
            before = run("standings")
            order = [writes, "tournament", step, "7B", *arguments, "--data=data"]
            print(json.dumps(order), file=killer.stdin, flush=True)
            if (status := int(killer.stdout.readline())) != 9:
                assert (status, writes > 1) == (0, True)
                return
            assert run("standings") == before

    with_kills("pair")
    jpeg, winner = play(state := state_in(tmp_path / "data"), state.rounds[0][0])
    (tmp_path / "one.jpg").write_bytes(jpeg)
    (tmp_path / "reading.json").write_text(pack(vision.read(load_photo(jpeg))))
    with_kills("add", "one.jpg")
    with_kills("result", "2", "draw")
    assert [match["winner"] for match in run("round", "--round", 1)["matches"]] == [winner, None]
    assert len(state_in(tmp_path / "data").rows) == 1


@pytest.mark.parametrize("coded", [True, False])
def test_a_sheet_that_a_selfie_camera_mirrored_credits_its_match(tmp_path, coded):
    tournaments = Tournaments(Piles(Library(tmp_path)))
    pile = tournaments.start("host", "", NAMES[:4], {"shapes": 3})
    tournaments.piles.records.save(replace(pile, tournament=replace(pile.tournament, seed="0")))
    fixture = (state := tournaments.change(pile.id, None, "", {"kind": "pair"})).rounds[0][1]
    jpeg, winner = play(state, fixture, coded=coded)
    mirrored = cv2.imencode(".jpg", load_photo(jpeg).pixels[:, ::-1])[1].tobytes()
    assert collect(tournaments, pile.id, "selfie.jpg", mirrored)[0].words.startswith(f"{fixture.title}. {winner} wins")
