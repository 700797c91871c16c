"""The way in for Python callers. Nothing heavy is imported until a photo is judged."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal

from referee.api.source import Source
from referee.verdict import Verdict

__all__ = ["judge"]


def judge(
    photo: Source,
    *,
    rules: Literal["fold-to-fire", "foldshot", "foldshot-digital"] | None = None,
    paper: str | tuple[float, float] | None = None,
    names: Mapping[str, str] | None = None,
    unseen: Literal["mirror", "miss"] = "mirror",
    extra_shot: bool = False,
    calls: Mapping[str, Literal["hit", "miss", "void"]] | None = None,
    drop: Sequence[str] = (),
    add_shots: Sequence[tuple[float, float]] = (),
    corners: Sequence[tuple[float, float]] | None = None,
    fold: Sequence[tuple[float, float]] | None = None,
    closer: Source | Sequence[Source] = (),
    profile: str | os.PathLike[str] | None = None,
    touch: bool = False,
    shapes: int | None = None,
    add_shapes: Sequence[tuple[float, float]] = (),
    join: Sequence[Sequence[str]] = (),
    keep: Sequence[str] = (),
    unequal: bool = False,
) -> Verdict:
    """Rule on the game in a photo, given as a path, a file's bytes or an RGB array.

    The options are those that `referee judge` has for a whole game, with points in the photo's pixels.
    With no `rules` or `paper`, those of a printed board's code are used, or else Fold to Fire on A4 or Letter.
    Raises a `RefereeError` if there is no verdict. It writes and prints nothing, and may be called from several
    threads at once.
    """
    from referee.api.options import make_hints, make_profile, make_terms, require_photo, with_closer
    from referee.photo import load_photo
    from referee.profile.looking import look_at
    from referee.report.case import rule
    from referee.report.data import verdict_of

    require_photo(photo, "The photo")
    terms = make_terms(
        rules, names, unseen, extra_shot, calls, drop, touch=touch, keep=keep, join=join, unequal=unequal
    )
    hints = with_closer(make_hints(paper, corners, fold, add_shots, add_shapes=add_shapes, shapes=shapes), closer)
    camera, loaded = make_profile(profile), load_photo(photo)
    return verdict_of(rule(look_at(loaded, camera).read(hints), terms, hints, loaded.source))
