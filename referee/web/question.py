"""The referee's question as the page asks it: the place enlarged, and a correction for each answer."""

from typing import Any

import msgspec
import numpy as np

from referee.game.questions import Answer, Question
from referee.report import words
from referee.report.analysis import Analysis
from referee.report.picture.enlarged import question_window
from referee.web.evidence import PATCH_PX


def shown_question(analysis: Analysis) -> Question | None:
    """The question about the outcome, or else the one about the score."""
    return analysis.judgement.question or analysis.judgement.score_question


def question_dict(analysis: Analysis) -> dict[str, Any] | None:
    """Lengths are millimetres. A close call is shown as its `shot`, which has more evidence than a place."""
    if (question := shown_question(analysis)) is None:
        return None
    place, listed = None, [ruling.shot.id for ruling in analysis.judgement.rulings]
    if question.where_mm:
        window = question_window(question.where_mm, PATCH_PX)
        box = [*window.origin_mm, *[window.size[0] / window.px_per_mm] * 2]
        place = {"box": np.round(box, 3).tolist(), "ring": np.round(question.where_mm, 3).tolist()}
    return {
        "text": question.text,
        "on_score": analysis.judgement.question is None,
        "ruling": words.ruled_so(analysis),
        "shot": question.ids[0] if question.code == "is-in" and question.ids[0] in listed else None,
        "place": place,
        "answers": [{"label": answer.label, "correction": _correction(answer)} for answer in question.answers],
    }


def _correction(answer: Answer) -> dict[str, Any]:
    if answer.command:
        return dict(msgspec.to_builtins(answer.command))
    return {"kind": "swap", "id": answer.swap} if answer.swap else {"kind": "shapes", "count": answer.count}
