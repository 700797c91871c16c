"""The referee's question as the page asks it: the place enlarged, and a correction for each answer."""

from typing import Any

import numpy as np

from referee.game.board import Ring
from referee.game.geometry import polygons
from referee.game.questions import Answer
from referee.report.analysis import Analysis
from referee.report.picture.enlarged import window_round
from referee.report.picture.paper import Window
from referee.web.evidence import PATCH_PX

CONTEXT_MM = 5.0  # more paper round the ring, so that the place can be found on the sheet


def question_dict(analysis: Analysis) -> dict[str, Any] | None:
    """Lengths are millimetres."""
    if (question := analysis.judgement.question) is None:
        return None
    place = None
    if question.where_mm:
        window = question_window(question.where_mm)
        box = [*window.origin_mm, *[window.size[0] / window.px_per_mm] * 2]
        place = {"box": np.round(box, 3).tolist(), "ring": np.round(question.where_mm, 3).tolist()}
    answers = [{"label": answer.label, "correction": _correction(answer)} for answer in question.answers]
    return {"text": question.text, "place": place, "answers": answers}


def question_window(where_mm: Ring) -> Window:
    """What is enlarged."""
    return window_round(polygons([where_mm])[0].buffer(CONTEXT_MM), None, PATCH_PX)


def _correction(answer: Answer) -> dict[str, Any]:
    if answer.kind == "join":
        return {"kind": "join", "ids": list(answer.ids)}
    if answer.kind == "shapes":
        return {"kind": "shapes", "count": answer.count}
    return {"kind": answer.kind} | ({"id": answer.ids[0]} if answer.ids else {})
