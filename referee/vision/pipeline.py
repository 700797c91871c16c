"""The stages, chained."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import shapely

from referee.arrays import Image
from referee.errors import UsageError
from referee.game.board import PLAYERS, Blot, Player, Shape, Shot
from referee.photo import Photo
from referee.reading import Hints, Reading
from referee.vision.blots import Blots, find_blots
from referee.vision.framing import Framing, box_corners, frame_photo
from referee.vision.layout import Layout, find_layout
from referee.vision.lens import Lens
from referee.vision.measure import look_again, retrace
from referee.vision.official import find_frame
from referee.vision.pens import name_pens
from referee.vision.shapes import Outline, choose_shapes, find_outlines
from referee.vision.shots import Sighting, as_shot, settle_shooters, sight_shots
from referee.vision.survey import Survey, survey_sheet
from referee.vision.tracing import point, ring

NO_HINTS = Hints()


def read(photo: Photo, hints: Hints = NO_HINTS, stages: Callable[[str, Image], None] | None = None) -> Reading:
    framing = frame_photo(photo, hints)
    survey = survey_sheet(photo, framing)
    outlines, blots = find_outlines(survey), find_blots(survey)
    layout = find_layout(survey, framing, blots, outlines, hints.fold_px)
    corners = None if framing.corners_px is None else ring(framing.corners_px)
    chosen, _ = choose_shapes([o.moved(layout.move) for o in outlines], layout.fold) if layout else ({}, [])
    if layout is None or layout.odds < 7 or not all(chosen.values()):
        shapes = tuple(o.as_shape("A", n) for n, o in enumerate(choose_shapes(outlines, None)[0]["A"], 1))
        return Reading(framing.sheet_map, framing.size_mm, corners, None, None, shapes, why_no_game="No game.")
    framing = layout.framing
    shapes = tuple(o.as_shape(p, n) for p in PLAYERS for n, o in enumerate(chosen[p], 1))
    lens = Lens(photo, framing.sheet_map, framing.in_view(), shapes)
    shape_inks = np.array([np.median([o.ink for o in chosen[p]], axis=0) for p in PLAYERS])
    sightings = settle_shooters(sight_shots(lens, layout.blots, layout.mirror, np.zeros((0, 2))), shape_inks)
    sightings = look_again(lens, sightings, layout.mirror.fold)
    real = [s for s in sightings if s.real_odds > 0]
    shapes = retrace(shapes, [s.looks[1 - s.side] for s in real])
    shots = tuple(
        as_shot(s, layout.mirror, f"{p.lower()}{n}")
        for p in PLAYERS
        for n, s in enumerate([s for s in real if s.by == p], 1)
    )
    frame = find_frame(survey, framing)
    area = None if corners is None else ring(box_corners(0, 0, *framing.size_mm) if frame is None else frame)
    pens = name_pens({p: [s.ink() for s in real if s.by == p] for p in PLAYERS}, shape_inks)
    return Reading(framing.sheet_map, framing.size_mm, corners, area, layout.fold, shapes, shots, pens=pens)
