"""One of the referee's own boards as the sheet under a simulated game, or as a scanner sees it."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np
import pypdfium2
import shapely
from numpy.random import Generator
from PIL import Image as Pillow
from PIL.ImageColor import getrgb

from calibration.render.clutter import add_clutter
from calibration.render.hand import HANDS, WORDS, lettering, wobble
from calibration.render.noise import pick
from calibration.render.pens import Ink, Pen, players_pens, printer
from calibration.render.players import draw_shapes, play
from calibration.render.scene import Line, Scene, TrueShape
from referee import Verdict
from referee.common.arrays import Array, Image
from referee.game.board import PLAYERS
from referee.game.kinds import kind_of
from referee.game.printed import paper_name
from referee.play.dealing import Deal
from referee.report.printing import formats
from referee.report.printing.board import board_page
from referee.report.printing.page import Lines, Page, Words

TRACE_PX_PER_MM = 20  # the type and the code are traced from the real page this finely
TONER = 0.12  # the share of light that a printer's black lets through
POINTS_PER_MM = 72 / 25.4
# Conditions of the paper and of drawn shapes, which a printed board settles.
SETTLED = frozenset(
    {"official", "printed", "tilted-fold", "lengthwise", "one-pen", "third-pen", "crease-only", "crowded"}
    | {"ruled", "squared", "dotted", "yellow-pad", "punched"}
)


def scan(pdf: bytes, index: int, px_per_mm: float) -> Image:
    """A page of a PDF as an RGB picture."""
    with pypdfium2.PdfDocument(io.BytesIO(pdf)) as document:
        picture: Pillow.Image = document[index].render(px_per_mm / POINTS_PER_MM).to_pil()
        return np.array(picture.convert("RGB"))


def scan_faults(deal: Deal, verdict: Verdict | None) -> list[str]:
    """How the verdict on a scan of an unplayed board differs from what was dealt."""
    if verdict is None:
        return ["no verdict"]
    dealt = sorted(kind_of(shape.outline_mm).name for shape in deal.board.shapes if shape.owner == "A")
    halves = [sorted(shape.kind for shape in verdict.shapes if shape.owner == player) for player in PLAYERS]
    faults = ["wrong count" if len(half) != deal.count else "misnamed shape" for half in halves if half != dealt]
    if verdict.rules != deal.rules.name or verdict.board_code is None:
        faults.append("code unread")
    return faults + ["phantom shot"] * len(verdict.shots) + [warning.code for warning in verdict.warnings]


def play_on_board(seed: int, deal: Deal, tags: Iterable[str] = (), page: Page | None = None) -> Scene:
    """A game on a printed board, or on a match's `page` of it. `shoot` photographs it."""
    rng, tags = np.random.default_rng([seed, 4]), frozenset(tags) - SETTLED
    if deal.rules.uniform_shapes:
        tags = tags - {"re-inked"} | {"one-pen"}
    scene = _lay_board(rng, deal, page or board_page(deal), tags | {"printed"} if deal.count else tags)
    if not deal.count:
        draw_shapes(rng, scene, int(rng.integers(3, 7)))
    play(rng, scene, 0 if "no-shots" in tags else int(rng.integers(2, 12)) if "unfinished" in tags else 70)
    add_clutter(rng, scene)
    return scene


def _lay_board(rng: Generator, deal: Deal, page: Page, tags: frozenset[str]) -> Scene:
    size, (x, y) = np.array(deal.paper_mm), deal.board.fold.normal
    fold, slip = Line(size / 2, float(np.arctan2(-x, y))), 4.0 if "crease-off" in tags else 1.0
    crease = Line(size / 2 + fold.normal * rng.normal(0, 0.35) * slip, fold.angle + rng.normal(0, 0.003) * slip)
    area, pens = shapely.Polygon(deal.board.area_mm), players_pens(rng, tags)
    scene = Scene(tags, deal.rules.name, paper_name(deal.paper_mm), size, area, fold, crease, pens)
    dent = printer(0.3, rng.uniform(0.3, 0.7))
    scene.ink.append(Ink((crease.across(scene.sheet),), dent, rng.uniform(0.05, 0.25), patchy=0.2, soft_mm=0.15))
    outlines = tuple(shape.outline_mm for shape in deal.board.shapes)
    scene.ink += _printing(replace(page, items=tuple(i for i in page.items if getattr(i, "paths", 0) != outlines)))
    # The truth numbers shapes in pairs, one of each side.
    for shape in sorted(deal.board.shapes, key=lambda shape: int(shape.id[1:])):
        path = np.array([*shape.outline_mm, shape.outline_mm[0]])
        ink = Ink((path,), printer(TONER, shape.line_mm), exact=True)
        kind = kind_of(shape.outline_mm).name
        scene.shapes.append(TrueShape(PLAYERS.index(shape.owner), kind, shapely.Polygon(path), ink))
        scene.ink.append(ink)
    labels = (item for item in page.items if isinstance(item, Words) and item.text.startswith("Player"))
    for label, pen in zip(labels, pens, strict=False):
        place = np.add(label.at_mm, (rng.uniform(18, 34), rng.uniform(2, 5)))
        name = lettering(pick(rng, WORDS), pick(rng, HANDS), rng.uniform(4, 8), place, np.pi * (rng.random() < 0.3))
        scene.ink.append(Ink(tuple(wobble(rng, stroke, 0.35) for stroke in name), pen))
    return scene


def _printing(page: Page) -> Iterator[Ink]:
    """The page's ink. Plain lines are drawn, and the rest is traced from the PDF, one colour at a time."""
    traced: dict[str, list[Lines | Words]] = {}
    for item in page.items:
        if isinstance(item, Words):
            traced.setdefault(item.style.colour, []).append(item)
        elif item.fill == "#000000" or item.dashes_mm:
            traced.setdefault("#000000", []).append(item)
        else:
            paths = tuple(np.array([*path, path[0]] if item.closed or item.fill else path) for path in item.paths)
            if item.fill:
                yield Ink(paths, _toner(item.fill, 0), filled=True)
            if item.colour:
                yield Ink(paths, _toner(item.colour, item.width_mm))
    for colour, items in traced.items():
        grey = scan(formats.pdf([replace(page, items=tuple(items))]), 0, TRACE_PX_PER_MM)[..., 0]
        yield Ink(_contours(grey < (255 + getrgb(colour)[0]) / 2), _toner(colour, 0), filled=True)


def _contours(inked: Array) -> tuple[Array, ...]:
    # Filling takes in the pixels on an outline, so the outline is drawn in a little first.
    thinned = cv2.erode(inked.view(np.uint8), np.ones((3, 3), np.uint8))
    rings = cv2.findContours(thinned, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    return tuple((ring[:, 0] + 0.5) / TRACE_PX_PER_MM for ring in rings)


def _toner(colour: str, width_mm: float) -> Pen:
    return Pen("black", tuple(max(TONER, level / 255) for level in getrgb(colour)), width_mm)
