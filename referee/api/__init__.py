"""The way in for Python callers. Nothing heavy is imported until a photo is judged."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from referee.verdict import Verdict

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from referee.api.options import Source

__all__ = ["judge"]


def judge(
    photo: Source,
    *,
    rules: Literal["fold-to-fire", "foldshot", "foldshot-digital"] = "fold-to-fire",
    paper: str | tuple[float, float] | None = None,
    names: Mapping[str, str] | None = None,
    unseen: Literal["mirror", "miss"] = "mirror",
    extra_shot: bool = False,
    calls: Mapping[str, Literal["hit", "miss", "void"]] | None = None,
    drop: Sequence[str] = (),
    add_shots: Sequence[tuple[float, float]] = (),
    corners: Sequence[tuple[float, float]] | None = None,
    fold: Sequence[tuple[float, float]] | None = None,
    closer: Sequence[Source] = (),
) -> Verdict:
    """Rule on the game in a photo, given as a path, a file's bytes or an RGB array.

    The options are those of `referee judge`, with points in the photo's pixels. Nothing is written or printed.
    Raises a `RefereeError` if there is no verdict. It may be called from several threads at once.
    """
    from referee import vision
    from referee.api.options import make_hints, make_terms, with_closer
    from referee.photo import load_photo
    from referee.report.case import rule
    from referee.report.data import verdict_of

    terms = make_terms(rules, names or {}, unseen, extra_shot, calls or {}, drop)
    hints = with_closer(make_hints(paper, corners, fold, add_shots), closer)
    loaded = load_photo(photo)
    return verdict_of(rule(vision.read(loaded, hints), terms, hints, loaded.source))
