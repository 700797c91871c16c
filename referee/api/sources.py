"""A caller's photo: the order of an array's channels, and what is held to draw from later."""

import os
from collections.abc import Mapping

import numpy as np

from referee.common.errors import UsageError
from referee.photo import Photo
from referee.report.encoding import encode
from referee.report.names import KEYS_BY_POSITION

UNKNOWN_ORDER = (
    'Players are named by their pens, so say which order the array\'s colours are in: channels="bgr" for one from '
    'OpenCV, or channels="rgb". The wrong order would name the wrong winner.'
)


def require_known_order(photo: object, channels: str | None, names: Mapping[str, str]) -> None:
    """Raise `UsageError` if names depend on colours whose order in an array is not known."""
    has_colour = isinstance(photo, np.ndarray) and photo.ndim == 3 and photo.shape[2] >= 3
    if has_colour and channels is None and not set(names) <= set(KEYS_BY_POSITION):
        raise UsageError(UNKNOWN_ORDER)


def lightly_held(source: object, photo: Photo) -> bytes | str:
    """Return what to draw from later. A list of verdicts must not hold all their pixels, and an array may change."""
    if photo.source is not None:
        return os.path.realpath(photo.source)
    return source if isinstance(source, bytes) else encode(photo.pixels, ".jpg")
