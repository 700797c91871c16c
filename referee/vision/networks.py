"""The four networks, run by OpenCV. `calibration/train` makes them."""

import threading
from functools import cache
from importlib.resources import files

import cv2
import numpy as np

from referee.common.arrays import Array

# A network keeps its working memory between calls.
_LOCKS = {name: threading.Lock() for name in ("sheet", "twin", "figure", "patch")}


@cache
def _network(name: str) -> cv2.dnn.Net:
    model = files("referee.vision").joinpath("models", f"{name}.onnx").read_bytes()
    return cv2.dnn.readNetFromONNX(np.frombuffer(model, np.uint8))


def run(name: str, outputs: tuple[str, ...], **inputs: Array) -> list[Array]:
    """A network's outputs for batches of (count, planes, rows, columns)."""
    with _LOCKS[name]:
        network = _network(name)
        for input_name, batch in inputs.items():
            network.setInput(np.ascontiguousarray(batch, np.float32), input_name)
        return list(network.forward(list(outputs)))


def unpack(planes: Array, by: int) -> Array:
    """The pixel shuffle: each `by` squared planes of (planes, rows, columns), woven into one `by` times the size."""
    rows, columns = planes.shape[1:]
    woven = np.empty((len(planes) // by**2, rows, by, columns, by), np.float32)
    for index, phases in enumerate(planes.reshape(-1, by, rows, columns)):
        woven[index // by, :, index % by] = cv2.merge(list(phases))
    return woven.reshape(-1, rows * by, columns * by)


def chances(log_odds: Array) -> Array:
    """A network's maps as probabilities."""
    values = np.negative(log_odds).reshape(-1, np.shape(log_odds)[-1])
    np.minimum(values, 30, out=values)  # in place, since a sheet's maps are millions of numbers
    cv2.exp(values, values)
    values += 1
    return np.asarray(np.reciprocal(values, out=values).reshape(np.shape(log_odds)))
