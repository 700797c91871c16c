"""The two small networks, run by OpenCV. `calibration/train` makes them."""

import threading
from functools import cache
from importlib.resources import files

import cv2
import numpy as np

from referee.common.arrays import Array

_LOCKS = {"sheet": threading.Lock(), "patch": threading.Lock()}  # a network keeps its working memory between calls


@cache
def _network(name: str) -> cv2.dnn.Net:
    model = files("referee.vision").joinpath("models", f"{name}.onnx").read_bytes()
    return cv2.dnn.readNetFromONNX(np.frombuffer(model, np.uint8))


def run(name: str, batch: Array, outputs: tuple[str, ...]) -> list[Array]:
    """A network's outputs for a batch of (count, planes, rows, columns)."""
    with _LOCKS[name]:
        network = _network(name)
        network.setInput(np.ascontiguousarray(batch, np.float32))
        return list(network.forward(list(outputs)))


def unpack(planes: Array) -> Array:
    """Each four planes (..., 4, rows, columns) woven into one of twice the size."""
    woven = np.empty((*planes.shape[:-3], 2 * planes.shape[-2], 2 * planes.shape[-1]), np.float32)
    for phase in range(4):
        woven[..., phase // 2 :: 2, phase % 2 :: 2] = planes[..., phase, :, :]
    return woven


def chances(log_odds: Array) -> Array:
    """A network's maps as probabilities."""
    values = np.negative(log_odds).reshape(-1, np.shape(log_odds)[-1])
    np.minimum(values, 30, out=values)  # in place, since a sheet's maps are millions of numbers
    cv2.exp(values, values)
    values += 1
    return np.asarray(np.reciprocal(values, out=values).reshape(np.shape(log_odds)))
