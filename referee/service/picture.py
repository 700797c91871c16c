"""A verdict's picture, with names that this machine can draw."""

from collections.abc import Sequence
from dataclasses import replace

from referee.common.arrays import Image
from referee.photo import Photo
from referee.play.coach import Review
from referee.report.analysis import Analysis
from referee.report.picture import draw_verdict
from referee.report.picture.lettering import can_set
from referee.service.ruling import rule


def verdict_picture(
    photo: Photo,
    analysis: Analysis,
    asked: Sequence[str] = (),
    reviews: Sequence[Review] = (),
    *,
    details: bool = False,
) -> Image:
    """A name that no font here can set gives way to the pen's colour, which says more than boxes would."""
    names = {key: name for key, name in analysis.options.names.items() if can_set(name)}
    if len(names) < len(analysis.options.names):
        analysis = rule(analysis.reading, replace(analysis.options, names=names), analysis.hints, analysis.source)
    return draw_verdict(photo, analysis, asked, reviews, details=details)
