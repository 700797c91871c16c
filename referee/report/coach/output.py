"""The review as `referee judge --coach` prints it: as text, or under the JSON's `coach` key."""

import textwrap
from collections.abc import Sequence
from typing import Any

from referee.game.geometry import ring_points
from referee.play.coach import Review
from referee.report.analysis import Analysis
from referee.report.coach.findings import FACING, findings, why_silent
from referee.report.verdict import plain


def coach_text(analysis: Analysis, reviews: Sequence[Review], width: int) -> str:
    """A section for each player, to follow the verdict."""
    sections = [
        (
            f"Coach, to {analysis.players.titles[review.player]}",
            [each.message for each in findings(review, analysis.judgement)],
        )
        for review in reviews
    ]
    wrapper = textwrap.TextWrapper(width, "  ", "    ", break_on_hyphens=False)
    blocks = [
        "\n".join([title, *map(wrapper.fill, lines)])
        for title, lines in sections or [("Coach", [why_silent(analysis.judgement)])]
    ]
    return "\n\n".join([*blocks, textwrap.fill(FACING, width)] if reviews else blocks)


def coach_dict(analysis: Analysis, reviews: Sequence[Review]) -> dict[str, Any]:
    """The value of the `coach` key."""
    return {
        "withheld": None if reviews else why_silent(analysis.judgement),
        "players": [_player(analysis, review) for review in reviews],
    }


def _player(analysis: Analysis, review: Review) -> dict[str, Any]:
    to_px = analysis.reading.sheet_map.to_px
    return {
        "id": review.player,
        "findings": [plain(finding) for finding in findings(review, analysis.judgement)],
        "aim": [
            {
                "shot": offset.shot_id,
                "target": offset.target,
                "long_mm": round(offset.long_mm, 1),
                "right_mm": round(offset.right_mm, 1),
            }
            for offset in review.grouping.offsets
        ],
        "safer": [
            {"shape": shape.id, "outline_px": to_px(ring_points(shape.outline_mm)).round(1).tolist()}
            for shape in review.placing.safer
        ],
    }
