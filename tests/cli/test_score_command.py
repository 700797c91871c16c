"""`referee score`: with known readings in place of detection, and then as a real process that is killed."""

import csv
import json
import os
import select
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

from referee import judge, vision
from referee.profile import Profile, save_profile
from referee.profile.distortion import Distortion
from tests.report.readings import reading
from tests.web import sheets

pytestmark = pytest.mark.slow

PATIENCE_S = 120  # no test is timed: this only ends a wait that would never end


@pytest.fixture
def score(referee):
    return lambda *arguments: referee("score", *arguments, "--jobs", "1", "--cache", "cache")


def put(name, tail=b"", like="game.jpg"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(Path(like).read_bytes() + tail)


def lines(run):
    return [json.loads(line) for line in run.out.splitlines()]


def test_a_folder_is_walked_and_a_bad_file_stops_nothing(score):
    for number, name in enumerate(["10.jpg", "9.jpg", "sub/a/no ending", "cat.jpg", "bug.jpg"]):
        put(f"pile/{name}", bytes(number))
    for name in (".hidden.jpg", "._9.jpg", ".git/x.jpg", "__MACOSX/x.jpg", "Thumbs.db", "9-verdict.png"):
        put(f"pile/{name}", os.fsencode(name))
    put("pile/sub/same.jpg", like="pile/10.jpg")
    Path("pile/empty.jpg").touch()
    Path("pile/notes.txt").write_text("Friday")
    Path("pile/sub/loop").symlink_to("..")

    run = score("pile", "--json", "pile/9.jpg", "gone.jpg")
    found = {line["pile"]["label"]: line for line in lines(run)}
    assert [(label, line.get("error", {}).get("code")) for label, line in found.items()] == [
        ("9.jpg", None),
        ("10.jpg", None),
        ("bug.jpg", "internal"),
        ("cat.jpg", "no-game"),
        ("empty.jpg", "unreadable"),
        ("sub/a/no ending", None),
        ("gone.jpg", "not-found"),
    ]
    assert run.status == 4 and "notes.txt" in run.err and "empty.jpg: The file is empty" in run.err
    assert found["10.jpg"]["pile"]["copies"] == ["sub/same.jpg"]
    assert found["9.jpg"]["pile"]["same_sheet"] == ["10.jpg", "sub/a/no ending"]
    assert found["9.jpg"]["outcome"]["winner"] == "B" and "Judged 7 of 7" in run.err


def test_a_pdf_is_a_game_a_page(score, monkeypatch):
    monkeypatch.setattr(vision, "read", lambda photo, hints: reading())
    with Image.open("game.jpg") as page:
        page.save("scan.pdf", save_all=True, append_images=[page])
    assert [line["source"] for line in lines(score("scan.pdf", "--json"))] == ["scan.pdf#page=1", "scan.pdf#page=2"]


def test_a_photo_is_read_once_whatever_its_name_or_the_rules(score, hints_given):
    first = score("game.jpg", "--json")
    assert score("game.jpg", "--json").out == first.out
    Path("game.jpg").rename("Ana-blue vs Ben-red.jpg")
    (line,) = lines(score("Ana-blue vs Ben-red.jpg", "--json", "--rules", "foldshot", "--names", "a=X,b=Y"))
    assert (line["rules"], line["pile"]["players"], len(hints_given)) == ("foldshot", ["Ana", "Ben"], 1)

    put("game.jpg", b"changed", like="cat.jpg")
    score("game.jpg")
    score("game.jpg", "--paper", "a5")
    assert len(hints_given) == 3
    for path in Path("cache").iterdir():
        path.write_bytes(path.read_bytes()[:100])
    assert score("game.jpg").status == 0 and len(hints_given) == 4


def test_a_profile_gives_the_verdict_of_judge_and_has_readings_of_its_own(score, hints_given):
    def dots(*options):
        return [tuple(shot["dot_px"]) for shot in lines(score("game.jpg", "--json", *options))[0]["shots"]]

    with Image.open("game.jpg") as photo:
        for name, k1 in (("wide.json", -0.1), ("wider.json", -0.15)):
            save_profile(Profile(photo.size, Distortion(k1, 0.0), 5.0, 0.2), name)
    plain, wide, wider = dots(), dots("--profile", "wide.json"), dots("--profile", "wider.json")
    assert plain != wide != wider and dots("--profile", "wide.json") == wide and len(hints_given) == 3
    assert wide == [shot.dot_px for shot in judge("game.jpg", profile="wide.json").shots]


def test_identical_files_whose_names_disagree_are_set_apart(score):
    put("pile/Ana-blue vs Ben-red.jpg")
    put("pile/Ana-red vs Ben-blue.jpg")
    assert "disagree" in score("pile").out


def test_from_a_template_to_the_reports(score):
    put("pile/one.jpg")
    put("pile/two.jpg", b"again")
    command = "pile", "--roster", "pile/roster.csv", "--csv", "out/standings.csv", "--html", "out/report.html"
    run = score(*command)
    assert "template" in run.err and "0 of 2 games counted, 2 set apart." in run.out
    report = Path("out/report.html").read_text(encoding="utf-8")
    places = [report.index(part) for part in ("Standings", 'alt="Shot b2, enlarged"', 'alt="The sheet of game 1')]
    assert places == sorted(places) and report.count('src="data:image/webp') == report.count("src=") == 4

    with Path("pile/roster.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [(row["Photo"], row["Side 1"], row["Side 2"]) for row in rows] == [
        (f"{n}.jpg", "blue", "red") for n in ("one", "two")
    ]

    def filled(**cells):
        with Path("pile/roster.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(
                [rows[0], rows[1] | {"Name 1": "Ana", "Name 2": "Zoë", "Use": "yes", **cells}, {"Photo": "3.jpg"}]
            )
        run = score(*command)
        assert "roster.csv" not in run.err and '"3.jpg" matches no photo' in run.out
        return Path("out/standings.csv").read_text(encoding="utf-8-sig"), Path("out/report.html").read_text("utf-8")

    assert all("1 of 2 games counted (1 in doubt), 1 left out." in text for text in filled())
    assert all("There is no shot" in text for text in filled(Calls="b9=hit"))
    for cells, winner, words in (
        ({"Result": "as played"}, "Zoë", "accepted this game as it was played"),
        ({"Result": "ana"}, "Ana", "entered this result"),
        ({"Calls": "b2=hit"}, "Zoë", "Shot b2 was called a hit"),
    ):
        table, report = filled(**cells)
        assert next(csv.DictReader(table.splitlines()))["Player"] == winner and words in table and words in report


@pytest.mark.parametrize(
    "options",
    ["--csv cat.jpg", "--html .", "--roster cat.jpg", "--csv r.csv --roster r.csv", "--csv who.csv", "--csv new.xlsx"],
)
def test_no_report_replaces_a_photo_or_the_roster(score, hints_given, options):
    Path("who.csv").write_text("Photo,Blue,Red\ngame.jpg,Ana,Ben\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert score("game.jpg", *options.split()).status == 2
    assert {path: path.read_bytes() for path in Path().iterdir()} == before and not hints_given


def test_an_empty_folder_and_an_unwritable_report_are_told(score):
    Path("pile").mkdir()
    assert score("pile").status == 3
    run = score("game.jpg", "--csv", "game.jpg/x.csv")
    assert run.status == 1 and "cannot be saved" in run.err and "Red wins" in run.out


@pytest.mark.skipif(sys.platform == "win32", reason="it waits on a pipe, as Windows cannot")
def test_a_run_killed_half_way_ends_as_one_left_alone(tmp_path):
    (tmp_path / "pile").mkdir()
    photos = [sheets.photo().jpeg, sheets.other_sheet().jpeg]
    for number in range(4):
        (tmp_path / "pile" / f"{number} Ana-top vs Ben.jpg").write_bytes(photos[number % 2] + bytes(number))
    options = ["--json", "--csv", "s.csv", "--html", "s.html", "--jobs", "2", "--cache", "cache"]
    command = [sys.executable, "-m", "referee", "score", "pile", *options]

    def finished(*more):
        run = subprocess.run([*command, *more], cwd=tmp_path, capture_output=True, check=True, timeout=PATIENCE_S)
        return run.stderr.decode(), (run.stdout, *((tmp_path / name).read_bytes() for name in ("s.csv", "s.html")))

    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as killed:
        while not list(tmp_path.glob("cache/*.gz")) and killed.poll() is None:
            time.sleep(0.01)
        killed.kill()
        # The pipe ends only when every process that shares it has.
        assert select.select([killed.stdout], [], [], PATIENCE_S)[0] and killed.stdout.read() == b""
    kept = len(list(tmp_path.glob("cache/*.gz")))
    assert killed.returncode == -signal.SIGKILL and 0 < kept < 4 and not (tmp_path / "s.csv").exists()
    said, resumed = finished()
    assert f"{kept} of 4 had been read before" in said
    shutil.rmtree(tmp_path / "cache")
    said, alone = finished("--jobs", "1")
    assert "read before" not in said and alone == resumed
    assert json.loads(alone[0].splitlines()[0])["pile"]["same_sheet"] == ["2 Ana-top vs Ben.jpg"]
