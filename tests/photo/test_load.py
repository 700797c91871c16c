"""Every way of saving a picture gives the same photo."""

import io
import struct
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms, ImageOps

from referee.photo import load_photo, pixels

COLOURS = np.array([[[200, 40, 50], [40, 60, 180], [245, 245, 240]], [[30, 30, 30], [60, 160, 80], [128, 128, 128]]])
RGB = COLOURS.astype(np.uint8).repeat(32, 0).repeat(32, 1)
GREY = cv2.cvtColor(RGB, cv2.COLOR_RGB2GRAY)


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture = Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture
    if kind == "HEIF":
        pillow_heif.from_pillow(picture).save(file, **options)
    else:
        picture.save(file, kind, **options)
    return file.getvalue()


def assert_shows(photo, rgb, within=6):
    rgb = np.broadcast_to(np.atleast_3d(rgb), (*rgb.shape[:2], 3))
    assert photo.size_px == rgb.shape[1::-1]
    assert photo.pixels.dtype == np.uint8
    np.testing.assert_allclose(photo.pixels[16::32, 16::32, ::-1].astype(int), rgb[16::32, 16::32], atol=within)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "HEIF", "BMP", "GIF"])
def test_a_format_is_told_by_content(kind, tmp_path):
    path = tmp_path / "jeu d'été 紙.txt"
    path.write_bytes(saved(RGB, kind))
    photo = load_photo(path)
    assert_shows(photo, RGB)
    assert photo.source == str(path)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "HEIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_is_applied_once(kind, orientation):
    picture = Image.fromarray(RGB)
    picture.getexif()[0x0112] = orientation
    picture.info["exif"] = exif = picture.getexif().tobytes()
    upright = np.asarray(ImageOps.exif_transpose(picture))
    assert_shows(load_photo(saved(RGB, kind, exif=exif)), upright)


@pytest.mark.parametrize(
    ("mode", "kind", "options"),
    [
        ("CMYK", "JPEG", {}),
        ("CMYK", "TIFF", {}),
        ("RGB", "JPEG", {"progressive": True}),
        ("RGB", "JPEG", {"exif": b"Exif\0\0II*\0\xff\xff\xff\x7f"}),
        ("RGB", "JPEG", {"icc_profile": bytes(16) + b"RGB damaged"}),
        ("RGB", "MPO", {"save_all": True, "append_images": [Image.new("RGB", (8, 8))]}),
        ("RGB", "TIFF", {"compression": "tiff_lzw"}),
        ("RGBA", "PNG", {}),
        ("P", "PNG", {}),
    ],
)
def test_colour_modes(mode, kind, options):
    picture = Image.fromarray(RGB).convert(mode, palette=Image.Palette.ADAPTIVE)
    assert_shows(load_photo(saved(picture, kind, **options)), RGB)


def test_a_motion_photo_has_a_film_after_its_end():
    assert_shows(load_photo(saved(RGB, "JPEG") + b"\0\0\0\x18ftypmp42" + bytes(500_000)), RGB)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "AVIF", "HEIF"])
def test_grey(kind):
    assert_shows(load_photo(saved(GREY, kind)), GREY)


@pytest.mark.parametrize("rgb", [RGB, GREY], ids=["colour", "grey"])
@pytest.mark.parametrize(
    ("suffix", "dtype", "white"), [(".png", np.uint16, 65535), (".tif", np.uint16, 65535), (".tif", np.float32, 1)]
)
def test_deep_samples(rgb, suffix, dtype, white):
    samples = (np.atleast_3d(rgb)[..., ::-1] / 255 * white).astype(dtype)
    assert_shows(load_photo(cv2.imencode(suffix, samples)[1].tobytes()), rgb, within=1)


def test_ten_bit_avif():
    data = cv2.imencode(".avif", RGB[..., ::-1].astype(np.uint16) * 4, [cv2.IMWRITE_AVIF_DEPTH, 10])[1]
    assert_shows(load_photo(data.tobytes()), RGB)


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "AVIF", "TIFF", "HEIF"])
def test_transparency_is_laid_onto_white(kind):
    alpha = np.array([0, 128, 255], np.uint8).repeat(32)[None].repeat(64, 0)
    expected = 255 - (255 - RGB) * (alpha[..., None] / 255)
    assert_shows(load_photo(saved(np.dstack([RGB, alpha]), kind)), expected)


def test_a_transparent_palette_entry_is_white():
    assert (load_photo(saved(Image.new("P", (4, 4)), "PNG", transparency=0)).pixels == 255).all()


def profile_with(red, green, blue):
    """sRGB's profile with other primaries."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    for name, xyz in ((b"rXYZ", red), (b"gXYZ", green), (b"bXYZ", blue)):
        (start,) = struct.unpack_from(">I", profile, profile.index(name) + 4)
        struct.pack_into(">3i", profile, start + 8, *(round(value * 65536) for value in xyz))
    return bytes(profile)


@pytest.mark.parametrize(
    ("primaries", "within"),
    [
        (((0.436, 0.222, 0.014), (0.385, 0.717, 0.097), (0.143, 0.061, 0.714)), 3),
        (((0.515, 0.241, -0.001), (0.292, 0.692, 0.042), (0.157, 0.067, 0.784)), 15),
        (((0.798, 0.288, 0), (0.135, 0.712, 0), (0.031, 0, 0.825)), 5),
    ],
    ids=["sRGB", "Display P3", "ProPhoto"],
)
def test_a_profile_is_undone(primaries, within):
    profile = profile_with(*primaries)
    wide = ImageCms.profileToProfile(Image.fromarray(RGB), ImageCms.createProfile("sRGB"), io.BytesIO(profile))
    assert_shows(load_photo(saved(wide, "JPEG", quality=98, icc_profile=profile)), RGB, within)


@pytest.mark.parametrize(
    "array",
    [RGB, RGB / 255, RGB.astype(np.float32), RGB.astype(int), RGB.astype(">u2") * 257, np.asfortranarray(RGB)],
)
def test_arrays(array):
    assert_shows(load_photo(array), RGB, within=0)


def test_arrays_of_other_layouts():
    assert_shows(load_photo(GREY), GREY, within=0)
    assert_shows(load_photo(np.dstack([RGB, np.zeros_like(GREY)])), np.full_like(RGB, 255), within=0)
    assert load_photo(np.array([[np.nan, np.inf, 0.2]])).pixels[0, :, 0].tolist() == [0, 255, 51]


@pytest.mark.parametrize(("mode", "kind"), [("RGB", "JPEG"), ("CMYK", "JPEG"), ("RGB", "PNG"), ("RGB", "WEBP")])
def test_a_huge_photo_is_held_reduced(mode, kind, monkeypatch):
    monkeypatch.setattr(pixels, "MAX_HELD_PIXELS", 2000)
    monkeypatch.setattr(pixels, "_STRIP_PIXELS", 1000)
    exif = Image.Exif()
    exif[0x0112] = 6
    photo = load_photo(saved(Image.fromarray(RGB).convert(mode), kind, exif=exif))
    assert (photo.size_px, photo.scale, photo.pixels.shape) == ((64, 96), 0.5, (48, 32, 3))
    np.testing.assert_allclose(photo.pixels[8::16, 8::16, ::-1].astype(int), np.rot90(COLOURS, -1), atol=6)


def test_threads_do_not_disturb_each_other():
    files = [saved(RGB, kind) for kind in ("JPEG", "PNG", "WEBP", "TIFF")] * 10
    with ThreadPoolExecutor(4) as pool:
        for photo in pool.map(load_photo, files):
            assert_shows(photo, RGB)
