"""What two simulated players do in a filmed game, turn by turn, before it is given times."""

from dataclasses import dataclass, field, replace

import shapely
from numpy.random import Generator
from shapely.geometry.base import BaseGeometry

from calibration.film.conditions import FOULS
from calibration.render.annotations import about_shot, add_note
from calibration.render.clutter import cross_out, write
from calibration.render.crossings import strike_out
from calibration.render.figures import draw_figure
from calibration.render.hand import wobble
from calibration.render.noise import pick
from calibration.render.pens import Ink
from calibration.render.players import aim, draw_shapes, fire, has_room, point_in
from calibration.render.scene import Scene, TrueShot, centre
from calibration.render.stationery import lay_sheet
from referee.common.arrays import Image

# Each happens once, in a turn of its own.
INCIDENTS = (*FOULS, "unseen-turn", "bumped", "refocus", "turned-round", "slid", "face-down", "covered")
WHOLE_SHOTS = range(20, 61)
HURRIED = 0.15  # of the turns, where players hurry, are answered before the sheet has lain in view
TRIES = 400  # at a dot or a drawing that suits the story
CLEAR_MM = 4.0  # marks keep this far from a foul drawing, so no ruling depends on whether it is allowed to stand


@dataclass(frozen=True, eq=False)
class Fired:
    """A shot and its ink."""

    shot: TrueShot
    dot: list[Ink]
    mark: list[Ink]


@dataclass(frozen=True, eq=False)
class Turn:
    """All that leads up to one fold, and any notes that follow it."""

    side: int
    fired: list[Fired]
    incident: str | None
    drawn: Ink | None  # a shape added, changed or rubbed out before the dot
    notes: list[Ink]
    hurried: bool = False


@dataclass(eq=False)
class Game:
    """A sheet as it ends, the ink that it starts with, and its turns."""

    scene: Scene
    blank: list[Ink]
    turns: list[Turn] = field(default_factory=list)
    unfilmed: int = 0  # turns played before the film starts
    printed: Image | None = None  # a picture that is printed over the whole sheet
    kept_clear: BaseGeometry = field(default_factory=shapely.Polygon)


def set_up(rng: Generator, tags: frozenset[str], like: Scene | None = None) -> Game:
    """A sheet with its shapes, of the same paper and pens as `like`."""
    while True:
        scene = lay_sheet(rng, tags, None if like is None else (like.size_mm[0], like.size_mm[1]))
        if like is not None:
            scene.paper, scene.pens = like.paper, like.pens
        count = int(rng.integers(*((2, 4) if "short" in tags else (4, 7) if "whole" in tags else (3, 6))))
        draw_shapes(rng, scene, count, (7, 18) if "whole" in tags else (10, 22))
        zone_mm2 = min(_zone(scene, side).area for side in (0, 1))
        if len(scene.shapes) >= 4 and ("no-play-zone" not in tags or zone_mm2 > 300):
            break
    for _ in range(2 * ("writing" in tags)):
        write(rng, scene)
    outlines = [shape.ink for shape in scene.shapes]
    return Game(scene, [ink for ink in scene.ink if ink not in outlines])


def play_out(rng: Generator, game: Game) -> None:
    """Take turns until the game is over. It lasts until every incident that its tags name has happened."""
    scene, tags = game.scene, game.scene.tags
    game.unfilmed = int(rng.integers(2, 5)) if "joined" in tags else 0
    incidents: list[str | None] = [None] * (game.unfilmed + int(rng.integers(1, 3)))
    incidents += [None] * (rng.integers(12) if "whole" in tags else 0)
    incidents += [*rng.permutation([name for name in INCIDENTS if name in tags]).tolist(), None]
    first = side = int(rng.integers(2))
    while True:
        incident = incidents.pop(0) if incidents else None
        side = 1 - side if incident == "out-of-turn" else side
        turn = _turn(rng, game, side, incident, may_end=not incidents)
        is_idle = not (incidents or turn.notes or game.turns[-1].hurried) if game.turns else False
        game.turns.append(replace(turn, hurried="hurried" in tags and is_idle and rng.random() < HURRIED))
        if not ("extra-shot" in tags and turn.fired[-1].shot.hit and scene.standing(1 - side)):
            side = 1 - side
        if _over(scene, side, first) or ("unfinished" in tags and not incidents):
            game.turns[-1] = turn
            return


def _over(scene: Scene, next_side: int, first: int) -> bool:
    left = [len(scene.standing(side)) for side in (0, 1)]
    can_draw = left[first] == 1 or (left[first] > 1 and "extra-shot" in scene.tags)
    return not all(left) and not (scene.rules != "fold-to-fire" and next_side != first and can_draw)


def _turn(rng: Generator, game: Game, side: int, incident: str | None, *, may_end: bool) -> Turn:
    scene, standing = game.scene, game.scene.standing(1 - side)
    drawn = _tamper(rng, game, side, incident) if incident in ("shape-added", "shape-changed") else None
    if incident == "shape-removed":
        drawn = pick(rng, scene.standing(side)).ink
    fired = [_shoot(rng, game, side, incident, may_end=may_end) for _ in range(1 + (incident == "two-dots"))]
    taken, inked = [shape for shape in standing if shape not in scene.standing(1 - side)], len(scene.ink)
    if taken and scene.tags & {"crossed-out", "scribbled-out"}:
        cross_out(rng, scene, taken[0])
    if taken and "struck-out" in scene.tags:
        strike_out(rng, scene, taken[:1])
    for tag in sorted(scene.tags & {"ringed", "spent-dots", "numbered"}):
        strokes = about_shot(rng, tag, fired[-1].shot, len(scene.shots) // 2 + 1, rng.random(), by_dot=True)
        add_note(scene, strokes, scene.pens[side])
    return Turn(side, fired, incident, drawn, scene.ink[inked:])


def _zone(scene: Scene, side: int) -> BaseGeometry:
    return (scene.area.buffer(-6) - scene.playable.buffer(6)) & scene.fold.half(side)


def _shoot(rng: Generator, game: Game, side: int, incident: str | None, *, may_end: bool) -> Fired:
    scene, void = game.scene, incident == "no-play-zone"
    half = 1 - side if incident == "wrong-half" else side
    # Players improve, which keeps a film to a length worth rendering.
    aim_mm = max(2.5, (7 if "short" in scene.tags else 11) * 0.92 ** len(scene.shots))
    aim_mm = max(aim_mm, 9) if "whole" in scene.tags else aim_mm
    grazing = 0.0 if "whole" in scene.tags else 0.2
    outlines = shapely.GeometryCollection([shape.outline for shape in scene.shapes])
    for attempt in range(TRIES):
        radius_mm, inked = rng.uniform(*((2.1, 3.3) if "big-dots" in scene.tags else (0.9, 1.6))), len(scene.ink)
        if void or half != side:
            spot = point_in(rng, _zone(scene, side) if void else scene.playable & scene.fold.half(half))
        else:
            spot, _ = aim(rng, scene, side, aim_mm + attempt / 10, grazing)
        blots = shapely.MultiPoint([spot, scene.crease.mirror(spot)])
        if not has_room(scene, half, spot, radius_mm, void=void) or blots.intersects(game.kept_clear):
            continue
        if half != side and blots.distance(outlines) < CLEAR_MM:
            continue
        fire(rng, scene, side, spot, radius_mm, void=void)
        shot = scene.shots[-1] = replace(scene.shots[-1], void=void or half != side)
        if may_end or scene.standing(1 - side):
            dot = [ink for ink in scene.ink[inked:] if _side_of(scene, ink) == half]
            return Fired(shot, dot, [ink for ink in scene.ink[inked:] if _side_of(scene, ink) != half])
        del scene.shots[-1], scene.ink[inked:]
    raise ValueError("there is no room for a dot: try another seed")


def _side_of(scene: Scene, ink: Ink) -> int:
    return int(scene.crease.offset(ink.paths_mm[0].mean(0)) > 0)


def _tamper(rng: Generator, game: Game, side: int, foul: str) -> Ink:
    """A new shape on a player's half, or a bulge on one of their shapes."""
    scene, changed = game.scene, foul == "shape-changed"
    room = (scene.playable & scene.fold.half(side)).buffer(-4)
    blots = [blot for shot in scene.shots for blot in (shot.dot, shot.mark)]
    for _ in range(TRIES):
        shape = pick(rng, scene.standing(side))
        region: BaseGeometry
        if changed:
            bulge = shape.outline.exterior.interpolate(rng.random(), normalized=True).buffer(rng.uniform(7, 10))
            region = bulge - shape.outline
            arc = max(shapely.get_parts(shapely.line_merge(bulge.exterior - shape.outline)), key=shapely.length)
            strokes = [wobble(rng, shapely.get_coordinates(arc), 0.3)]
        else:
            figure = draw_figure(rng, shape.kind, rng.uniform(10, 14), rng.uniform(0, 7), printed=False, gaps=False)
            place = point_in(rng, room)
            strokes = [stroke + place for stroke in figure.strokes_mm]
            region = shapely.Polygon(shapely.get_coordinates(figure.outline) + place)
        others = [other.outline for other in scene.shapes if not (changed and other is shape)]
        apart = region.distance(shapely.GeometryCollection([*others, *blots, game.kept_clear])) > CLEAR_MM
        if apart and room.contains(region) and region.distance(shapely.Point(centre(shape.outline))) > 2:
            game.kept_clear |= region.buffer(CLEAR_MM)
            scene.ink.append(Ink(tuple(strokes), scene.pens[side], exact=True))
            return scene.ink[-1]
    raise ValueError(f"there is no room for {foul}: try another seed")
