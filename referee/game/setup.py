"""Faults in how a sheet was set up, with room for hand drawing and for measuring."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np
import shapely

from referee.common.arrays import Array
from referee.game.board import PLAYERS, Board, Doubt, Player, opponent, remark
from referee.game.figures import silhouette
from referee.game.geometry import polygons
from referee.game.kinds import FIGURE, Kind
from referee.game.rules import RuleSet
from referee.game.wording import Titles, counted, listed
from referee.game.zones import SLACK_MM, no_play_zones, tilt_degrees

SIZE_RATIO = 1.5  # in width; two shapes that a hand meant to be equal differ by less
OFF_CENTRE_MM = 10.0  # well above the 4.4 mm of the official board on its sheet, plus a hand's error
TILT_DEGREES = 6.0  # more than a level fold gains from a careless hand and a curled sheet


def setup_faults(board: Board, kinds: Mapping[str, Kind], rules: RuleSet, titles: Titles) -> Iterator[Doubt]:
    """Every fault of the set-up. None of them unsettles the outcome by itself."""
    regions = np.array([silhouette(shape) for shape in board.shapes], object)
    yield from _unequal_sets(board, kinds, titles)
    if rules.uniform_shapes and (odd := unlike_the_rest(board, kinds)):
        unlike = f"{listed(odd)} {'is' if len(odd) == 1 else 'are'} unlike the rest"
        yield remark("shapes-not-alike", f"In {rules.title} all shapes are of one kind and size, but {unlike}.", *odd)
    yield from _overlaps(board, regions)
    yield from _out_of_bounds(board, regions)
    yield from _crooked_fold(board, rules)


def is_tilted(board: Board) -> bool:
    """Whether the fold plainly does not run straight across an upright sheet."""
    return board.area_mm is not None and tilt_degrees(board.area_mm, board.fold) > TILT_DEGREES


def unlike_the_rest(board: Board, kinds: Mapping[str, Kind]) -> list[str]:
    """The ids of the shapes that are plainly not of the usual kind and size."""
    if not (widths := _widths_mm(board, kinds)):
        return []
    usual = float(np.median(list(widths.values())))
    families = Counter(kind.family for kind in kinds.values() if kind.family)
    family = max(families, key=families.__getitem__, default=None)
    return [
        shape_id
        for shape_id, width in widths.items()
        if not usual / SIZE_RATIO <= width <= usual * SIZE_RATIO or kinds[shape_id].family not in (family, None)
    ]


def _widths_mm(board: Board, kinds: Mapping[str, Kind]) -> dict[str, float]:
    """Figures are left out: no two stick men spread their arms alike."""
    shapes = [shape for shape in board.shapes if kinds[shape.id] != FIGURE]
    areas = shapely.area(polygons([shape.outline_mm for shape in shapes]))
    return {shape.id: 2 * math.sqrt(area / math.pi) for shape, area in zip(shapes, areas, strict=True)}


def _unequal_sets(board: Board, kinds: Mapping[str, Kind], titles: Titles) -> Iterator[Doubt]:
    sets = {player: [shape.id for shape in board.shapes if shape.owner == player] for player in PLAYERS}
    a, b = (len(sets[player]) for player in PLAYERS)
    if (each := board.shapes_each) is not None and {a, b} != {each}:
        found = f"Each side drew {counted(each, 'shape')}, but {titles['A']} is seen to have {a} and {titles['B']} {b}."
        yield remark("count-differs", found, remedies=("count",))
    elif a != b:
        yield remark("sets-differ", f"{titles['A']} drew {counted(a, 'shape')} and {titles['B']} drew {b}.")
    elif a:
        yield from _unequal_kinds({p: [kinds[shape_id] for shape_id in sets[p]] for p in PLAYERS}, titles)
        if len(widths := _widths_mm(board, kinds)) == a + b:
            yield from _unequal_sizes(sets, widths)


def _unequal_sizes(sets: Mapping[Player, list[str]], widths: Mapping[str, float]) -> Iterator[Doubt]:
    in_order = (sorted(sets[player], key=widths.__getitem__) for player in PLAYERS)
    pairs = [sorted(pair, key=widths.__getitem__) for pair in zip(*in_order, strict=True)]
    if unequal := [(small, large) for small, large in pairs if widths[large] > SIZE_RATIO * widths[small]]:
        small, large = unequal[-1]
        sizes = f"{large} is about {widths[large]:.0f} mm across, and its match {small} {widths[small]:.0f} mm"
        yield remark("sets-differ", f"The two sides' shapes differ in size: {sizes}.", *sorted((small, large)))


def _unequal_kinds(kinds: Mapping[str, list[Kind]], titles: Titles) -> Iterator[Doubt]:
    """A shape with no family may stand for any other."""
    families = {player: Counter(kind.family for kind in kinds[player]) for player in PLAYERS}
    for player in PLAYERS:
        theirs = families[opponent(player)]
        surplus = families[player] - theirs
        if surplus.total() - surplus[None] > theirs[None]:
            names = {p: sorted(Counter(kind.name for kind in kinds[p]).items()) for p in PLAYERS}
            drew = (f"{titles[p]} drew {listed([counted(n, name) for name, n in names[p]])}" for p in PLAYERS)
            yield remark("sets-differ", f"The two sides' shapes differ in kind: {'; '.join(drew)}.")
            return


def _overlaps(board: Board, regions: Array) -> Iterator[Doubt]:
    for first, second in sorted(shapely.STRtree(regions).query(regions, predicate="intersects").T.tolist()):
        if first < second:
            ids = board.shapes[first].id, board.shapes[second].id
            yield remark("shapes-overlap", f"Shapes {listed(ids)} touch or overlap.", *ids)


def _out_of_bounds(board: Board, regions: Array) -> Iterator[Doubt]:
    points, owners = shapely.get_coordinates(regions, return_index=True)
    sides = np.array([1 if shape.owner == "A" else -1 for shape in board.shapes])
    over = sides[owners] * ((points - board.fold.start_mm) @ board.fold.normal) > SLACK_MM
    for index in sorted(set(owners[over].tolist())):
        yield remark("shape-on-fold", f"Shape {board.shapes[index].id} crosses the fold.", board.shapes[index].id)
    if zones := no_play_zones(board.area_mm, board.fold):
        deep = shapely.union_all(polygons(zones)).buffer(-SLACK_MM)
        for index in np.flatnonzero(shapely.intersects(deep, regions)).tolist():
            name = board.shapes[index].id
            yield remark("shape-in-no-play-zone", f"Shape {name} reaches into a no-play zone.", name)


def _crooked_fold(board: Board, rules: RuleSet) -> Iterator[Doubt]:
    if board.area_mm is None:
        return
    centre = polygons([board.area_mm])[0].centroid
    if (offset := abs(board.fold.offset_mm((centre.x, centre.y)))) > OFF_CENTRE_MM:
        yield remark("fold-off-centre", f"The fold passes {offset:.0f} mm from the centre, so one half is larger.")
    if rules.level_fold and is_tilted(board):
        tilt = tilt_degrees(board.area_mm, board.fold)
        yield remark(
            "fold-not-level", f"In {rules.title} the fold is level on an upright sheet; it is {tilt:.0f} degrees off."
        )
