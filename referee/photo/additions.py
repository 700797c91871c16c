"""Shapes and shots that people add: checking the points that they gave, and listing the maybes that they vouch for."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import shapely

from referee.common.errors import UsageError
from referee.game.aligning import Pieces
from referee.game.board import Blot, Point
from referee.game.corrections import Corrections
from referee.game.figures import silhouette, without_part
from referee.game.following import same_places
from referee.game.order import with_lost_shot
from referee.photo.reading import Reading

SAME_BLOT_MM = 1.0  # the middles of two blots that can be told apart are further from each other than this


def require_new_dots(reading: Reading, dots_px: Sequence[Point], dropped: Collection[str]) -> None:
    """Raise `UsageError` if the shot added for one of these points lies on another shot that is not dropped."""
    added = [shot for shot in reading.shots if shot.id in reading.added_ids]
    for dot_px in dots_px if added else ():
        given = reading.sheet_map.to_mm(dot_px).tolist()
        new = min(reversed(added), key=lambda shot: math.dist(shot.dot.centre_mm, given))
        others = [s for s in reading.shots if s is not new and s.id not in dropped and new.id not in dropped]
        for shot in others:
            if _same(new.dot, shot.dot):
                raise UsageError(f"That is the dot of {shot.id}, which is a shot already.").with_remedy("replace")
        for shot in others:
            if shot.mark.seen and _same(new.dot, shot.mark):
                raise UsageError(f"That is the mark of {shot.id}, and not a lost shot's dot.").with_remedy("replace")


def require_new_shapes(reading: Reading, points_px: Sequence[Point], dropped: Collection[str]) -> None:
    """Raise `UsageError` if the shape added for one of these points is another shape that is not dropped."""
    added = [shape for shape in reading.shapes if shape.id in reading.added_ids]
    for point_px in points_px if added else ():
        given = shapely.Point(reading.sheet_map.to_mm(point_px))
        new = min(reversed(added), key=lambda shape: given.distance(silhouette(shape)))
        others = tuple(s for s in reading.shapes if s is not new and s.id not in dropped and new.id not in dropped)
        if same := same_places(Pieces((new,)), Pieces(others)):
            raise UsageError(f"That is {same[new.id]}, which is a shape already.").with_remedy("replace")


def maybes_of(reading: Reading) -> Pieces:
    """The reading's maybes, less those that people have settled by adding a piece at the same place."""
    dots = [shot.dot for shot in reading.shots if shot.id in reading.added_ids]
    shots = tuple(
        shot
        for shot in reading.maybe_shots
        if not any(_same(dot, blot) for dot in dots for blot in (shot.dot, shot.mark) if blot.seen)
    )
    added = tuple(shape for shape in reading.shapes if shape.id in reading.added_ids)
    apart = tuple(shape for shape in reading.maybe_shapes if shape.part_of is None)
    settled = same_places(Pieces(apart), Pieces(added)) if added else {}
    return Pieces(tuple(shape for shape in reading.maybe_shapes if shape.id not in settled), shots)


def with_listed(reading: Reading, names: Iterable[str], reserved: Sequence[str] = ()) -> tuple[Reading, dict[str, str]]:
    """The reading with the maybes among these ids listed as added pieces, and the id that each was given."""
    ids: dict[str, str] = {}
    for name in names:
        taken = (*Pieces(reading.shapes, reading.shots).ids, *reserved)
        if shape := next((shape for shape in reading.maybe_shapes if shape.id == name), None):
            ids[name] = _next_id(shape.owner, taken)
            shapes = [without_part(each, shape) if each.id == shape.part_of else each for each in reading.shapes]
            shapes.append(replace(shape, id=ids[name], p_real=1.0, part_of=None))
            rest = tuple(each for each in reading.maybe_shapes if each is not shape)
            reading = replace(reading, shapes=tuple(sorted(shapes, key=lambda each: each.owner)), maybe_shapes=rest)
        elif shot := next((shot for shot in reading.maybe_shots if shot.id == name), None):
            ids[name] = _next_id(shot.by.lower(), taken)
            new = replace(shot, id=ids[name], p_real=1.0, p_by=1.0)
            shots = with_lost_shot(reading.shots, new) if reading.ordered else (*reading.shots, new)
            reading = replace(reading, shots=shots, maybe_shots=tuple(s for s in reading.maybe_shots if s is not shot))
    return (replace(reading, added_ids=(*reading.added_ids, *ids.values())) if ids else reading), ids


def with_kept_listed(reading: Reading, said: Corrections, reserved: Sequence[str] = ()) -> tuple[Reading, Corrections]:
    """List the maybes that people kept, for good, and give the corrections under their new ids."""
    reading, ids = with_listed(reading, said.kept, reserved)
    return reading, said.renamed({name: name for name in said.ids} | ids)


def with_vouched(reading: Reading, known: Pieces, vouched: Collection[str]) -> Reading:
    """A new reading, with each maybe listed that lies where people vouched for a piece that it does not list."""
    lost = set(vouched) - set(same_places(known, Pieces(reading.shapes, reading.shots))) if vouched else set()
    sought = Pieces(tuple(s for s in known.shapes if s.id in lost), tuple(s for s in known.shots if s.id in lost))
    return with_listed(reading, same_places(sought, maybes_of(reading)).values())[0]


def _next_id(letter: str, taken: Iterable[str]) -> str:
    return f"{letter}{max((int(name[1:]) for name in taken if name[0] == letter), default=0) + 1}"


def _same(first: Blot, second: Blot) -> bool:
    return math.dist(first.centre_mm, second.centre_mm) <= SAME_BLOT_MM
