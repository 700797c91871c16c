"""A seeded renderer of filmed games with known truth.

`film(seed, tags)` gives a whole game, `still_sheet(seed, tags)` one in which hands pass and nobody plays, and
`mix(seed)` or `whole_mix(seed)` random conditions to pass as tags.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from calibration.film.conditions import mix, settle, whole_mix
from calibration.film.director import direct
from calibration.film.frames import expose
from calibration.film.game import WHOLE_SHOTS, play_out, set_up
from calibration.film.optics import Camera, place_camera
from calibration.film.recording import record, smoothed, stuttering
from calibration.film.timeline import Timeline
from calibration.film.truth import describe, describe_end
from referee.common.arrays import Image

__all__ = ["Film", "film", "mix", "still_sheet", "whole_mix"]


@dataclass(frozen=True, eq=False)
class Film:
    """A film and all that is known about it. Frames are drawn only when they are asked for."""

    seed: int
    fps: float
    camera: Camera
    timeline: Timeline

    def __len__(self) -> int:
        return int(self.timeline.seconds * self.fps) + 1

    @cached_property
    def truth(self) -> dict[str, Any]:
        return describe(self.camera, self.timeline, len(self) / self.fps)

    def frames(self, times_s: Iterable[float] | None = None) -> Iterator[Image]:
        """Every frame in blue, green and red, or only those at some rising times. Frame n is at n / fps."""
        times_s = (number / self.fps for number in range(len(self))) if times_s is None else times_s
        return expose(self.seed, self.camera, self.timeline, times_s)

    def photo(self) -> tuple[Image, dict[str, Any]]:
        """The finished sheet as a still picture, and its truth as a photo's."""
        return next(self.frames([self.timeline.seconds])), describe_end(self.camera, self.timeline)

    def save(self, path: str | Path) -> None:
        """Write a video of the kind that the name's ending says, and the truth beside it as .json."""
        path, tags = Path(path), self.timeline.games[0].scene.tags
        path.parent.mkdir(parents=True, exist_ok=True)
        frames = smoothed(self.frames()) if "smoothing" in tags else self.frames()
        kept = stuttering(np.random.default_rng([self.seed, 18]), frames) if "stutter" in tags else frames
        record(kept, self.fps, self.camera.lens.size_px, tags, path)
        path.with_suffix(".json").write_text(json.dumps(self.truth))


def film(seed: int, tags: Iterable[str] = (), fps: float = 10) -> Film:
    """A film of a whole game. The same seed and tags give the same game at any frame rate."""
    rng, tags = np.random.default_rng([seed, 11]), settle(tags)
    games = [set_up(rng, tags)]
    if "fresh-sheet" in tags:
        games.append(set_up(rng, tags - {"joined"}, like=games[0].scene))
    for game in games:
        play_out(rng, game)
    while "whole" in tags and len(games[-1].scene.shots) not in WHOLE_SHOTS:
        games[-1] = set_up(rng, tags)
        play_out(rng, games[-1])
    camera = place_camera(rng, games[0].scene)
    return Film(seed, fps, camera, direct(rng, camera, games))


def still_sheet(seed: int, tags: Iterable[str] = (), fps: float = 10, seconds: float = 60) -> Film:
    """At least `seconds` of a sheet with its shapes and of passing hands. It ends as it starts, so it can loop."""
    rng = np.random.default_rng([seed, 12])
    game = set_up(rng, settle(tags))
    camera = place_camera(rng, game.scene)
    return Film(seed, fps, camera, direct(rng, camera, [game], idle_s=seconds))
