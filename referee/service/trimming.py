"""Keeping the sheet and its rim, and not the room. The picture keeps its size, so every reading of it still holds."""

import threading
import time
from collections.abc import Container
from dataclasses import replace
from itertools import chain

import cv2
import numpy as np
import shapely

from referee.common.arrays import Image
from referee.photo import Photo, load_photo
from referee.photo.sheetmap import SheetMap
from referee.storage.photos import Upload
from referee.storage.records import KeptPhoto, Observation, new_id

RIM_MM, ROUND_MARK_MM, ROUND_PLAY_MM = 8.0, 30.0, 15.0
QUALITY = 92
GREY = 128
HELD_S, HELD_BYTES = 600, 100_000_000


def taken(content: bytes) -> Upload:
    """A photo that is to be trimmed, and so kept as a JPEG whatever it came as. Raises as `Upload.of` does."""
    photo = load_photo(content)
    kept = KeptPhoto(f"{new_id()}.jpg", photo.size_px)
    return Upload(kept, replace(photo, source=kept.name), b"")


def trimmed(upload: Upload, observation: Observation) -> Upload:
    """The photo with all else painted out. If no game or mark was found in it, nothing is left."""
    pixels = upload.photo.pixels
    mask = np.zeros(pixels.shape[:2], np.uint8)
    if found := _paper(observation, upload.kept):
        sheet_map, region = found
        outline = sheet_map.to_px(shapely.get_coordinates(shapely.segmentize(region, 5))) * upload.photo.scale
        cv2.fillPoly(mask, [np.clip(np.nan_to_num(outline), -1e5, 1e5).astype(np.int32)], 1)
    coarse = mask[::8, ::8]
    rim = pixels[::8, ::8][coarse > cv2.erode(coarse, np.ones((5, 5)))]
    ground = np.empty_like(pixels)
    cv2.rectangle(ground, (0, 0), mask.shape[::-1], np.median(rim, axis=0).tolist() if len(rim) else [GREY] * 3, -1)
    pixels = cv2.copyTo(pixels, mask, ground)
    return Upload(upload.kept, Photo(pixels, upload.kept.size_px, upload.kept.name), _jpeg(pixels))


def _paper(observation: Observation, kept: KeptPhoto) -> tuple[SheetMap, shapely.Geometry] | None:
    reading = observation.reading
    sheet: shapely.Geometry = shapely.box(0, 0, *reading.size_mm).buffer(RIM_MM)
    if reading.corners_px is None and reading.shapes:  # all of the picture may have been taken for paper
        blots = (blot.centre_mm for shot in reading.shots for blot in (shot.dot, shot.mark))
        lines = (line for shape in reading.shapes for line in (shape.outline_mm, *shape.strokes_mm))
        sheet = shapely.MultiPoint([*blots, *chain(*lines)]).convex_hull.buffer(ROUND_PLAY_MM)
    for view in reading.closer:
        if observation.pointers.closer[view.index] == kept:
            return view.sheet_map, sheet
    if observation.spot:
        return observation.spot.sheet_map, shapely.Point(observation.spot.mark.centre_mm).buffer(ROUND_MARK_MM)
    return (reading.sheet_map, sheet) if observation.has_game else None


def _jpeg(pixels: Image) -> bytes:
    return cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, QUALITY))[1].tobytes()


class Unkept:
    """Photos with no game in them, held in memory for some minutes so that people can point the sheet out."""

    def __init__(self) -> None:
        self._held: dict[KeptPhoto, tuple[float, bytes]] = {}
        self._lock = threading.Lock()

    def hold(self, upload: Upload) -> None:
        """Hold a photo, in place of the oldest if there are too many."""
        content = _jpeg(upload.photo.pixels)
        with self._lock:
            self._held[upload.kept] = time.monotonic(), content
        self.forget_old()

    def get(self, kept: KeptPhoto) -> Upload | None:
        """Give a photo if it is still held."""
        self.forget_old()
        held = self._held.get(kept)
        return held and Upload(kept, Photo(load_photo(held[1]).pixels, kept.size_px, kept.name), b"")

    def forget(self, names: Container[str]) -> None:
        """Forget the photos of these file names."""
        with self._lock:
            self._held = {kept: held for kept, held in self._held.items() if kept.name not in names}

    def forget_old(self) -> None:
        """Forget the photos that have had their time, or that there is no room for."""
        with self._lock:
            for kept, (since, _) in list(self._held.items()):
                if time.monotonic() - since > HELD_S or sum(len(c) for _, c in self._held.values()) > HELD_BYTES:
                    del self._held[kept]
