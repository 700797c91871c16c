"""The right person and the right result, whatever is done to a kept pile."""

from dataclasses import replace

import pytest

from referee import vision
from referee.common.errors import StaleError
from referee.game.printed import BoardCode
from referee.service import edits
from referee.storage.games import GameStore
from referee.storage.preconditions import UNCONDITIONAL, Preconditions
from referee.tournament import scorer
from referee.tournament.adding import add_sheet
from referee.web.pile.documents import pile_dict
from tests.storage.keeping import NO_GAME, photo, pile_of, points, read


def test_one_sheet_counts_once_whichever_photos_are_chosen(piles):
    pile = pile_of(piles, 1)
    add_sheet(piles, pile, "Ana-top vs Pupil1 (2).png", photo(1, take=1), None)
    for sheet in piles.records.revisions(pile):
        piles.change_sheet(pile, None, UNCONDITIONAL, sheet, {"use": True})
        assert points(piles, pile)["Ana"] == 2
    piles.change_sheet(pile, None, UNCONDITIONAL, sheet, {"distinct": True})
    assert points(piles, pile)["Ana"] == 4


@pytest.mark.parametrize(
    "edits_made",
    [
        [{"swap": True}],
        [{"names": ["Pupil1", "Ana"]}],
        [{"names": [None, "Pupil 1"]}, {"swap": True}],
        [{"names": names} for names in ([None, ""], ["Pupil1", None], [None, "A"], [None, "Ana"])],
    ],
)
def test_an_entered_win_stays_with_its_winner(piles, edits_made):
    (sheet,) = piles.records.revisions(pile := pile_of(piles, 1))
    for changes in ({"result": "half:B"}, *edits_made):
        piles.change_sheet(pile, None, UNCONDITIONAL, sheet, changes)
    assert sorted(points(piles, pile).items())[0] == ("Ana", 0)
    assert pile_dict(piles.score(pile, None), None)["sheets"][0]["result"] == "half:A"


def test_a_bad_next_photo_spoils_no_result(library, piles):
    (sheet,) = piles.records.revisions(pile := pile_of(piles, 1))
    library.change(sheet, None, UNCONDITIONAL, lambda game: library.with_photo(game, photo(NO_GAME), edits.add_turn))
    assert points(piles, pile)["Ana"] == 2


def test_a_stale_change_of_rules_is_refused(piles):
    seen = Preconditions(piles.records.revision(pile := pile_of(piles, 1)))
    piles.change(pile, None, seen, {"rules": "foldshot"})
    with pytest.raises(StaleError):
        piles.change(pile, None, seen, {"rules": "foldshot-digital"})


def test_ctrl_c_during_a_change_of_rules_changes_nothing(library, piles, monkeypatch):
    pile, save, saved = pile_of(piles, 1, 2), GameStore.save_header, []

    def interrupted(self, game):
        if saved:
            raise KeyboardInterrupt
        saved.append(save(self, game))

    monkeypatch.setattr(GameStore, "save_header", interrupted)
    with pytest.raises(KeyboardInterrupt):
        piles.change(pile, None, UNCONDITIONAL, {"rules": "foldshot"})
    assert {library.games.load(game, None).settings.rules for game in library.games.ids()} == {"fold-to-fire"}
    assert piles.records.load(pile, None).settings == {}


def test_whose_rules_hold_on_a_board_with_a_code_is_said(piles, monkeypatch):
    pile = pile_of(piles, 1)
    monkeypatch.setattr(vision, "read", lambda *given: replace(read(*given), code=BoardCode("foldshot", "a4")))
    add_sheet(piles, pile, "board.png", photo(2), None)
    for rules, words, sets in (
        (None, "so that is used", 2),
        ("fold-to-fire", "are used instead", 1),
        (None, "so that", 2),
    ):
        piles.change(pile, None, UNCONDITIONAL, {"rules": rules})
        scored = piles.score(pile, None).pile
        assert words in scored.alerts[0] and len(scored.rules) == sets


def test_typing_a_name_rules_on_one_game_and_sends_one_sheet(piles, monkeypatch):
    pile = pile_of(piles, *range(12))
    seen, ruled, rule = piles.score(pile, None), [], scorer.Play.of
    monkeypatch.setattr(scorer.Play, "of", lambda analysis: ruled.append(analysis) or rule(analysis))
    monkeypatch.setattr("referee.tournament.matching._candidates", None)
    piles.change_sheet(pile, None, Preconditions(seen.revision), seen.rows[3].sheet.id, {"names": ["Zoë", None]})
    assert (len(pile_dict(piles.score(pile, None), seen.revision)["sheets"]), len(ruled)) == (1, 1)


def test_a_removed_sheet_that_is_added_again_comes_back_once_and_under_the_piles_rules(library, piles):
    (sheet,) = piles.records.revisions(pile := pile_of(piles, 1))
    piles.remove_sheet(pile, None, sheet)
    piles.change(pile, None, UNCONDITIONAL, {"touch": True})
    add_sheet(piles, pile, "again.png", photo(1), None)
    assert (library.bin.contents(None), points(piles, pile)["Ana"]) == ([], 2)
    assert library.games.load(sheet, None).settings.touch


def test_a_chosen_photo_takes_the_names_of_its_twin(piles):
    add_sheet(piles, pile := pile_of(piles, 1), "copy.png", photo(1, take=1), None)
    piles.change_sheet(pile, None, UNCONDITIONAL, list(piles.records.revisions(pile))[1], {"use": True})
    assert points(piles, pile) == {"Ana": 2, "Pupil1": 0}


def test_names_merge_unless_the_same_one_was_changed_unseen(piles):
    (sheet,) = piles.records.revisions(pile := pile_of(piles, 1))
    stale, seen = Preconditions(piles.records.revision(pile)), [["Ana"], ["Pupil1"]]
    for names in (["Cy", None], [None, "Di"]):
        piles.change_sheet(pile, None, stale, sheet, {"names": names, "seen": seen})
    with pytest.raises(StaleError, match="Cy"):
        piles.change_sheet(pile, None, stale, sheet, {"names": ["Ed", None], "seen": seen})
    assert points(piles, pile) == {"Cy": 2, "Di": 0}
