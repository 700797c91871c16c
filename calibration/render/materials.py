"""Real ink and real paper, cut from other people's photos. docs/developers/model-card.md says which, and credits them.

The folder that the variable `REFEREE_MATERIALS` names holds `dots`, `ink`, `paper`, `creased` and `doodles.json`.
"""

import json
import os
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from calibration.render.noise import T, pick
from referee.common.arrays import Image, Points

VARIABLE = "REFEREE_MATERIALS"
WORKING_PX = 2000  # the long side of a photo of a whole sheet, which makes about 7 pixels a millimetre
UNSEEN_PHOTOS = 2  # the dots of the last photos are kept from training, to test on other people's
MOST_WORDS = 25  # from one photo
UNSEEN_EVERY = 5  # every fifth class of sketches, writer's pen and page is kept from training, to test on
STRIP_PX, STRIP_LINE_PX = 13, 4  # the height of a strip of real line, and the width of the line in it


def _folder() -> Path:
    if VARIABLE not in os.environ:
        raise ValueError(f"real ink and paper need a folder of photos: name it in {VARIABLE}")
    return Path(os.environ[VARIABLE])


def photos(*kinds: str) -> list[Path]:
    """The photos in these folders."""
    return [path for kind in kinds for path in sorted((_folder() / kind).glob("*.[jJ][pP]*"))]


def held(items: list[T], *, unseen: bool) -> list[T]:
    """The items that are kept from training, or the others."""
    return [item for index, item in enumerate(items) if (index % UNSEEN_EVERY == UNSEEN_EVERY - 1) == unseen]


def _read(path: Path, long_px: int | None = None) -> Image:
    picture = cv2.imread(str(path))
    assert picture is not None, path
    shrink = long_px / max(picture.shape) if long_px else 1
    return cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)


def _wiped(picture: Image, width_px: int) -> Image:
    """The picture without any ink narrower than this."""
    return np.maximum(cv2.blur(cv2.morphologyEx(picture, cv2.MORPH_CLOSE, np.ones((width_px,) * 2)), (3, 3)), 8)


def _darkness(picture: Image) -> Image:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    return np.asarray(1 - grey / _wiped(grey, max(picture.shape) // 40).astype(np.float32))


def _stamp(darkness: Image) -> Image:
    """Ink from 0 on paper to 1 at its boldest."""
    paper = np.median(darkness)
    return np.asarray(np.clip((darkness - paper - 0.03) / (np.percentile(darkness, 98) - paper + 1e-3), 0, 1))


@cache
def _dots_of(path: Path) -> list[Image]:
    """Each small, round piece of ink that stands alone."""
    darkness = _darkness(_read(path))
    _, labels, stats, _ = cv2.connectedComponentsWithStats((darkness > 0.25).view(np.uint8))
    stamps = []
    for label, (left, top, width, height, area) in enumerate(stats.tolist()):
        side = max(width, height)
        if not (7 <= side < max(darkness.shape) / 55 and side < 1.7 * min(width, height) and area > 0.4 * side**2):
            continue
        rim = side // 4 + 2
        window = np.s_[max(top - rim, 0) : top + height + rim, max(left - rim, 0) : left + width + rim]
        if np.isin(labels[window], (0, label)).all():
            stamps.append(_stamp(darkness[window]))
    return stamps


def real_dot(rng: Generator, *, unseen: bool) -> Image:
    """A dot that somebody drew."""
    paths = photos("dots")[-UNSEEN_PHOTOS:] if unseen else photos("dots")[:-UNSEEN_PHOTOS]
    return pick(rng, pick(rng, [stamps for path in paths if (stamps := _dots_of(path))]))


@cache
def _words_of(path: Path) -> list[Image]:
    """Runs of small strokes. The long lines of the diagram round them are left out."""
    darkness = _darkness(_read(path, WORKING_PX))
    _, labels, stats, _ = cv2.connectedComponentsWithStats((darkness > 0.6 * np.percentile(darkness, 99.7)).view("u1"))
    letters = ((stats[:, 2] < 130) & (stats[:, 3] < 50) & (stats[:, 4] > 12))[labels].view(np.uint8)
    _, runs, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(letters, np.ones((5, 15), np.uint8)))
    words = []
    for run, (left, top, width, height, _) in enumerate(boxes.tolist()):
        window = np.s_[top : top + height, left : left + width]
        if 22 < height < 60 and 2 * height < width < 6 * height and letters[window].mean() > 0.08:
            own = cv2.dilate(letters[window], np.ones((5, 5), np.uint8)) * (runs[window] == run)
            words.append(_stamp(darkness[window]) * own)
    return words[:MOST_WORDS]


def real_word(rng: Generator) -> Image:
    """A word that somebody wrote."""
    while not (words := _words_of(pick(rng, held(photos("ink"), unseen=False)))):
        continue
    return pick(rng, words)


@cache
def _sheet_of(path: Path) -> tuple[Image, Image]:
    """The middle of a printed sheet: the light on it, in 200ths of its usual level, and its print."""
    picture = _read(path, WORKING_PX)
    rows, columns = np.array(picture.shape[:2]) // 4
    middle = picture[rows:-rows, columns:-columns]
    wiped = np.maximum(_wiped(middle, 17), 0.88 * _wiped(middle, 91))  # a printed bar leaves only a stain
    light = np.clip(200.0 * wiped / np.percentile(wiped[::8, ::8], 80, axis=(0, 1)), 70, 215)
    return light.astype(np.uint8), cv2.convertScaleAbs(np.maximum(_darkness(middle) - 0.06, 0), alpha=255)


def real_sheet(rng: Generator, shape: tuple[int, ...]) -> tuple[Image, Image]:
    """The creases and shadows of a real sheet, and its print, each as a picture of this shape."""
    flip, turn = int(rng.integers(-1, 2)), rng.random() < 0.5
    light, printed = (
        cv2.resize(cv2.flip(cv2.transpose(each) if turn else each, flip), (shape[1], shape[0]))
        for each in _sheet_of(pick(rng, photos("paper", "creased")))
    )
    return light, printed


@cache
def real_page(path: Path) -> Image:
    """A photo of a page that holds no game."""
    return _read(path, WORKING_PX)


@cache
def _sketches() -> list[list[list[list[list[int]]]]]:
    return [drawings for _, drawings in sorted(json.loads((_folder() / "doodles.json").read_bytes()).items())]


def real_sketch(rng: Generator, *, unseen: bool) -> list[Points]:
    """The strokes of something that somebody drew, about the origin and one unit in radius."""
    strokes = [np.array(stroke, float).T for stroke in pick(rng, pick(rng, held(_sketches(), unseen=unseen)))]
    low, high = np.concatenate(strokes).min(0), np.concatenate(strokes).max(0)
    return [(2 * stroke - low - high) / (high - low).max() for stroke in strokes if np.ptp(stroke, axis=0).max() > 2]


def _straightened(darkness: Image, line: Image) -> Image | None:
    """One long line as a strip, less the columns in which other ink meets it. `line` is a mask round it."""
    weights = np.maximum(darkness, 0) ** 2 * line + 1e-9
    middle = cv2.blur((np.arange(len(line)) @ weights / weights.sum(0))[None], (15, 1))
    width_px = np.median((darkness * line).sum(0) / ((darkness * line).max(0) + 1e-6))
    rows = middle + (np.arange(STRIP_PX)[:, None] - STRIP_PX // 2) * width_px / STRIP_LINE_PX
    columns = np.broadcast_to(np.arange(line.shape[1]), rows.shape)
    strip = cv2.remap(darkness, columns.astype(np.float32), rows.astype(np.float32), cv2.INTER_LINEAR)
    strip = np.maximum(strip - np.median(strip[[0, -1]]), 0)
    strip = strip / max(float(np.median(strip.max(0))), 0.05)
    alone = strip[[0, 1, -2, -1]].max(0) < 0.2
    return (
        strip[:, alone] * np.hanning(STRIP_PX + 2)[1:-1, None].astype(np.float32) ** 0.2 if alone.sum() > 150 else None
    )


@cache
def _lines_of(path: Path) -> list[Image]:
    """The long, level lines of one writer's pen."""
    darkness = _darkness(_read(path, WORKING_PX)).astype(np.float32)
    bold = cv2.dilate((darkness > 0.6 * np.percentile(darkness, 99.7)).view(np.uint8), np.ones((5, 1), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.erode(bold, np.ones((1, 41), np.uint8)))
    strips = []
    for label, (left, top, width, height, area) in enumerate(stats.tolist()):
        if width > 180 and area < 11 * width and 12 < top < len(darkness) - height - 12:
            window = np.s_[top - 12 : top + height + 12, left : left + width]
            line = cv2.dilate((labels[window] == label).view(np.uint8), np.ones((3, 1), np.uint8))
            strips.append(_straightened(darkness[window], line))
    return [strip for strip in strips if strip is not None]


def real_line(rng: Generator, *, unseen: bool) -> Image:
    """A straight line of somebody's pen, from 0 on paper to about 1 along its middle."""
    while not (strips := _lines_of(pick(rng, held(photos("ink"), unseen=unseen)))):
        continue
    return pick(rng, strips)
