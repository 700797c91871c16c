"""The stages, chained: from a photo to a reading."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import shapely

from referee.arrays import Image
from referee.errors import UsageError
from referee.game.board import PLAYERS, Blot, Doubt, Fold
from referee.photo import Photo
from referee.reading import NO_HINTS, CloserView, Hints, Reading
from referee.vision.blots import Blots, find_blots
from referee.vision.closer import closer_lens, look_closer
from referee.vision.framing import Framing, box_corners, frame_photo, frame_picture
from referee.vision.layout import Layout, find_layout
from referee.vision.lens import Lens
from referee.vision.measure import look_again, retrace
from referee.vision.official import find_frame, room_for_play
from referee.vision.pens import has_colour, name_pens
from referee.vision.quality import photo_faults
from referee.vision.refusal import has_sides, is_game, why_no_game
from referee.vision.screening import screen
from referee.vision.second_sheet import SECOND_SHEET, has_second_sheet
from referee.vision.shapes import SURE, Outline, choose_shapes, find_outlines, without_ghosts
from referee.vision.shots import Sighting, as_shot, settle_shooters, sight_shots
from referee.vision.stages import stage_pictures
from referee.vision.survey import Survey, survey_sheet
from referee.vision.tracing import point, ring

WIDEST_LINE_MM = 2.0  # with no edges in view, lines that seem wider mean a nearer camera
MARKER_MM = 1.2  # what such lines are then taken to be
IN_PLAY = 0.3  # of an outline, or it is part of a shaded zone
STRAY_RADIUS_MM = 1.0


def read(photo: Photo, hints: Hints = NO_HINTS, stages: Callable[[str, Image], None] | None = None) -> Reading:
    """Read a photo of any paper. `stages` is given each stage's name and picture.

    Raises `UsageError` for hints that do not fit the photo.
    """
    framing, survey, outlines = _survey(photo, frame_photo(photo, hints))
    blots = find_blots(survey)
    if framing.own_board:
        blots, outlines = _within(room_for_play(framing, framing.own_board), blots, outlines)
    layout = find_layout(survey, framing, blots, outlines, hints.fold_px) if outlines else None
    reading = _read_game(photo, hints, survey, layout, outlines) if layout else None
    if reading is None:
        shapes = tuple(o.as_shape("A", number) for number, o in enumerate(choose_shapes(outlines, None)["A"], 1))
        reading = replace(_bare(framing), shapes=shapes, why_no_game=why_no_game(survey, framing, outlines))
    reading = replace(reading, stray_blots=_strays(blots, survey, reading))
    if stages:
        for name, picture in stage_pictures(photo, framing, survey, reading):
            stages(name, picture)
    return reading


def _survey(photo: Photo, framing: Framing) -> tuple[Framing, Survey, list[Outline]]:
    survey = survey_sheet(photo, framing)
    outlines = find_outlines(survey)
    widths = [outline.line_mm for outline in outlines if outline.belief > SURE]
    if framing.corners_px is None and widths and (width := float(np.median(widths))) > WIDEST_LINE_MM:
        framing = frame_picture(framing.picture_px, framing.sheet_map.px_per_mm((0, 0)) * width / MARKER_MM)
        survey = survey_sheet(photo, framing)
        outlines = find_outlines(survey)
    return framing, survey, outlines


def _within(room: shapely.Geometry, blots: Blots, outlines: list[Outline]) -> tuple[Blots, list[Outline]]:
    """Leave out what lies round a board's frame: the names, the code and the lettering."""
    inside = np.flatnonzero(shapely.contains_xy(room, blots.centres_mm))
    return blots.take(inside), [outline for outline in outlines if shapely.contains(room, outline.inside.centroid)]


def _bare(framing: Framing) -> Reading:
    corners = None if framing.corners_px is None else ring(framing.corners_px)
    code = framing.own_board.code if framing.own_board else None
    return Reading(framing.sheet_map, framing.size_mm, corners, area_mm=None, fold=None, shapes=(), code=code)


def _read_game(photo: Photo, hints: Hints, survey: Survey, layout: Layout, outlines: list[Outline]) -> Reading | None:
    framing, fold, mirror = layout.framing, layout.fold, layout.mirror
    frame = find_frame(survey, framing)
    area = shapely.Polygon(box_corners(0, 0, *framing.size_mm) if frame is None else frame)
    playable = area if framing.corners_px is None else area & shapely.Polygon([fold.mirror(p) for p in ring(area)])
    moved = without_ghosts([outline.moved(layout.move) for outline in outlines], mirror)
    chosen = choose_shapes([o for o in moved if (o.inside & playable).area > IN_PLAY * o.inside.area], fold)
    if not has_sides(chosen):
        return None
    shapes = tuple(o.as_shape(player, number) for player in PLAYERS for number, o in enumerate(chosen[player], 1))
    shape_inks = np.array([np.median([outline.ink for outline in chosen[player]], axis=0) for player in PLAYERS])
    lens = Lens(photo, framing.sheet_map, framing.in_view(), shapes)
    added = framing.sheet_map.to_mm(np.reshape(hints.dots_px, (-1, 2)))
    if not shapely.contains_xy(lens.in_view, added).all():
        raise UsageError("An added shot's dot is not on the sheet. Give its middle as x and y in the photo's pixels.")
    sightings = screen(settle_shooters(sight_shots(lens, layout.blots, mirror, added), shape_inks), area, fold)
    if not is_game(survey, layout, chosen, sightings, playable):
        return None

    real = _numbered(look_again(lens, [s for s in sightings if s.real_odds > 0], mirror.fold))
    views, doubts = _look_closer(real, hints.closer, lens, survey, mirror.fold)
    shots = tuple(as_shot(sighting, mirror, shot_id) for shot_id, sighting in real.items())
    if has_second_sheet(photo, framing):
        doubts.append(SECOND_SHEET)
    dot_inks = {player: [s.ink for s in real.values() if s.by == player] for player in PLAYERS}
    return replace(
        _bare(framing),
        area_mm=None if framing.corners_px is None else ring(area),
        fold=fold,
        shapes=retrace(shapes, [s.mark for s in real.values()]),
        shots=shots,
        maybe_shots=tuple(as_shot(s, mirror, f"maybe{i}") for i, s in enumerate(sightings) if s.real_odds <= 0),
        pens=name_pens(dot_inks, shape_inks) if has_colour(survey.flat) else {},
        doubts=(*photo_faults(survey, framing, playable, shapes, shots), *doubts),
        added_ids=tuple(shot_id for shot_id, sighting in real.items() if sighting.added),
        closer=views,
    )


def _numbered(sightings: list[Sighting]) -> dict[str, Sighting]:
    """Shots by id, numbered down the sheet by their marks. Added ones come last, so that they renumber none."""
    found = sorted((s for s in sightings if not s.added), key=lambda s: point(s.mark.centre_mm)[::-1])
    ordered = found + [s for s in sightings if s.added]
    return {
        f"{player.lower()}{number}": sighting
        for player in PLAYERS
        for number, sighting in enumerate((s for s in ordered if s.by == player), 1)
    }


def _look_closer(
    shots: dict[str, Sighting], photos: tuple[Photo, ...], lens: Lens, survey: Survey, fold: Fold
) -> tuple[tuple[CloserView, ...], list[Doubt]]:
    """Measure again, in place, the shots that the nearer photos show."""
    views, doubts = [], []
    for photo in photos:
        closer = closer_lens(photo, lens, survey)
        seen = {i: better for i, s in shots.items() if closer and (better := look_closer(s, lens, closer, fold))}
        shots.update(seen)
        if closer and seen:
            views.append(CloserView(photo, closer.sheet_map, tuple(seen)))
            continue
        cause = "shows no mark" if closer else "could not be matched to one place on the sheet"
        advice = "Take it from straight above, with the mark, its whole shape and a few dots near them."
        doubts.append(Doubt("closer-unused", f"A closer photo {cause}, so it was not used. {advice}", unsettles=False))
    return tuple(views), doubts


def _strays(blots: Blots, survey: Survey, reading: Reading) -> tuple[Blot, ...]:
    centres = reading.sheet_map.to_mm(survey.sheet_map.to_px(blots.centres_mm[blots.beliefs > 0.6]))
    used = np.reshape([blot.centre_mm for shot in reading.shots for blot in (shot.dot, shot.mark)], (-1, 2))
    free = np.linalg.norm(centres[:, None] - used, axis=2).min(1, initial=np.inf) > 2 * STRAY_RADIUS_MM
    return tuple(Blot.disc(point(centre), STRAY_RADIUS_MM) for centre in centres[free])
