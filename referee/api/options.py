"""Checking the options that the command and the Python API share."""

import math
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias, TypeVar, get_args

from referee.arrays import Array
from referee.errors import RefereeError, UsageError
from referee.game.board import Point, Ring
from referee.game.corrections import Corrections
from referee.game.rules import RULE_SETS, Agreement, Unseen
from referee.game.ruling import Call
from referee.game.wording import listed
from referee.photo import Photo, load_photo
from referee.reading import Hints
from referee.report.case import Terms

Source: TypeAlias = str | os.PathLike[str] | bytes | Array
Word = TypeVar("Word", bound=str)

PAPERS_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4), "a5": (148.0, 210.0)}
PAPER_SIDES_MM = (40, 1200)  # from a small note to A0; a smaller figure is surely in inches or centimetres


def make_terms(
    rules: str, names: Mapping[str, str], unseen: str, extra_shot: bool, calls: Mapping[str, str], drop: Sequence[str]
) -> Terms:
    """How to rule on a reading. Raises `UsageError` for a value that makes no sense."""
    rule_set = RULE_SETS[_choose(rules, RULE_SETS, "The rules")]
    agreement = Agreement(rule_set, _choose(unseen, get_args(Unseen), "The ruling on unseen marks"), bool(extra_shot))
    called = {shot.strip().lower(): _choose(call, get_args(Call), "A call") for shot, call in calls.items()}
    dropped = tuple(dict.fromkeys(name.strip() for name in ([drop] if isinstance(drop, str) else drop)))
    named = {" ".join(key.casefold().split()): name.strip() for key, name in names.items()}
    if len(named) < len(names) or not all(named) or not all(named.values()):
        raise UsageError("Give each player one name, by pen colour or by A or B, as in blue=Ana,red=Ben.")
    return Terms(agreement, named, Corrections(called, dropped))


def make_hints(
    paper: str | Point | None,
    corners: Sequence[Point] | None,
    fold: Sequence[Point] | None,
    dots: Sequence[Point] = (),
) -> Hints:
    """What to tell the reader of a photo. Raises `UsageError` for a value that makes no sense."""
    corners_px = None if corners is None else _points(corners, 4, "The corners must be four different points")
    fold_px = None if fold is None else _points(fold, 2, "The fold must be two different points")
    dots_px = tuple(_points([dot], 1, "An added shot must be the point of its dot")[0] for dot in dots)
    return Hints(
        paper_mm=None if paper is None else _paper_mm(paper),
        corners_px=corners_px,
        fold_px=None if fold_px is None else (fold_px[0], fold_px[1]),
        dots_px=dots_px,
    )


def with_closer(hints: Hints, closer: Sequence[Source]) -> Hints:
    """The hints with these nearer photos loaded. Raises the error of one that cannot be read."""
    photos = [closer] if isinstance(closer, str | bytes | os.PathLike) else closer
    return replace(hints, closer=tuple(_closer_photo(source) for source in photos))


def _choose(value: str, choices: Collection[Word], subject: str) -> Word:
    for choice in choices:
        if choice == str(value).strip().lower():
            return choice
    raise UsageError(f"{subject} must be {listed(list(choices), 'or')}, not {value!r}.")


def _paper_mm(paper: str | Point) -> Point:
    sides: Iterable[str | float] = paper
    if isinstance(paper, str):
        word = paper.strip().lower()
        sides = PAPERS_MM.get(word) or re.split("[x×]", word.removesuffix("mm"))
    least, most = PAPER_SIDES_MM
    try:
        width, height = map(float, sides)
    except (TypeError, ValueError):
        raise UsageError(f"The paper must be a4, letter, a5 or millimetres such as 210x297, not {paper!r}.") from None
    if not (least <= width <= most and least <= height <= most):
        raise UsageError(f"The paper's sides must be from {least} to {most} millimetres, not {width:g} by {height:g}.")
    return width, height


def _points(given: Sequence[Point], count: int, demand: str) -> Ring:
    try:
        points = tuple((float(x), float(y)) for x, y in given)
    except (TypeError, ValueError):
        points = ()
    if not len(points) == len(set(points)) == count or not all(math.isfinite(x + y) for x, y in points):
        raise UsageError(f"{demand}, as x and y in the photo's pixels.")
    return points


def _closer_photo(source: Source) -> Photo:
    try:
        return load_photo(source)
    except RefereeError as error:
        name = f" {os.fsdecode(source)}" if isinstance(source, str | os.PathLike) else ""
        raise type(error)(f"The closer photo{name} cannot be used. {error}") from error
