"""From a timeline to frames. Each layer is drawn again only when something in it has changed."""

from collections.abc import Iterable, Iterator
from functools import partial

import cv2
import numpy as np
from numpy.random import Generator

from calibration.film.hands import Sprite, draw_hand, lay_hand
from calibration.film.optics import PLACE, Camera
from calibration.film.paper import Paper, dense_map
from calibration.film.room import Room
from calibration.film.timeline import COVER_AWAY_MM, FLAT, Timeline
from calibration.render.light import illuminate
from calibration.render.noise import pick, white
from calibration.render.table import SKINS_BGR, table_top
from referee.common.arrays import Array, Image

OVERSAMPLING = 1.5  # of the painted sheet, against the frame
SHUTTER_S = 1 / 40
EXPOSURE_LAG_S = 0.7  # how slowly the camera follows the picture's brightness
GRAIN_SLACK_PX = 128  # each frame's noise is cut from a picture that is this much larger


def expose(seed: int, camera: Camera, line: Timeline, times_s: Iterable[float]) -> Iterator[Image]:
    """The frames at these rising times."""
    rng, tags, (width, height) = np.random.default_rng([seed, 13]), line.games[0].scene.tags, camera.lens.size_px
    grain = _grain(rng, (height + GRAIN_SLACK_PX, width + GRAIN_SLACK_PX), dim="dim" in tags)
    rates, phases = 2 * np.pi / rng.uniform(5, 25, 3), rng.uniform(0, 7, 3)
    usual, gain, before_s = 0.0, 1.0, 0.0
    room = Room.of(np.random.default_rng([seed, 17]), tags, (width, height), camera.px_per_mm)
    for t, unlit in _through_the_lens(camera, line, room, _stages(seed, camera, line, times_s)):
        picture = room.lit(unlit, t)
        brightness = float(unlit[::24, ::24].mean())
        usual = usual or brightness
        wanted = min(1.1, (usual / brightness) ** 0.4)
        gain, before_s = wanted + (gain - wanted) * np.exp((before_s - t) / EXPOSURE_LAG_S), t
        top, left = np.random.default_rng([seed, round(t * 1000)]).integers(GRAIN_SLACK_PX, size=2)
        drift = 1 + 0.015 * np.sin(t * rates + phases).sum()
        yield cv2.addWeighted(picture, gain * drift, grain[top : top + height, left : left + width], 1, -128)


def _grain(rng: Generator, shape: tuple[int, int], *, dim: bool) -> Image:
    level = rng.uniform(3, 5) if dim else rng.uniform(1.2, 3)
    shared = white(rng, shape) * level
    return cv2.merge([cv2.convertScaleAbs(shared + white(rng, shape) * (level / 2), beta=128) for _ in range(3)])


def _sprites(rng: Generator, line: Timeline) -> dict[tuple[int, int], Sprite]:
    sprites = {}
    for side, pen in enumerate(line.games[0].scene.pens):
        skin, sleeve = np.array(pick(rng, SKINS_BGR)) * rng.uniform(0.85, 1.1), rng.uniform(30, 220, 3)
        sprites[side, FLAT], sprites[side, side] = (draw_hand(rng, skin, sleeve, held) for held in (None, pen))
    return sprites


def _stages(seed: int, camera: Camera, line: Timeline, times_s: Iterable[float]) -> Iterator[tuple[float, Image]]:
    """The lit stage at each time: the same array again while nothing moves."""
    rng, tags, shape = np.random.default_rng([seed, 14]), line.games[0].scene.tags, camera.stage_px[::-1]
    table = table_top(rng, shape, white="white-desk" in tags)
    light = illuminate(rng, np.full((*shape, 3), 200, np.uint8), tags, np.zeros(2), camera.px_per_mm)
    sprites, softness_px = _sprites(rng, line), rng.uniform(0.5, 0.8)
    papers = [
        Paper([seed, 15, n], game, [each for each in line.strokes if each.game == n], OVERSAMPLING * camera.px_per_mm)
        for n, game in enumerate(line.games)
    ]
    still = stage = table
    last_pose = last_hands = np.zeros(0)
    for t in times_s:
        paper, pose = papers[int(line.game.at(t)[0])], line.pose.at(t)
        cover = line.cover.at(t)
        hands = np.array([hand.at(t) for hand in line.hands])
        if changed := paper.advance(t) or not np.array_equal(np.r_[pose, cover], last_pose):
            still = table.copy()
            paper.lay(still, camera, pose)
            if np.hypot(*cover[PLACE]) < COVER_AWAY_MM - 1:
                paper.lay_blank(still, camera, cover)
            still = cv2.GaussianBlur(still, (3, 3), softness_px)
        if changed or not np.array_equal(hands, last_hands):
            stage = still.copy()
            for side, hand in enumerate(hands):
                lay_hand(stage, sprites[side, round(hand[4])], camera, hand)
            cv2.multiply(stage, light, stage, scale=1 / 210)
        last_pose, last_hands = np.r_[pose, cover], hands
        yield t, stage


def _through_the_lens(
    camera: Camera, line: Timeline, room: Room, stages: Iterable[tuple[float, Image]]
) -> Iterator[tuple[float, Image]]:
    where: Image
    sharp: Image
    last_stage = last_sway = where = sharp = np.zeros(0)
    for t, stage in stages:
        sway = line.sway.at(t)
        moved = not np.array_equal(sway, last_sway)
        if moved and camera.lens.strength:
            where = dense_map(partial(camera.frame_to_stage, sway=sway), camera.lens.size_px)
        if moved or stage is not last_stage:
            sharp = cv2.remap(stage, where, None, cv2.INTER_LINEAR) if where.size else _cut(stage, camera, sway)
        last_stage, last_sway = stage, sway
        streak_px = (line.sway.at(t + SHUTTER_S / 2) - line.sway.at(t - SHUTTER_S / 2))[:2] * camera.px_per_mm
        picture = _smear(sharp, streak_px * [-1 if camera.mirrored else 1, 1])
        blur_px = int(2.5 * max(line.blur_mm.at(t)[0], room.defocus_mm(t)) * camera.px_per_mm)
        yield t, cv2.stackBlur(picture, (2 * blur_px + 1,) * 2) if blur_px else picture


def _cut(stage: Image, camera: Camera, sway: Array) -> Image:
    """The frame of a lens that does not distort."""
    if camera.stage_px == camera.lens.size_px:
        return cv2.flip(stage, 1) if camera.mirrored else stage
    origin, right, down = camera.frame_to_stage(np.array([[0.0, 0], [1, 0], [0, 1]]), sway)
    warp, flags = np.c_[right - origin, down - origin, origin], cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(stage, warp, camera.lens.size_px, flags=flags, borderMode=cv2.BORDER_REFLECT)


def _smear(picture: Image, streak_px: Array) -> Image:
    """Motion blur."""
    if np.hypot(*streak_px) < 1.2:
        return picture
    reach = int(np.abs(streak_px).max() / 2) + 1
    along = np.round(np.linspace(-streak_px / 2, streak_px / 2, 40)).astype(int) + reach
    kernel = np.zeros((2 * reach + 1,) * 2, np.float32)
    np.add.at(kernel, (along[:, 1], along[:, 0]), 1 / 40)
    return cv2.filter2D(picture, -1, kernel)
