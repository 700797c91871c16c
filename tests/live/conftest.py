"""Most tests at the desk start from the same picture, which is so read only once."""

import zlib

import pytest

from referee import vision

READINGS = {}


@pytest.fixture(autouse=True)
def each_picture_read_once(monkeypatch):
    def read_once(photo, hints, read=vision.read):
        if (key := (zlib.crc32(photo.pixels.tobytes()), repr(hints))) not in READINGS:
            READINGS[key] = read(photo, hints)
        return READINGS[key]

    monkeypatch.setattr(vision, "read", read_once)
