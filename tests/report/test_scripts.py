"""Names in any script. Those that need the system's fonts skip where it has none for them."""

import numpy as np
import pytest
import uharfbuzz as hb
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from referee.report.picture import shaping
from referee.report.picture.lettering import can_set, shortened
from referee.report.picture.shaping import clusters, painted, shaped
from referee.report.picture.style import Type

ASTRONAUT, FLAG = "👩🏽\u200d🚀", "🇰🇪"


def ids(text):
    if not can_set(text):
        pytest.skip("no font here has these letters")
    return [glyph.id for glyph in shaped(text, False)[0]]


def test_arabic_letters_join_and_run_from_the_right():
    assert not set(ids("محمد")) & set(ids("م") + ids("ح") + ids("د"))
    assert ids("Go אב 12 גד: 3") == ids("Go ") + ids("ד") + ids("ג") + ids(" 12 ") + ids("ב") + ids("א") + ids(": 3")
    assert ids("א: ב 2 (א)") == ids("א") + ids(": (") + ids("א") + ids(") 2 ") + ids("ב")


def test_an_emoji_is_one_glyph_in_colour_and_is_never_cut():
    assert clusters(f"e\u0308{ASTRONAUT}{FLAG}{FLAG}") == ["e\u0308", ASTRONAUT, FLAG, FLAG]
    assert set(clusters(shortened(ASTRONAUT * 9, Type(40), 200))) == {ASTRONAUT, "…"}
    assert len(ids(ASTRONAUT)) == 1
    assert np.ptp(np.asarray(painted("🍊", Type(40))[0])[..., :3], axis=2).max() > 150


def test_an_emoji_of_layers_as_windows_has_them_is_in_colour(tmp_path, monkeypatch):
    pen, font = TTGlyphPen(None), FontBuilder(1000)
    pen.moveTo((0, 0)), pen.lineTo((0, 800)), pen.lineTo((800, 800)), pen.closePath()
    font.setupGlyphOrder([".notdef", "emoji", "layer"])
    font.setupCharacterMap({0x1F34A: "emoji"})
    font.setupGlyf(dict.fromkeys([".notdef", "emoji", "layer"], pen.glyph()))
    font.setupHorizontalMetrics(dict.fromkeys([".notdef", "emoji", "layer"], (1000, 0)))
    font.setupHorizontalHeader(), font.setupCOLR({"emoji": [("layer", 0)]}), font.setupCPAL([[(1, 0.5, 0, 1)]])
    font.save(tmp_path / "layers.ttf")
    own = hb.Font(hb.Face((tmp_path / "layers.ttf").read_bytes()))
    monkeypatch.setattr(shaping, "shaped", lambda *_: ((shaping.Glyph(own, 1, 0, 0),), 1.0))
    picture, (left, baseline) = painted("🍊", Type(50))
    assert picture.getpixel((left + 5, baseline - 35)) == pytest.approx((255, 128, 0, 255), abs=2)
    assert picture.getpixel((left + 35, baseline - 5))[3] == 0
