"""`referee.judge_spot`."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from referee.game.rules import RulesName
from referee.service.source import Channels, PhotoSource

if TYPE_CHECKING:
    from PIL.Image import Image

    from referee.game.spot import SpotRuling
    from referee.photo.reading import SpotReading


@dataclass(frozen=True, kw_only=True)
class SpotVerdict:
    """The ruling on one mark in a close-up. The margin is positive inside the shape."""

    ruling: Literal["hit", "miss"]
    margin_mm: float
    p_hit: float
    contested: bool
    mark_px: tuple[float, float]
    text: str = field(repr=False)
    details: Mapping[str, Any] = field(repr=False)
    _draw: Callable[[], "Image"] = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        """The object that `referee judge --spot X,Y --json` prints."""
        return dict(self.details)

    def picture(self) -> "Image":
        """The mark, enlarged. A photo that was given by its path is read again."""
        return self._draw()


def judge_spot(
    photo: PhotoSource,
    spot: tuple[float, float],
    *,
    rules: RulesName | None = None,
    touch: bool = False,
    paper: str | tuple[float, float] | None = None,
    profile: str | os.PathLike[str] | None = None,
    channels: Channels | None = None,
) -> SpotVerdict:
    """Say whether the mark at a point of a close-up is in its shape. It needs no sheet or fold.

    The photo and the options are as for `judge`. Raises a `RefereeError`.
    """
    from referee.api.sources import lightly_held
    from referee.game.spot import rule_spot
    from referee.photo import load_photo
    from referee.profile.reading import undistorted
    from referee.report.data import spot_dict
    from referee.report.text import spot_text
    from referee.service.arguments import make_hints, make_options, make_point, make_profile, plain_source

    source, spot_px = plain_source(photo, "The photo", channels), make_point(spot, "The spot must be a point")
    agreement, hints, camera = (
        make_options(rules, None, touch=touch).agreement,
        make_hints(paper),
        make_profile(profile),
    )
    loaded = load_photo(source)
    seen = undistorted(loaded, camera).read_spot(spot_px, hints).under(agreement)
    rulings = rule_spot(seen.mark, seen.shape, agreement.rules)
    details = spot_dict(seen, rulings, loaded.source)
    told = {**details["spot"], "mark_px": tuple(details["spot"]["mark_px"])}
    draw = partial(_draw, lightly_held(source, loaded), seen, rulings)
    return SpotVerdict(**told, text=spot_text(seen, rulings), details=details, _draw=draw)


def _draw(source: bytes | str, seen: "SpotReading", rulings: "tuple[SpotRuling, ...]") -> "Image":
    from PIL import Image

    from referee.photo import load_photo
    from referee.report.picture import draw_spot

    return Image.fromarray(draw_spot(load_photo(source), seen, rulings)[..., ::-1])
