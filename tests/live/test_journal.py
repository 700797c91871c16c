"""Nothing is lost to a kill, a full disk or a lost camera."""

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from referee import vision
from referee.common.errors import NewerFormatError, StorageError, UsageError
from referee.game.corrections import Drop, Join, Keep, Overrule, Restore
from referee.live.capture.frames import Outage
from referee.photo.reading import Hints
from referee.service.arguments import make_options
from referee.service.edits import ShapeCount
from referee.service.games import RuledGame
from referee.service.library import Library, with_settings
from referee.service.live import decisions
from referee.service.live.journal import read_state
from referee.service.live.keeping import Keeper
from referee.storage.database import Database
from referee.storage.journals import Journal
from referee.storage.preconditions import UNCONDITIONAL
from referee.web.live.decisions import take_decision
from referee.web.live.tables import TableSlot
from referee.web.pictures import picture
from tests.game.builders import maybe, square
from tests.live.desk import OTHER_SHAPES, Desk, ready

pytestmark = pytest.mark.slow

VERSION_1 = Path(__file__).with_name("journal-version-1.zip")  # a1 hit, b1 was called void, and A's dot waits


@pytest.fixture
def journal(tmp_path):
    return Journal(Database(tmp_path), "table")


def execute(journal, statement):
    with journal.database.transaction(writing=True) as db:
        return db.execute(statement).fetchall()


def test_every_event_is_on_disk_before_it_is_announced(journal):
    desk, on_disk = Desk(journal=journal), []

    def announce(event):
        on_disk.append(event["message"] in [each["message"] for each in journal.read()[0].events])

    desk.setting = replace(desk.setting, announce=announce)
    desk.restart().show().shoot("A", "B1")
    assert on_disk == [True] * 3


def test_a_game_resumes_after_a_kill_with_its_calls_and_its_waiting_dot(journal):
    desk = ready(journal=journal, names={"red": "Ben"}).shoot("A", "B1").shoot("B", "A1")
    desk.table.decide(partial(decisions.correct, command=Overrule("b1", "void")))
    desk.dot("A", "B2").wave().told()
    desk.turn_degrees = 170
    assert desk.restart().press().show().told() == ["resumed", "shot a2 hit", "end"]
    verdict = desk.last[-1]["verdict"]
    assert [shot["ruling"] for shot in verdict["shots"]] == ["hit", "void", "hit"]
    assert verdict["players"][1]["name"] == "Ben"


def test_a_journal_of_version_1_resumes(tmp_path):
    (tmp_path / "live").mkdir()
    shutil.copy(VERSION_1, tmp_path / "live" / "table.zip")
    desk = (
        Desk(journal=Journal(Database(tmp_path), "table")).dot("A", "B1").dot("B", "A1").dot("A", "B2").press().show()
    )
    assert desk.told() == ["resumed", "shot a2 hit", "end"]
    assert [shot["ruling"] for shot in desk.last[-1]["verdict"]["shots"]] == ["hit", "void", "hit"]


def test_a_journal_keeps_the_house_rule_the_count_and_the_answers(journal):
    desk = Desk(journal=journal, hints=Hints(shapes_each=2))
    desk.setting = replace(desk.setting, options=make_options("fold-to-fire", None, "mirror", False, touch=True))
    desk.restart().show().table.decide(partial(decisions.correct, command=Keep("A1")))
    game = read_state(journal)[0].game
    assert (game.options.agreement.touch, game.shapes_each, game.options.corrections.kept) == (True, 2, ("A1",))


def test_doubtful_ink_does_not_keep_a_won_game_open_and_the_players_can_settle_it(monkeypatch):
    read = vision.read

    def doubting(*given):
        reading = read(*given)
        return replace(reading, maybe_shapes=(maybe(1, square("A3", (30, 30), 8), 0.3),))

    monkeypatch.setattr(vision, "read", doubting)
    desk = ready().shoot("A", "B1").shoot("B", "A1", 25).shoot("A", "B2")
    assert (desk.told()[-1], desk.last[-1]["verdict"]["question"]) == ("end", None)
    desk.table.decide(partial(decisions.correct, command=Drop("maybe1")))
    assert desk.game.analysis.judgement.certain
    desk.table.decide(partial(decisions.correct, command=Restore("maybe1")))
    desk.table.decide(partial(decisions.correct, command=Keep("maybe1")))
    assert (desk.game.analysis.judgement.certain, len(desk.game.analysis.judgement.state.standing("A"))) == (True, 3)
    desk.table.decide(partial(decisions.correct, command=Join(("A1", "A3"))))
    assert len(desk.game.analysis.judgement.state.standing("A")) == 2


def test_the_number_of_shapes_is_held_against_a_live_game():
    assert "count-differs" in [warning.code for warning in ready(hints=Hints(shapes_each=3)).game.analysis.warnings]


def test_a_shot_that_cannot_be_saved_is_called_once_it_can(journal):
    desk = ready(journal=journal).dot("A", "B1").wave()
    desk.told()
    execute(journal, "CREATE TRIGGER full BEFORE INSERT ON journals BEGIN SELECT RAISE(FAIL, 'disk full'); END")
    with pytest.raises(StorageError, match="data folder"):
        desk.fold()
    assert desk.told() == []
    execute(journal, "DROP TRIGGER full")
    assert desk.wave().told() == ["shot a1 hit"]


def test_a_damaged_journal_is_set_aside_and_a_newer_one_is_left_alone(journal):
    ready(journal=journal)
    execute(journal, "UPDATE journals SET record = substr(record, 1, 500)")
    assert Desk(journal=journal).told() == ["warning"]
    assert execute(journal, "SELECT name, length(record) FROM journals") == [("table damaged", 500)]
    execute(journal, """UPDATE journals SET name = 'table', record = '{"version": 99}'""")
    with pytest.raises(NewerFormatError):
        Desk(journal=journal)
    assert execute(journal, "SELECT name FROM journals") == [("table",)]


def test_play_goes_on_after_the_camera_was_unplugged():
    desk = ready()
    desk.table.see(Outage("The picture has stopped."))
    desk.t += 60
    assert desk.dot("A", "B1").press().show().told() == ["camera-lost", "camera-back", "shot a1 hit"]


def test_a_game_is_kept_from_its_first_shot_in_its_order_and_follows_a_later_call(tmp_path):
    library = Library(tmp_path)
    desk = ready(keeper=Keeper(library, "host")).shoot("B", "A1").shoot("A", "B1", 25)
    assert [entry.summary.state for entry in library.games.listings(None)] == ["in-progress"]
    desk.shoot("B", "A2")
    ruled = RuledGame.of(library.games.load(desk.game.id, None))
    assert ruled.analysis.ordered
    assert ruled.analysis.judgement.rulings == desk.game.analysis.judgement.rulings
    assert picture(ruled, library.reader(desk.game.id, ruled.game.settings).load, "b2-mark.jpg")[:2] == b"\xff\xd8"
    desk.table.decide(partial(decisions.correct, command=Drop("b2")))
    assert [entry.summary.state for entry in library.games.listings(None)] == ["in-progress"]
    assert len(list((tmp_path / "photos" / desk.game.id).iterdir())) == 1


def finished(library, **setting):
    return ready(keeper=Keeper(library, "host"), **setting).shoot("B", "A1").shoot("A", "B1", 25).shoot("B", "A2")


def test_a_later_call_at_the_table_wipes_no_correction_of_the_kept_game(tmp_path):
    desk = finished(library := Library(tmp_path))
    edit = partial(library.change, desk.game.id, None, UNCONDITIONAL)
    edit(partial(library.corrected, correction=Overrule("a1", "void")))
    edit(partial(with_settings, changes={"names": {"B": "Ben"}}))
    desk.table.decide(partial(decisions.correct, command=Overrule("b1", "hit")))
    kept = library.games.load(desk.game.id, None)
    assert (kept.step.corrections.calls, kept.settings.names) == ({"a1": "void", "b1": "hit"}, {"b": "Ben"})
    assert (desk.game.options.corrections, desk.game.analysis.players.names["B"]) == (kept.step.corrections, "Ben")


def test_play_goes_on_at_the_table_after_an_overrule_on_the_games_own_page(tmp_path):
    desk = finished(library := Library(tmp_path))
    edit = partial(library.change, desk.game.id, None, UNCONDITIONAL)
    desk.told()
    edit(partial(library.corrected, correction=Overrule("b2", "miss")))
    assert desk.shoot("A", "B1").shoot("B", "A1", 25).told()[:2] == ["corrected", "outcome"]
    kept = library.games.load(desk.game.id, None)
    assert RuledGame.of(kept).analysis.judgement.rulings == desk.game.analysis.judgement.rulings
    assert (kept.depth, len(kept.step.observation.reading.shots)) == (2, 5)
    edit(partial(library.corrected, correction=ShapeCount(2)))  # which reads the scan, in millimetres of its own
    assert desk.shoot("A", "B2").told()[-2:] == ["shot a3 hit", "end"]
    assert desk.game.analysis.ordered and library.games.listings(None)[0].summary.state == "won"


def test_the_next_pairs_names_and_rules_are_not_the_last_pairs(tmp_path):
    desk = finished(library := Library(tmp_path), names={"A": "Ana", "B": "Ben"})
    last = desk.game.id
    take_decision(TableSlot(desk.table), {"kind": "settings", "changes": {"rules": "foldshot", "names": {"A": "Cy"}}})
    settings = library.games.load(last, None).settings
    assert (settings.rules, settings.names) == ("fold-to-fire", {"a": "Ana", "b": "Ben"})
    options = desk.fresh_sheet(OTHER_SHAPES).wave(1.5).game.options
    assert (desk.game.id != last, options.agreement.rules.name, options.names) == (True, "foldshot", {})


def test_a_game_that_was_joined_under_way_is_kept(tmp_path):
    desk = Desk(keeper=Keeper(library := Library(tmp_path), "host")).dot("B", "A1").dot("A", "B1", 25).press().show()
    desk.table.close()
    assert [entry.summary.state for entry in library.games.listings(None)] == ["in-progress"]


def test_undo_on_the_games_own_page_takes_back_no_run_of_shots(tmp_path):
    desk = ready(keeper=Keeper(library := Library(tmp_path), "host")).shoot("A", "B1")
    desk.table.decide(partial(decisions.correct, command=Overrule("a1", "miss")))
    assert library.games.load(desk.game.id, None).can_undo
    with pytest.raises(UsageError, match="Drop the one"):
        library.change(desk.shoot("B", "A1").game.id, None, UNCONDITIONAL, library.undone)
