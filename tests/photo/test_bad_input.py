"""A file that gives no photo gives an error that names the cause, and nothing on standard error."""

import io
import os
import struct
import zlib
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from referee.common.errors import NotFoundError, RefereeError, TooLargeError, UnreadableError
from referee.photo import load_photo

KINDS = ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "HEIF", "BMP", "GIF"]


def noise(kind, **options):
    picture = Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 96, 3), np.uint8))
    file = io.BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(picture).save(file)
    else:
        picture.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("name", ["missing.jpg", "missing/photo.jpg", "nul\0.jpg"])
def test_a_missing_file(name, tmp_path):
    with pytest.raises(NotFoundError, match="no such file"):
        load_photo(tmp_path / name)


def test_a_folder(tmp_path):
    with pytest.raises(UnreadableError, match="folder"):
        load_photo(tmp_path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(UnreadableError, match="pipe"):
        load_photo(tmp_path / "pipe")


def test_no_permission(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    (tmp_path / "photo").touch()
    monkeypatch.setattr(Path, "open", refuse)
    with pytest.raises(UnreadableError, match="permission"):
        load_photo(tmp_path / "photo")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"BMW for sale, as good as new", "not a picture"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\0\0\0\x14ftypisom\0\0\0\0mp41", "video"),
        (b"\x1aE\xdf\xa3", "video"),
        (b"PK\x03\x04", "zip"),
        (b"\xff\xd8\xff", "cut short"),
    ],
)
def test_other_files(data, cause):
    with pytest.raises(UnreadableError, match=cause):
        load_photo(data)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("share", [0.03, 0.5, 0.9])
def test_cut_short(kind, share, capfd):
    data = noise(kind)
    with pytest.raises(UnreadableError, match="cut short"):
        load_photo(data[: int(share * len(data))])
    assert capfd.readouterr().err == ""


def test_a_jpeg_cut_short_and_closed():
    data = noise("JPEG")
    with pytest.raises(UnreadableError, match="cut short"):
        load_photo(data[: len(data) // 2] + b"\xff\xd9")


def test_a_jpeg_of_endless_scans():
    data = noise("JPEG", progressive=True)
    last_scan = data[data.rindex(b"\xff\xda") : -2]
    with pytest.raises(UnreadableError, match="damaged"):
        load_photo(data[:-2] + last_scan[:20] * 1000 + b"\xff\xd9")


def test_stray_bytes_in_a_jpeg_are_passed_over_in_silence(capfd):
    assert load_photo(noise("JPEG")[:-2] + b"stray" * 9 + b"\xff\xd9").size_px == (96, 64)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("kind", "options"), [*((kind, {}) for kind in KINDS), ("TIFF", {"compression": "tiff_adobe_deflate"})]
)
def test_damage_gives_a_photo_or_an_error_and_no_noise(kind, options, capfd):
    whole, random = np.frombuffer(noise(kind, **options), np.uint8), np.random.default_rng(1)
    for reach in [200, len(whole)] * 10:
        data = whole.copy()
        data[random.integers(12, reach, 4)] = random.integers(0, 256, 4)
        try:
            assert load_photo(data.tobytes()).pixels.shape[2] == 3
        except RefereeError as error:
            assert str(error)
    assert options or capfd.readouterr().err == ""  # libtiff itself names the damage to a compressed file


@pytest.mark.parametrize("side", [16_000, 60_000])
def test_too_large_is_told_from_the_header(side):
    jpeg, png = bytearray(noise("JPEG")), bytearray(noise("PNG"))
    struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, side, side)
    struct.pack_into(">II", png, 16, side, side)
    struct.pack_into(">I", png, 29, zlib.crc32(png[12:29]))
    for source in (bytes(jpeg), bytes(png), np.broadcast_to(np.uint8(0), (side, side))):
        with pytest.raises(TooLargeError, match="250 megapixels"):
            load_photo(source)


@pytest.mark.parametrize("array", [np.zeros(5), np.zeros((0, 4, 3)), np.zeros((3, 8, 8)), np.array([["a"]])])
def test_arrays_that_are_no_pictures(array):
    with pytest.raises(UnreadableError, match="not a picture"):
        load_photo(array)


def test_a_progressive_jpeg_cut_short():
    data = noise("JPEG", progressive=True)
    with pytest.raises(UnreadableError, match="cut short"):
        load_photo(data[: len(data) * 9 // 10])


def test_a_jpeg_of_rare_subsampling_opens_unless_it_is_cut_short():
    Image.open(io.BytesIO(noise("JPEG"))).convert("L").save(file := io.BytesIO(), "JPEG")
    data = bytearray(file.getvalue())
    data[data.index(b"\xff\xc0") + 11] = 0x31
    assert load_photo(bytes(data)).size_px == (96, 64)
    with pytest.raises(UnreadableError, match="cut short"):
        load_photo(bytes(data[: len(data) // 2]) + b"\xff\xd9")


def test_a_picture_that_is_only_a_strip():
    with pytest.raises(UnreadableError, match="strip"):
        load_photo(np.zeros((3, 20_000), np.uint8))
