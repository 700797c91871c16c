"""What a public server erases, when, and from where."""

import io
import os
import sqlite3
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import time_machine
from starlette.testclient import TestClient

from referee.cli import main
from referee.common.errors import StorageError
from referee.service.library import Library
from referee.service.processes import in_place
from referee.service.unclaimed import judge_back
from referee.storage import erasing
from referee.storage.archive import take_archive, write_archive
from referee.storage.backups import backups
from referee.storage.expiry import count_lasting, make_all_expire
from referee.storage.notices import notices
from referee.storage.preconditions import UNCONDITIONAL
from referee.storage.records import HOST
from referee.tournament.piles import Piles
from referee.tournament.rounds.keeping import Tournaments
from referee.web.app import make_app
from referee.web.live.tables import Tables
from tests.storage.keeping import execute, pile_of, points, start

START = datetime(2030, 1, 1, tzinfo=UTC)


def public_at(folder):
    library = Library(folder, timedelta(30))
    library.decoding = in_place
    return library


@pytest.fixture
def public(library):
    return public_at(library.folder)


@pytest.fixture
def go_to(public):
    """Moves the clock to a day, and does the chores."""
    with time_machine.travel(START, tick=False) as clock:

        def go(day):
            clock.move_to(START + timedelta(day))
            public.tend()

        yield go


def held_anywhere(folder, text):
    return any(text in path.read_bytes() for path in folder.rglob("*.sqlite"))


def test_only_what_the_public_server_took_in_is_erased(library, piles, public, go_to):
    pile = pile_of(piles, 1)
    start(library, 2), start(library, 3, "a guest at home")
    (library.folder / "photos" / start(library, 4).id).rename(library.folder / "photos" / ("f" * 16))
    home_games, home_photos = library.games.ids(), set(library.photos.game_ids())
    pile_of(Piles(public), 5, owner="Zebedee")
    public.delete(start(public, 6, "Zebedee").id, None)
    go_to(29)
    assert len(library.games.ids() - home_games) == 2 and held_anywhere(library.folder / "backups", b"Zebedee")
    go_to(31)
    assert (library.games.ids(), set(library.photos.game_ids())) == (home_games, home_photos)
    assert points(piles, pile) == {"Ana": 2, "Pupil1": 0} and not held_anywhere(library.folder, b"Zebedee")
    assert all(held_anywhere(library.folder / "backups", game_id.encode()) for game_id in home_games)


def test_a_change_or_a_look_at_one_game_keeps_a_whole_pile(public, go_to):
    pile = pile_of(piles := Piles(public), 1, 2)
    first, _ = piles.records.revisions(pile)
    go_to(20)
    piles.change(pile, None, UNCONDITIONAL, {"title": "7C"})
    go_to(40)
    public.open(first, None)
    go_to(69)
    assert points(piles, pile)["Ana"] == 4
    go_to(71)
    assert not public.games.ids() and not piles.records.every(None)


def test_the_lists_say_when_each_goes_and_opening_puts_it_off(public, go_to):
    client = TestClient(make_app(public, Tables(public)), "http://localhost")
    cup = Tournaments(piles := Piles(public)).start(HOST, "me", ["Ana", "Ben"], {})
    things = {"games": start(public, 2).id, "page/piles": pile_of(piles, 1), "page/tournaments": cup.id}

    def dates():
        lists = (client.get(f"/api/{path}").json()[Path(path).name] for path in things)
        return [each["expires_at"][:10] for listed in lists for each in listed]

    go_to(10)
    assert dates() == ["2030-01-31"] * 4
    for path, thing in things.items():
        client.get(f"/api/{path}/{thing}").raise_for_status()
    assert dates() == ["2030-02-10"] * 4


def test_what_an_earlier_release_stored_stays_until_the_operator_says(tmp_path):
    execute(tmp_path, Path(__file__).with_name("version-3.sql").read_text("utf-8"))
    with time_machine.travel(START) as clock:
        (public := public_at(tmp_path)).tend()
        with public.database.transaction(writing=True) as db:
            assert count_lasting(db) == 2
            make_all_expire(db)
        for days, left in ((29, 1), (2, 0)):
            clock.shift(timedelta(days))
            public.tend()
            assert len(public.games.ids()) == left


@pytest.mark.parametrize(("owner", "left"), [("guest", 1), (None, 0)])
def test_a_visitors_export_is_kept_for_good_and_the_operators_still_expires(public, go_to, tmp_path, owner, left):
    start(public, 1, "guest")
    write_archive(public.database, None, owner, file := io.BytesIO())
    take_archive(file, (other := public_at(tmp_path / "other")).database, tmp_path / "profiles")
    go_to(31)
    other.tend()
    assert len(other.games.ids()) == left


def test_recovered_photos_are_kept_for_good(library, public, go_to):
    game = start(library, 1)
    execute(library.folder, "PRAGMA foreign_keys = ON; DELETE FROM games")
    judge_back(public, game.id)
    go_to(31)
    assert public.games.ids() == {game.id}


def test_erasing_puts_off_no_backup(library):
    start(library, 1, "guest")
    library.tend()
    os.utime(backups(library.folder)[0], (0, 0))
    game = start(library, 2)
    library.erase("guest")
    assert backups(library.folder)[0].stat().st_mtime == 0
    library.tend()
    assert held_anywhere(library.folder / "backups", game.id.encode())


def test_an_export_makes_no_backup(library, tmp_path):
    start(library, 1)
    assert main(["export", str(tmp_path / "all.zip"), "--data", str(library.folder)]) == 0
    assert not backups(library.folder)


def test_a_backup_that_cannot_be_erased_from_is_deleted_or_else_named(library, monkeypatch):
    def refuse(path, **_):
        raise PermissionError

    start(library, 1, "first"), start(library, 2, "second")
    library.tend()
    monkeypatch.setattr(erasing, "connect", lambda path: sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True))
    with monkeypatch.context() as locked:
        locked.setattr(Path, "unlink", refuse)
        with pytest.raises(StorageError, match="except from a backup"):
            library.erase("first")
    with library.database.transaction() as db:
        assert str(backups(library.folder)[0]) in notices(db)[0]
    library.erase("second")
    assert not backups(library.folder) and not library.games.ids()
