"""Following the edges of a sheet on a patterned cloth.

There an edge shows only where it cuts the pattern, and the pattern has stronger edges of its own. What marks the
sheet's is that the pattern comes up to it and never crosses it, so each side is fitted as the pattern's inner envelope.
"""

import cv2
import numpy as np

from referee.common.arrays import Array, Points
from referee.photo import Photo
from referee.vision.sheet.geometry import length, ramp, right_of, side_vectors
from referee.vision.sheet.trace import STEP_PX, guide_heights, join_curves, sample_strips
from referee.vision.sheet.view import View, contrast

_STATIONS = 120  # along each side: one for each 2 mm, so that small spots are met
_PLACES = (np.arange(_STATIONS) + 0.5) / _STATIONS
_OFFSETS_PX = np.arange(-24, 33) * STEP_PX  # inwards; a first outline strays outwards most, into the pattern's gaps
_DYED = (0.15, 0.45)  # of the pattern's contrast with the paper: from ruling or shade to the paler squares of gingham
_LEAST_CONTRAST = 0.08  # is assumed of a pattern, so that noise is not taken for one
_GAP_STATIONS = 21  # gaps in the pattern are bridged along the side, up to 4 cm
_CLEAN_STEPS = 16  # 5 mm inside an edge should be free of the pattern; a board's printed frame lies further in
_CROSSING_COST = 1.5  # of a station where the pattern is inside the side, against 1 gained where it comes up to it
_STRAY_COST = 0.01  # at each station, for each pixel off the first outline
_BEND_COST = 1.0  # for each pixel of a kink's height
_KNOTS = (0.34, 0.42, 0.5, 0.58, 0.66)  # where perspective puts the fold


def trace_envelope(photo: Photo, view: View, corners: Points, kinks: Points, seen: Array) -> list[Points]:
    """Each side as a polyline in the view, from corner to corner. One that was not seen stays straight."""
    chords = side_vectors(corners)
    normals = right_of(chords) / length(chords)[:, None]
    guides = guide_heights(corners, kinks, _PLACES)
    stations = corners[:, None] + _PLACES[:, None] * chords[:, None] + guides[..., None] * normals[:, None]
    strips = sample_strips(photo, view, stations, normals, _OFFSETS_PX).reshape(4, _STATIONS, -1, 3)
    visible = view.holds(stations[:, :, None] + _OFFSETS_PX[:, None] * normals[:, None, None])
    curves = []
    for i in range(4):
        places, heights = _fit(_gains(strips[i]) * visible[i], guides[i]) if seen[i] else (np.arange(2), np.zeros(2))
        curves.append(corners[i] + places[:, None] * chords[i] + heights[:, None] * normals[i])
    return join_curves(curves)


def _gains(tones: Array) -> Array:
    """At each station and offset, what speaks for the edge being there."""
    inner = np.median(tones[:, -_CLEAN_STEPS:], axis=1)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(inner, ((10, 10), (0, 0)), "reflect"), 21, axis=0)
    unlike = contrast(tones - np.median(windows, axis=2)[:, None])
    dyed: Array = ramp(unlike / max(float(np.quantile(unlike, 0.95)), _LEAST_CONTRAST), *_DYED).astype(np.float32)
    dyed = cv2.morphologyEx(dyed, cv2.MORPH_CLOSE, np.ones((_GAP_STATIONS, 1), np.uint8))
    padded = np.pad(dyed, ((0, 0), (1, 1)), "edge")
    within = cv2.dilate(padded[:, 2:], np.ones((1, _CLEAN_STEPS), np.uint8), anchor=(0, 0))
    return np.asarray(padded[:, :-2] * (1 - within) - _CROSSING_COST * within)


def _fit(gains: Array, guide: Array) -> tuple[Array, Array]:
    """The places and heights over the chord of the three points of the line with one kink that gains most."""
    gains = gains - _STRAY_COST * np.abs(_OFFSETS_PX)
    fits = []
    for knot in _KNOTS:
        middles = np.interp(knot, _PLACES, guide) + _OFFSETS_PX
        first, second = (
            _arm_gains(gains[part], guide[part], (_PLACES[part] - knot) / (end - knot), middles)
            for end, part in ((0, knot > _PLACES), (1, knot <= _PLACES))
        )
        chord = (1 - knot) * _OFFSETS_PX[:, None] + knot * _OFFSETS_PX
        totals = first[:, :, None] + second[:, None] - _BEND_COST * np.abs(middles[:, None, None] - chord)
        middle, start, end = np.unravel_index(totals.argmax(), totals.shape)
        fits.append((totals.max(), knot, _OFFSETS_PX[start], middles[middle], _OFFSETS_PX[end]))
    _, knot, *heights = max(fits)
    return np.array([0, knot, 1]), np.array(heights)


def _arm_gains(gains: Array, guide: Array, shares: Array, middles: Array) -> Array:
    """The gain of each line from a height at the knot to one at a corner. `shares` run from 0 there to 1 here."""
    heights = middles[:, None, None] * (1 - shares) + (_OFFSETS_PX[:, None] * shares - guide - _OFFSETS_PX[0])
    steps = np.rint(heights / STEP_PX).astype(np.intp).clip(0, len(_OFFSETS_PX) - 1)
    return np.asarray(gains.take(steps + np.arange(len(gains)) * len(_OFFSETS_PX)).sum(axis=2))
