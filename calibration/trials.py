"""Rendering and judging many photos, on every core."""

import multiprocessing
import os
import pickle
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import cv2

import referee
from calibration.render import render
from calibration.render.truth import outlines
from referee.photo.reading import NO_HINTS, Reading
from referee.report.analysis import Analysis
from referee.service.arguments import make_options
from referee.service.ruling import rule
from referee.service.source import PhotoSource

Job = TypeVar("Job")
Result = TypeVar("Result")


def on_all_cores(work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
    """The results in order."""
    with multiprocessing.get_context("spawn").Pool(initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        return pool.map(work, jobs, chunksize=2)


def verdict_or_none(photo: PhotoSource, **options: Any) -> referee.Verdict | None:
    """The verdict on a game whose every dot was fired, or None where the referee finds none."""
    try:
        return referee.judge(photo, unseen="mirror", **options)
    except referee.NoGameError:
        return None


def ruled(reading: Reading, truth: dict[str, Any]) -> Analysis:
    """A reading, ruled by the rules that its game was played by."""
    return rule(reading, make_options(truth["rules"], {}, "mirror", False), NO_HINTS, None)


def kept_photo(seed: int, tags: frozenset[str], folder: Path) -> tuple[bytes, dict[str, Any]]:
    """A rendered photo and its truth. Rendering costs more than judging, so each is kept in a folder."""
    if not (path := folder / f"game-{seed}.pickle").exists():
        rendered, draft = render(seed, tags), folder / f"draft-{os.getpid()}.pickle"
        draft.write_bytes(
            pickle.dumps((rendered.jpeg, rendered.truth | {"ink": outlines(rendered.scene, rendered.view)}))
        )
        draft.replace(path)
    jpeg, truth = pickle.loads(path.read_bytes())
    return jpeg, truth
