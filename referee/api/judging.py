"""`referee.judge`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from referee.game.rules import RulesName
from referee.report.verdict import Coaching, Verdict, with_reports
from referee.service.source import Channels, PhotoSource

if TYPE_CHECKING:
    from PIL.Image import Image

    from referee.report.analysis import Analysis


def judge(
    photo: PhotoSource,
    *,
    rules: RulesName | None = None,
    paper: str | tuple[float, float] | None = None,
    names: Mapping[str, str] | None = None,
    unseen: Literal["ask", "mirror", "miss"] = "ask",
    extra_shot: bool = False,
    calls: Mapping[str, Literal["hit", "miss", "void"]] | None = None,
    drop: Sequence[str] = (),
    add_shots: Sequence[tuple[float, float]] = (),
    corners: Sequence[tuple[float, float]] | None = None,
    fold: Sequence[tuple[float, float]] | None = None,
    closer: PhotoSource | Sequence[PhotoSource] = (),
    profile: str | os.PathLike[str] | None = None,
    touch: bool = False,
    shapes: int | None = None,
    add_shapes: Sequence[tuple[float, float]] = (),
    join: Sequence[Sequence[str]] = (),
    keep: Sequence[str] = (),
    unequal: bool = False,
    channels: Channels | None = None,
    sheet: int | None = None,
    folded: Sequence[str] = (),
    not_folded: Sequence[str] = (),
    decide: Sequence[str] = (),
    finished: Literal["A", "B"] | None = None,
) -> Verdict:
    """Rule on the game in a photo, given as a path, bytes, an open file, an array or a PIL image.

    The options are those that `referee judge` has for a whole game, with points in the photo's pixels.
    With no `rules` or `paper`, those of a printed board's code are used, or else what the sheet shows.
    Of several sheets it rules on the first played one, and warns of the rest. `sheet` chooses one, counted from 1.
    An array is taken for RGB unless `channels` is "bgr". To name players by their pens, its `channels` must be given.
    Raises a `RefereeError` if there is no verdict. It writes and prints nothing, and may be called from several
    threads at once.
    """
    from referee.api.sources import lightly_held, require_known_order
    from referee.photo import load_photo
    from referee.report.data import verdict_of
    from referee.report.text import verdict_brief
    from referee.service.arguments import (
        make_corrections,
        make_hints,
        make_options,
        make_profile,
        plain_source,
        with_closer,
    )
    from referee.service.judging import judge_photo

    source = plain_source(photo, "The photo", channels)
    said = make_corrections(calls, drop, keep, join, unequal, folded, not_folded, decide, finished)
    options = replace(make_options(rules, names, unseen, extra_shot, touch), corrections=said)
    require_known_order(photo, channels, options.names)
    hints = make_hints(paper, corners, fold, add_shots, add_shapes=add_shapes, shapes=shapes)
    hints = with_closer(hints, closer, channels)
    camera, loaded = make_profile(profile), load_photo(source)
    analysis, *_ = judge_photo(loaded, options, hints, camera, sheet)
    draw = partial(_draw, lightly_held(source, loaded), analysis)
    return with_reports(verdict_of(analysis), verdict_brief(analysis), draw, partial(_coach, analysis))


def _draw(source: bytes | str, analysis: "Analysis", details: bool) -> "Image":
    from PIL import Image

    from referee.photo import load_photo
    from referee.service.picture import verdict_picture

    return Image.fromarray(verdict_picture(load_photo(source), analysis, details=details)[..., ::-1])


def _coach(analysis: "Analysis") -> Coaching:
    from referee.play.coach import review_game
    from referee.report.coach.output import coach_dict, coach_text
    from referee.report.text import WIDTH

    details = coach_dict(analysis, reviews := review_game(analysis.judgement))
    findings = {player["id"]: tuple(each["message"] for each in player["findings"]) for player in details["players"]}
    return Coaching(
        findings=findings, withheld=details["withheld"], text=coach_text(analysis, reviews, WIDTH), details=details
    )
