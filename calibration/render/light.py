"""Light, lens and sensor: what turns a clean picture into a photo."""

import cv2
import numpy as np
from numpy.random import Generator

from calibration.render.noise import field, heading, white
from referee.common.arrays import Image, Points

COARSE_PX = 240  # light varies slowly, so it is worked out on a grid this wide


def illuminate(rng: Generator, picture: Image, tags: frozenset[str], glare_px: Points, px_per_mm: float) -> Image:
    """The picture under uneven, tinted light, with any shadow and glare."""
    size, step = picture.shape[1::-1], picture.shape[1] / COARSE_PX
    shape, mm = (round(size[1] / step), COARSE_PX), px_per_mm / step
    grid = np.stack(np.meshgrid(np.arange(shape[1]), np.arange(shape[0])), -1).astype(np.float32)
    outward = (grid - np.array(shape[::-1]) / 2) / max(shape)
    gain = 1 + outward @ rng.normal(0, 0.12, 2) - rng.uniform(0, 0.5) * (outward**2).sum(-1)
    gain *= 1 + field(rng, shape, 40 * mm) * (0.03 if tags & {"damaged", "curled"} else 0.008)
    cast = np.exp(rng.normal(0, 0.03, 3))
    if "lamp" in tags:
        cast *= np.array([rng.uniform(0.5, 0.8), rng.uniform(0.8, 0.92), 1.0])[:: -1 if rng.random() < 0.25 else 1]
    light = gain[..., None] * cast / cast.max() * (rng.uniform(0.35, 0.6) if "dim" in tags else rng.uniform(0.75, 1.02))
    for _ in range(rng.integers(1, 3) if "shadow" in tags else 0):
        shade = np.zeros(shape, np.float32)
        tip = rng.uniform(0.2, 0.8, 2) * shape[::-1]
        arm = np.array([tip, tip + heading(rng.uniform(0, 7)) * 999]).astype(np.int32)
        cv2.polylines(shade, [arm], False, 1.0, max(1, int(rng.choice([12, 40, 80, 130]) * mm)))
        shade = cv2.GaussianBlur(shade, (0, 0), max(0.6, np.exp(rng.uniform(-0.5, 2.3)) * mm))
        light *= 1 - shade[..., None] * rng.uniform(0.2, 0.5) * np.array([rng.uniform(0.8, 1), 1, 1])
    lit = cv2.multiply(picture, cv2.resize(cv2.convertScaleAbs(light, alpha=200), size), scale=1 / 200)
    if tags & {"glare", "burnt-out"}:
        peak = 2.5 if "burnt-out" in tags else rng.uniform(0.25, 0.65)
        veil = np.minimum(
            1, peak * np.exp(-((grid - glare_px / step) ** 2).sum(-1) / (2 * (rng.uniform(15, 32) * mm) ** 2))
        )
        kept = cv2.cvtColor(cv2.resize(cv2.convertScaleAbs(1 - veil, alpha=255), size), cv2.COLOR_GRAY2BGR)
        lit = cv2.bitwise_not(cv2.multiply(cv2.bitwise_not(lit), kept, scale=1 / 255))
    return lit


def develop(rng: Generator, picture: Image, tags: frozenset[str], px_per_mm: float) -> bytes:
    """The JPEG that a camera would save of this light."""
    picture = cv2.GaussianBlur(
        picture, (0, 0), rng.uniform(1, 1.6) * px_per_mm if "blurred" in tags else rng.uniform(0.4, 1.2)
    )
    if "shaken" in tags:
        streak = np.outer([-0.5, 0.5], heading(rng.uniform(0, 7))) * rng.uniform(0.4, 1.2) * px_per_mm
        kernel = np.zeros((21, 21), np.float32)
        along = np.clip(np.round(np.linspace(streak[0], streak[1], 60)).astype(int), -10, 10) + 10
        np.add.at(kernel, (along[:, 1], along[:, 0]), 1 / 60)
        picture = cv2.filter2D(picture, -1, kernel)
    level = rng.uniform(3, 6) if "dim" in tags else rng.uniform(0.8, 3.5)
    shared, tint = field(rng, picture.shape, rng.choice([1, 1, 1.6])) * level, level * rng.uniform(0.2, 0.9)
    grain = cv2.merge([cv2.scaleAdd(white(rng, picture.shape), tint, shared) for _ in range(3)])
    picture = cv2.add(picture, grain, dtype=cv2.CV_8U)
    if "phone" in tags:  # noise is smoothed away, and faint ink and fine colour with it
        luma, *chroma = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb))
        luma, bleed = cv2.bilateralFilter(luma, 5, rng.uniform(8, 35), 2), rng.uniform(0.8, 2.5)
        picture = cv2.merge([luma, *(cv2.GaussianBlur(plane, (0, 0), bleed) for plane in chroma)])
        picture, boost = cv2.cvtColor(picture, cv2.COLOR_YCrCb2BGR), rng.uniform(0.3, 1.2)
        picture = cv2.addWeighted(picture, 1 + boost, cv2.GaussianBlur(picture, (0, 0), rng.uniform(1, 3)), -boost, 0)
    if "contrasty" in tags:  # a tone curve that pushes paper towards white and ink towards black
        levels = np.arange(256) / np.percentile(picture[::16, ::16], 85) * rng.uniform(0.9, 0.97)
        picture = cv2.LUT(picture, np.clip(255 * levels ** rng.uniform(1.2, 1.8), 0, 250).astype(np.uint8))
    if rng.random() < 0.5:
        boost = rng.uniform(0.2, 1)
        picture = cv2.addWeighted(
            picture, 1 + boost, cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.8, 1.8)), -boost, 0
        )
    quality = rng.integers(50, 78) if tags & {"chat", "720p"} else rng.integers(75, 96)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(quality)])[1].tobytes()
