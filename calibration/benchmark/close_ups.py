"""What a closer photo adds, and how well a lone close-up is answered."""

import math
from contextlib import suppress

import numpy as np
from numpy.random import Generator

from calibration.benchmark.tables import share, table
from calibration.marking import mark_game
from calibration.render import children_mix, folk_mix, mix, play_game, render, shoot
from calibration.render.camera import View, choose_view, closer_view
from calibration.render.noise import pick
from calibration.render.scene import TrueShot, centre
from calibration.trials import on_all_cores, verdict_or_none
from referee import NoGameError, vision
from referee.game.margin import margin_mm
from referee.game.rules import RULE_SETS
from referee.game.spot import rule_spot
from referee.photo import load_photo

FRAMINGS = {"12mp", "1080p", "chat", "720p", "far", "close-up", "cut-off"}


def _framing(rng: Generator, view: View, shot: TrueShot) -> View:
    """A close-up of a mark and its shape."""
    x0, y0, x1, y1 = (shot.nearest.outline | shot.mark).bounds
    span = math.hypot(x1 - x0, y1 - y0) * rng.uniform(1.3, 2.2)
    return closer_view(rng, view, np.array([x0 + x1, y0 + y1]) / 2, span)


def _clear_call(seed: int) -> tuple[bool, bool, bool] | None:
    """Whether a close-up of a mark 0.5 to 3 mm from the line is answered, rightly, and with the call contested."""
    rng, tags = np.random.default_rng([seed, 6]), (mix, folk_mix, children_mix)[seed % 3](seed, trouble=0.4)
    scene = play_game(seed, tags - FRAMINGS - {"fingers", "pens-beside"})
    if not (shots := [shot for shot in scene.shots if shot.mark_strength and 0.5 < abs(shot.margin_mm) < 3]):
        return None
    view = _framing(rng, choose_view(rng, scene), shot := pick(rng, shots))
    x, y = view.to_px(centre(shot.mark) + rng.normal(0, 0.3, 2))
    with suppress(NoGameError):
        spot = vision.read_spot(load_photo(shoot(seed, scene, view).jpeg), (x, y))
        ruling = rule_spot(spot.mark, spot.shape, RULE_SETS[scene.rules])[0]
        return True, (ruling.margin_mm > 0) == (shot.margin_mm > 0), ruling.contested
    return False, False, False


def measure_spots(seeds: range) -> None:
    """`--spot` on close-ups, in turn of plain games, of games with habits, and of children's games."""
    calls = dict(zip(seeds, on_all_cores(_clear_call, seeds), strict=True))
    rows = []
    for kind, name in enumerate(("Plain", "Habits", "Children")):
        own = [call for seed, call in calls.items() if call and seed % 3 == kind]
        unwarned = sum(answered and not right and not contested for answered, right, contested in own)
        rows.append((name, *map(share, zip(*own, strict=True)), unwarned))
    table(["Close-ups, 0.5 to 3 mm from the line", "Answered", "Right", "Contested", "Wrong and not contested"], rows)


def _trial(seed: int) -> tuple[float, float, float, float] | None:
    """The true margin of a game's closest call, and its margin from afar, with a closer photo, and from that alone."""
    rng, wide = np.random.default_rng([seed, 6]), render(seed, mix(seed, trouble=0.5) - FRAMINGS | {"far"})
    seen = [index for index, shot in enumerate(wide.scene.shots) if shot.mark_strength]
    if not seen:
        return None
    index = min(seen, key=lambda index: abs(wide.scene.shots[index].margin_mm))
    shot, rules = wide.scene.shots[index], wide.scene.rules
    view = _framing(rng, wide.view, shot)
    near, margins = shoot(seed + 1, wide.scene, view).jpeg, []
    for closer in ((), (near,)):
        verdict = verdict_or_none(wide.jpeg, rules=rules, closer=closer)
        error = mark_game(wide.truth, verdict).shots[index].error_mm
        unused = verdict and any(warning.code == "closer-unused" for warning in verdict.warnings)
        margins.append(math.nan if error is None or unused else shot.margin_mm + error)
    alone, (x, y) = math.nan, view.to_px(centre(shot.mark) + rng.normal(0, 0.3, 2))
    with suppress(NoGameError):
        spot = vision.read_spot(load_photo(near), (x, y))
        alone = margin_mm(spot.mark, spot.shape, RULE_SETS[rules])
    return shot.margin_mm, margins[0], margins[1], alone


def measure_close_ups(seeds: range) -> None:
    """Photograph each game from afar, then its closest call from near."""
    true, *answers = np.array([row for row in on_all_cores(_trial, seeds) if row]).T
    rows = []
    for name, margins in zip(("From afar", "With `--closer`", "`--spot` on the close-up alone"), answers, strict=True):
        given = ~np.isnan(margins)
        error = np.median(np.abs(margins - true)[given])
        rows.append((name, share(given), share(((margins > 0) == (true > 0))[given]), f"{error:.3f}"))
    table(["Each game's closest call", "Answered", "Right", "Median margin error in mm"], rows)
