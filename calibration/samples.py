"""Write `sample_photos/` and the web page's sample: `python -m calibration.samples`."""

import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from calibration.film import film
from calibration.render import render, shoot
from calibration.render.camera import choose_view
from calibration.render.pens import make_pen
from calibration.render.players import draw_shapes, play
from calibration.render.stationery import lay_sheet

FOLDER = Path(__file__).parents[1] / "sample_photos"
SAMPLES = {
    "children": (901_854, ("ruled", "boats", "loop-dots", "bold-dots", "rubbed", "name-boxes", "arrows")),
    "crossed-out": (
        902_850,
        (
            "crawlers",
            "army",
            "hasty",
            "struck-out",
            "textured",
            "loop-dots",
            "bold-dots",
            "streaked",
            "writing",
            "phone",
        ),
    ),
    "two-pens": (900_124, ()),
    "official-board": (900_002, ("official",)),
    "one-pen-foldshot": (900_003, ("one-pen",)),
    "notebook-under-a-lamp": (900_004, ("ruled", "faint", "lamp", "tented", "writing", "fingers")),
}
CLIP, CLIP_SEED, CLIP_TAGS = FOLDER / "short-game.mp4", 23, ("720p", "short")  # a hit, a miss and the winning hit
PAGE_SAMPLE = FOLDER.parent / "referee" / "web" / "static" / "rendered-sample.jpg"
PAGE_SEED = 900_132  # the result hangs on a hit by 0.1 mm, which makes a replay worth watching
PAGE_VIEW_SEED = 11  # holds the sheet upright
PAGE_SIZE_PX = (1950, 2600)
PAGE_QUALITY = 82  # it ships in the wheel


def page_sample() -> bytes:
    """A short game in two clear pens, as a small JPEG."""
    rng = np.random.default_rng(PAGE_SEED)
    scene = lay_sheet(rng, frozenset())
    blue, red = (replace(make_pen(rng, colour), width_mm=0.75, transfer=0.5) for colour in ("blue", "red"))
    scene.pens = blue, red
    draw_shapes(rng, scene, 4, (11, 22))
    play(rng, scene, 20, grazing=0.3)
    view = choose_view(np.random.default_rng(PAGE_VIEW_SEED), scene, PAGE_SIZE_PX)
    pixels = cv2.imdecode(np.frombuffer(shoot(PAGE_SEED, scene, view).jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert pixels is not None
    options = (cv2.IMWRITE_JPEG_QUALITY, PAGE_QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1)
    return cv2.imencode(".jpg", pixels, options)[1].tobytes()


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for name, (seed, tags) in SAMPLES.items():
        rendered = render(seed, tags)
        (FOLDER / f"{name}.jpg").write_bytes(rendered.jpeg)
        (FOLDER / f"{name}.json").write_text(json.dumps({"rendered": True, "seed": seed, **rendered.truth}) + "\n")
    clip = film(CLIP_SEED, CLIP_TAGS)
    clip.save(CLIP)
    CLIP.with_suffix(".json").write_text(json.dumps({"rendered": True, "seed": CLIP_SEED, **clip.truth}) + "\n")
    PAGE_SAMPLE.write_bytes(page_sample())


if __name__ == "__main__":
    main()
