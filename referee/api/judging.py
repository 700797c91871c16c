"""`referee.judge`."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal

from referee.game.rules import RulesName
from referee.service.source import PhotoSource
from referee.verdict import Verdict, with_picture

if TYPE_CHECKING:
    from PIL.Image import Image

    from referee.photo import Photo
    from referee.report.case import Case


def judge(
    photo: PhotoSource,
    *,
    rules: RulesName | None = None,
    paper: str | tuple[float, float] | None = None,
    names: Mapping[str, str] | None = None,
    unseen: Literal["mirror", "miss"] = "mirror",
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
) -> Verdict:
    """Rule on the game in a photo, given as a path, bytes, an open file, an RGB array or a PIL image.

    The options are those that `referee judge` has for a whole game, with points in the photo's pixels.
    With no `rules` or `paper`, those of a printed board's code are used, or else Fold to Fire on A4 or Letter.
    Raises a `RefereeError` if there is no verdict. It writes and prints nothing, and may be called from several
    threads at once.
    """
    from referee.photo import load_photo
    from referee.profile.reading import undistorted
    from referee.report.data import verdict_of
    from referee.service.options import make_hints, make_profile, make_terms, plain_source, with_closer
    from referee.service.ruling import rule

    source = plain_source(photo, "The photo")
    terms = make_terms(
        rules, names, unseen, extra_shot, calls, drop, touch=touch, keep=keep, join=join, unequal=unequal
    )
    hints = with_closer(make_hints(paper, corners, fold, add_shots, add_shapes=add_shapes, shapes=shapes), closer)
    camera, loaded = make_profile(profile), load_photo(source)
    case = rule(undistorted(loaded, camera).read(hints), terms, hints, loaded.source)
    return with_picture(verdict_of(case), partial(_draw, _lightly_held(source, loaded), case))


def _lightly_held(source: object, photo: "Photo") -> bytes | str:
    """What to draw from later. A list of verdicts must not hold all their pixels, and an array may be changed."""
    from referee.report.encoding import encode

    if photo.source is not None:
        return os.path.realpath(photo.source)
    return source if isinstance(source, bytes) else encode(photo.pixels, ".jpg")


def _draw(source: bytes | str, case: "Case") -> "Image":
    from PIL import Image

    from referee.photo import load_photo
    from referee.service.picture import verdict_picture

    return Image.fromarray(verdict_picture(load_photo(source), case)[..., ::-1])
