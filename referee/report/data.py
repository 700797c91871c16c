"""Verdicts and readings as data, back in the photo's pixels."""

from collections.abc import Iterable, Sequence
from typing import Any

import referee.report.verdict as verdict
from referee.game.board import PLAYERS, Doubt, Point, Ring, Shot
from referee.game.geometry import ring_points
from referee.game.kinds import kind_of_shape
from referee.game.ruling import Ruling
from referee.game.spot import SpotRuling
from referee.photo.reading import Reading, SpotReading
from referee.photo.sheetmap import SheetMap
from referee.report import words
from referee.report.analysis import Analysis
from referee.report.answers import option_for
from referee.report.verdict import SCHEMA, Notice, Verdict, plain


def verdict_of(analysis: Analysis) -> Verdict:
    """Give the public form of an analysis."""
    judgement, reading, agreement = analysis.judgement, analysis.reading, analysis.options.agreement
    sheet_map, fold, taken = reading.sheet_map, judgement.board.fold, judgement.state.taken
    dots_px = _pixels(sheet_map, tuple(ruling.shot.dot.centre_mm for ruling in judgement.rulings))
    marks_px = _pixels(sheet_map, tuple(ruling.shot.mark.centre_mm for ruling in judgement.rulings))
    return Verdict(
        source=analysis.source,
        rules=agreement.rules.name,
        unseen=agreement.unseen,
        extra_shot=agreement.extra_shot,
        touch=agreement.touch,
        sheet=_sheet(reading, analysis.hints.sheet),
        fold=verdict.Fold(line_px=_pixels(sheet_map, (fold.start_mm, fold.end_mm))),
        players=tuple(
            verdict.Player(
                id=player,
                name=analysis.players.names[player],
                pen=reading.pens[player].name if player in reading.pens else None,
                shapes_left=len(judgement.state.standing(player)),
            )
            for player in PLAYERS
        ),
        shapes=tuple(
            verdict.Shape(
                id=shape.id,
                owner=shape.owner,
                kind=judgement.kinds[shape.id].name,
                hit=shape.id in taken,
                outline_px=_pixels(sheet_map, shape.outline_mm),
            )
            for shape in judgement.board.shapes
        ),
        shots=tuple(map(_ruled_shot, judgement.rulings, dots_px, marks_px)),
        pending=tuple(
            verdict.Pending(id=each.id, by=each.by, dot_px=_pixels(sheet_map, (each.dot.centre_mm,))[0])
            for each in judgement.pending
        ),
        outcome=verdict.Outcome(
            state=judgement.outcome.state,
            winner=judgement.outcome.winner,
            certain=judgement.certain,
            score_certain=judgement.score_certain,
            final=judgement.final,
            message=words.summary(analysis),
            p_right=round(judgement.p_right, 4),
        ),
        warnings=_notices(sheet_map, analysis.warnings),
        changes=analysis.changes,
        board_code=_board_code(analysis),
        question=_question(analysis),
    )


def reading_dict(reading: Reading, source: str | None, sheet: int = 0) -> dict[str, Any]:
    """The object that `referee inspect --json` prints. It tells nothing of where an unseen mark would lie."""
    sheet_map, fold = reading.sheet_map, reading.fold
    return {
        "schema": SCHEMA,
        "source": source,
        "sheet": plain(_sheet(reading, sheet)) if reading.corners_px else None,
        "fold": {"line_px": plain(_pixels(sheet_map, (fold.start_mm, fold.end_mm)))} if fold else None,
        "shapes": [
            {
                "id": shape.id,
                "owner": shape.owner if fold else None,
                "kind": kind_of_shape(shape).name,
                "crossed_out": bool(shape.crossed_out),
                "outline_px": plain(_pixels(sheet_map, shape.outline_mm)),
            }
            for shape in reading.shapes
        ],
        "shots": [_seen_shot(sheet_map, shot) for shot in reading.shots],
        "stray_blots_px": plain(_pixels(sheet_map, tuple(blot.centre_mm for blot in reading.stray_blots))),
        "pens": {player: {"name": pen.name, "rgb": list(map(int, pen.rgb))} for player, pen in reading.pens.items()},
        "board_code": reading.code and {"rules": reading.code.rules, "paper": reading.code.paper},
        "why_no_game": reading.why_no_game,
        "warnings": plain(_notices(sheet_map, reading.doubts)),
    }


def spot_dict(spot: SpotReading, rulings: Sequence[SpotRuling], source: str | None) -> dict[str, Any]:
    """The object that `referee judge --spot X,Y --json` prints."""

    def answer(ruling: SpotRuling) -> dict[str, Any]:
        measured = {"margin_mm": _margin(ruling.margin_mm), "p_hit": round(float(ruling.p_hit), 4)}
        return {"ruling": ruling.call, **measured, "contested": bool(ruling.contested)}

    outline = spot.shape.outline_mm
    return {
        "schema": SCHEMA,
        "source": source,
        "rules": rulings[0].rules.name,
        "spot": {"mark_px": list(_pixels(spot.sheet_map, (spot.mark.centre_mm,))[0]), **answer(rulings[0])},
        "shape": {"kind": kind_of_shape(spot.shape).name, "outline_px": plain(_pixels(spot.sheet_map, outline))},
        "other_rules": [{"rules": other.rules.name, **answer(other)} for other in rulings[1:]],
        "warnings": plain(_notices(spot.sheet_map, spot.doubts)),
    }


def _board_code(analysis: Analysis) -> verdict.BoardCode | None:
    if (code := analysis.reading.code) is None:
        return None
    return verdict.BoardCode(
        rules=code.rules, paper=code.paper, gave_rules=analysis.options.agreement.rules_from == "board"
    )


def _question(analysis: Analysis) -> verdict.Question | None:
    if (question := analysis.judgement.question) is None:
        return None
    return verdict.Question(
        code=question.code,
        text=question.text,
        ids=question.ids,
        region_px=_pixels(analysis.reading.sheet_map, question.where_mm) if question.where_mm else None,
        answers=tuple(verdict.Answer(label=each.label, option=option_for(analysis, each)) for each in question.answers),
    )


def _ruled_shot(ruling: Ruling, dot_px: Point, mark_px: Point) -> verdict.Shot:
    shot, void = ruling.shot, ruling.call == "void"
    return verdict.Shot(
        id=shot.id,
        by=shot.by,
        dot_px=dot_px,
        mark_px=None if void and not shot.mark.seen else mark_px,
        mark_seen=bool(shot.mark.seen),
        ruling=ruling.call,
        target=ruling.target,
        nearest=None if void else ruling.nearest,
        margin_mm=None if void or ruling.margin_mm is None else _margin(ruling.margin_mm),
        p_hit=round(float(ruling.p_hit), 4),
        contested=ruling.contested,
        could_change_outcome=ruling.could_change_outcome,
        called=ruling.overruled is not None,
    )


def _seen_shot(sheet_map: SheetMap, shot: Shot) -> dict[str, Any]:
    dot_px, mark_px = plain(_pixels(sheet_map, (shot.dot.centre_mm, shot.mark.centre_mm)))
    seen = bool(shot.mark.seen)
    return {"id": shot.id, "by": shot.by, "dot_px": dot_px, "mark_px": mark_px if seen else None, "mark_seen": seen}


def _margin(margin_mm: float) -> float:
    """To a hundredth of a millimetre, and never rounded to the other ruling's sign."""
    return max(0.01, round(margin_mm, 2)) if margin_mm > 0 else round(margin_mm, 2) + 0.0


def _sheet(reading: Reading, index: int) -> verdict.Sheet:
    corners = tuple(_rounded(corner) for corner in reading.corners_px) if reading.corners_px else None
    return verdict.Sheet(corners_px=corners, size_mm=_rounded(reading.size_mm), number=index + 1)


def _pixels(sheet_map: SheetMap, points_mm: Ring) -> Ring:
    return tuple(zip(*sheet_map.to_px(ring_points(points_mm)).round(1).T.tolist(), strict=True))


def _rounded(point: Point) -> Point:
    return round(float(point[0]), 1), round(float(point[1]), 1)


def _notices(sheet_map: SheetMap, doubts: Iterable[Doubt]) -> tuple[Notice, ...]:
    return tuple(
        Notice(
            code=doubt.code,
            message=doubt.message,
            ids=doubt.ids,
            region_px=_pixels(sheet_map, doubt.where_mm) if doubt.where_mm else None,
            unsettles=bool(doubt.unsettles),
            remedies=doubt.remedies,
        )
        for doubt in doubts
    )
