"""What people can do to a kept game, each as the entry that it appends to the game's log."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Annotated, Any, TypeAlias

import msgspec

from referee import vision
from referee.common.errors import OtherSheetError, UsageError
from referee.game.board import Point
from referee.game.corrections import AnyCommand, Drop, Folded, Unequal, Unfolded, require_ids
from referee.photo.additions import require_new_dots, require_new_shapes
from referee.photo.reading import Reading
from referee.report.answers import mark_px
from referee.service.arguments import make_hints
from referee.service.games import analysis_of, as_last_played
from referee.service.requests import by_kind
from referee.service.rereading import PhotoReader, read_again
from referee.storage.log import Entry, KeptGame, Step, step_after
from referee.storage.records import KeptPhoto, Pointers, new_id

MOST_CLOSER = 6  # closer photos are all in memory during a read, at about 50 MB each
MOST_ADDED = 40  # a photo that has lost more shots or shapes than this should be taken again
BEYOND_PHOTO = 1.0  # in its own widths and heights: a corner may be out of the picture, but not further
UNPLACED = (
    "That photo could not be matched to a mark on this sheet, so it was not used. Take it from straight above, with "
    "the mark, its whole shape and a few dots near them."
)


class Rereading(msgspec.Struct, frozen=True, tag_field="kind"):
    """A correction that needs a second reading of the photo. Its fields are its JSON."""

    def read(self, game: KeptGame, reader: PhotoReader) -> Step:
        """Give the step after the correction. Raises a `RefereeError`."""
        raise NotImplementedError


class ShapeCount(Rereading, frozen=True, tag="shapes"):
    """Say how many shapes each side drew."""

    count: int

    def read(self, game: KeptGame, reader: PhotoReader) -> Step:
        pointers = replace(game.step.observation.pointers, shapes_each=make_hints(None, shapes=self.count).shapes_each)
        step = _reread(game, reader, pointers, "giving the number of shapes")
        return replace(step, corrections=replace(step.corrections, unequal=False))


class Corners(Rereading, frozen=True, tag="corners"):
    """Place the sheet's four corners."""

    points_px: tuple[Point, ...]

    def read(self, game: KeptGame, reader: PhotoReader) -> Step:
        corners_px = make_hints(None, corners=_near_photo(game, self.points_px)).corners_px
        pointers = replace(game.step.observation.pointers, corners_px=corners_px, sheet=0)
        return _reread(game, reader, pointers, "moving the corners")


class FoldLine(Rereading, frozen=True, tag="fold"):
    """Place the fold, by two points on it."""

    points_px: tuple[Point, ...]

    def read(self, game: KeptGame, reader: PhotoReader) -> Step:
        fold_px = make_hints(None, fold=_near_photo(game, self.points_px)).fold_px
        return _reread(game, reader, replace(game.step.observation.pointers, fold_px=fold_px), "moving the fold")


OnePoint: TypeAlias = Annotated[tuple[Point, ...], msgspec.Meta(min_length=1, max_length=1)]


class AddShot(Rereading, frozen=True, tag="add-shot"):
    """Add a lost shot, by its dot."""

    points_px: OnePoint

    def read(self, game: KeptGame, reader: PhotoReader) -> Step:
        step = _with_added(game, reader, "dots_px", self.points_px, "shot")
        require_new_dots(step.observation.reading, self.points_px, step.corrections.dropped)
        return step


class AddShape(Rereading, frozen=True, tag="add-shape"):
    """Add a lost shape, by a point in it or on it."""

    points_px: OnePoint

    def read(self, game: KeptGame, reader: PhotoReader) -> Step:
        step = _with_added(game, reader, "shapes_px", self.points_px, "shape")
        require_new_shapes(step.observation.reading, self.points_px, step.corrections.dropped)
        return step


class Swap(Rereading, frozen=True, tag="swap"):
    """Drop a shot that was read backwards, and add one at its mark."""

    id: str

    def read(self, game: KeptGame, reader: PhotoReader) -> Step:
        analysis = analysis_of(game)
        require_ids([self.id], [s.id for s in analysis.judgement.board.shots if s.mark.seen], "marked shot", "swap")
        step = AddShot((mark_px(analysis, self.id),)).read(game.after(Drop(self.id)), reader)
        return replace(step, action=f"turning {self.id} round")


class Spot(Rereading, frozen=True, tag="spot"):
    """Ask about one mark, in a photo that shows no whole game."""

    points_px: OnePoint

    def read(self, game: KeptGame, reader: PhotoReader) -> Step:
        if (seen := game.step.observation).has_game:
            raise UsageError("This photo shows a whole game, so each of its marks has a ruling already.")
        (spot_px,) = _near_photo(game, self.points_px)
        spot = vision.read_spot(reader.load(seen.photo), spot_px, seen.pointers.hints(reader.paper_mm))
        return replace(game.step, action="asking about the mark", observation=replace(seen, spot=spot, id=new_id()))


Correction: TypeAlias = AnyCommand | ShapeCount | Corners | FoldLine | AddShot | AddShape | Swap | Spot


def parse(request: dict[str, Any]) -> Correction:
    """Read a correction from its JSON. Raises `UsageError`."""
    correction: Correction = by_kind(request, Correction, "correction")
    return correction


def entry_for(game: KeptGame, reader: PhotoReader, correction: Correction) -> Entry:
    """Give the entry that makes a correction. Raises a `RefereeError` for one that makes no sense here."""
    step = game.step
    if isinstance(correction, Rereading):
        return correction.read(game, reader)
    judgement = analysis_of(game).judgement
    pending = tuple(dot.id for dot in judgement.pending)
    if isinstance(correction, Folded):
        if not pending:
            raise UsageError("No dot is waiting for a fold.")
        require_ids(correction.ids, pending, "pending dot", "fold for")
        return Folded(correction.ids or pending)
    if not (isinstance(correction, Drop | Unfolded) and correction.id in (*pending, *step.missing)):
        correction.check(judgement.board, judgement.rulings)
    if isinstance(correction, Unequal) and (pointers := step.observation.pointers).shapes_each:
        return step_after(_reread(game, reader, replace(pointers, shapes_each=None), step.action), correction)
    return correction


def add_turn(game: KeptGame, reader: PhotoReader, photo: KeptPhoto) -> Step:
    """The step after a later photo of the whole sheet. It takes over the dots that waited, and any sure winner."""
    given, step = game.step.observation.pointers, game.step
    if step.observation.last_played:
        before = analysis_of(as_last_played(game)).judgement
        finished = step.corrections.finished or (before.outcome.winner if before.final else None)
        said, waiting = replace(step.corrections, unfolded=(), finished=finished), (dot.id for dot in before.pending)
        step = replace(step, corrections=said, pending=tuple(dict.fromkeys((*step.pending, *waiting))))
    pointers = Pointers(closer=given.closer, shapes_each=given.shapes_each)
    return read_again(reader, step, photo, pointers, "the new photo")


def add_closer(game: KeptGame, reader: PhotoReader, photo: KeptPhoto) -> Step:
    """The step after a closer photo. Raises `OtherSheetError` if it shows no mark of this game."""
    observation = game.step.observation
    observation.reading.board()
    if len(observation.pointers.closer) >= MOST_CLOSER:
        raise UsageError(f"A game takes up to {MOST_CLOSER} closer photos. Overrule the shot instead.")
    pointers = replace(observation.pointers, closer=(*observation.pointers.closer, photo))
    step = _reread(game, reader, pointers, "the closer photo")
    if not any(view.index == len(pointers.closer) - 1 for view in step.observation.reading.closer):
        raise OtherSheetError(UNPLACED)
    return step


def _with_added(game: KeptGame, reader: PhotoReader, key: str, points_px: tuple[Point, ...], noun: str) -> Step:
    """Read the photo again, with one more point under a key of its pointers."""
    seen = game.step.observation
    seen.reading.board()
    if len(earlier := getattr(seen.pointers, key)) >= MOST_ADDED:
        raise UsageError(f"A photo takes up to {MOST_ADDED} added {noun}s. Take it again, nearer and in better light.")
    pointers = replace(seen.pointers, **{key: earlier + _near_photo(game, points_px)})
    return read_again(reader, game.step, seen.photo, pointers, f"adding a {noun}")


def _reread(game: KeptGame, reader: PhotoReader, pointers: Pointers, action: str) -> Step:
    """Read the same photo again, with every added piece that still has a place of its own on the sheet."""

    def read_with(dots_px: Iterable[Point], shapes_px: Iterable[Point]) -> Step:
        given = replace(pointers, dots_px=tuple(dots_px), shapes_px=tuple(shapes_px))
        return read_again(reader, game.step, game.step.observation.photo, given, action)

    added = pointers.dots_px, pointers.shapes_px
    try:
        step = read_with(*added)
    except UsageError:  # new corners may leave an added piece off the sheet
        if not any(added):
            raise
        bare = read_with((), ()).observation.reading
        step = read_with(*([point for point in points if _is_on_sheet(bare, point)] for points in added))
    # A better reading may find by itself a piece that people had added, which must not count twice.
    given = step.observation.pointers
    dots_px = tuple(dot for dot in given.dots_px if _is_new(require_new_dots, step, dot))
    shapes_px = tuple(point for point in given.shapes_px if _is_new(require_new_shapes, step, point))
    return step if (dots_px, shapes_px) == (given.dots_px, given.shapes_px) else read_with(dots_px, shapes_px)


def _is_on_sheet(reading: Reading, point_px: Point) -> bool:
    point_mm = reading.sheet_map.to_mm(point_px)
    return bool(((point_mm > 0) & (point_mm < reading.size_mm)).all())


def _is_new(require: Callable[[Reading, list[Point], tuple[str, ...]], None], step: Step, point_px: Point) -> bool:
    try:
        require(step.observation.reading, [point_px], step.corrections.dropped)
    except UsageError:
        return False
    return True


def _near_photo(game: KeptGame, points_px: tuple[Point, ...]) -> tuple[Point, ...]:
    (width, height), reach = game.step.observation.photo.size_px, 0.5 + BEYOND_PHOTO
    if not all(abs(x / width - 0.5) <= reach and abs(y / height - 0.5) <= reach for x, y in points_px):
        raise UsageError(f"A point is far outside the photo, which is {width} by {height} pixels.")
    return points_px
