"""Reading a sheet as a whole: to start a game, to follow its set-up, or to tell a fresh sheet from the old one."""

import math
from dataclasses import replace

import numpy as np
import shapely

from referee.common.arrays import Points
from referee.game.aligning import SAME_BLOT_MM, Pieces, align, shape_circles
from referee.game.board import Shape, opponent
from referee.game.following import follow, moved, same_places
from referee.game.fouls import PendingDot
from referee.game.options import GameOptions
from referee.live.detection.colours import Colours
from referee.live.tracking.guide import ADVICE
from referee.live.tracking.open_sheet import OpenSheet
from referee.live.tracking.paper import PaperColour
from referee.live.tracking.pose import Pose
from referee.live.tracking.preview import Preview
from referee.live.tracking.scan import Scan, scan_scale
from referee.live.tracking.sheet import TrackedSheet
from referee.live.tracking.stillness import Sample
from referee.photo import Photo
from referee.photo.additions import maybes_of, with_vouched
from referee.photo.reading import Reading
from referee.service.live.game import LiveGame
from referee.service.live.pens import with_pens

NEARER = 1.15  # times the resolution: a view that is so much better is worth a new reading of the set-up
SAME_WIDTH = 0.05  # two readings of one shape agree better
LIKELY_NEW = 0.1  # a maybe that is so likely is worth telling the players of
KNOT_MM = 2.0  # if every dot is so near to an outline, they are knots that mirror each other, and nobody has fired


def begin(
    photo: Photo, sample: Sample, reading: Reading, options: GameOptions, earlier: LiveGame | None = None
) -> tuple[LiveGame, TrackedSheet]:
    """The game on a sheet that has been read. `earlier` is the same game, as it was read before any shot was called."""
    marked = [shot for shot in reading.shots if shot.mark.seen]
    lines = shapely.MultiLineString([(*shape.outline_mm, shape.outline_mm[0]) for shape in reading.shapes])
    if all(lines.dwithin(shapely.Point(shot.dot.centre_mm), KNOT_MM) for shot in marked):
        marked = []
    unmarked = [shot for shot in reading.shots if not shot.mark.seen]
    later = [shot.dot for shot in unmarked]
    waiting = [PendingDot(shot.by, shot.dot, old=True) for shot in unmarked]
    if earlier:  # what has been inked since then is play, and is called in its turn

        def was_there(dot_mm: tuple[float, float], dots_mm: list[tuple[float, float]]) -> bool:
            before_mm = earlier.reading.sheet_map.to_mm(reading.sheet_map.to_px(dot_mm))
            return any(math.dist(before_mm, other) < 2 * SAME_BLOT_MM for other in dots_mm)

        known = [blot.centre_mm for shot in earlier.reading.shots for blot in (shot.dot, shot.mark)]
        old = [each.dot.centre_mm for each in earlier.waiting if each.old]
        new = [shot for shot in marked if not was_there(shot.dot.centre_mm, known)]
        later += [blot for shot in new for blot in (shot.dot, shot.mark)]
        marked = [shot for shot in marked if shot not in new]
        waiting = [each for each in waiting if was_there(each.dot.centre_mm, known + old)]
    sheet = TrackedSheet.first_seen(photo, sample, reading, later)
    reading = replace(
        reading,
        sheet_map=sheet.pose,
        shapes=reading.shapes if marked else tuple(replace(s, crossed_out=False, p_crossed=0) for s in reading.shapes),
        shots=tuple(marked),
        maybe_shots=tuple(shot for shot in reading.maybe_shots if marked and shot.mark.seen),
        stray_blots=(),
        doubts=tuple(replace(d, message=ADVICE[d.code], remedies=()) for d in reading.doubts if d.code in ADVICE),
    )
    reading = with_pens(reading, Colours(photo, sheet.pose, sheet.firm), set(options.names))
    game = replace(LiveGame.on(reading, options), waiting=tuple(waiting))
    return (_carried_on(earlier, game) if earlier else game), sheet


def _carried_on(earlier: LiveGame, game: LiveGame) -> LiveGame:
    """A new reading numbers its pieces anew, so what people said of them goes by place."""
    old, new = earlier.reading, game.reading

    def move(points: Points) -> Points:
        return new.sheet_map.to_mm(old.sheet_map.to_px(points))

    known, said = moved(Pieces(old.shapes, old.shots), move), earlier.options.corrections
    new = with_vouched(new, known, {*said.kept, *old.added_ids})
    followed = follow(known, Pieces(new.shapes, new.shots), ())
    ids = {kept: own for own, kept in followed.ids.items() if kept not in followed.fresh}
    ids |= same_places(moved(maybes_of(old), move), maybes_of(new))
    options = replace(earlier.options, corrections=said.renamed(ids))
    first = earlier.first
    if followed.turned:  # the half that was A's is now the lower one
        names = {{"a": "b", "b": "a"}.get(key, key): name for key, name in options.names.items()}
        options = replace(options, names=names)
        first = first and opponent(first)
    return replace(game, id=earlier.id, reading=new, joined=len(new.shots), options=options, first=first)


def is_under_a_hand(photo: Photo, sample: Sample, reading: Reading) -> bool:
    """Whether something lies on the sheet that is not of its colour. A narrow shadow also passes for a cover."""
    if not any(doubt.code == "covered" for doubt in reading.doubts):
        return False
    pose = Pose.of(reading.sheet_map.to_px, reading.size_mm)
    preview = Preview(sample, PaperColour.of(photo, pose, sample))
    return OpenSheet.of(preview, pose, reading.shapes).is_covered(preview)


def is_nearer(pose: Pose, scan: Scan) -> bool:
    """Whether the camera now sees the sheet much better than when it was scanned."""
    return scan_scale(pose) > NEARER * scan.px_per_mm


def is_better(reading: Reading, game: LiveGame, scan: Scan) -> bool:
    """Whether a new reading of a set-up shows other shapes, or shows the same ones better."""
    doubts = sum(doubt.code in ADVICE for doubt in reading.doubts)
    nearer = is_nearer(Pose.of(reading.sheet_map.to_px, reading.size_mm), scan)
    return nearer or doubts < len(game.reading.doubts) or not _has_same_shapes(game.reading, reading)


def is_same_set_up(earlier: LiveGame, game: LiveGame) -> bool:
    """Whether there is nothing new to tell."""
    codes = ([doubt.code for doubt in each.analysis.warnings] for each in (earlier, game))
    return next(codes) == next(codes) and _has_same_shapes(earlier.reading, game.reading)


def _drawn(reading: Reading) -> tuple[Shape, ...]:
    """One side's new shape has no counterpart yet, so it may be read only as a maybe."""
    return (*reading.shapes, *(shape for shape in reading.maybe_shapes if shape.p_real > LIKELY_NEW))


def _has_same_shapes(first: Reading, second: Reading) -> bool:
    before, after = (np.sort(shape_circles(_drawn(each))[1]) for each in (first, second))
    return len(before) == len(after) and bool((np.abs(after / before - 1) < SAME_WIDTH).all())


def pose_by_reading(game: LiveGame, reading: Reading) -> Pose | None:
    """Roughly where a game's sheet lies in another picture, from any side and distance, if it is the same sheet."""
    move = align(Pieces(game.reading.shapes), game.analysis.judgement.board.fold, Pieces(reading.shapes))
    if move is None:
        return None
    return Pose.of(lambda points: reading.sheet_map.to_px(move(points)), game.reading.size_mm)


def is_part_of(reading: Reading, game: LiveGame) -> bool:
    """Whether a reading shows only some of a game's sheet, or that sheet with much of it hidden."""
    return align(Pieces(reading.shapes), reading.board().fold, Pieces(game.reading.shapes)) is not None
