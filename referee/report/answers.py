"""An answer to the referee's question, as the command's options."""

import msgspec

from referee.game.board import Point
from referee.game.questions import Answer
from referee.report.analysis import Analysis


def option_for(analysis: Analysis, answer: Answer) -> str:
    """What to add to `referee judge` to give this answer: "--keep maybe3"."""
    given = _flags(analysis, answer)
    given += [("sheet", str(analysis.hints.sheet + 1))] * (analysis.reading.sheets > 1)
    return " ".join(f"--{flag} {value}".strip() for flag, value in given)


def _flags(analysis: Analysis, answer: Answer) -> list[tuple[str, str]]:
    """Each command's flag is named as its kind, and takes its fields."""
    if answer.swap:
        return [("drop", answer.swap), ("add-shot", "{:.0f},{:.0f}".format(*mark_px(analysis, answer.swap)))]
    if answer.command is None:
        return [("shapes", str(answer.count))]
    kind, *fields = msgspec.to_builtins(answer.command).values()
    return [(kind, "=".join(field if isinstance(field, str) else ",".join(field) for field in fields))]


def mark_px(analysis: Analysis, shot_id: str) -> Point:
    """Where a shot's mark is, which is its dot if it was read the wrong way round."""
    shot = next(shot for shot in analysis.judgement.board.shots if shot.id == shot_id)
    x, y = analysis.reading.sheet_map.to_px(shot.mark.centre_mm).tolist()
    return x, y
