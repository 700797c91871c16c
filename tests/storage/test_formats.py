import io
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms

from referee import vision
from referee.cli import main
from referee.common.errors import NewerFormatError, StorageError
from referee.game.board import Doubt
from referee.photo import load_photo
from referee.photo.reading import Reading
from referee.service.games import RuledGame
from referee.service.library import Library
from referee.service.retesting import retest
from referee.storage.codec import pack, unpack
from referee.storage.migration import BACKUP
from referee.storage.photos import Photos, Upload
from referee.storage.piles import PileStore
from referee.storage.records import Decision, Notes, Seat
from referee.web.documents import game_dict
from referee.web.pictures import picture
from tests.report.readings import reading
from tests.storage.keeping import execute
from tests.tournament.playing import state_in

# Written by the first release, from rendered photos. It must open for ever: add another beside it, never change it.
VERSION_1 = Path(__file__).parent / "version-1"
EXPECTED = json.loads((VERSION_1 / "expected.json").read_text("utf-8"))
PLACE = b"Secret Street"


def dump(folder):
    with closing(sqlite3.connect(folder / "games.sqlite")) as db:
        return list(db.iterdump())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(VERSION_1 / "photos", tmp_path / "photos")
    execute(tmp_path, (VERSION_1 / "games.sql").read_text("utf-8"))
    monkeypatch.delattr(vision, "read")  # however a later release would read the photos, it must not need to
    return tmp_path


def essentials(ruled):
    game = game_dict(ruled)
    return {
        "headline": game["page"]["headline"],
        "shots": {shot["id"]: [shot["ruling"], shot["target"]] for shot in game["verdict"]["shots"]},
        "changes": [[change["code"], change["id"]] for change in game["verdict"]["changes"]],
        "pending": [dot["id"] for dot in game["pending"]],
        "new": game["new"],
    }


def test_a_version_1_game_reopens_whole_and_can_be_undone_to_its_start(folder):
    library = Library(folder)
    ruled = RuledGame.of(library.games.load(EXPECTED["id"], None))
    assert picture(ruled, library.reader(ruled.game.id, ruled.game.settings).load, "verdict.png").startswith(b"\x89PNG")
    found = [essentials(ruled)]
    while ruled.game.depth:
        found.append(essentials(ruled := library.save(library.undone(ruled.game))))
    assert found[::-1] == EXPECTED["steps"]
    while ruled.game.redo:
        ruled = library.save(library.redone(ruled.game))
        assert essentials(ruled) == EXPECTED["steps"][ruled.game.depth]
    assert ruled.game.depth == len(found) - 1


def test_version_1_is_backed_up_before_it_is_migrated_and_only_once(folder):
    shutil.copytree(VERSION_1.with_name("pile-version-1"), folder / "piles")
    (folder / "piles" / "torn.json").write_text("{")
    before = dump(folder)
    Library(folder)
    Library(folder)
    assert dump(folder / BACKUP.format(1)) == before != dump(folder)
    assert {path.name for path in (folder / BACKUP.format(1) / "piles").iterdir()} == {
        "0123456789abcdef.json",
        "torn.json",
    }


def test_a_migration_that_fails_changes_nothing(folder):
    before = dump(folder)
    (folder / BACKUP.format(1)).write_text("in the way")
    with pytest.raises(StorageError):
        Library(folder)
    assert dump(folder) == before


def test_a_version_1_doubt_keeps_its_place_and_its_ids(folder):
    reading = Library(folder).games.load(EXPECTED["id"], None).step.observation.reading
    assert reading.doubts == (Doubt("glare", "Glare hides A1.", ((10, 10), (30, 10), (30, 30)), ids=("A1",)),)
    assert unpack(pack(reading), Reading, "It").doubts == reading.doubts


@pytest.mark.parametrize("name", ["version-1/case.zip", "case-version-2.zip"])
def test_an_earlier_releases_reported_ruling_is_judged_again(name, monkeypatch):
    monkeypatch.setattr(vision, "read", lambda *_: reading(fold=None, shots=(), why_no_game="No fold."))
    found = retest(VERSION_1.parent / name)
    assert (found.is_corrected, found.faults) == (True, {"lost game": 1})


def test_a_version_2_game_reopens_with_its_figures_and_answers(tmp_path):
    execute(tmp_path, VERSION_1.with_name("version-2.sql").read_text("utf-8"))
    library = Library(tmp_path)
    game = game_dict(RuledGame.of(library.games.load(*library.games.ids(), None)))
    verdict = game["verdict"]
    assert [change["code"] for change in verdict["changes"]] == ["drop", "add-shape", "add-shape", "join", "shapes"]
    assert [(shape["id"], shape["kind"], shape["hit"]) for shape in verdict["shapes"][3:]] == [
        ("B1", "figure", True),
        ("B3", "square", False),
        ("B4", "figure", False),
    ]
    assert (verdict["touch"], verdict["question"]) == (True, None)
    redone = game_dict(RuledGame.of(library.redone(library.games.load(game["id"], None))))["verdict"]
    assert [shot["ruling"] for shot in redone["shots"]] == ["hit", "void"]


def test_a_version_3_tournament_reopens_with_its_results_and_its_printed_codes(tmp_path):
    execute(tmp_path, VERSION_1.with_name("version-3.sql").read_text("utf-8"))
    state = state_in(tmp_path)
    assert [(each.code, each.names, each.result) for each in state.fixtures.values()][:3] == [
        ("ME97C3515BA9D97ADCF9", ("Cy", "Ana"), "A"),
        ("M323ABCA8D9A53F649CC", ("Dee", "Eli"), "draw"),
        ("M5003B8C2F001225D746", ("Ben", "Cy"), None),
    ]
    assert (state.byes(1), len(state.tournament.changes)) == (["Ben"], 6)


def test_a_newer_database_is_refused_and_left_alone(folder, capsys):
    execute(folder, "PRAGMA user_version = 99")
    before = (folder / "games.sqlite").read_bytes()
    assert main(["serve", "--no-open", "--port", "0", "--data", str(folder)]) == 1
    assert "Upgrade Paper Referee" in capsys.readouterr().err
    assert (folder / "games.sqlite").read_bytes() == before


def test_a_newer_game_says_so_and_can_be_deleted(folder):
    record = '{"version":99}'
    execute(folder, f"UPDATE sights SET record = '{record}'; UPDATE games SET summary = '{record}'")
    library = Library(folder)
    with pytest.raises(NewerFormatError):
        library.games.load(EXPECTED["id"], None)
    library.delete(EXPECTED["id"], None)
    assert [each.id for each in library.bin.contents(None)] == [EXPECTED["id"]]


def test_a_version_1_pile_opens_and_a_newer_one_is_refused(folder):
    (whole,) = VERSION_1.with_name("pile-version-1").iterdir()
    game_id = json.loads(whole.read_bytes())["sheets"][0]["id"]
    (folder / "piles").mkdir()
    (folder / "piles" / whole.name).write_text(whole.read_text("utf-8").replace(game_id, EXPECTED["id"]), "utf-8")
    piles = PileStore(Library(folder).database)
    pile = piles.load(whole.stem, None)
    game, torn = piles.sheets(pile.id)
    assert (pile.title, pile.settings, game.copies) == ("7B", {"rules": "foldshot"}, ("copy.jpg",))
    assert game.notes == Notes(decision=Decision("won", half="B"), use=True)
    assert (torn.failure.code, torn.notes.seats) == ("unreadable", (Seat("Zoë", "blue"), Seat("Ben")))
    execute(folder, "UPDATE piles SET record = json_set(record, '$.version', 99)")
    with pytest.raises(NewerFormatError):
        PileStore(Library(folder).database).load(pile.id, None)


def test_a_save_that_fails_half_way_changes_nothing(folder):
    library = Library(folder)
    execute(folder, "CREATE TRIGGER full BEFORE INSERT ON steps BEGIN SELECT RAISE(FAIL, 'disk full'); END")
    game = library.games.load(EXPECTED["id"], None)
    with pytest.raises(StorageError, match="disk full"):
        library.save(library.undone(game))
    assert essentials(RuledGame.of(library.games.load(game.id, None))) == EXPECTED["steps"][-1]


def located(kind, **options):
    pillow_heif.register_heif_opener()
    exif = Image.Exif()
    exif[0x0112] = 6
    exif.get_ifd(0x8825).update({1: "N", 2: (51.0, 30.0, 0.0), 28: PLACE})
    content = io.BytesIO()
    pixels = np.random.default_rng(0).integers(0, 255, (64, 96, 3), np.uint8)
    Image.fromarray(pixels).save(content, kind, exif=exif.tobytes(), xmp=PLACE, **options)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        located("JPEG", comment=PLACE),
        located("JPEG", progressive=True, restart_marker_rows=1) + located("JPEG") + PLACE,
        located("JPEG", icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()),
        *map(located, ("PNG", "WEBP", "TIFF", "HEIF")),
    ],
    ids=["jpeg", "motion-photo", "profile", "png", "webp", "tiff", "heic"],
)
def test_the_location_goes_and_every_pixel_stays(tmp_path, content):
    photos = Photos(tmp_path)
    photos.put("game", upload := Upload.of(content))
    path = photos.path("game", upload.kept)
    assert (PLACE in content, PLACE in path.read_bytes()) == (True, False)
    with Image.open(path) as kept:
        assert set(kept.getexif()) <= {0x0112}
    assert np.array_equal(load_photo(path).pixels, load_photo(content).pixels)
    assert (b"ICC_PROFILE" in path.read_bytes()) == (b"ICC_PROFILE" in content)
