"""The command, run in an empty folder on a real file, with a known reading in place of detection."""

from dataclasses import dataclass

import cv2
import pytest

from referee import vision
from referee.cli import main
from tests.report.readings import photo_of, reading


@dataclass
class Run:
    status: int
    out: str
    err: str


@pytest.fixture
def hints_given(monkeypatch):
    given = []

    def read(photo, hints, stages=None):
        given.append(hints)
        if stages:
            stages("sheet", photo.pixels)
        if "bug" in photo.source:
            raise ZeroDivisionError("division by zero")
        return reading(fold=None, shots=(), why_no_game="No fold was found.") if "cat" in photo.source else reading()

    monkeypatch.setattr(vision, "read", read, raising=False)
    return given


@pytest.fixture
def referee(tmp_path, monkeypatch, capsys, hints_given):
    monkeypatch.chdir(tmp_path)
    for name in ("game.jpg", "cat.jpg", "bug.jpg"):
        cv2.imwrite(name, photo_of(reading()).pixels)

    def run(*arguments):
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        return Run(status, *capsys.readouterr())

    return run
