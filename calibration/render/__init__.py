"""A seeded renderer of played sheets with known truth.

`render(seed, tags)` gives a JPEG and its truth; `mix(seed)` gives random conditions to pass as tags.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from calibration.render.camera import View, choose_view, photograph
from calibration.render.clutter import add_clutter
from calibration.render.conditions import KNOWN, children_mix, folk_mix, mix
from calibration.render.players import draw_shapes, play
from calibration.render.scene import Scene
from calibration.render.stationery import lay_sheet
from calibration.render.truth import describe

__all__ = ["Rendered", "children_mix", "folk_mix", "mix", "play_game", "render", "shoot"]


@dataclass(frozen=True, eq=False)
class Rendered:
    """A photo and all that is known about it."""

    jpeg: bytes
    truth: dict[str, Any]
    scene: Scene
    view: View


def play_game(seed: int, tags: Iterable[str] = ()) -> Scene:
    """A played sheet under the conditions that `tags` names."""
    rng, tags = np.random.default_rng([seed, 2]), frozenset(tags)
    if unknown := tags - KNOWN:
        raise ValueError(f"unknown conditions: {', '.join(sorted(unknown))}")
    scene = lay_sheet(rng, tags)
    draw_shapes(
        rng, scene, int(rng.integers(*((9, 13) if "crowded" in tags else (5, 10) if "one-pen" in tags else (2, 7))))
    )
    most_shots = 0 if "no-shots" in tags else int(rng.integers(2, 12)) if "unfinished" in tags else 70
    play(rng, scene, most_shots, grazing=0 if "as-in-play" in tags else 0.2)
    add_clutter(rng, scene)
    return scene


def shoot(seed: int, scene: Scene, view: View | None = None) -> Rendered:
    """A photo of a sheet, from the given view or a random one."""
    rng = np.random.default_rng([seed, 3])
    view = view or choose_view(rng, scene)
    return Rendered(photograph(rng, scene, view), describe(scene, view), scene, view)


def render(seed: int, tags: Iterable[str] = ()) -> Rendered:
    """A photo of a played sheet. The same seed and tags give the same photo."""
    return shoot(seed, play_game(seed, tags))
