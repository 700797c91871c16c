"""The stages, chained: from one sheet in a photo to its reading."""

from dataclasses import replace

import numpy as np

from referee.photo import Photo
from referee.photo.reading import Hints, Reading
from referee.vision.ink.pens import has_colour, name_pens
from referee.vision.ink.segmentation import Segmentation
from referee.vision.official import find_areas
from referee.vision.quality import photo_faults
from referee.vision.refusal import has_sides, is_game, why_no_game
from referee.vision.scale import segment_to_scale
from referee.vision.shapes.drawings import Drawings, plain_figures
from referee.vision.shapes.figures import SURE
from referee.vision.shapes.selection import select_shapes, shape_features, unowned_shapes
from referee.vision.sheet.framing import Framing
from referee.vision.shots.blots import find_blots, stray_blots
from referee.vision.shots.candidates import find_candidates
from referee.vision.shots.closer import with_closer_photos
from referee.vision.shots.layout import Layout, find_layout
from referee.vision.shots.measure import as_shot, measure_close_calls, retrace, spread_evidence
from referee.vision.shots.patches import PatchReader
from referee.vision.shots.selection import dot_inks, numbered, select_shots, weigh
from referee.vision.tracing import ring
from referee.vision.workings import Workings


def read_sheet(photo: Photo, framing: Framing, hints: Hints, workings: Workings) -> Reading:
    """Map the ink, find the fold, and read the game that it parts, if there is one."""
    framing, segmentation, drawings = segment_to_scale(photo, framing)
    workings.framing, workings.segmentation = framing, segmentation
    blots, figures = find_blots(segmentation), plain_figures(drawings)
    extents, reading = [(figure.extent, figure.belief > SURE) for figure in figures], None
    if figures and (layout := find_layout(segmentation, framing, blots, extents, hints.fold_px)):
        reading = _read_game(photo, hints, segmentation, layout.with_both_halves(), drawings, workings)
    reading = reading or replace(
        _bare(framing), shapes=unowned_shapes(figures), why_no_game=why_no_game(segmentation, framing, figures)
    )
    return replace(reading, stray_blots=stray_blots(blots, segmentation, reading))


def _read_game(
    photo: Photo, hints: Hints, alone: Segmentation, layout: Layout, drawings: Drawings, workings: Workings
) -> Reading | None:
    """The maps of `alone` were made without the sheet's reflection, and the layout's with it."""
    framing, fold, mirror = layout.framing, layout.fold, layout.mirror
    area, playable = find_areas(alone, framing, fold)
    shapes_mm, dots_mm = (framing.sheet_map.to_mm(np.reshape(px, (-1, 2))) for px in (hints.shapes_px, hints.dots_px))
    if not (drawings := drawings.moved(layout.move).within(playable.buffer(3))).figures:
        return None
    workings.figures, workings.segmentation = drawings.figures, layout.segmentation
    workings.figure_features = shape_features(drawings, layout.blots, mirror, playable)
    if not has_sides(drawn := select_shapes(drawings, workings.figure_features, mirror, hints.shapes_each, shapes_mm)):
        return None

    reader = PatchReader(photo, framing.sheet_map, framing.in_view(), drawn.shapes)
    workings.candidates = weigh(find_candidates(alone, layout, dots_mm), reader, drawn.inks, area, mirror.fold)
    listed, maybes = select_shots(workings.candidates)
    if not is_game(alone, layout, drawn, listed, playable):
        return None

    fired = numbered(measure_close_calls(reader, listed, mirror.fold))
    fired, views, unused = with_closer_photos(fired, hints.closer, reader, alone, mirror.fold)
    workings.spreads = {shot_id: spread_evidence(candidate, layout) for shot_id, candidate in fired.items()}
    shots = tuple(as_shot(candidate, layout, shot_id) for shot_id, candidate in fired.items())
    if framing.own_board and not shots:
        drawn = drawn.as_printed()
    return replace(
        _bare(framing),
        area_mm=None if framing.corners_px is None else ring(area),
        fold=fold,
        shapes=retrace(drawn.shapes, [candidate.prediction for candidate in fired.values() if candidate.prediction]),
        maybe_shapes=drawn.maybe_shapes,
        shots=shots,
        maybe_shots=tuple(as_shot(candidate, layout, maybe_id) for maybe_id, candidate in maybes.items()),
        pens=name_pens(dot_inks(listed), drawn.inks) if has_colour(alone.flat) else {},
        doubts=(*photo_faults(alone, framing, playable, drawn.shapes, shots), *unused),
        added_ids=(*(shot_id for shot_id, candidate in fired.items() if candidate.added), *drawn.added_ids),
        closer=views,
    )


def _bare(framing: Framing) -> Reading:
    corners = None if framing.corners_px is None else ring(framing.corners_px)
    code = framing.own_board.code if framing.own_board else None
    return Reading(framing.sheet_map, framing.size_mm, corners, area_mm=None, fold=None, shapes=(), code=code)
