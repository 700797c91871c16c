"""Rendering and judging many photos, on every core."""

import multiprocessing
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import cv2

import referee
from referee.api.options import Source

Job = TypeVar("Job")
Result = TypeVar("Result")


def on_all_cores(work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
    """The results in order."""
    with multiprocessing.get_context("spawn").Pool(initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        return pool.map(work, jobs, chunksize=2)


def verdict_or_none(photo: Source, **options: Any) -> referee.Verdict | None:
    """The verdict, or None where the referee finds no game."""
    try:
        return referee.judge(photo, **options)
    except referee.NoGameError:
        return None
