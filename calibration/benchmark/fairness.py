"""Whether turning or mirroring a photo, or swapping the pens' colours, changes a ruling or favours a side."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from calibration.benchmark.tables import share, table
from calibration.marking import MarkedShot, mark_game
from calibration.render import mix, play_game, shoot
from calibration.render.scene import Scene
from calibration.trials import on_all_cores, verdict_or_none
from referee import Shot, Verdict
from referee.common.arrays import Image
from referee.game.board import Point

CLOSE_MM = 1.0
# How each change is made to the pixels, and where it takes a point (x, y) of a picture w by h.
CHANGES: dict[str, tuple[Callable[[Image], Image], Callable[[float, float, int, int], Point]]] = {
    "Turned a quarter": (np.rot90, lambda x, y, w, h: (y, w - 1 - x)),
    "Turned a half": (lambda pixels: pixels[::-1, ::-1], lambda x, y, w, h: (w - 1 - x, h - 1 - y)),
    "Mirrored": (np.fliplr, lambda x, y, w, h: (w - 1 - x, y)),
}
SWAPPED = "Pens' colours swapped"


def swap_colours(scene: Scene) -> Scene:
    """The same sheet, stroke for stroke, with each player's ink in the other's colour."""
    first, second = scene.pens
    other = {first.rgb: second, second.rgb: first}
    inks = [replace(ink, pen=replace(ink.pen, rgb=other.get(ink.pen.rgb, ink.pen).rgb)) for ink in scene.ink]
    return replace(scene, ink=inks, pens=(second, first))


def _changed(shot: Shot, dot_px: Point, after: Verdict | None, reach_px: float) -> bool:
    return not any(
        math.dist(s.dot_px, dot_px) < reach_px and s.ruling == shot.ruling for s in (after.shots if after else ())
    )


def _trial(seed: int) -> tuple[dict[str, list[bool]], list[MarkedShot]]:
    scene = play_game(seed, mix(seed) - {"12mp"})
    rendered = shoot(seed, scene)
    pixels, rules = cv2.imdecode(np.frombuffer(rendered.jpeg, np.uint8), cv2.IMREAD_COLOR_RGB), scene.rules
    assert pixels is not None
    if (before := verdict_or_none(pixels, rules=rules)) is None:
        return {}, []
    sure, reach = (
        [shot for shot in before.shots if not shot.contested],
        1.5 * rendered.view.px_per_mm(scene.size_mm / 2),
    )
    changes = {}
    for name, (change, move) in CHANGES.items():
        after = verdict_or_none(np.ascontiguousarray(change(pixels)), rules=rules)
        changes[name] = [_changed(shot, move(*shot.dot_px, *rendered.view.size_px), after, reach) for shot in sure]
    swapped = shoot(seed, swap_colours(scene))
    after = verdict_or_none(swapped.jpeg, rules=rules)
    changes[SWAPPED] = [_changed(shot, shot.dot_px, after, reach) for shot in sure]
    return changes, mark_game(rendered.truth, before).shots


def measure_fairness(seeds: range) -> None:
    """Judge each game five ways."""
    results = on_all_cores(_trial, seeds)
    table(
        ["Change", "Uncontested rulings that changed"],
        [
            (name, share(flag for changes, _ in results for flag in changes.get(name, ())))
            for name in (*CHANGES, SWAPPED)
        ],
    )
    errors = defaultdict(list)
    for shot in (shot for _, shots in results for shot in shots):
        if shot.error_mm is not None and shot.truth["mark_seen"] and abs(shot.truth["margin_mm"]) < CLOSE_MM:
            for group in ({"A": "Player A (top or left)", "B": "Player B"}[shot.truth["by"]], shot.pen):
                errors[group].append(np.clip(shot.error_mm, -0.5, 0.5))  # one blunder would swamp a mean
    table(
        ["Fired by", "Mean gain on close calls in mm, ± 2 standard errors", "Shots"],
        [
            (group, f"{np.mean(gains):+.3f} ± {2 * np.std(gains) / np.sqrt(len(gains)):.3f}", len(gains))
            for group, gains in sorted(errors.items())
            if len(gains) >= 10
        ],
    )
