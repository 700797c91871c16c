"""Following the real edges closely, in a larger picture, from an outline that is nearly right."""

import math

import cv2
import numpy as np

from referee.arrays import Array, Points
from referee.photo import Photo
from referee.vision.sheet.geometry import length, ramp, reach, right_of, side_vectors
from referee.vision.sheet.view import View, contrast, sample, to_tones

_STATIONS = 40  # along each side: a sheet bends little in 7 mm
_SAMPLES = 4  # averaged along the edge at each station
_REACH_PX = 9.0  # of the view, to either side: how far a curled corner strays from the line of its side
_STEP_PX = 0.5  # of the view, between the offsets that are tried
_FAINT = 0.03  # an edge's worth grows with the logarithm of its contrast above this
_JUMP_COST = 0.12  # for each step sideways between stations, squared
_STRAY_COST = 0.025  # at each station, for each pixel off the first outline
_TOLERANCE_PX = 0.6  # of the view: a station further from the fitted curve is on something else
_PLACES = (np.arange(_STATIONS) + 0.5) / _STATIONS
_KNOTS = np.linspace(0.1, 0.9, 33)  # where a kink is tried
_STIFFNESS = np.array([1e-4, 1e-4, 0.004, 0.03, 0.05, 0.1])  # against each of `_terms`: a kink is likelier than a wave
_HUES = np.array([0, 1, 1], np.float32)


def trace_sides(photo: Photo, view: View, corners: Points, kinks: Points, seen: Array) -> list[Points]:
    """Each side as a polyline in the view, from corner to corner. One that was not seen stays straight."""
    chords = side_vectors(corners)
    normals = right_of(chords) / length(chords)[:, None]
    kink_places = (((kinks - corners) * chords).sum(axis=1) / length(chords) ** 2).clip(0.02, 0.98)
    kink_offsets = ((kinks - corners) * normals).sum(axis=1)
    places = (np.arange(_STATIONS * _SAMPLES) + 0.5) / (_STATIONS * _SAMPLES)
    guide = np.array([np.interp(places, [0, t, 1], [0, y, 0]) for t, y in zip(kink_places, kink_offsets, strict=True)])
    stations = corners[:, None] + places[:, None] * chords[:, None] + guide[..., None] * normals[:, None]

    offsets, strengths = _follow(*_edge_worth(photo, view, stations, normals))
    offsets += guide.reshape(4, _STATIONS, _SAMPLES).mean(axis=2)
    curves = [
        corners[i] + (places[:, None] * chords[i] + heights[:, None] * normals[i] * seen[i])
        for i, (places, heights) in enumerate(_fit_curves(offsets, strengths))
    ]
    return _join([curve if seen[i] else curve[[0, -1]] for i, curve in enumerate(curves)])


def _edge_worth(photo: Photo, view: View, stations: Points, normals: Points) -> tuple[Array, Array]:
    """By side, station and offset inwards, how much the picture looks like a sheet's edge there; and the offsets."""
    level = max(0, math.floor(math.log2(view.step_px[0] * photo.scale * _STEP_PX) + 0.2))
    count = round(_REACH_PX / _STEP_PX)
    margin = 6  # steps beyond the offsets that are tried, for the ground on either side
    offsets = np.arange(-count - margin, count + margin + 1) * _STEP_PX
    points = stations[:, :, None] + offsets[:, None] * normals[:, None, None]
    index = (view.to_px(points) + 0.5) * (photo.scale / 2**level) - 0.5
    strip = to_tones(sample(photo.halved(level), index).reshape(-1, len(offsets), 3))
    tones = cv2.resize(strip, (len(offsets), 4 * _STATIONS), interpolation=cv2.INTER_AREA)
    ground = cv2.morphologyEx(tones[..., 0], cv2.MORPH_CLOSE, np.ones((1, 2 * margin + 1), np.uint8))

    def at(values: Array, shift: int) -> Array:
        return values[:, margin + shift : len(offsets) - margin + shift]

    rise = at(tones, 1) - at(tones, -1)
    sharp = contrast(rise) * np.where(rise[..., 0] < -np.hypot(rise[..., 1], rise[..., 2]), 0.4, 1)
    step = np.hypot(at(ground, 4) - at(ground, -4), contrast((at(tones, 4) - at(tones, -4)) * _HUES))
    worth = np.log1p(np.minimum(sharp, _FAINT * 2 + 2 * step + 0.1 * sharp) / _FAINT)
    visible = view.holds(points[:, _SAMPLES // 2 :: _SAMPLES, margin:-margin])
    return worth.reshape(4, _STATIONS, -1) * visible, offsets[margin:-margin]


def _follow(worth: Array, offsets: Array) -> tuple[Array, Array]:
    """The best smooth path along each side: its offset at each station, and the worth there."""
    steps = np.arange(len(offsets))
    jumps = (_JUMP_COST * np.square(steps[:, None] - steps)).astype(np.float32)
    gains = (worth - _STRAY_COST * np.abs(offsets)).astype(np.float32)
    totals = [gains[:, 0]]
    for station in range(1, _STATIONS):
        totals.append(gains[:, station] + (totals[-1][:, :, None] - jumps).max(axis=1))
    path = [totals.pop().argmax(axis=1)]
    while totals:
        path.append((totals.pop() - jumps[path[-1]]).argmax(axis=1))
    chosen = np.stack(path[::-1], axis=1).clip(1, len(offsets) - 2)[..., None]
    around = np.take_along_axis(worth, chosen + np.arange(-1, 2), axis=2)
    weights = np.expm1(around) ** 2 + 1e-9
    return offsets[chosen[..., 0]] + _STEP_PX * (weights[..., 2] - weights[..., 0]) / weights.sum(axis=2), around[
        ..., 1
    ]


def _fit_curves(offsets: Array, strengths: Array) -> list[tuple[Array, Array]]:
    """For each side, places from 0 to 1 and offsets of a curve with one kink and a gentle bow, less stray stations."""
    strong = np.sort(strengths, axis=1)[:, 3 * _STATIONS // 4, None]
    weights = trust = ramp(strengths / (strong + 1e-6), 0.15, 0.6) + 1e-4
    terms = _terms(_PLACES, _KNOTS[:, None])  # by knot, station and term
    by_term, sides = np.ascontiguousarray(terms.swapaxes(1, 2)), np.arange(4)
    for _ in range(4):
        weighted = by_term * weights[:, None, None]
        fits = np.linalg.solve(weighted @ terms + np.diag(_STIFFNESS), weighted @ offsets[:, None, :, None])
        errors = np.square(((terms @ fits)[..., 0] - offsets[:, None]) / _TOLERANCE_PX)
        best = ((np.log1p(errors) * trust[:, None]).sum(axis=2) + np.square(fits[..., 0]) @ _STIFFNESS).argmin(axis=1)
        weights = trust / (1 + errors[sides, best]) ** 2
    knots, places = _KNOTS[best], np.tile(np.linspace(0, 1, 17), (4, 1))
    places[sides, np.abs(places - knots[:, None]).argmin(axis=1)] = knots
    return list(zip(places, (_terms(places, knots[:, None]) @ fits[sides, best])[..., 0], strict=True))


def _terms(places: Array, knot: Array) -> Array:
    x = 2 * places - 1
    tent = np.minimum(places / knot, (1 - places) / (1 - knot))
    return np.stack(np.broadcast_arrays(np.ones_like(x), x, tent, 1 - x * x, x * (1 - x * x), x * x * (1 - x * x)), -1)


def _join(curves: list[Points]) -> list[Points]:
    """Cut or extend the curves to where each meets the next."""
    corners = []
    for before, after in zip(np.roll(np.arange(4), 1), range(4), strict=True):
        end, last = curves[before][-1], curves[before][-1] - curves[before][-2]
        corners.append(end + last * reach(end, last, curves[after][0], curves[after][1] - curves[after][0]))
    sides = []
    for i, curve in enumerate(curves):
        start, end = corners[i], corners[(i + 1) % 4]
        places = (curve[1:-1] - start) @ (end - start) / length(end - start) ** 2
        sides.append(np.vstack([start, curve[1:-1][(places > 0.01) & (places < 0.99)], end]))
    return sides
