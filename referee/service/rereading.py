"""Reading a game's photo, and carrying what the game knew over to the new reading."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from referee import vision
from referee.common.errors import NoGameError, OtherSheetError, UsageError
from referee.game.aligning import Move, Pieces, align
from referee.game.board import Fold, Point, Shot, is_maybe, opponent
from referee.game.corrections import Corrections
from referee.game.figures import point_on
from referee.game.following import Followed, follow, moved, same_places, still_pending
from referee.game.geometry import ring_points
from referee.game.order import continued, with_lost_shot
from referee.game.ruling import REAL_DOUBT
from referee.photo import Photo
from referee.photo.additions import maybes_of, with_vouched
from referee.photo.reading import Hints, Reading
from referee.service.sheets import played_sheets
from referee.storage.log import Step
from referee.storage.records import KeptPhoto, Observation, Pointers

OTHER_SHEET = (
    "This does not look like the same sheet, so the game is unchanged. Photograph the whole sheet, opened flat, "
    "or start a new game with this photo."
)


@dataclass(frozen=True)
class PhotoReader:
    """Reads the photos of one game."""

    load: Callable[[KeptPhoto], Photo]
    paper_mm: Point | None

    def read(self, photo: KeptPhoto, pointers: Pointers) -> Reading:
        """Read one photo of the game. Raises `UsageError` for pointers that do not fit it."""
        hints = replace(pointers.hints(self.paper_mm), closer=tuple(map(self.load, pointers.closer)))
        return vision.read(self.load(photo), hints)

    def played(self, photo: KeptPhoto) -> list[Observation]:
        """Read each played sheet of a new photo, or its first sheet if none holds a game."""
        readings = played_sheets(partial(vision.read, self.load(photo)), Hints(self.paper_mm))
        return [Observation(photo, Pointers(sheet=index), reading) for index, reading in readings.items()]

    def as_close_up(self, seen: Observation) -> Observation:
        """A first photo with its marks found if it is a close-up, and with the mark read if it has only one."""
        if seen.has_game:
            return seen
        seen = replace(seen, marks_px=vision.find_marks(photo := self.load(seen.photo)))
        with suppress(NoGameError):
            if len(seen.marks_px) == 1:
                return replace(seen, spot=vision.read_spot(photo, seen.marks_px[0], Hints(self.paper_mm)))
        return seen


def read_again(reader: PhotoReader, step: Step, photo: KeptPhoto, pointers: Pointers, action: str) -> Step:
    """The step after reading a new photo, or the same one with new pointers. Raises `OtherSheetError`."""
    base, reading = step.observation.last_played, reader.read(photo, pointers)
    if base is None:
        return Step(action, Observation(photo, pointers, reading))
    later = base.photo != photo
    move = _move(base, reading, later=later)
    while later and not move and pointers.sheet + 1 < reading.sheets:  # the game's sheet lies among others
        reading = reader.read(photo, pointers := replace(pointers, sheet=pointers.sheet + 1))
        move = _move(base, reading, later=later)
    if later and move and (carried := _carried(base, step, reading, move, pointers)) != pointers:
        with suppress(UsageError):  # a piece that is out of this picture is then reported as missing
            reading, pointers = reader.read(photo, carried), carried
            move = _move(base, reading, later=later)
    if move:
        reading = with_vouched(reading, moved(_known(base), move), _vouched(base, step))
    observation = Observation(photo, pointers, reading, base.number + later, neighbours=base.neighbours)
    if not observation.has_game:
        return replace(step, action=action, observation=replace(observation, earlier=base))
    if move is None:
        raise OtherSheetError(OTHER_SHEET)
    return _followed_step(replace(step, action=action, observation=observation), base, move)


def _pieces(reading: Reading) -> Pieces:
    return Pieces(reading.shapes, reading.shots)


def _known(observation: Observation) -> Pieces:
    return Pieces(
        observation.reading.shapes + observation.absent.shapes, observation.reading.shots + observation.absent.shots
    )


def _vouched(base: Observation, step: Step) -> set[str]:
    said = step.corrections
    return {*base.reading.added_ids, *said.calls, *said.kept} - set(said.dropped)


def _move(base: Observation, reading: Reading, *, later: bool) -> Move | None:
    if later:
        return align(_pieces(base.reading), base.reading.board().fold, _pieces(reading))
    return lambda points: reading.sheet_map.to_mm(base.reading.sheet_map.to_px(points))


def _carried(base: Observation, step: Step, reading: Reading, move: Move, pointers: Pointers) -> Pointers:
    """The fold that people placed and the pieces that they vouched for, as pointers into a later photo."""

    def in_photo(*points_mm: Point) -> tuple[Point, ...]:
        return tuple((x, y) for x, y in reading.sheet_map.to_px(move(ring_points(points_mm))).tolist())

    if base.pointers.fold_px and not pointers.fold_px:
        fold = base.reading.board().fold
        start, end = in_photo(fold.start_mm, fold.end_mm)
        pointers = replace(pointers, fold_px=(start, end))
    vouched, known = _vouched(base, step), moved(_known(base), move)
    lost = set(follow(known, _pieces(with_vouched(reading, known, vouched)), vouched).absent.ids)
    dots_px = in_photo(*(shot.dot.centre_mm for shot in _known(base).shots if shot.id in lost))
    shapes_px = in_photo(*(point_on(shape) for shape in _known(base).shapes if shape.id in lost))
    dots_px, shapes_px = (tuple(at for at in points if np.isfinite(at).all()) for points in (dots_px, shapes_px))
    return replace(pointers, dots_px=pointers.dots_px + dots_px, shapes_px=pointers.shapes_px + shapes_px)


def _followed_step(step: Step, base: Observation, move: Move) -> Step:
    observation, known, corrections = step.observation, moved(_known(base), move), step.corrections
    later, followed_game = observation.number > base.number, observation.number > 1
    # On a game's only photo a new reading replaces a misreading, whose pieces matter only if people spoke of them.
    reserved = known.ids if followed_game else corrections.ids
    followed = follow(known, _pieces(observation.reading), reserved, may_turn=followed_game)
    reading = _under_kept_ids(observation.reading, followed, base.reading.added_ids)
    reading = _in_firing_order(reading, base.reading, followed.fresh, later=later)
    observation = replace(observation, reading=reading, absent=followed.absent)
    step = replace(step, corrections=_by_place(corrections, moved(maybes_of(base.reading), move), followed, reading))
    if not followed_game:
        return replace(step, observation=observation)
    pending = still_pending(followed, step.pending, later=later)
    news = {*followed.fresh, *(set(step.pending) - set(pending)), *(() if later else base.new)}
    doubtful = [piece.id for piece in known.shapes + known.shots if piece.p_real < 1 - REAL_DOUBT]
    excused = {*corrections.dropped, *step.pending, *doubtful}
    expected = set(_pieces(base.reading).ids if later else base.missing) - excused
    observation = replace(
        observation,
        new=tuple(name for name in followed.pieces.ids if name in news),
        missing=tuple(name for name in followed.absent.ids if name in expected),
    )
    return replace(step, observation=observation, pending=pending)


def _in_firing_order(reading: Reading, before: Reading, fresh: tuple[str, ...], *, later: bool) -> Reading:
    """Carry a known order of shots over to a new reading, and through a later photo if the turns tell it."""
    shots = {shot.id: shot for shot in reading.shots}
    known = tuple(shots.pop(shot.id) for shot in before.shots if shot.id in shots)
    order: tuple[Shot, ...] | None = None
    if later and len(known) == len(before.shots) and set(shots) <= set(fresh):
        order = continued(known, shots.values()) if before.ordered or len(known) < 2 else None
    elif before.ordered and not later:
        order = reduce(with_lost_shot, shots.values(), known)
    return reading if order is None else replace(reading, shots=order, ordered=True)


def _by_place(said: Corrections, old_maybes: Pieces, followed: Followed, reading: Reading) -> Corrections:
    """A maybe's id lasts for one reading, so what people said of one goes to whatever is now read at its place."""
    shapes = tuple(shape for shape in reading.shapes if shape.id in followed.fresh)
    shots = tuple(shot for shot in reading.shots if shot.id in followed.fresh)
    maybes = maybes_of(reading)
    ids = {name: name for name in said.ids if not is_maybe(name)}
    said = said.renamed(ids | same_places(old_maybes, Pieces(shapes + maybes.shapes, shots + maybes.shots)))
    # And a piece that people dropped, or joined to another, may now be a maybe.
    faded = same_places(followed.absent, maybes)
    dropped = (*said.dropped, *(faded[name] for name in said.dropped if name in faded))
    joined = tuple((*parts, *(faded[name] for name in parts if name in faded)) for parts in said.joined)
    return replace(said, dropped=dropped, joined=joined)


def _under_kept_ids(reading: Reading, followed: Followed, added_before: tuple[str, ...]) -> Reading:
    """The reading with the game's own ids and players."""

    def kept(ids: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(followed.ids.get(name, name) for name in ids)

    reading = replace(
        reading,
        shapes=followed.pieces.shapes,
        shots=followed.pieces.shots,
        maybe_shapes=tuple(replace(s, part_of=followed.ids.get(s.part_of or "")) for s in reading.maybe_shapes),
        added_ids=tuple(dict.fromkeys((*added_before, *kept(reading.added_ids)))),
        closer=tuple(replace(view, shot_ids=kept(view.shot_ids)) for view in reading.closer),
        doubts=tuple(replace(doubt, ids=kept(doubt.ids)) for doubt in reading.doubts),
    )
    if not followed.turned:
        return reading
    fold = reading.board().fold
    return replace(
        reading,
        fold=Fold(fold.end_mm, fold.start_mm),
        pens={opponent(player): pen for player, pen in reading.pens.items()},
        maybe_shots=tuple(replace(shot, by=opponent(shot.by)) for shot in reading.maybe_shots),
        maybe_shapes=tuple(replace(shape, owner=opponent(shape.owner)) for shape in reading.maybe_shapes),
    )
