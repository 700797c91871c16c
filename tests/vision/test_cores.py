import numpy as np

from referee.vision.networks import unpack
from referee.vision.shapes.cores import label_cores, nearest_labels


def ridge(*heights):
    """A core that is 5 cells wide, with these heights along it, each for 6 cells."""
    return np.pad(np.tile(np.repeat(np.float32(heights), 6), (5, 1)), 3)


def middles(labels):
    return labels[5, 6:-3:6].tolist()


def test_summits_with_a_deep_saddle_are_two_cores():
    first, saddle, second = middles(label_cores(ridge(0.98, 0.3, 0.95)))
    assert saddle == 0
    assert 0 != first != second != 0


def test_a_ripple_belongs_to_its_neighbour():
    assert len(set(middles(label_cores(ridge(0.98, 0.75, 0.85))))) == 1


def test_a_faint_core_that_stands_alone_is_kept():
    assert middles(label_cores(ridge(0.98, 0, 0.15)))[2] > 0


def test_bare_cells_go_to_the_nearest_core():
    assert nearest_labels(np.array([[7, 0, 0, 0, 0, 3]])).tolist() == [[7, 7, 7, 3, 3, 3]]


def test_planes_are_woven_row_by_row():
    planes = np.arange(8, dtype=np.float32).reshape(8, 1, 1)
    assert unpack(planes, 2).tolist() == [[[0, 1], [2, 3]], [[4, 5], [6, 7]]]
