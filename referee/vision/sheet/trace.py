"""Following the real edges closely, in a larger picture, from an outline that is nearly right."""

import math

import cv2
import numpy as np

from referee.common.arrays import Array, Points
from referee.photo import Photo
from referee.vision.sheet.geometry import length, ramp, reach, right_of, side_vectors
from referee.vision.sheet.view import View, contrast, sample, to_tones

_STATIONS = 40  # along each side: a sheet bends little in 7 mm
_SAMPLES = 4  # averaged along the edge at each station
STEP_PX = 0.5  # of the view, between the offsets that are tried
_REACH = 18  # steps to either side, 6 mm: how far a curled corner strays from the line of its side
_MARGIN = 6  # further steps that are sampled, so that ink can be wiped off the ground
_BESIDE = 4  # steps from an edge to the ground beside it
_OFFSETS_PX = np.arange(-_REACH, _REACH + 1) * STEP_PX
_FAINT = 0.03  # an edge's worth grows with the logarithm of its contrast above this
_DARKENING_WORTH = 0.4  # of an edge that is darker inwards, as the far side of the paper's shadow is
_INK_WORTH = 0.1  # of the contrast of a line with the same ground on both sides
_STRONG_ENOUGH = (0.15, 0.6)  # a station's worth over that of its side's better ones: from hidden to seen
_USUAL_STEP = (0.9, 0.4)  # how far its step in colour is from the side's usual one: from another object to the same
_ODD_TRUST = 0.1  # left to a station with an unusual step, since a table may be patterned
_JUMP_COST = 0.12  # for each step sideways between stations, squared
_STRAY_COST = 0.025  # at each station, for each pixel off the first outline
_TOLERANCE_PX = 0.6  # of the view: a station further from the fitted curve is on something else
_PLACES = (np.arange(_STATIONS) + 0.5) / _STATIONS
_KNOTS = np.linspace(0.1, 0.9, 33)  # where a kink is tried
_STIFFNESS = np.array([1e-4, 1e-4, 0.004, 0.03, 0.05, 0.1])  # against each of `_terms`: a kink is likelier than a wave


def trace_sides(photo: Photo, view: View, corners: Points, kinks: Points, seen: Array) -> list[Points]:
    """Each side as a polyline in the view, from corner to corner. One that was not seen stays straight."""
    chords = side_vectors(corners)
    normals = right_of(chords) / length(chords)[:, None]
    places = (np.arange(_STATIONS * _SAMPLES) + 0.5) / (_STATIONS * _SAMPLES)
    guide = guide_heights(corners, kinks, places)
    stations = corners[:, None] + places[:, None] * chords[:, None] + guide[..., None] * normals[:, None]

    tones, visible = _strips(photo, view, stations, normals)
    worth = _edge_worth(tones) * visible
    path = _follow(worth)
    offsets, trust = _read_path(path, worth, tones)
    offsets += guide.reshape(4, _STATIONS, _SAMPLES).mean(axis=2)
    curves = [
        corners[i] + (places[:, None] * chords[i] + heights[:, None] * normals[i] * seen[i])
        for i, (places, heights) in enumerate(_fit_curves(offsets, trust))
    ]
    return join_curves([curve if seen[i] else curve[[0, -1]] for i, curve in enumerate(curves)])


def guide_heights(corners: Points, kinks: Points, places: Array) -> Array:
    """For each side, how far inside its chord a kinked outline is at some places from 0 to 1."""
    chords = side_vectors(corners)
    normals = right_of(chords) / length(chords)[:, None]
    kink_places = (((kinks - corners) * chords).sum(axis=1) / length(chords) ** 2).clip(0.02, 0.98)
    kink_offsets = ((kinks - corners) * normals).sum(axis=1)
    return np.array([np.interp(places, [0, t, 1], [0, y, 0]) for t, y in zip(kink_places, kink_offsets, strict=True)])


def sample_strips(photo: Photo, view: View, stations: Points, normals: Points, offsets: Array) -> Array:
    """The photo's tones at some offsets inwards, with a row for each station of each side."""
    level = max(0, math.floor(math.log2(view.step_px[0] * photo.scale * STEP_PX) + 0.2))
    zoom = photo.scale / 2**level
    starts, steps = (view.to_px(stations) + 0.5) * zoom - 0.5, normals * view.step_px * zoom
    index = np.stack([starts[..., i, None] + steps[:, i, None, None] * offsets for i in (0, 1)], -1, dtype=np.float32)
    return to_tones(sample(photo.halved(level), index).reshape(-1, len(offsets), 3))


def _strips(photo: Photo, view: View, stations: Points, normals: Points) -> tuple[Array, Array]:
    """The tones by side, station and offset inwards, with margins; and which of `_OFFSETS_PX` are in the picture."""
    offsets = np.arange(-_REACH - _MARGIN, _REACH + _MARGIN + 1) * STEP_PX
    strip = sample_strips(photo, view, stations, normals, offsets)
    tones = cv2.resize(strip, (len(offsets), 4 * _STATIONS), interpolation=cv2.INTER_AREA)
    middles = stations[:, _SAMPLES // 2 :: _SAMPLES, None] + _OFFSETS_PX[:, None] * normals[:, None, None]
    return tones.reshape(4, _STATIONS, -1, 3), view.holds(middles)


def _edge_worth(tones: Array) -> Array:
    """At each station and each of `_OFFSETS_PX`, how much the picture looks like a sheet's edge."""
    lightness = tones[..., 0].reshape(4 * _STATIONS, -1)
    wiped = cv2.morphologyEx(lightness, cv2.MORPH_CLOSE, np.ones((1, 2 * _MARGIN + 1), np.uint8))
    ground = np.concatenate([wiped.reshape(4, _STATIONS, -1, 1), tones[..., 1:]], axis=-1)

    def rise(values: Array, span: int) -> Array:
        inner, outer = (values[:, :, _MARGIN + shift :][:, :, : len(_OFFSETS_PX)] for shift in (span, -span))
        return np.asarray(inner - outer)

    near = rise(tones, 1)
    sharp = contrast(near) * np.where(near[..., 0] < -length(near[..., 1:]), _DARKENING_WORTH, 1)
    explained = 2 * (_FAINT + contrast(rise(ground, _BESIDE))) + _INK_WORTH * sharp
    return np.asarray(np.log1p(np.minimum(sharp, explained) / _FAINT))


def _follow(worth: Array) -> Array:
    """The best smooth path along each side, as a place in `_OFFSETS_PX` for each station."""
    steps = np.arange(len(_OFFSETS_PX))
    jumps = (_JUMP_COST * np.square(steps[:, None] - steps)).astype(np.float32)
    gains = (worth - _STRAY_COST * np.abs(_OFFSETS_PX)).astype(np.float32)
    totals = [gains[:, 0]]
    for station in range(1, _STATIONS):
        totals.append(gains[:, station] + (totals[-1][:, :, None] - jumps).max(axis=1))
    path = [totals.pop().argmax(axis=1)]
    while totals:
        path.append((totals.pop() - jumps[path[-1]]).argmax(axis=1))
    return np.stack(path[::-1], axis=1).clip(1, len(steps) - 2)


def _read_path(path: Array, worth: Array, tones: Array) -> tuple[Array, Array]:
    """At each station, the edge's offset to a fraction of a step, and from 0 to 1 how far it can be trusted."""
    around = np.take_along_axis(worth, path[..., None] + np.arange(-1, 2), axis=2)
    peak = np.expm1(around) ** 2 + 1e-9
    offsets = _OFFSETS_PX[path] + STEP_PX * (peak[..., 2] - peak[..., 0]) / peak.sum(axis=2)
    strong = np.sort(around[..., 1], axis=1)[:, 3 * _STATIONS // 4, None]
    # Where a finger or a pen hides the edge, the path follows that instead, between other colours than elsewhere.
    sides, stations = np.indices(path.shape)
    steps = tones[sides, stations, path + _MARGIN + _BESIDE] - tones[sides, stations, path + _MARGIN - _BESIDE]
    usual = np.sort(steps, axis=1)[:, _STATIONS // 2, None]
    alike = ramp(contrast(steps - usual) / (contrast(usual) + 4 * _FAINT), *_USUAL_STEP)
    return offsets, ramp(around[..., 1] / (strong + 1e-6), *_STRONG_ENOUGH) * (_ODD_TRUST + (1 - _ODD_TRUST) * alike)


def _fit_curves(offsets: Array, trust: Array) -> list[tuple[Array, Array]]:
    """For each side, places from 0 to 1 and offsets of a curve with one kink and a gentle bow, less stray stations."""
    weights = trust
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
    """A shift, a slant, a kink at the knot, a bow and two waves."""
    x = 2 * places - 1
    tent = np.minimum(places / knot, (1 - places) / (1 - knot))
    return np.stack(np.broadcast_arrays(np.ones_like(x), x, tent, 1 - x * x, x * (1 - x * x), x * x * (1 - x * x)), -1)


def join_curves(curves: list[Points]) -> list[Points]:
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
