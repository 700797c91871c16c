"""The stages, chained: from a photo to a reading."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Image
from referee.common.errors import UsageError
from referee.game.board import PLAYERS, Blot, Doubt, Fold
from referee.game.evidence import Features
from referee.photo import Photo
from referee.photo.reading import NO_HINTS, CloserView, Hints, Reading
from referee.vision.ink.leftovers import Leftovers, find_leftovers
from referee.vision.ink.pens import has_colour, name_pens
from referee.vision.ink.segmentation import Segmentation, segment_sheet
from referee.vision.layout import Layout, find_layout
from referee.vision.official import find_frame, room_for_play
from referee.vision.quality import photo_faults
from referee.vision.refusal import has_sides, is_game, why_no_game
from referee.vision.shapes.figures import Drawings, Figure, find_drawings, plain_figures
from referee.vision.shapes.links import Link
from referee.vision.shapes.pieces import SURE
from referee.vision.shapes.selection import select_shapes, shape_features
from referee.vision.sheet.framing import Framing, box_corners, frame_picture, frame_sheets
from referee.vision.shots.blots import Blots, find_blots
from referee.vision.shots.candidates import ShotCandidate, as_shot, find_candidates
from referee.vision.shots.closer import closer_reader, look_closer
from referee.vision.shots.measure import measure_close_calls, retrace, with_outline_doubt
from referee.vision.shots.patches import PatchReader
from referee.vision.shots.selection import select_shots, weigh
from referee.vision.stages import stage_pictures
from referee.vision.tracing import point, ring

WIDEST_LINE_MM = 2.0  # with no edges in view, lines that seem wider mean a nearer camera
MARKER_MM = 1.2  # what such lines are then taken to be
STRAY_RADIUS_MM = 1.0
FURTHER_SHEETS = "This photo shows {} sheets, and this is the verdict on one of them."
FURTHER_PAGES = "This file has {} pages, and only the first was read."


@dataclass(eq=False)
class Evidence:
    """All that was weighed on the way to a reading, kept so that the weights can be fitted."""

    links: list[Link] = field(default_factory=list)  # in the millimetres of `segmentation`
    segmentation: Segmentation | None = None
    figures: list[Figure] = field(default_factory=list)  # these and the rest are in the reading's
    figure_features: Features = field(default_factory=dict)
    candidates: list[ShotCandidate] = field(default_factory=list)


def read(
    photo: Photo,
    hints: Hints = NO_HINTS,
    stages: Callable[[str, Image], None] | None = None,
    evidence: Evidence | None = None,
) -> Reading:
    """Read a photo of any paper. `stages` is given each stage's name and picture, and `evidence` is filled in.

    Raises `UsageError` for hints that do not fit the photo.
    """
    whole, several = frame_sheets(photo, hints)
    if hints.sheet >= max(len(several), 1):
        raise UsageError(f"This photo has no sheet {hints.sheet + 1}.")
    reading = _read_sheet(photo, hints, several[hints.sheet] if several else whole, stages, evidence)
    if not several:
        return reading
    if reading.why_no_game and len(several) == 2 and not hints.sheet and _spans(whole, several):
        book = _read_sheet(photo, hints, whole, stages, evidence)  # the two may be the pages of an open book
        if not book.why_no_game:
            return book
    others = Doubt("second-sheet", FURTHER_SHEETS.format(len(several)), unsettles=False)
    return replace(reading, sheets=len(several), doubts=(*reading.doubts, others))


def _spans(whole: Framing, parts: list[Framing]) -> bool:
    return bool(shapely.contains_xy(shapely.Polygon(whole.edge_px), [part.edge_px.mean(0) for part in parts]).all())


def _read_sheet(
    photo: Photo, hints: Hints, framing: Framing, stages: Callable[[str, Image], None] | None, evidence: Evidence | None
) -> Reading:
    ink = _segment(photo, framing)
    framing, segmentation, drawings = ink.framing, ink.segmentation, ink.drawings
    evidence, blots = evidence or Evidence(), find_blots(segmentation, ink.leftovers)
    evidence.segmentation, evidence.links = segmentation, drawings.links
    if framing.own_board:  # the names, the code and the lettering lie round its frame
        room = room_for_play(framing, framing.own_board)
        blots, drawings = blots.take(np.flatnonzero(shapely.contains_xy(room, blots.centres_mm))), drawings.within(room)
    figures = plain_figures(drawings)
    layout = find_layout(segmentation, framing, blots, figures, hints.fold_px) if figures else None
    reading = _read_game(photo, hints, ink, layout, drawings, evidence) if layout else None
    if reading is None:
        ordered = sorted(figures, key=lambda figure: point(figure.centre_mm)[::-1])
        shapes = tuple(figure.as_shape("A", f"A{number}") for number, figure in enumerate(ordered, 1))
        reading = replace(_bare(framing), shapes=shapes, why_no_game=why_no_game(segmentation, framing, figures))
    reading = replace(reading, stray_blots=_strays(blots, segmentation, reading))
    if photo.pages > 1:
        message = FURTHER_PAGES.format(photo.pages)
        doubts = (*reading.doubts, Doubt("further-pages", message, unsettles=False, remedies=("pages",)))
        reading = replace(
            reading, doubts=doubts, why_no_game=reading.why_no_game and f"{reading.why_no_game} {message}"
        )
    if stages:
        for name, picture in stage_pictures(photo, framing, segmentation, reading):
            stages(name, picture)
    return reading


@dataclass(frozen=True, eq=False)
class _Ink:
    """The ink of a sheet, seen at one scale."""

    framing: Framing
    segmentation: Segmentation
    leftovers: Leftovers
    drawings: Drawings

    @classmethod
    def of(cls, photo: Photo, framing: Framing) -> "_Ink":
        segmentation = segment_sheet(photo, framing)
        leftovers = find_leftovers(segmentation)
        return cls(framing, segmentation, leftovers, find_drawings(segmentation, leftovers))

    @property
    def sure(self) -> list[Figure]:
        return [figure for figure in self.drawings.figures if figure.belief > SURE]


def _segment(photo: Photo, framing: Framing) -> _Ink:
    """With no edges to give the scale, lines that seem wide or are not closed mean a nearer camera."""
    ink = _Ink.of(photo, framing)
    if framing.corners_px is not None:
        return ink
    width_mm = float(np.median([figure.line_mm for figure in ink.sure] or [2 * MARKER_MM]))
    if width_mm <= WIDEST_LINE_MM:
        return ink
    nearer = _Ink.of(
        photo, frame_picture(framing.picture_px, framing.sheet_map.px_per_mm((0, 0)) * width_mm / MARKER_MM)
    )
    return nearer if len(plain_figures(nearer.drawings)) >= len(plain_figures(ink.drawings)) or ink.sure else ink


def _bare(framing: Framing) -> Reading:
    corners = None if framing.corners_px is None else ring(framing.corners_px)
    code = framing.own_board.code if framing.own_board else None
    return Reading(framing.sheet_map, framing.size_mm, corners, area_mm=None, fold=None, shapes=(), code=code)


def _areas(segmentation: Segmentation, layout: Layout) -> tuple[shapely.Polygon, BaseGeometry]:
    """The sheet or its printed frame, and that less the no-play zones."""
    framing, fold = layout.framing, layout.fold
    frame = find_frame(segmentation, framing)
    area = shapely.Polygon(box_corners(0, 0, *framing.size_mm) if frame is None else frame)
    return area, area if framing.corners_px is None else area & shapely.Polygon([fold.mirror(p) for p in ring(area)])


def _read_game(
    photo: Photo, hints: Hints, ink: _Ink, layout: Layout, drawings: Drawings, evidence: Evidence
) -> Reading | None:
    segmentation, framing, fold, mirror = ink.segmentation, layout.framing, layout.fold, layout.mirror
    area, playable = _areas(segmentation, layout)
    drawings = replace(drawings, figures=[f.moved(layout.move) for f in drawings.figures]).within(playable.buffer(3))
    if not drawings.figures:
        return None
    evidence.figures = drawings.figures
    evidence.figure_features = shape_features(drawings, layout.blots, mirror, playable)
    added_shapes, added_dots = (
        framing.sheet_map.to_mm(np.reshape(px, (-1, 2))) for px in (hints.shapes_px, hints.dots_px)
    )
    selection = select_shapes(drawings, evidence.figure_features, mirror, hints.shapes_each, added_shapes)
    if not has_sides(selection):
        return None

    reader = PatchReader(photo, framing.sheet_map, framing.in_view(), selection.shapes)
    if not shapely.contains_xy(reader.in_view, added_dots).all():
        raise UsageError("An added shot's dot is not on the sheet.").with_remedy("point")
    candidates = find_candidates(reader, layout.blots, mirror, added_dots, layout.move(ink.leftovers.specks_mm))
    evidence.candidates = weigh(candidates, selection.inks, area, fold)
    found, maybes = select_shots(evidence.candidates)
    if not is_game(segmentation, layout, selection, found, playable):
        return None

    numbered = _numbered(measure_close_calls(reader, found, mirror.fold))
    views, doubts = _look_closer(numbered, hints.closer, reader, segmentation, mirror.fold)
    outlines = shapely.MultiLineString([(*shape.outline_mm, shape.outline_mm[0]) for shape in selection.shapes])
    shots = tuple(
        with_outline_doubt(as_shot(candidate, mirror, shot_id), outlines, segmentation, framing.sheet_map)
        for shot_id, candidate in numbered.items()
    )
    dot_inks = {player: [shot.ink for shot in numbered.values() if shot.by == player] for player in PLAYERS}
    return replace(
        _bare(framing),
        area_mm=None if framing.corners_px is None else ring(area),
        fold=fold,
        shapes=retrace(selection.shapes, [shot.mark for shot in numbered.values()]),
        maybe_shapes=selection.maybe_shapes,
        shots=shots,
        maybe_shots=tuple(as_shot(maybe, mirror, maybe_id) for maybe_id, maybe in maybes.items()),
        pens=name_pens(dot_inks, selection.inks) if has_colour(segmentation.flat) else {},
        doubts=(*photo_faults(segmentation, framing, playable, selection.shapes, shots), *doubts),
        added_ids=(*(shot_id for shot_id, shot in numbered.items() if shot.added), *selection.added_ids),
        closer=views,
    )


def _numbered(candidates: list[ShotCandidate]) -> dict[str, ShotCandidate]:
    """Shots by id, numbered down the sheet by their marks. Added ones come last, so that they renumber none."""
    found = sorted((s for s in candidates if not s.added), key=lambda s: point(s.mark.centre_mm)[::-1])
    ordered = found + [s for s in candidates if s.added]
    return {
        f"{player.lower()}{number}": candidate
        for player in PLAYERS
        for number, candidate in enumerate((s for s in ordered if s.by == player), 1)
    }


def _look_closer(
    shots: dict[str, ShotCandidate],
    photos: tuple[Photo, ...],
    reader: PatchReader,
    segmentation: Segmentation,
    fold: Fold,
) -> tuple[tuple[CloserView, ...], list[Doubt]]:
    """Measure again, in place, the shots that the nearer photos show."""
    views, doubts = [], []
    for index, photo in enumerate(photos):
        closer = closer_reader(photo, reader, segmentation)
        seen = {i: better for i, s in shots.items() if closer and (better := look_closer(s, reader, closer, fold))}
        shots.update(seen)
        if closer and seen:
            views.append(CloserView(index, closer.sheet_map, tuple(seen)))
            continue
        cause = "shows no mark" if closer else "could not be matched to one place on the sheet"
        advice = "Take it from straight above, with the mark, its whole shape and a few dots near them."
        doubts.append(Doubt("closer-unused", f"A closer photo {cause}, so it was not used. {advice}", unsettles=False))
    return tuple(views), doubts


def _strays(blots: Blots, segmentation: Segmentation, reading: Reading) -> tuple[Blot, ...]:
    centres = reading.sheet_map.to_mm(segmentation.sheet_map.to_px(blots.centres_mm[blots.beliefs > 0.6]))
    used = np.reshape([blot.centre_mm for shot in reading.shots for blot in (shot.dot, shot.mark)], (-1, 2))
    free = np.linalg.norm(centres[:, None] - used, axis=2).min(1, initial=np.inf) > 2 * STRAY_RADIUS_MM
    return tuple(Blot.disc(point(centre), STRAY_RADIUS_MM) for centre in centres[free])
