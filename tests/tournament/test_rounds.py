"""Pairings, tie-breaks and the events of an afternoon, with no photo."""

import itertools
import random
from collections import Counter
from dataclasses import replace

import networkx
import pypdfium2
import pytest

from referee.common.errors import UsageError
from referee.storage.records import KeptPile
from referee.storage.tournaments import Entrant, Tournament
from referee.tournament.notices import likely_typos
from referee.tournament.rounds.edits import EDITS
from referee.tournament.rounds.pairing import Pairing
from referee.tournament.rounds.papers import boards_pdf, certificates_pdf
from referee.tournament.rounds.state import State
from referee.tournament.standings import CrossTable, Outing

POINTS = {
    "A": (2, 0),
    "B": (0, 2),
    "draw": (1, 1),
    "A-by-forfeit": (2, 0),
    "B-by-forfeit": (0, 2),
    "both-forfeit": (0, 0),
}


def standing(tournament):
    return State(KeptPile("id", "host", "Cup", "", {"rules": "fold-to-fire"}, tournament=tournament))


def begun(system, count, rounds=0):
    return standing(Tournament(str(count), system, tuple(Entrant(f"P{n}") for n in range(count)), rounds, 4, "a4"))


def edited(state, kind, **request):
    return standing(EDITS[kind](state, request)[0])


def played(state, lots, results=tuple(POINTS)):
    *earlier, last = state.tournament.rounds
    last = tuple(match if match.b is None else replace(match, entered=lots.choice(results)) for match in last)
    return standing(replace(state.tournament, rounds=(*earlier, last)))


def pairs_of(*rounds):
    return [frozenset((match.a, match.b)) for matches in rounds for match in matches if match.b is not None]


def can_avoid_a_rematch(here, met, resting):
    graph = networkx.Graph(pair for pair in itertools.combinations(here, 2) if frozenset(pair) not in met)
    graph.add_edges_from(("bye", player) for player in resting if len(here) % 2)
    return 2 * len(networkx.max_weight_matching(graph, maxcardinality=True)) >= len(here)


@pytest.mark.parametrize("count", [*range(2, 14), 16, 23, 35, 64, pytest.param(200, marks=pytest.mark.slow)])
def test_swiss_rounds_with_people_coming_and_going(count):
    lots, state, points = random.Random(count), begun("swiss", count, min(count + 2, 9)), Counter()
    while not state.is_over:
        for entrant in state.tournament.entrants[2:]:
            if lots.random() < 0.06:
                state = edited(state, "presence", player=entrant.name, presence=lots.choice(["left", "sits-out", "in"]))
        if lots.random() < 0.2:
            state = edited(state, "add", player="Late")
        before, number = state.tournament, len(state.rounds) + 1
        here = [n for n, each in enumerate(before.entrants) if not each.has_left and each.sits_out != number]
        byes = Counter(match.a for matches in before.rounds for match in matches if match.b is None)
        resting = [player for player in here if byes[player] == min(byes[each] for each in here)]
        state = played(edited(state, "pair"), lots)
        matches, met = state.tournament.rounds[-1], set(pairs_of(*before.rounds))
        assert sorted(player for m in matches for player in (m.a, m.b) if player is not None) == here
        assert [match.a in resting for match in matches if match.b is None] == [True] * (len(here) % 2)
        assert met.isdisjoint(pairs_of(matches)) or not can_avoid_a_rematch(here, met, resting)
        for match in matches:
            points.update(dict(zip((match.a, match.b), POINTS.get(match.entered, (2, 0)), strict=True)))
        listed = [n for n, each in enumerate(before.entrants) if n in points or not each.has_left]
        assert [line.points for line in state.standings.lines] == sorted((points[n] for n in listed), reverse=True)
        assert all(line.points == points[line.player] for line in state.standings.lines)
    assert len(state.rounds) == state.tournament.planned


def test_swiss_pairs_by_score_and_shares_out_the_start():
    lots, state = random.Random(0), begun("swiss", 32, 5)
    for _ in range(5):
        points, state = state.cross_table.points, edited(state, "pair")
        assert all(points[match.a] == points[match.b] for match in state.tournament.rounds[-1])
        state = played(state, lots, "AB")
    assert set(Counter(match.a for matches in state.tournament.rounds for match in matches).values()) <= {2, 3}


@pytest.mark.parametrize("drop_outs", [False, True])
@pytest.mark.parametrize("count", [2, 3, 4, 5, 8, 11, 20, pytest.param(61, marks=pytest.mark.slow)])
def test_a_round_robin_meets_every_pair_once(count, drop_outs):
    lots, state = random.Random(count), begun("round-robin", count)
    while not state.is_over:
        if drop_outs and count > 4 and len(state.rounds) in (1, 2):
            state = edited(
                state, "presence", player=f"P{len(state.rounds)}", presence=["left", "sits-out"][len(state.rounds) - 1]
            )
        state = played(edited(state, "pair"), lots)
    pairs, staying = (
        pairs_of(*state.tournament.rounds),
        [n for n, e in enumerate(state.tournament.entrants) if not e.has_left],
    )
    assert len(pairs) == len(set(pairs)) and set(pairs) >= set(map(frozenset, itertools.combinations(staying, 2)))
    if not drop_outs:
        starts = Counter(match.a for matches in state.tournament.rounds for match in matches if match.b is not None)
        assert len(state.rounds) == count - 1 + count % 2
        assert all(abs(2 * starts[player] - (count - 1)) <= 3 for player in staying)


@pytest.mark.slow
def test_a_round_robin_of_a_hundred_meets_every_pair_once_though_one_leaves():
    tournament = begun("round-robin", 100).tournament
    while (pairing := Pairing(tournament, [0] * 100, {})).has_more():
        entrants = (replace(tournament.entrants[0], has_left=len(tournament.rounds) > 9), *tournament.entrants[1:])
        tournament = replace(tournament, rounds=(*tournament.rounds, pairing.next_round()), entrants=entrants)
    pairs = pairs_of(*tournament.rounds)
    assert len(pairs) == len(set(pairs)) and len(tournament.rounds) == 99
    assert set(pairs) >= set(map(frozenset, itertools.combinations(range(1, 100), 2)))


@pytest.mark.parametrize("count", [2, 3, 5, 8, 13, 33, 200])
def test_a_knockout_leaves_one_winner(count):
    lots, state = random.Random(count), begun("knockout", count)
    while not state.is_over:
        state = played(edited(state, "pair"), lots, ("A", "B", "B-by-forfeit"))
    assert len(pairs_of(*state.tournament.rounds)) == count - 1 and len(state.rounds) == (count - 1).bit_length()
    assert [(line.place, line.lost) for line in state.standings.lines[:2]] == [(1, 0), (2, 1)]
    assert not any(state.byes(number) for number in range(2, len(state.rounds) + 1))


def test_a_round_must_be_decided_and_a_swap_changes_the_codes():
    state = edited(begun("knockout", 4), "pair")
    one, other = (fixture.names[0] for fixture in state.rounds[0])
    swapped = edited(state, "swap", player=one, other=other)
    assert [each.names[0] for each in swapped.rounds[0]] == [other, one] and not set(swapped.fixtures) & set(
        state.fixtures
    )
    for given, words in (
        (state, "Tables 1 and 2 of round 1 are still out"),
        (played(state, random, ["draw"]), "needs a winner"),
    ):
        with pytest.raises(UsageError, match=words):
            edited(given, "pair")


def test_a_round_robins_byes_score_nothing_and_it_can_end_early():
    state = edited(edited(begun("round-robin", 4), "presence", player="P0", presence="sits-out"), "options", rounds=1)
    state = played(edited(state, "pair"), random, "A")
    assert state.is_over and sorted(line.points for line in state.standings.lines) == [0, 0, 0, 2]


def test_a_knockout_tells_of_a_corrected_winner_and_lets_nobody_sit_out():
    state = edited(played(edited(begun("knockout", 4), "pair"), random, "A"), "pair")
    (alert,) = edited(state, "result", round=1, table=1, result="B").alerts
    assert not state.alerts and alert.startswith(f"{state.rounds[0][0].names[0]} is in round 2")
    with pytest.raises(UsageError, match="forfeit"):
        edited(state, "presence", player="P0", presence="sits-out")


def test_a_swap_tells_of_a_rematch():
    state = edited(played(edited(begun("swiss", 4, 2), "pair"), random, "A"), "pair")
    (winner, loser), top = state.rounds[0][0].names, state.rounds[1][0].names
    other = top[top[0] == winner]
    assert EDITS["swap"](state, {"player": other, "other": loser})[1].count("again: it is a rematch") == 2


# The Swiss cross-table of Mario Held's Exercises in Tie-Breaking (FIDE Technical Commission, 2024), and the Buchholz
# scores of its exercises 1 to 4, as two open-source libraries quote them. Each cell is our points and the opponent;
# b is a bye, f a forfeit and a an absence. Chess counts half of our points.
FIDE = """
2:9 1:13 1:2 2:15 1:4;   2:10 2:7 1:1 2:16 1:3;  1:11 2:6 2:8 1:4 1:2;    2:12 1:b 2:13 1:3 1:1;
0:13 0:15 2:11 1:7 2:10; 0:14 0:3 2:b 2:10 2:8;  2:15 0:2 0:16 1:5 0:11;  1:16 2:14 0:3 2:13 0:6;
0:1 0:10 1:b 0:f 2:b;    0:2 2:9 0:15 0:6 0:5;   1:3 0:16 0:5 2:f 2:7;    0:4 2:b 2:f 0:a 0:a;
2:5 1:1 0:4 0:8 0:14;    2:6 0:8 0:f 0:a 2:13;   0:7 2:5 2:10 0:1 0:16;   1:8 2:11 2:7 0:2 2:15
"""
BUCHHOLZ = {1: 12.5, 2: 13, 3: 15.5, 4: 15, 5: 8.5, 8: 13.5, 11: 13.5, 16: 12.5}


def test_buchholz_is_that_of_a_published_example():
    def outing(cell):
        points, other = cell.split(":")
        kind = {"b": "bye", "f": "forfeit", "a": "absent"}.get(other, "played")
        return Outing(kind, int(points), int(other) - 1 if kind == "played" else None)

    table = CrossTable([list(map(outing, row.split())) for row in FIDE.split(";")])
    assert {player: table.buchholz(player - 1) / 2 for player in BUCHHOLZ} == BUCHHOLZ
    assert table.sonneborn_berger(1) / 2 == 1 + 1.5 + 3.5 / 2 + 3.5 + 3.5 / 2


def entered(state, results):
    """Enter each table's result: the name of its winner, with a ! if by forfeit, or else a draw."""
    for each in state.rounds[-1]:
        said = results.get("".join(sorted(each.names)), "")
        result = f"{'AB'[each.names.index(said[0])]}{'-by-forfeit' * ('!' in said)}" if said else "draw"
        state = edited(state, "result", table=each.table, result=result)
    return state


def round_robin(names, results, rounds=0):
    state = standing(Tournament("0", "round-robin", tuple(map(Entrant, names)), rounds, 4, "a4"))
    while not state.is_over:
        state = entered(edited(state, "pair"), results)
    return state.standings.lines


def test_in_a_round_robin_a_forfeit_is_a_game_against_that_opponent():
    first, second, *_ = round_robin("WXYZ", {"WZ": "W!", "XY": "X", "YZ": "Y"})
    assert [(line.name, line.details["Sonneborn-Berger"]) for line in (first, second)] == [("X", 5.5), ("W", 4.5)]


def test_direct_encounter_is_applied_again_to_those_who_are_still_level():
    # A and B took as much from the four who are level, and so did C and D. B has the better Sonneborn-Berger.
    won = {0: [1, 2], 1: [2, 3], 2: [3, 4], 3: [0, 4]}
    outings = [[Outing("played", 2 * (b in won.get(a, ())), b) for b in range(5) if b != a] for a in range(5)]
    merits = CrossTable(outings, is_swiss=False).by_encounters
    assert sorted(range(4), key=merits.__getitem__, reverse=True) == [0, 1, 2, 3] and len(set(merits.values())) == 5


def test_players_who_have_not_all_met_are_parted_only_by_a_lead_that_no_missing_game_could_undo():
    beat_both = [[Outing("played", 2, 1), Outing("played", 2, 2)]] + [[Outing("played", 0, 0), Outing("bye", 4)]] * 2
    merits = CrossTable(beat_both, is_swiss=False).by_encounters
    assert merits[0] > merits[1] == merits[2]
    beat_one = [[Outing("played", 2, 1)], [Outing("played", 0, 0), Outing("bye", 2)], [Outing("bye", 2)]]
    assert set(CrossTable(beat_one, is_swiss=False).by_encounters.values()) == {()}


def test_a_bye_counts_once_its_round_is_in_and_a_latecomer_gets_none():
    state = edited(begun("swiss", 5, 3), "pair")
    state = edited(state, "result", table=1, result="draw")
    assert state.standings.lines[0].points == 1
    state = edited(state, "result", table=2, result="draw")
    assert state.standings.leaders == state.byes(1)
    state = edited(edited(edited(state, "add", player="Late"), "add", player="Later"), "pair")
    assert state.byes(2)[0].startswith("P") and state.byes(2) != state.byes(1)


def test_a_tournament_can_finish_when_the_bell_goes_and_be_resumed():
    state = edited(begun("swiss", 4, 3), "pair")
    with pytest.raises(UsageError, match="has a result"):
        edited(state, "finish")
    state = edited(played(state, random, "A"), "pair")
    assert len(edited(state, "finish").rounds) == 1
    assert "resume and pair it again" in EDITS["finish"](state, {})[1]
    assert edited(edited(edited(state, "finish"), "resume"), "pair").fixtures.keys() == state.fixtures.keys()
    state = edited(edited(state, "result", table=1, result="A"), "finish")
    assert state.is_over and state.headline == f"{state.rounds[1][0].names[0]} wins."
    with pytest.raises(UsageError, match="Resume"):
        edited(state, "pair")
    assert edited(state, "resume").headline == "Table 2 of round 2 is still out."


def test_a_bye_counts_for_nothing_in_a_round_that_the_bell_cut_short():
    state = edited(edited(edited(begun("swiss", 5, 3), "pair"), "result", table=1, result="draw"), "finish")
    assert sorted(state.standings.leaders) == sorted(state.rounds[0][0].names)
    assert edited(state, "result", table=2, result="draw").standings.leaders == state.byes(1)


def test_a_finalist_who_has_left_is_second_and_a_knockout_speaks_of_rounds():
    state = played(edited(played(edited(begun("knockout", 8), "pair"), random, "A"), "pair"), random, "A")
    stays, goes = (each.names[0] for each in state.rounds[-1])
    state = edited(state, "presence", player=goes, presence="left")
    assert state.headline == f"{stays} wins." and state.standings.columns == ("Place", "Player", "Reached")
    assert state.standings.rows[:2] == [("1", stays, "Winner"), ("2", f"{goes} (left)", "Semi-final")]
    assert [row[::2] for row in state.standings.rows[3:5]] == [("3", "Semi-final"), ("5", "Quarter-final")]
    with pypdfium2.PdfDocument(certificates_pdf(state)) as pages:
        said = " ".join(page.get_textpage().get_text_bounded() for page in pages)
    assert "Won the knockout" in said and "Reached the quarter-final" in said and "point" not in said


def test_a_drawn_knockout_match_is_played_off_on_a_board_of_its_own():
    drawn = edited(
        edited(edited(begun("knockout", 4), "pair"), "result", table=1, result="A"), "result", table=2, result="draw"
    )
    state = edited(drawn, "play-off")
    assert [each.code in drawn.fixtures for each in state.rounds[0]] == [True, False]
    assert [each.table for each in state.out] == [2] and len(pypdfium2.PdfDocument(boards_pdf(state))) == 1


def test_a_likely_typo_in_a_pile_is_pointed_out():
    games = {"Charlotte": 3, "Charlote": 1, "Anna": 2, "Anne": 2, "Sam B": 2, "Sam C": 1}
    assert list(likely_typos(games)) == ['"Charlote" is in one game only. Is it a typo for "Charlotte"?']
