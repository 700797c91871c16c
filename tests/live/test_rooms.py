"""Light that moves, ink that is no shot, and a referee that says when it cannot see."""

import itertools

import cv2
import numpy as np
import pytest

from calibration.film import film
from referee.service.live import decisions
from tests.live.desk import PAPER, SHAPES, SKIN, Desk, mirrored, ready

pytestmark = pytest.mark.slow

BLANK = (220, 115)


class Lit(Desk):
    def __init__(self, gain):
        self.gain = gain
        super().__init__()

    def film(self, pixels, seconds):
        for _ in range(round(seconds * 10)):
            super().film(np.clip(pixels * self.gain(self.t), 0, 255).astype(np.uint8), 0.1)
        return self


def flicker(t):
    return (0.85 + 0.15 * np.sin(np.arange(960) / 40 + 17 * t))[:, None, None].astype(np.float32)


def hunting(t):
    return (0.85 * (1 + 0.14 * np.sin(2 * t) * np.array([1, 0, -1]))).astype(np.float32)


@pytest.mark.parametrize("gain", [flicker, hunting])
def test_a_game_is_followed_under_light_that_moves(gain):
    desk = Lit(gain).show().shoot("A", "B1").shoot("B", (60, 110))
    assert desk.told() == ["ready", "dot A", "shot a1 hit", "dot B", "shot b1 miss"]


def test_a_half_that_falls_open_on_a_pale_table_is_read_once_it_lies_flat(monkeypatch):
    monkeypatch.setattr("tests.live.desk.WOOD", table := (185, 190, 195))
    desk, lying = ready(), ready()
    lying.dot("A", "B1").wave().fold()
    desk.dot("A", "B1").wave().show_folded().press()
    half = desk.sheet.shape[1] // 2
    for width in range(half - 240, half, 40):
        swung = np.full_like(desk.sheet, table)
        swung[:, :half], swung[:, half : half + width] = (
            desk.sheet[:, :half],
            cv2.resize(desk.sheet[:, half:], (width, len(swung))),
        )
        desk.show(0.1, swung)
    assert desk.show().told() == lying.told()
    assert desk.last[-1]["shot"]["mark_px"] == pytest.approx(lying.last[-1]["shot"]["mark_px"], abs=1)


def test_ink_that_comes_out_of_a_shadow_is_not_new():
    shade = np.ones((960, 1280, 1), np.float32)
    shade[:, :150] = 0.3
    desk = Lit(lambda t: shade).ring("A", (6, 100), 1.4, 0).show()
    shade[:] = 1
    assert desk.wave().shoot("A", "B1").told() == ["ready", "dot A", "shot a1 hit"]


def test_a_sheet_that_is_turned_face_down_fires_nothing_and_is_told_of():
    desk = ready().dot("A", "B1").wave()
    desk.show_folded().show(8, np.full_like(desk.sheet, PAPER)).show_folded().show()
    assert desk.told() == ["dot A", "no-view", "fold-unsure", "view-back"]
    assert (desk.last[1]["reason"], desk.table.standing.blind) == ("blank", None)
    assert desk.fold().told() == ["shot a1 hit"]


def test_a_glimpse_of_the_back_fires_nothing():
    desk = ready().dot("A", "B1").wave()
    desk.show_folded().show(0.4, np.full_like(desk.sheet, PAPER)).show_folded().show()
    assert desk.told() == ["dot A", "fold-unsure"]


def test_a_back_that_has_been_drawn_on_fires_nothing():
    desk = ready().dot("A", "B1").wave()
    back = cv2.circle(np.full_like(desk.sheet, PAPER), (700, 600), 200, (60, 60, 60), 8)
    desk.show_folded().show(2, back).show_folded().show()
    assert desk.told() == ["dot A", "fold-unsure"]


def test_a_long_fold_stands_though_the_sheet_then_looks_blank():
    desk = ready().dot("A", "B1").wave().show_folded().show_folded().show_folded()
    assert desk.show(0.4, np.full_like(desk.sheet, PAPER)).show().told() == ["dot A", "shot a1 hit"]


def test_a_reply_shows_that_the_sheet_was_folded_while_it_was_away():
    desk = ready().dot("A", "B1").wave()
    for shift in range(200, 1000, 60):
        desk.show(0.1, np.roll(desk.sheet, shift, 0))
    assert desk.show().dot("B", "A1").wave().told() == ["dot A", "shot a1 hit", "dot B"]


def test_a_number_beside_a_dot_is_no_dot():
    desk, (x, y) = ready().shoot("A", BLANK), mirrored(BLANK)
    desk.line((x + 4, y - 0.8), (x + 4, y + 0.8), (150, 60, 30), 1.1)
    assert desk.wave().shoot("B", "A1").told() == ["dot A", "shot a1 miss", "dot B", "shot b1 hit"]


def test_a_frame_that_sticks_shows_no_foul():
    desk = ready().shoot("A", BLANK)
    tip = cv2.circle(desk.sheet.copy(), (300, 700), 9, (150, 60, 30), -1)
    assert desk.wave(0).show(0.4, tip).wave().told() == ["dot A", "shot a1 miss"]


ENDINGS = {
    "paused": lambda desk: desk.table.pause(paused=True),
    "folded": lambda desk: desk.show_folded(),
    "dark": lambda desk: desk.film(desk.picture() * 0, 5),
    "covered": lambda desk: desk.show(6, cv2.rectangle(desk.sheet.copy(), (300, 900), (1500, 1260), SKIN, -1)),
}


@pytest.mark.parametrize("ending", [None, *ENDINGS])
def test_an_unfinished_game_is_certain_only_if_its_end_was_seen(ending):
    desk = ready().shoot("A", "B1").show(4)
    ENDINGS.get(ending, id)(desk)
    desk.table.close()
    assert desk.events[-1]["verdict"]["outcome"]["certain"] == (ending is None)


def test_a_game_that_ends_out_of_sight_is_not_certain():
    desk = ready().shoot("A", "B1")
    desk.film(np.full_like(desk.picture(), 6), 22).table.close()
    assert desk.told()[-2:] == ["no-view", "end"]
    assert "too dark" in desk.last[-2]["message"]
    assert not desk.last[-1]["verdict"]["outcome"]["certain"]


@pytest.mark.parametrize("radius_mm", [3, 4.5])
def test_rings_and_crosses_between_turns_are_no_dots(radius_mm):
    desk = ready().shoot("A", BLANK)
    x, y = mirrored(BLANK)
    for way in (-3, 3):
        desk.line((x - 3, y - way), (x + 3, y + way), (150, 60, 30), 0.6)
    desk.ring("B", BLANK, radius_mm).wave().shoot("B", "A1")
    assert desk.told() == ["dot A", "shot a1 miss", "dot B", "shot b1 hit"]


def test_a_big_dot_is_a_shot():
    desk = ready().dot("A", "B1").ring("A", mirrored(SHAPES["B1"][:2]), 3.6, 0).wave().fold()
    assert desk.told() == ["dot A", "shot a1 hit"]


def test_a_shape_that_is_rubbed_out_is_a_foul():
    desk = ready().shoot("A", BLANK).ring("B", SHAPES["B1"][:2], 16, 0, PAPER).wave().wave()
    assert desk.told()[2:] == ["foul shape-removed B"]
    desk.table.decide(lambda t, game: decisions.decide(t, game, 1, stands=True))
    assert desk.events[-1]["shapes_left"] == {"A": 2, "B": 1}


def test_a_shot_that_only_the_whole_sheet_shows_is_owned_up_to(monkeypatch):
    desk = ready().shoot("A", BLANK).shoot("B", (60, 110)).show(2)
    with monkeypatch.context() as blind:
        blind.setattr("referee.service.live.turns.find_dots", lambda *_, **__: [])
        desk.shoot("A", "B1").show(2)
    assert desk.told()[4:] == ["differs"]
    desk.table.close()
    assert not desk.events[-1]["verdict"]["outcome"]["score_certain"]


def test_pens_keep_their_names_when_their_colour_is_smeared():
    class Compressed(Desk):
        def picture(self, sheet=None):
            planes = cv2.cvtColor(super().picture(sheet), cv2.COLOR_BGR2YCrCb)
            planes[..., 1:] = cv2.GaussianBlur(planes[..., 1:], (0, 0), 4)
            return cv2.cvtColor(planes, cv2.COLOR_YCrCb2BGR)

    assert Compressed().show().game.analysis.players.titles == {"A": "Blue", "B": "Red"}


def test_a_narrow_shadow_is_no_hand_to_wait_for():
    pixels = next(film(4_400_021, {"1080p", "hand-held", "shadow", "short", "window", "wrong-half"}).frames([0.8]))
    assert Desk().film(pixels, 0.7).told() == ["ready"]


def test_a_dot_that_is_struck_out_is_no_new_dot():
    desk, (x, y) = ready().shoot("A", BLANK), mirrored(BLANK)
    desk.ring("A", (x + 3.4, y), 1.1, 0).wave().wave()
    assert desk.shoot("B", "A1").told() == ["dot A", "shot a1 miss", "dot B", "shot b1 hit"]


def test_the_mark_of_a_dot_beside_a_hand_is_no_dot():
    desk = ready().dot("A", (280, 110)).ring("A", (17, 110), 2.8, 0).wave().show_folded().press()
    desk.show(1.5, cv2.rectangle(desk.sheet.copy(), (0, 360), (330, 625), SKIN, -1))
    assert desk.show().told() == ["dot A", "shot a1 miss"]


def test_ink_that_slips_is_not_new():
    desk, places = Desk(), np.random.default_rng(2).uniform((270, 10), (290, 30), (14, 2))
    bare = desk.sheet.copy()
    for start, end in itertools.pairwise(places):
        desk.line(start, end, (50, 40, 190), 1.0)
    desk.show().shoot("B", (60, 110))
    desk.sheet[:240, 1560:] = bare[:240, 1560:]
    for start, end in itertools.pairwise(places + np.random.default_rng(2).normal(0, 0.8, places.shape)):
        desk.line(start, end, (50, 40, 190), 1.0)
    assert desk.wave().wave().told() == ["ready", "dot B", "shot b1 miss"]


def test_a_dot_that_passes_for_old_ink_is_known_by_its_mark():
    desk, (x, y) = Desk(), mirrored(BLANK)
    bare = desk.sheet.copy()
    desk.line((x + 3, y - 6), (x + 3, y + 6), (40, 40, 40), 1.2)  # a thread, which is then brushed away
    desk.show().shoot("B", (60, 110)).told()
    around = np.s_[(y - 9) * 6 : (y + 9) * 6, x * 6 : (x + 6) * 6]
    desk.sheet[around] = bare[around]
    assert desk.dot("A", BLANK).fold().show().told() == ["shot a1 miss"]


def test_a_mark_that_comes_with_its_ring_is_measured_and_the_ring_is_not():
    desk = ready().dot("A", "B1", 10.5).wave().show_folded().press()
    assert desk.ring("A", (250.5, 70), 4.5).show(1).told() == ["dot A", "shot a1 hit"]
    assert desk.last[-1]["shot"]["margin_mm"] == pytest.approx(4.35, abs=0.4)
    line = desk.game.reading.shapes
    assert desk.shoot("B", (60, 110)).shoot("A", "B1", 15.5).game.reading.shapes == line


def test_a_wide_faint_print_proves_a_fold_that_went_unseen():
    desk = ready().ring("A", mirrored(BLANK), 3.5, 0).wave()
    assert desk.ring("A", BLANK, 3.2, 0, (222, 218, 218)).wave().told() == ["dot A", "shot a1 miss"]


def test_a_cross_settles_a_close_call_and_the_correction_is_announced():
    desk = ready().shoot("A", "B1", 15.3, transfers=False).show()
    assert desk.told() == ["dot A", "shot a1 miss"]
    for way in (-13, 13):
        desk.line((227, 70 - way), (253, 70 + way), (150, 60, 30), 0.7)
    assert desk.wave().told() == ["revised a1 hit"]
    assert desk.last[-1]["shapes_left"] == {"A": 2, "B": 1}


def test_a_note_and_a_lone_mark_explain_no_fold():
    desk = ready().shoot("A", "B1", 25).shoot("B", "A1", 25).ring("B", (216.5, 52), 1.1, 0).wave(1)
    desk.told()
    desk.wet.append(("A", (203, 160)))  # whose dot does not show
    assert not {"shot", "foul"} & {told.split()[0] for told in desk.wave().fold().show(1).told()}


def test_the_other_players_dot_at_a_landing_is_no_mark():
    desk = ready().dot("A", "B1").wave().ring("B", (241.5, 70), 1.4, 0).wave(1.2)
    assert not any(told.startswith("shot") for told in desk.told())


@pytest.mark.parametrize("level", [5, 12])
def test_a_dark_and_noisy_picture_has_one_reason(level):
    desk, noise = ready().shoot("A", BLANK), np.random.default_rng(1)
    for _ in range(8):
        desk.t += 0.9
        desk.film(noise.integers(level - 3, level + 4, (960, 1280, 3), np.uint8), 0.1)
    assert desk.told()[-1] == "no-view"
    assert desk.last[-1]["message"].endswith(desk.table.guide.advice)
    assert "too dark" in desk.table.guide.advice


def test_play_that_stops_one_hit_short_makes_a_lost_hit_likelier():
    desk = ready().shoot("A", "B1").shoot("B", (60, 110)).show(1)
    doubt_in_play = 1 - desk.game.analysis.judgement.p_right / 0.998
    desk.table.close()
    assert 1 - desk.game.analysis.judgement.p_right / 0.998 > 5 * doubt_in_play > 0
