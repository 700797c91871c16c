"""Rendered photos for tests, each made and judged once."""

from functools import cache

import cv2
import numpy as np

import referee
from calibration.marking import mark_game
from calibration.render import render


@cache
def rendered(seed, *tags):
    return render(seed, tags)


@cache
def judged(seed, *tags):
    photo = rendered(seed, *tags)
    return referee.judge(photo.jpeg, rules=photo.truth["rules"], unseen="mirror")


def faults(photo, verdict):
    return mark_game(photo.truth, verdict).faults


def rgb(photo):
    return cv2.imdecode(np.frombuffer(photo.jpeg, np.uint8), cv2.IMREAD_COLOR_RGB)


def codes(verdict):
    return {warning.code for warning in verdict.warnings}
