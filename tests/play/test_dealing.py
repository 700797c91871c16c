"""Dealt boards: legal for any seed, angle and count, even, and the same for good."""

import hashlib
import json
import math
import unicodedata
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import example, given, settings
from hypothesis import strategies as st

from referee.common.errors import UsageError
from referee.game.board import PLAYERS, Blot, Shot, opponent
from referee.game.geometry import polygons
from referee.game.kinds import kind_of
from referee.game.margin import margin_mm
from referee.game.paper import A4_MM, LETTER_MM
from referee.game.printed import LEVELS, PAPERS_MM
from referee.game.rules import FOLD_TO_FIRE, FOLDSHOT, RULE_SETS
from referee.game.setup import setup_faults
from referee.game.zones import no_play_zones, void_shots
from referee.play.aim import edge_distances_mm, playable_half
from referee.play.dealing import deal
from referee.play.fairness import rate_halves
from referee.play.lots import Lots, heading
from referee.play.seeds import new_seed, plain_seed
from referee.play.series import deal_series

KEPT = json.loads(Path(__file__).with_name("generator-1.json").read_text(encoding="utf-8"))


def digest(dealt) -> str:
    fold = dealt.board.fold
    shapes = [(shape.id, shape.outline_mm) for shape in dealt.board.shapes]
    return hashlib.sha256(json.dumps([fold.start_mm, fold.end_mm, shapes]).encode()).hexdigest()[:16]


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(
    seed=st.text(min_size=1).filter(str.strip),
    rules=st.sampled_from([FOLD_TO_FIRE, FOLD_TO_FIRE, FOLDSHOT]),
    count=st.integers(2, 12),
    paper_mm=st.sampled_from([A4_MM, LETTER_MM]),
    level=st.sampled_from(LEVELS),
    angle=st.none() | st.floats(-360, 360),
)
@example(seed="crowded", rules=FOLD_TO_FIRE, count=12, paper_mm=LETTER_MM, level="easy", angle=23.0)
@example(seed="tiny", rules=FOLD_TO_FIRE, count=12, paper_mm=A4_MM, level="hard", angle=135.0)
def test_shapes_touch_nothing_and_each_can_be_hit_from_a_legal_dot(seed, rules, count, paper_mm, level, angle):
    board = deal(seed, rules, count, paper_mm, level, None if rules.level_fold else angle).board
    fold, regions = board.fold, polygons([shape.outline_mm for shape in board.shapes])
    frame = shapely.Polygon(board.area_mm)
    zones = polygons(no_play_zones(board.area_mm, fold))
    barriers = shapely.union_all([*zones, frame.exterior, shapely.LineString([fold.start_mm, fold.end_mm])])
    assert abs(fold.offset_mm((paper_mm[0] / 2, paper_mm[1] / 2))) < 0.01
    assert [shape.owner for shape in board.shapes] == ["A"] * count + ["B"] * count
    assert min(first.distance(second) for first, second in combinations(regions, 2)) > 4.9
    assert shapely.distance(regions, barriers).min() > 3.9
    for shape, region in zip(board.shapes, regions, strict=True):
        dot = Blot.disc(fold.mirror(shapely.maximum_inscribed_circle(region, 0.2).coords[0]), 1.0)
        shot = Shot("x1", opponent(shape.owner), dot, Blot.disc(fold.mirror(dot.centre_mm), 1.0))
        assert fold.half(dot.centre_mm) == shot.by
        assert frame.contains(shapely.Polygon(dot.edge_mm))
        assert void_shots(board, (shot,)) == [False]
        assert margin_mm(shot.mark, shape, rules) > 0.5
    kinds = {shape.id: kind_of(shape.outline_mm) for shape in board.shapes}
    assert list(setup_faults(board, kinds, rules, {"A": "A", "B": "B"})) == []


@pytest.mark.parametrize("kept", KEPT["boards"], ids=lambda kept: kept["digest"])
def test_a_seed_deals_the_board_that_generator_1_always_has(kept):
    rules, paper_mm = RULE_SETS[kept["rules"]], PAPERS_MM[kept["paper"]]
    dealt = deal(kept["seed"], rules, kept["shapes"], paper_mm, kept["level"], kept["angle"])
    assert (digest(dealt), dict(dealt.shots_to_clear)) == (kept["digest"], kept["shots_to_clear"])


def test_a_series_rises_in_difficulty_and_keeps_its_order():
    series = deal_series("Class 4b", FOLD_TO_FIRE, 3, A4_MM)
    ratings = [dealt.rating for dealt in series]
    assert ratings == sorted(ratings) and ratings[-1] > 1.3 * ratings[0]
    assert (series[0].level, series[12].level, series[-1].level) == LEVELS
    assert [dealt.seed for dealt in series] == KEPT["series"]


def test_fold_to_fire_deals_one_varied_set_twice_and_foldshot_one_shape():
    varied, uniform = (deal("sets", rules, 7, A4_MM) for rules in (FOLD_TO_FIRE, FOLDSHOT))

    def sets(dealt):
        halves = ([s.outline_mm for s in dealt.board.shapes if s.owner == player] for player in PLAYERS)
        return [sorted((kind_of(ring).name, round(shapely.Polygon(ring).area)) for ring in half) for half in halves]

    first, second = sets(varied)
    assert first == second and len({kind for kind, _ in first}) == len({area for _, area in first}) == 7
    assert len({shape for half in sets(uniform) for shape in half}) == 1
    assert uniform.board.fold.start_mm[1] == uniform.board.fold.end_mm[1]


def test_the_halves_are_still_even_under_other_luck():
    gaps = []
    for seed in range(12):
        board = deal(str(seed), FOLDSHOT, 3, A4_MM, "hard").board
        regions = polygons([shape.outline_mm for shape in board.shapes])
        centres = shapely.get_coordinates(shapely.centroid(regions)).reshape(2, 3, 2)
        halves = (playable_half(board.area_mm, board.fold, player) for player in PLAYERS)
        edges = np.array([edge_distances_mm(half, places) for half, places in zip(halves, centres, strict=True)])
        widths = 2 * np.sqrt(shapely.area(regions[:3]) / np.pi)
        first, second = rate_halves(Lots("other luck"), FOLDSHOT, widths, centres, edges)
        gaps.append(abs(first / second - 1))
    assert np.mean(gaps) < 0.025


def test_the_rating_follows_the_advice_on_edges_and_groups():
    lone, grouped = [(0, 0), (90, 0), (180, 0)], [(0, 0), (18, 0), (36, 0)]
    centres, edges = np.array([lone, grouped, lone], float), np.array([[55] * 3, [55] * 3, [10] * 3], float)
    in_middle, in_group, by_edge = rate_halves(Lots("advice"), FOLD_TO_FIRE, np.full(3, 12.0), centres, edges)
    assert in_middle > 1.1 * max(in_group, by_edge)


def test_a_seed_gives_one_board_however_it_is_typed_and_so_does_its_key():
    seed = "Zoë’s 教室"
    spellings = (seed, f"  {unicodedata.normalize('NFD', seed)}\n", seed.replace(" ", "\xa0 "), plain_seed(seed))
    assert len({digest(deal(text, FOLD_TO_FIRE, 2, A4_MM)) for text in spellings}) == 1
    assert digest(deal("Zoe’s 教室", FOLD_TO_FIRE, 2, A4_MM)) != digest(deal(seed, FOLD_TO_FIRE, 2, A4_MM))
    assert plain_seed(fresh := new_seed()) == fresh


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        (("x", FOLD_TO_FIRE, 13, A4_MM), "fits 2 to 12 shapes"),
        (("x", FOLD_TO_FIRE, 1, A4_MM), "fits 2 to 12 shapes"),
        (("x", FOLD_TO_FIRE, 12, (90, 130)), "do not fit"),
        (("x", FOLDSHOT, 4, A4_MM, "easy", 30), "the fold is level"),
        (("x", FOLD_TO_FIRE, 4, A4_MM, "easy", math.nan), "number of degrees"),
        ((" ", FOLD_TO_FIRE, 4, A4_MM), "seed is empty"),
        (("x" * 1001, FOLD_TO_FIRE, 4, A4_MM), "up to 1000 characters"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(request_, words):
    with pytest.raises(UsageError, match=words):
        deal(*request_)


def test_headings_agree_with_the_standard_library():
    for degrees in np.linspace(-400, 400, 161).tolist():
        turn = math.radians(degrees)
        assert heading(degrees) == pytest.approx((math.cos(turn), math.sin(turn)), abs=1e-14)
