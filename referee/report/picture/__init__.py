"""The picture of a verdict."""

from referee.report.picture.page import draw_spot, draw_verdict

__all__ = ["draw_spot", "draw_verdict"]
