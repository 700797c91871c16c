import numpy as np
import pytest
import shapely

from referee.game.kinds import kind_of

TURNS = np.linspace(0, 2 * np.pi, 90, endpoint=False)


def regular(corners, radii=(1,)):
    turns = np.arange(corners) * 2 * np.pi / corners
    return np.column_stack([np.cos(turns), np.sin(turns)]) * np.resize(radii, corners)[:, None]


HEART_Y = 13 * np.cos(TURNS) - 5 * np.cos(2 * TURNS) - 2 * np.cos(3 * TURNS) - np.cos(4 * TURNS)
OUTLINES = {
    "circle": regular(60),
    "oval": regular(60) * (1, 0.55),
    "triangle": regular(3),
    "square": regular(4),
    "rectangle": [(-1, -0.5), (1, -0.5), (1, 0.5), (-1, 0.5)],
    "diamond": regular(4, (1, 0.6)),
    "pentagon": regular(5),
    "hexagon": regular(6),
    "star": regular(10, (1, 0.42)),
    "heart": np.column_stack([np.sin(TURNS) ** 3, HEART_Y / 16]),
    "moon": (shapely.Point(0, 0).buffer(1) - shapely.Point(0.5, 0).buffer(0.9)).exterior.coords[:-1],
    "shape": regular(8, (1, 0.3)),
}


@pytest.mark.parametrize("name", OUTLINES)
def test_a_wobbly_outline_keeps_its_name_however_it_is_turned_or_mirrored(name):
    rng = np.random.default_rng(1)
    points = shapely.get_coordinates(shapely.segmentize(shapely.LinearRing(np.multiply(OUTLINES[name], 15)), 1))[:-1]
    for trial in range(12):
        wobbly = points + 0.25 * np.sin(points[:, ::-1] / 3 + rng.uniform(0, 7, 2))
        turn = rng.uniform(0, 7)
        moved = wobbly * (1, (-1) ** trial) @ [[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]] + 100
        assert kind_of(tuple(map(tuple, np.roll(moved, 7 * trial, axis=0)))).name == name


@pytest.mark.parametrize("outline", [(), ((0, 0), (1, 1)), ((0, 0), (1, 1), (2, 2)), ((0, 0), (9, 9), (9, 0), (0, 9))])
def test_an_outline_with_no_area_has_no_name(outline):
    assert kind_of(outline).name == "shape"
