"""One rendered sheet, photographed at several turns. Each photo is rendered once."""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from calibration.render import Rendered, shoot
from calibration.render.camera import View, choose_view, closer_view
from calibration.render.pens import make_pen
from calibration.render.players import draw_shapes, fire, play
from calibration.render.scene import Scene, centre
from calibration.render.stationery import lay_sheet
from referee.report.encoding import encode
from referee.service.documents import verdict_dict
from referee.service.games import RuledGame
from referee.service.library import Library
from referee.storage.records import new_id

SIZE_PX = (1200, 1600)
CLEAR_MM = 1.5  # every shot's margin is wider, so that no ruling hangs on how well the networks are trained
SHOTS = 7
FIRST_SEED = 273  # gives such a game; the search goes on from it if the renderer changes


def _played(seed: int) -> Scene:
    rng = np.random.default_rng(seed)
    scene = lay_sheet(rng, frozenset())
    scene.pens = tuple(replace(make_pen(rng, colour), width_mm=0.8, transfer=0.55) for colour in ("blue", "red"))
    draw_shapes(rng, scene, 3, (13, 22))
    play(rng, scene, 12, grazing=0)
    return scene


def _is_clear(scene: Scene) -> bool:
    blots = [blot for shot in scene.shots for blot in (shot.dot, shot.mark)]
    return (
        len(scene.shots) == SHOTS
        and all(blot.area > 2.5 for blot in blots)
        and all(shape.outline.boundary.distance(blot) > CLEAR_MM for shape in scene.shapes for blot in blots)
        and all(one is other or one.distance(other) > 5 for one in blots for other in blots)
    )


@cache
def scene() -> Scene:
    """Three shapes a side, and a game that its last shot wins."""
    return next(each for seed in range(FIRST_SEED, FIRST_SEED + 5000) if _is_clear(each := _played(seed)))


@cache
def _view(quarters: int) -> View:
    """A view of the sheet turned by so many right angles."""
    for seed in range(100):
        if np.random.default_rng(seed).integers(4) == quarters:
            return choose_view(np.random.default_rng(seed), scene(), SIZE_PX)
    raise AssertionError


@cache
def photo(fired: int = SHOTS, *, dot: bool = False, quarters: int = 0) -> Rendered:
    """The sheet after so many shots, and perhaps with the next dot inked but not yet folded."""
    whole = scene()
    inked = len(whole.ink) - 2 * (SHOTS - fired) + dot  # each shot is a dot and then a mark
    return shoot(fired, replace(whole, ink=whole.ink[:inked], shots=whole.shots[:fired]), _view(quarters))


def _near_the_last_shot(whole: Scene) -> Rendered:
    x0, y0, x1, y1 = scene().shots[-1].nearest.outline.bounds
    middle, span = np.array([x0 + x1, y0 + y1]) / 2, 1.5 * math.hypot(x1 - x0, y1 - y0)
    return shoot(1, whole, closer_view(np.random.default_rng(1), _view(0), middle, span))


@cache
def close_up() -> Rendered:
    """The last shot's mark, with its shape."""
    return _near_the_last_shot(scene())


@cache
def close_up_of(marks: int) -> Rendered:
    """The same on a sheet with no earlier shot, and perhaps with a second mark 3 mm outside that shape."""
    whole, last = scene(), scene().shots[-1]
    whole = replace(whole, ink=whole.ink[: -2 * SHOTS] + whole.ink[-2:], shots=[last])
    beside = max(last.nearest.outline.buffer(4.5).exterior.coords, key=lambda at: math.dist(at, centre(last.mark)))
    if marks > 1:
        fire(np.random.default_rng(1), whole, last.side, whole.crease.mirror(np.array(beside)), 1.3, void=False)
    return _near_the_last_shot(whole)


@cache
def other_sheet() -> Rendered:
    other = _played(10**6)
    return shoot(1, other, choose_view(np.random.default_rng(1), other, SIZE_PX))


def dot_px(rendered: Rendered, turn: int) -> list[float]:
    return rendered.view.to_px(centre(scene().shots[turn].dot)).tolist()


def bare_px(rendered: Rendered) -> list[float]:
    """A point of bare paper, whose landing is bare too and outside every shape."""
    whole = scene()
    inked = [shape.outline for shape in whole.shapes] + [b for shot in whole.shots for b in (shot.dot, shot.mark)]

    def room(point):
        places = (point, whole.crease.mirror(point))
        return min(math.dist(place, centre(ink)) - math.sqrt(ink.area) for ink in inked for place in places)

    points = [np.array([x, y], float) for x in range(30, 190, 10) for y in range(30, 110, 10)]
    return rendered.view.to_px(max(points, key=room)).tolist()


def shot_at(game: dict, point_px: list[float]) -> dict:
    """The shot of a game's verdict whose dot is at this point."""
    (found,) = [shot for shot in game["verdict"]["shots"] if math.dist(shot["dot_px"], point_px) < 12]
    return found


def winner() -> str:
    return scene().pens[scene().shots[-1].side].colour.capitalize()


def blank() -> bytes:
    return encode(np.full((600, 800, 3), 200, np.uint8), ".jpg")


def doubt_a_shot(data, game_id, point_px):
    """Widen the doubt about one mark of a kept game, so that no test hangs on how well the networks are trained."""
    library = Library(data)
    observation = (game := library.games.load(game_id, None)).step.observation
    name = shot_at({"verdict": verdict_dict(RuledGame.of(game))}, point_px)["id"]
    shots = tuple(
        replace(s, mark=replace(s.mark, spread_mm=20)) if s.id == name else s for s in observation.reading.shots
    )
    observation = replace(observation, id=new_id(), reading=replace(observation.reading, shots=shots))
    library.save(game.at(replace(game.step, observation=observation)))
