"""A reading as JSON and back. Each key is spelt out, so that no change to a class can change the format."""

from typing import Any, TypeAlias

import numpy as np

from referee.game.aligning import Pieces
from referee.game.board import Blot, Doubt, Fold, Point, Ring, Shape, Shot
from referee.game.geometry import ring_points
from referee.game.printed import BoardCode
from referee.photo import Photo
from referee.reading import CloserView, Pen, Reading, SpotReading
from referee.sheetmap import SheetMap

Json: TypeAlias = dict[str, Any]


def without_pixels(name: str, size_px: tuple[int, int]) -> Photo:
    """A stand-in for a kept photo, for ruling, which needs no pixels."""
    return Photo(np.zeros((0, 0, 3), np.uint8), size_px, name)


def reading_json(reading: Reading) -> Json:
    """All of a reading but the pixels of its closer photos."""
    return {
        "sheet_map": _map_json(reading.sheet_map),
        "size_mm": _point_json(reading.size_mm),
        "corners_px": reading.corners_px and ring_json(reading.corners_px),
        "area_mm": reading.area_mm and ring_json(reading.area_mm),
        "fold_mm": _fold_json(reading.fold),
        **pieces_json(Pieces(reading.shapes, reading.shots)),
        "maybe_shots": [_shot_json(shot) for shot in reading.maybe_shots],
        "maybe_shapes": [shape_json(shape) for shape in reading.maybe_shapes],
        "stray_blots": [blot_json(blot) for blot in reading.stray_blots],
        "pens": {player: {"name": pen.name, "rgb": list(map(int, pen.rgb))} for player, pen in reading.pens.items()},
        "doubts": [_doubt_json(doubt) for doubt in reading.doubts],
        "added_ids": list(reading.added_ids),
        "closer": [
            {
                "photo": {"name": view.photo.source, "size_px": list(view.photo.size_px)},
                "sheet_map": _map_json(view.sheet_map),
                "shot_ids": list(view.shot_ids),
            }
            for view in reading.closer
        ],
        "why_no_game": reading.why_no_game,
        "code": reading.code and {"rules": reading.code.rules, "paper": reading.code.paper},
        "ordered": reading.ordered,
    }


def reading_from(data: Json) -> Reading:
    """The reverse of `reading_json`."""
    pieces = pieces_from(data)
    return Reading(
        sheet_map=_map_from(data["sheet_map"]),
        size_mm=tuple(data["size_mm"]),
        corners_px=data["corners_px"] and ring_from(data["corners_px"]),
        area_mm=data["area_mm"] and ring_from(data["area_mm"]),
        fold=_fold_from(data["fold_mm"]),
        shapes=pieces.shapes,
        shots=pieces.shots,
        maybe_shots=tuple(map(_shot_from, data["maybe_shots"])),
        maybe_shapes=tuple(map(shape_from, data.get("maybe_shapes", ()))),
        stray_blots=tuple(map(blot_from, data["stray_blots"])),
        pens={player: Pen(pen["name"], tuple(pen["rgb"])) for player, pen in data["pens"].items()},
        doubts=tuple(map(_doubt_from, data["doubts"])),
        added_ids=tuple(data["added_ids"]),
        closer=tuple(
            CloserView(
                without_pixels(view["photo"]["name"], tuple(view["photo"]["size_px"])),
                _map_from(view["sheet_map"]),
                tuple(view["shot_ids"]),
            )
            for view in data["closer"]
        ),
        why_no_game=data["why_no_game"],
        code=BoardCode(data["code"]["rules"], data["code"]["paper"]) if data.get("code") else None,
        ordered=data.get("ordered", False),
    )


def spot_json(spot: SpotReading) -> Json:
    """The reading of a lone mark."""
    return {
        "sheet_map": _map_json(spot.sheet_map),
        "size_mm": _point_json(spot.size_mm),
        "shape": shape_json(spot.shape),
        "mark": blot_json(spot.mark),
        "doubts": [_doubt_json(doubt) for doubt in spot.doubts],
    }


def spot_from(data: Json) -> SpotReading:
    """The reverse of `spot_json`."""
    sheet_map, doubts = _map_from(data["sheet_map"]), tuple(map(_doubt_from, data["doubts"]))
    return SpotReading(sheet_map, tuple(data["size_mm"]), shape_from(data["shape"]), blot_from(data["mark"]), doubts)


def pieces_json(pieces: Pieces) -> Json:
    """Shapes and shots."""
    return {"shapes": list(map(shape_json, pieces.shapes)), "shots": list(map(_shot_json, pieces.shots))}


def pieces_from(data: Json) -> Pieces:
    """The reverse of `pieces_json`."""
    return Pieces(tuple(map(shape_from, data["shapes"])), tuple(map(_shot_from, data["shots"])))


def ring_json(ring: Ring) -> Any:
    """Points, with every digit, so that a reopened game is ruled exactly as it was."""
    return ring_points(ring).tolist()


def ring_from(points: Any) -> Ring:
    """The reverse of `ring_json`."""
    return tuple((x, y) for x, y in points)


def _point_json(point: Point) -> list[float]:
    return [float(point[0]), float(point[1])]


def _fold_json(fold: Fold | None) -> Any:
    return fold and ring_json((fold.start_mm, fold.end_mm))


def _fold_from(ends: Any) -> Fold | None:
    return Fold(*ring_from(ends)) if ends else None


def _map_json(sheet_map: SheetMap) -> Json:
    return {"planes": [plane.tolist() for plane in sheet_map.planes], "hinge_mm": _fold_json(sheet_map.hinge)}


def _map_from(data: Json) -> SheetMap:
    return SheetMap(tuple(np.array(plane, float) for plane in data["planes"]), _fold_from(data["hinge_mm"]))


def shape_json(shape: Shape) -> Json:
    """One shape."""
    return {
        "id": shape.id,
        "owner": shape.owner,
        "outline_mm": ring_json(shape.outline_mm),
        "inside_mm": [ring_json(ring) for ring in shape.inside_mm],
        "line_mm": float(shape.line_mm),
        "crossed_out": bool(shape.crossed_out),
        "strokes_mm": [ring_json(stroke) for stroke in shape.strokes_mm],
        "stick": bool(shape.stick),
        "p_real": float(shape.p_real),
        "part_of": shape.part_of,
    }


def shape_from(data: Json) -> Shape:
    """The reverse of `shape_json`."""
    return Shape(
        id=data["id"],
        owner=data["owner"],
        outline_mm=ring_from(data["outline_mm"]),
        inside_mm=tuple(map(ring_from, data["inside_mm"])),
        line_mm=data["line_mm"],
        crossed_out=data["crossed_out"],
        strokes_mm=tuple(map(ring_from, data.get("strokes_mm", ()))),
        stick=data.get("stick", False),
        p_real=data.get("p_real", 1.0),
        part_of=data.get("part_of"),
    )


def blot_json(blot: Blot) -> Json:
    """A dot or a mark."""
    return {
        "centre_mm": _point_json(blot.centre_mm),
        "edge_mm": ring_json(blot.edge_mm),
        "seen": bool(blot.seen),
        "spread_mm": float(blot.spread_mm),
    }


def blot_from(data: Json) -> Blot:
    """The reverse of `blot_json`."""
    return Blot(tuple(data["centre_mm"]), ring_from(data["edge_mm"]), data["seen"], data["spread_mm"])


def _shot_json(shot: Shot) -> Json:
    blots = {"dot": blot_json(shot.dot), "mark": blot_json(shot.mark)}
    return {"id": shot.id, "by": shot.by, **blots, "p_by": float(shot.p_by), "p_real": float(shot.p_real)}


def _shot_from(data: Json) -> Shot:
    return Shot(data["id"], data["by"], blot_from(data["dot"]), blot_from(data["mark"]), data["p_by"], data["p_real"])


def _doubt_json(doubt: Doubt) -> Json:
    return {
        "code": doubt.code,
        "message": doubt.message,
        "where_mm": doubt.where_mm and ring_json(doubt.where_mm),
        "unsettles": bool(doubt.unsettles),
        "ids": list(doubt.ids),
    }


def _doubt_from(data: Json) -> Doubt:
    where_mm = data["where_mm"] and ring_from(data["where_mm"])
    return Doubt(data["code"], data["message"], where_mm, data["unsettles"], tuple(data["ids"]))
