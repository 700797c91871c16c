"""Only a person deletes a photo, and whatever is damaged is named, set aside and recovered."""

import os
import shutil
import subprocess
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from referee.cli import main
from referee.common.errors import NotFoundError, StorageError
from referee.service import edits
from referee.service.library import Library
from referee.service.unclaimed import judge_back, unclaimed
from referee.storage.backups import backups
from referee.storage.links import Links
from referee.storage.notices import notices
from referee.storage.preconditions import UNCONDITIONAL
from referee.storage.records import HOST
from referee.tournament.piles import Piles
from referee.tournament.rounds.keeping import Tournaments
from tests.storage.keeping import NO_GAME, execute, photo, pile_of, points, start


def photos(library):
    return sorted(path.relative_to(library.folder) for path in library.folder.glob("photos/*/*"))


def told(library):
    with library.database.transaction() as db:
        return " ".join(notices(db))


def restarted(library):
    (again := Library(library.folder)).tend()
    return again


def test_photos_outlast_their_database_and_are_judged_back(library, capsys):
    game = start(library, 1)
    library.change(game.id, None, UNCONDITIONAL, lambda old: library.with_photo(old, photo(1, take=1), edits.add_turn))
    for age, path in enumerate([*library.photos.files(game.id), library.folder / "photos" / game.id]):
        os.utime(path, (age, age))
    kept = photos(library)
    library.database.path.rename(library.folder / "aside")
    start(restarted(library), 2)
    assert unclaimed(restarted(library)) == [game.id]
    assert set(kept) < set(photos(library))
    assert main(["recover", "--data", str(library.folder)]) == 0
    assert "Recovered 1 game." in capsys.readouterr().out
    assert (library.games.load(game.id, None).step.observation.number, unclaimed(library)) == (2, [])


DAMAGE = {
    "gone": Path.unlink,
    "emptied": lambda path: path.write_bytes(b""),
    "overwritten": lambda path: path.write_bytes(b"rubbish!" * 999),
    "cut-short": lambda path: os.truncate(path, path.stat().st_size - 9000),
    "holed": lambda path: path.write_bytes((whole := path.read_bytes())[:-12288] + bytes(4096) + whole[-8192:]),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_recovered_as_far_as_can_be(library, piles, damage):
    pile = pile_of(piles, 1, 2)
    library.tend()
    later = {start(library, number).id for number in range(3, 9)}
    kept = photos(library)
    DAMAGE[damage](library.database.path)
    again = restarted(restarted(library))
    assert points(Piles(again), pile) == {"Ana": 4, "Pupil1": 0, "Pupil2": 0}
    assert later <= {*again.games.ids(), *unclaimed(again)} and photos(again) == kept
    is_read, is_there = damage in ("cut-short", "holed"), damage not in ("gone", "emptied")
    assert bool(later & again.games.ids()) == is_read
    assert ("was damaged" in told(again), len(list(again.folder.glob("damaged/*.sqlite")))) == (is_there, is_there)


@pytest.mark.parametrize("has_backup", [False, True])
@pytest.mark.parametrize("table", ["piles", "sheets", "observations"])
def test_a_record_that_is_cut_short_is_named_and_the_rest_works(library, piles, table, has_backup):
    pile = pile_of(piles, 1, 2)
    if has_backup:
        library.tend()
    execute(library.folder, f"UPDATE {table} SET record = substr(record, 1, 30) WHERE rowid = 1")
    assert len(piles.records.every(None)) == 1
    again = restarted(library)
    is_lost = table == "observations" and not has_backup
    assert (points(Piles(again), pile)["Ana"], len(unclaimed(again))) == (4 - 2 * is_lost, is_lost)
    assert "set aside as" in told(again) and len(list(again.folder.glob("damaged/*.json"))) == 1
    assert (Piles(again).records.load(pile, None).title == "7B") == (has_backup or table != "piles")


@pytest.mark.parametrize("summary", ["'{'", "'[]'", "CAST(x'fffe' AS TEXT)", "x'00ff'", "7"])
def test_a_bad_summary_hides_no_game_and_is_made_anew(library, summary):
    start(library, 1), start(library, 2)
    execute(library.folder, f"UPDATE games SET summary = {summary} WHERE rowid = 1")
    assert len(library.games.listings(None)) == 2
    assert {each.summary.headline for each in restarted(library).games.listings(None)} == {"Blue wins"}


def test_a_pile_of_version_1_that_is_cut_short_keeps_the_sheets_before_the_cut(tmp_path):
    (whole,) = Path(__file__).with_name("pile-version-1").iterdir()
    text = whole.read_text("utf-8").replace('"failure": null', '"failure": {"code": "unreadable", "message": "Torn."}')
    text = text.replace('"failure":null', '"failure": {"code": "unreadable", "message": "Torn."}')
    (tmp_path / "piles").mkdir()
    (tmp_path / "piles" / whole.name).write_text(text[:-40], "utf-8")
    library = Library(tmp_path)
    assert [(each.pile.title, each.sheets) for each in Piles(library).records.every(None)] == [("7B", 1)]
    assert "“7B” was cut short" in told(library)


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_while_a_server_runs_spoils_no_backup(library, piles, damage):
    pile = pile_of(piles, 1, 2)
    library.tend()
    DAMAGE[damage](library.database.path)
    library.tend()
    assert points(Piles(restarted(library)), pile)["Ana"] == 4


def test_backups_roll(library, monkeypatch):
    for day in range(1, 6):
        start(library, day)
        monkeypatch.setattr("referee.storage.backups.now", lambda day=day: f"2027-01-0{day}")
        library.tend()
    assert [path.stem[-1] for path in backups(library.folder)] == ["5", "4", "3"]


def test_what_is_deleted_waits_in_the_bin_until_that_is_emptied(library, piles):
    pile, kept = pile_of(piles, 1, 2), photos(library)
    first, _ = piles.records.revisions(pile)
    assert library.games.listing(first, None).pile == "7B"
    library.delete(first, None)
    assert piles.score(pile, None).pile.alerts == ("In the bin, and not counted: Ana-top vs Pupil1.png.",)
    piles.delete(pile, None)
    assert (library.games.listings(None), piles.records.every(None), photos(restarted(library))) == ([], [], kept)
    assert library.bin.contents("a guest") == []
    with pytest.raises(NotFoundError):
        library.bin.restore(pile, "a guest")
    library.bin.restore(pile, None)
    assert points(piles, pile) == {"Ana": 2, "Pupil2": 0}
    library.bin.empty("a guest", [first])
    assert photos(library) == kept
    library.bin.empty(None, [first, pile])
    assert (len(photos(library)), points(piles, pile)["Ana"]) == (1, 2)
    assert not any(b"Pupil1" in path.read_bytes() for path in (library.database.path, *backups(library.folder)))


def test_an_undone_photo_is_kept_even_when_it_can_no_longer_be_redone(library):
    game = start(library, 1)
    change = lambda edit: library.change(game.id, None, UNCONDITIONAL, edit).game  # noqa: E731
    change(lambda old: library.with_photo(old, photo(NO_GAME), edits.add_turn))
    assert library.games.listings(None)[0].summary.headline == "Blue wins"
    change(library.undone)
    assert change(library.redone).step.observation.number == 2
    change(library.undone)
    change(lambda old: library.corrected(old, edits.parse({"kind": "call", "id": "a1", "call": "miss"})))
    assert len(photos(restarted(library))) == 2


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mount = shutil.which("mount") and subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=6m", "tmpfs", disk], check=False
    )
    if not mount or mount.returncode:
        pytest.skip("a small disk cannot be mounted here")
    yield disk
    subprocess.run(["umount", disk], check=True)


def test_deleting_works_on_a_full_disk(library, small_disk):
    full = Library(small_disk)
    pile = pile_of(piles := Piles(full), *range(20))
    full.tend()
    with suppress(OSError), (small_disk / "other").open("wb", 0) as file:
        while True:
            file.write(bytes(4096))
    with pytest.raises(StorageError):
        start(full, 99)
    Piles(restarted(full)).delete(pile, None)
    full.bin.empty(None, [pile])
    assert (piles.records.every(None), photos(full)) == ([], [])


def test_export_and_import_move_everything_and_overwrite_nothing(library, piles, tmp_path, capsys):
    pile, binned, own = pile_of(piles, 1, 2), start(library, 3), start(library, 4)
    library.delete(binned.id, None)
    (profile := tmp_path / "home" / "profiles" / "desk.json").parent.mkdir(parents=True)
    profile.write_text("{}")
    file, other = str(tmp_path / "all.zip"), str(tmp_path / "other")
    assert main(["export", file, "--data", str(library.folder)]) == 0
    profile.unlink()
    assert main(["import", file, "--data", other]) == 0
    there = Library(Path(other))
    assert (points(Piles(there), pile)["Ana"], photos(there), profile.exists()) == (4, photos(library), True)
    assert there.bin.contents(None) == library.bin.contents(None)
    there.change(
        own.id, None, UNCONDITIONAL, lambda old: there.corrected(old, edits.parse({"kind": "drop", "id": "a1"}))
    )
    assert main(["import", file, "--data", other]) == 0
    assert "(1) were NOT taken in" in capsys.readouterr().out and there.games.load(own.id, None).depth == 1
    assert main(["import", file, "--replace", "--data", other]) == 0
    assert (there.games.load(own.id, None).depth, points(Piles(there), pile)["Ana"]) == (0, 4)

    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("photos/../../escaped.png", b"")
    assert main(["import", file, "--data", other]) == 0 and not (tmp_path / "escaped.png").exists()
    os.truncate(file, 500)
    assert main(["import", file, "--data", other]) == 3 and "cut short" in capsys.readouterr().err


def test_an_export_keeps_links_and_tells_of_a_missing_photo(library, tmp_path, capsys):
    shared, bare = start(library, 1), start(library, 2)
    Links(library.database).make(shared.id)
    library.photos.files(bare.id)[0].unlink()
    assert main(["export", file := str(tmp_path / "all.zip"), "--data", str(library.folder)]) == 0
    assert "2.png is missing" in (said := capsys.readouterr().err) and "1.png" not in said
    assert main(["import", file, "--data", str(tmp_path / "other")]) == 0
    assert Links(Library(tmp_path / "other").database).game_of(Links(library.database).token_of(shared.id)) == shared.id


def test_an_import_revives_no_link_that_was_withdrawn_or_replaced(library, piles, tmp_path):
    links, tournaments = Links(library.database), Tournaments(piles)
    erased, changed, relinked = games = [start(library, number).id for number in range(3)]
    cup = tournaments.start(HOST, "", ["Ana", "Ben"], {})
    for game in games:
        links.make(game)
    leaked = list(map(links.token_of, games))
    assert main(["export", file := str(tmp_path / "all.zip"), "--data", str(library.folder)]) == 0
    for game in games:
        links.withdraw(game)
        library.save(library.games.load(game, None))
    links.make(relinked)
    fresh = links.token_of(relinked)
    library.delete(erased, None)
    library.bin.empty(None, [erased])
    renewed = tournaments.change(cup.id, None, "", {"kind": "renew-link", "link": "send"}).pile
    assert main(["import", file, "--replace", "--data", str(library.folder)]) == 0
    assert library.games.ids() == {erased, changed, relinked}
    assert list(map(links.game_of, [*leaked, fresh])) == [None, None, None, relinked]
    assert [bool(tournaments.opened_by(tournaments.token(each, "send"), "send")) for each in (cup, renewed)] == [0, 1]


def test_a_games_further_photos_come_back_as_that_game_whatever_their_times(library):
    game = start(library, 1)
    for content in (photo(NO_GAME), photo(1, take=1)):
        library.save(library.with_photo(library.games.load(game.id, None), content, edits.add_turn))
    os.utime(library.photos.files(game.id)[1], (0, 0))
    execute(library.folder, "PRAGMA foreign_keys = ON; DELETE FROM games")
    judge_back(library, game.id)
    assert (library.games.ids(), len(photos(library))) == ({game.id}, 3)
    assert library.games.load(game.id, None).step.observation.number == 2
