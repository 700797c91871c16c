"""Each thing that people can do to a game, as the step that it leads to."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from referee import vision
from referee.common.errors import OtherSheetError, UsageError
from referee.game.board import Point, is_maybe
from referee.game.corrections import require_ids
from referee.game.wording import listed
from referee.photo.reading import Reading
from referee.report.answers import mark_px
from referee.service import corrections
from referee.service.additions import require_new_dots, require_new_shapes
from referee.service.games import case_of
from referee.service.options import make_hints
from referee.service.rereading import PhotoReader, read_again
from referee.storage.records import KeptGame, KeptPhoto, Pointers, Step, new_id

Request: TypeAlias = Mapping[str, Any]

MOST_CLOSER = 6  # closer photos are all in memory during a read, at about 50 MB each
MOST_ADDED = 40  # a photo that has lost more shots or shapes than this should be taken again
BEYOND_PHOTO = 1.0  # in its own widths and heights: a corner may be out of the picture, but not further
NEEDS_READING = ("corners", "fold", "add-shot", "add-shape", "shapes", "swap", "spot")  # these read the photo again
UNPLACED = (
    "That photo could not be matched to a mark on this sheet, so it was not used. Take it from straight above, with "
    "the mark, its whole shape and a few dots near them."
)


def correct(game: KeptGame, reader: PhotoReader, request: Request) -> Step:
    """The step after a correction. Raises `UsageError` for one that makes no sense here."""
    kind = request.get("kind")
    if not isinstance(kind, str) or kind not in _CORRECTIONS:
        raise UsageError(f'A correction\'s "kind" must be {listed(list(_CORRECTIONS), "or")}.')
    return _CORRECTIONS[kind](game, reader, request)


def add_turn(game: KeptGame, reader: PhotoReader, photo: KeptPhoto) -> Step:
    """The step after a later photo of the whole sheet."""
    given = game.step.observation.pointers
    pointers = Pointers(closer=given.closer, shapes_each=given.shapes_each)
    return read_again(reader, game.step, photo, pointers, "the new photo")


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


def _call(game: KeptGame, reader: PhotoReader, request: Request) -> Step:
    step, name = game.step, _text(request, "id")
    said = corrections.call(step.corrections, case_of(game).judgement, name, _text(request, "call"))
    return replace(step, action=f"calling {name} {said.calls[name]}", corrections=said)


def _drop(game: KeptGame, reader: PhotoReader, request: Request) -> Step:
    step, name = game.step, _text(request, "id")
    unruled = [*(shot.id for shot in step.pending_shots), *step.missing]
    said = corrections.drop(step.corrections, case_of(game).judgement, name, unruled)
    return replace(step, action="dismissing the ink" if is_maybe(name) else f"dropping {name}", corrections=said)


def _keep(game: KeptGame, reader: PhotoReader, request: Request) -> Step:
    step, seen, name = game.step, game.step.observation, _text(request, "id")
    said, reading = corrections.keep(step.corrections, case_of(game).judgement, seen.reading, name, seen.absent.ids)
    seen = seen if reading is seen.reading else replace(seen, reading=reading, id=new_id())
    return replace(step, action=f"confirming {said.kept[-1]}", observation=seen, corrections=said)


def _join(game: KeptGame, reader: PhotoReader, request: Request) -> Step:
    if not isinstance(request.get("ids"), list):
        raise UsageError('This correction needs "ids", a list of the shapes that are one.')
    said = corrections.join(game.step.corrections, case_of(game).judgement, request["ids"])
    return replace(game.step, action="joining the shapes", corrections=said)


def _unequal(game: KeptGame, reader: PhotoReader, request: Request) -> Step:
    step = game.step
    step.observation.reading.board()
    if step.observation.pointers.shapes_each:
        step = _reread(game, reader, replace(step.observation.pointers, shapes_each=None), step.action)
    return replace(step, action="accepting unequal sets", corrections=replace(step.corrections, unequal=True))


def _shapes(game: KeptGame, reader: PhotoReader, request: Request) -> Step:
    count = make_hints(None, None, None, shapes=request.get("count") or 0).shapes_each
    step = _reread(
        game, reader, replace(game.step.observation.pointers, shapes_each=count), "giving the number of shapes"
    )
    return replace(step, corrections=replace(step.corrections, unequal=False))


def _swap(game: KeptGame, reader: PhotoReader, request: Request) -> Step:
    case, name = case_of(game), _text(request, "id")
    require_ids([name], [shot.id for shot in case.judgement.board.shots if shot.mark.seen], "marked shot", "swap")
    without = replace(game, step=_drop(game, reader, request))
    return replace(_add_shot(without, reader, {"points_px": [mark_px(case, name)]}), action=f"turning {name} round")


def _folded(game: KeptGame, reader: PhotoReader, request: Request) -> Step:
    if not game.step.pending_shots:
        raise UsageError("No dot is waiting for a fold.")
    return replace(game.step, action="confirming the fold", pending=())


def _corners(game: KeptGame, reader: PhotoReader, request: Request) -> Step:
    corners_px = make_hints(None, _points(game, request), None).corners_px
    return _reread(
        game, reader, replace(game.step.observation.pointers, corners_px=corners_px, sheet=0), "moving the corners"
    )


def _fold(game: KeptGame, reader: PhotoReader, request: Request) -> Step:
    fold_px = make_hints(None, None, _points(game, request)).fold_px
    return _reread(game, reader, replace(game.step.observation.pointers, fold_px=fold_px), "moving the fold")


def _add_shot(game: KeptGame, reader: PhotoReader, request: Request) -> Step:
    observation = game.step.observation
    observation.reading.board()
    if len(observation.pointers.dots_px) >= MOST_ADDED:
        raise UsageError(f"A photo takes up to {MOST_ADDED} added shots. Take it again, nearer and in better light.")
    dot_px = _point(game, request)
    pointers = replace(observation.pointers, dots_px=(*observation.pointers.dots_px, dot_px))
    step = read_again(reader, game.step, observation.photo, pointers, "adding a shot")
    require_new_dots(
        step.observation.reading, [dot_px], step.corrections.dropped
    )  # this reading has the pending shots too
    return step


def _add_shape(game: KeptGame, reader: PhotoReader, request: Request) -> Step:
    observation = game.step.observation
    observation.reading.board()
    if len(observation.pointers.shapes_px) >= MOST_ADDED:
        raise UsageError(f"A photo takes up to {MOST_ADDED} added shapes. Take it again, nearer and in better light.")
    point_px = _point(game, request)
    pointers = replace(observation.pointers, shapes_px=(*observation.pointers.shapes_px, point_px))
    step = read_again(reader, game.step, observation.photo, pointers, "adding a shape")
    require_new_shapes(step.observation.reading, [point_px], step.corrections.dropped)
    return step


def _spot(game: KeptGame, reader: PhotoReader, request: Request) -> Step:
    observation = game.step.observation
    if observation.has_game:
        raise UsageError("This photo shows a whole game, so each of its marks has a ruling already.")
    spot = vision.read_spot(
        reader.load(observation.photo), _point(game, request), observation.pointers.hints(reader.paper_mm)
    )
    return replace(game.step, action="asking about the mark", observation=replace(observation, spot=spot, id=new_id()))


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


def _text(request: Request, key: str) -> str:
    if not isinstance(value := request.get(key), str):
        raise UsageError(f'This correction needs "{key}", as text.')
    return value


def _points(game: KeptGame, request: Request) -> list[Point]:
    width, height = game.step.observation.photo.size_px
    try:
        points = [(float(x), float(y)) for x, y in request["points_px"]]
    except (KeyError, TypeError, ValueError, OverflowError):
        raise UsageError('This correction needs "points_px", a list of [x, y] in the photo\'s pixels.') from None
    reach = 0.5 + BEYOND_PHOTO
    if not all(abs(x / width - 0.5) <= reach and abs(y / height - 0.5) <= reach for x, y in points):
        raise UsageError(f"A point is far outside the photo, which is {width} by {height} pixels.")
    return points


def _point(game: KeptGame, request: Request) -> Point:
    if len(points := _points(game, request)) != 1:
        raise UsageError('This correction needs one point in "points_px".')
    return points[0]


_CORRECTIONS: dict[str, Callable[[KeptGame, PhotoReader, Request], Step]] = {
    "call": _call,
    "drop": _drop,
    "keep": _keep,
    "join": _join,
    "swap": _swap,
    "shapes": _shapes,
    "unequal": _unequal,
    "folded": _folded,
    "corners": _corners,
    "fold": _fold,
    "add-shot": _add_shot,
    "add-shape": _add_shape,
    "spot": _spot,
}
