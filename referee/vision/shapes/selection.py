"""Which figures are shapes: by their appearance, the marks that gather round them, and their number on each half."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from referee.common.arrays import Array, Points
from referee.common.errors import UsageError
from referee.game.board import PLAYERS, Shape
from referee.game.evidence import Features, expit, log_odds, logit
from referee.game.figures import without_part
from referee.game.guarantees import set_prior
from referee.vision.count_prior import SETTLED_ODDS, settle
from referee.vision.ink.density import hue_gap
from referee.vision.shapes.drawings import Drawings, plain_figures
from referee.vision.shapes.figures import SURE, Figure
from referee.vision.shapes.masks import SAME
from referee.vision.shots.blots import Blots
from referee.vision.shots.mirror import Mirror

AIM_MM = 14.0  # most marks fall this near to the shape that they were aimed at
SMALL_MM = 5.5  # a smaller figure is no model for others
GHOST_INK = 0.45  # at most, of the line that printed it
MAYBE = 0.01  # a figure that is less likely than this to be a shape is forgotten
OF_OUTLINES = ("core", "vote", "lined", "crossed", "annotation", "stick", "vague", "in_parts", "unlike_any_other")
POINTING_MM = 4.0  # a finger on a screen is this far out


@dataclass(frozen=True, eq=False)
class Selection:
    """The shapes of both players, and the figures that may be shapes too."""

    shapes: tuple[Shape, ...]
    figures: tuple[Figure, ...]  # one for each shape
    maybe_shapes: tuple[Shape, ...]
    added_ids: tuple[str, ...]
    passed_over: int  # how many more plain figures there are than shapes

    def as_printed(self) -> "Selection":
        """The same on an unplayed board of the referee's own, where equal sets are beyond doubt."""
        if 2 * sum(shape.owner == "A" for shape in self.shapes) != len(self.shapes):
            return self
        return replace(self, shapes=tuple(replace(s, p_real=1.0, part_of=None) for s in self.shapes), maybe_shapes=())

    @property
    def inks(self) -> Array:
        """The usual ink of A's shapes and of B's."""
        inks, owners = np.array([figure.ink for figure in self.figures]), np.array([s.owner for s in self.shapes])
        return np.array([np.median(inks[owners == player], axis=0) for player in PLAYERS])


def _ghosts(figures: list[Figure], mirror: Mirror) -> Array:
    """Which figures are pale prints of wet outlines on the other half."""
    inks, centres = np.array([f.ink.sum() for f in figures]), np.array([f.centre_mm for f in figures])
    widths = np.array([f.width_mm for f in figures])
    apart = np.linalg.norm(mirror.land(centres)[0][:, None] - centres, axis=2) + np.abs(widths[:, None] - widths)
    return np.asarray(((apart < 0.2 * widths) & (inks[:, None] < GHOST_INK * inks)).any(1))


def shape_features(drawings: Drawings, blots: Blots, mirror: Mirror, playable: BaseGeometry) -> Features:
    """The evidence on each figure."""
    figures, hosts = drawings.figures, drawings.hosts
    linked = np.array([hosts[row][1] if row in hosts else 0 for row in range(len(figures))])

    def each(name: str) -> Array:
        return np.array([getattr(figure, name) for figure in figures])

    beliefs, asides, widths, centres, inks = map(each, ("belief", "aside", "width_mm", "centre_mm", "ink"))
    sides = np.array([figure.half(mirror.fold) == "B" for figure in figures])
    same_half, extents = sides[:, None] == sides, np.array([figure.hull for figure in figures])
    peers = (
        (beliefs > SURE) & (asides < 0.5) & (linked < SAME) & (widths > SMALL_MM) & ~np.eye(len(figures), dtype=bool)
    )
    pairs = mirror.pairs[blots.beliefs[mirror.pairs].max(1) > 0.5]
    paler = blots.dot_chances[pairs].argmin(1)
    marks = blots.take(pairs[np.arange(len(pairs)), paler])
    gaps = shapely.distance(extents[:, None], shapely.points(marks.centres_mm)) + 999 * (sides[:, None] != paler)
    rivals = np.where(peers[..., None], gaps, np.inf).min(1, initial=np.inf)
    aimed = (np.exp(-gaps / AIM_MM) * (gaps < rivals + 2)).sum(1)
    hit, spared = gaps.min(1, initial=np.inf) < 1, np.exp(-2 * (np.exp(-gaps / 6) * (gaps < rivals + 2)).sum(1))
    off_centre = np.linalg.norm(centres[:, None] - marks.centres_mm, axis=2) / widths[:, None]
    on_dots = (np.linalg.norm(centres[:, None] - blots.centres_mm, axis=2) < widths[:, None] / 4) & (
        blots.beliefs > 0.3
    )
    pens = hue_gap(inks[:, None], inks) + 0.2 * np.abs(np.log((inks.sum(1)[:, None] + 0.1) / (inks.sum(1) + 0.1)))
    sizes = np.abs(np.log(widths[:, None] / widths))
    solidity = np.array([sum(space.area for space in f.spaces) / (f.hull.area + 1) for f in figures])
    builds = np.abs(solidity[:, None] - solidity)
    return {
        "core": np.clip(logit(each("core")), -3, 4),
        "vote": np.clip(logit(each("vote")), -3, 5),
        "lined": each("lined"),
        "aside": np.clip(logit(asides), -5, 4),
        "aside_vote": np.clip(logit(each("aside_vote")), -6, 4),
        "annotation": each("annotation") * (1 - each("p_crossed")),
        "written_in": np.minimum(4 * each("written_in"), 1) * ~hit,
        "written_in_and_spared": np.minimum(4 * each("written_in"), 1) * spared,
        "spared_while_others_fell": spared * (peers & same_half & hit).sum(1) / ((peers & same_half).sum(1) + 0.5),
        "crossed": each("p_crossed"),
        "stick": each("p_stick"),
        "vague": np.sqrt(each("vague")),
        "in_parts": np.log1p(np.bincount([host for host, _ in hosts.values()], minlength=len(figures))),
        "only_lines": solidity == 0,
        "slender": np.clip(np.log(widths**2 / (shapely.area(extents) + 1)) - 1, 0, 2),
        "explained": each("explained"),
        "linked": linked,
        "touching": np.isin(np.arange(len(figures)), list(hosts)),
        "tiny": np.clip(np.log(10 / widths), 0, 1),
        "aimed_at": np.minimum(aimed, 1),
        "ignored": np.exp(-3 * aimed) * np.log1p(np.minimum((sides[:, None] == paler).sum(1), 12)),
        "rings_a_mark": np.clip((16 - widths) / 4, 0, 1) * (off_centre < 0.17).any(1),
        "is_a_dot": (on_dots & (2 * blots.widths_mm > widths[:, None] - 2)).any(1),
        "no_counterpart": np.where(peers & ~same_half, sizes, 0.7).min(1),
        "unlike_any_other": np.where(peers, sizes + builds, 1).min(1) * peers.any(1),
        "smaller_than_the_rest": np.clip(np.log(np.where(peers, widths, np.inf).min(1) / widths), 0, 1) * peers.any(1),
        "other_pen": np.where(peers & same_half, pens, 0.4).min(1) * (peers & same_half).any(1),
        "by_the_edge": np.exp(-shapely.distance(playable.boundary, extents) / 10),
        "ghost": _ghosts(figures, mirror),
    }


def outline_features(features: Features) -> Features:
    """The evidence that a figure's outline is grossly wrong."""
    return {name: features[name] for name in OF_OUTLINES}


def pointed_at(figures: list[Figure], point_mm: Points) -> int:
    """The index of the figure at a point that people gave. Raises `UsageError` if there is none."""
    gaps = shapely.distance([figure.hull for figure in figures], shapely.Point(point_mm))
    if gaps.min(initial=np.inf) > POINTING_MM:
        raise UsageError("There is no drawing at the added shape's point.").with_remedy("point")
    return int(np.argmin(gaps + 1e-3 * np.array([figure.width_mm for figure in figures])))


def select_shapes(
    drawings: Drawings, features: Features, mirror: Mirror, shapes_each: int | None, added_mm: Points
) -> Selection:
    """Each player's shapes, numbered down the sheet. Those that people added come last, so that they renumber none."""
    figures, odds = list(drawings.figures), log_odds("shape", features)
    owners = [figure.half(mirror.fold) for figure in drawings.figures]
    sides, odds = np.array([owner == "B" for owner in owners]), np.clip(odds, 1 - SETTLED_ODDS, SETTLED_ODDS - 1)
    pointed = [pointed_at(drawings.figures, place) for place in added_mm]
    listed, chances = settle(odds, sides, set_prior)
    if shapes_each is not None:
        # The number that people gave settles only what is in doubt.
        doubtful = np.maximum(*(np.minimum(p, 1 - p) for p in (chances, expit(odds)))) > MAYBE
        held = np.where(doubtful, odds, np.where(listed, np.inf, -np.inf))
        listed = settle(held, sides, partial(set_prior, shapes_each=shapes_each))[0]
    unaided = listed.copy()
    own_chances = expit(odds)  # each figure's by itself, since the likely games weigh in the numbers
    listed[pointed], own_chances[pointed] = True, 1
    misdrawn = expit(log_odds("misdrawn", outline_features(features)))
    # A figure that is no shape of its own is a part of one that it touches, if it is anything.
    drawn = [f.belief > SURE and f.aside < 0.5 for f in figures] & (np.asarray(features["rings_a_mark"]) < 0.5)
    hosts = {part: host for part, (host, claim) in drawings.hosts.items() if claim > SAME or drawn[part]}
    for part in sorted(hosts, reverse=True):
        if not listed[part] and drawings.hosts[part][1] < SAME:
            figures[hosts[part]] = figures[hosts[part]].joined(figures[part])
    found = sorted(np.flatnonzero(unaided).tolist(), key=lambda i: tuple(drawings.figures[i].centre_mm[::-1]))
    order = found + list(dict.fromkeys(pointed))  # one that was listed already comes twice, so that it can be replaced
    names = [f"{owners[i]}{sum(owners[j] == owners[i] for j in order[: n + 1])}" for n, i in enumerate(order)]
    ids = dict(zip(reversed(order), reversed(names), strict=True))
    maybes = np.flatnonzero(~listed & (np.maximum(chances, own_chances) > MAYBE)).tolist()

    def shape(index: int, shape_id: str) -> Shape:
        whole = figures[index].as_shape(owners[index], shape_id)
        host = ids.get(hosts.get(index, -1))
        for part in (part for part in order if hosts.get(part) == index and drawings.hosts[part][1] > SAME):
            whole = without_part(whole, figures[part].as_shape(owners[part], ""))
        return replace(whole, p_real=float(own_chances[index]), part_of=host, p_misdrawn=float(misdrawn[index]))

    by_owner = sorted(zip(order, names, strict=True), key=lambda each: owners[each[0]])
    return Selection(
        tuple(shape(*each) for each in by_owner),
        tuple(figures[index] for index, _ in by_owner),
        tuple(shape(index, f"maybe{2 * index + 1}") for index in maybes),  # shots have the even numbers
        tuple(names[len(found) :]),
        len(plain_figures(drawings)) - len(found),
    )


def unowned_shapes(figures: list[Figure]) -> tuple[Shape, ...]:
    """The figures of a sheet with no fold, numbered down it as if all were A's."""
    ordered = sorted(figures, key=lambda figure: tuple(figure.centre_mm[::-1]))
    return tuple(figure.as_shape("A", f"A{number}") for number, figure in enumerate(ordered, 1))
