"""Checking the options that the command and the Python API share."""

import io
import math
import os
import re
import reprlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar, cast, get_args

import numpy as np

from referee.common.arrays import Array
from referee.common.errors import RefereeError, UnreadableError, UsageError
from referee.game.board import PLAYERS, Point, Ring
from referee.game.corrections import (
    Command,
    Corrections,
    Decide,
    Drop,
    Finished,
    Folded,
    Join,
    Keep,
    Overrule,
    Unequal,
    Unfolded,
)
from referee.game.options import GameOptions
from referee.game.paper import A4_MM, A5_MM, LETTER_MM
from referee.game.rules import FOLD_TO_FIRE, RULE_SETS, Agreement, Unseen
from referee.game.ruling import Call
from referee.game.wording import listed
from referee.photo import Photo, load_photo
from referee.photo.reading import Hints
from referee.profile import Profile, load_profile
from referee.service.source import Channels, PhotoSource

Word = TypeVar("Word", bound=str)

PHOTO_TYPES = (str, os.PathLike, bytes, bytearray, memoryview, np.ndarray)
PAPERS_MM = {"a4": A4_MM, "letter": LETTER_MM, "a5": A5_MM}
PAPER_SIDES_MM = (40, 1200)  # from a small note to A0; a smaller figure is surely in inches or centimetres
MOST_SHAPES = 100  # a side; no more would fit on a half


def make_options(
    rules: str | None,
    names: Mapping[str, str] | None = None,
    unseen: str = "mirror",
    extra_shot: bool = False,
    touch: bool = False,
) -> GameOptions:
    """How to rule on a reading. Raises `UsageError` for a value that makes no sense.

    With no `rules`, they are those of a printed board's code, or else those that the sheet shows.
    """
    rule_set = FOLD_TO_FIRE if rules is None else RULE_SETS[choose(rules, RULE_SETS, "The rules")]
    house_rules = _switch(extra_shot, "The extra shot"), _switch(touch, "The house rule of touch")
    on_unseen = choose(unseen, get_args(Unseen), "The ruling on unseen marks")
    agreement = Agreement(rule_set, on_unseen, *house_rules, "sheet" if rules is None else "people")
    return GameOptions(agreement, _names(names))


def make_corrections(
    calls: Mapping[str, str] | None,
    drop: Sequence[str],
    keep: Sequence[str],
    join: Sequence[Sequence[str]],
    unequal: bool,
    folded: Sequence[str],
    not_folded: Sequence[str],
    decide: Sequence[str],
    finished: str | None,
) -> Corrections:
    """Parse the options of `judge` that are commands, and add them up. Raises `UsageError`."""
    calls = _texts_by_key(calls, 'The calls must be a dict such as {"b1": "miss"}')
    commands: list[Command] = [
        Overrule(shot.strip().lower(), choose(call, get_args(Call), "A call")) for shot, call in calls.items()
    ]
    commands += map(Drop, _ids(drop, 'What to drop must be a list of ids such as ["A3", "b2"]'))
    commands += map(Keep, _ids(keep, 'What to keep must be a list of ids such as ["A3", "b2"]'))
    groups = _items(join, demand := 'What to join must be a list of lists of ids, such as [["A1", "A2"]]')
    commands += (Join(_ids(ids, demand)) for ids in ([groups] if groups and isinstance(groups[0], str) else groups))
    commands += [Unequal()] * _switch(unequal, "Whether the sets are unequal")
    commands.append(Folded(_shot_ids(folded, "The dots that were folded for")))
    commands += map(Unfolded, _shot_ids(not_folded, "The dots that were not folded for"))
    commands.append(Decide(_shot_ids(decide, "The shots to decide")))
    commands += [] if finished is None else [Finished(choose(finished, PLAYERS, "Who finished first"))]
    return Corrections.of(commands)


def make_hints(
    paper: str | Point | None,
    corners: Sequence[Point] | None = None,
    fold: Sequence[Point] | None = None,
    dots: Sequence[Point] = (),
    *,
    add_shapes: Sequence[Point] = (),
    shapes: int | None = None,
) -> Hints:
    """What to tell the reader of a photo. Raises `UsageError` for a value that makes no sense."""
    corners_px = None if corners is None else _points(corners, 4, "The corners must be four different points")
    fold_px = None if fold is None else _points(fold, 2, "The fold must be two different points")
    given = _items(dots, "The added shots must be a list of (x, y) points")
    dots_px = tuple(dict.fromkeys(make_point(dot, "An added shot must be the point of its dot") for dot in given))
    given = _items(add_shapes, "The added shapes must be a list of (x, y) points")
    shapes_px = tuple(dict.fromkeys(make_point(at, "An added shape must be a point in it or on it") for at in given))
    return Hints(
        paper_mm=None if paper is None else _paper_mm(paper),
        corners_px=corners_px,
        fold_px=None if fold_px is None else (fold_px[0], fold_px[1]),
        dots_px=dots_px,
        shapes_px=shapes_px,
        shapes_each=None if shapes is None else _shape_count(shapes),
    )


def make_point(given: Point, demand: str) -> Point:
    """Check one point of a photo. Raises `UsageError`, whose message begins with the demand."""
    return _points([given], 1, demand)[0]


def make_profile(profile: str | os.PathLike[str] | None) -> Profile | None:
    """The profile with this name or path. Raises `NotFoundError`, `UnreadableError` or `UsageError`."""
    if profile is not None and not isinstance(profile, str | os.PathLike):
        raise _wrong_type("The profile must be a name or a path", profile)
    return None if profile is None else load_profile(profile)


def with_closer(hints: Hints, closer: PhotoSource | Sequence[PhotoSource], channels: Channels | None = None) -> Hints:
    """The hints with one nearer photo loaded, or a list of them. Raises the error of one that cannot be read."""
    demand = "The closer photos must be a photo or a list of photos"
    is_one = isinstance(closer, PHOTO_TYPES) or hasattr(closer, "read") or hasattr(closer, "getexif")
    photos: list[Any] = [closer] if is_one else _items(closer, demand)
    return replace(hints, closer=tuple(_closer_photo(source, channels) for source in photos))


def plain_source(source: object, subject: str, channels: Channels | None) -> str | os.PathLike[str] | bytes | Array:
    """An open file as its bytes, and a PIL image or an array as upright RGB. Raises a `RefereeError`."""
    is_bgr = channels is not None and choose(channels, get_args(Channels), "The channels") == "bgr"
    if is_bgr and isinstance(source, np.ndarray) and source.ndim == 3 and source.shape[2] >= 3:
        return source[..., [2, 1, 0, *range(3, source.shape[2])]]
    if isinstance(source, io.TextIOBase):
        raise UsageError(f'{subject} is a file that was opened as text. Open it with "rb".')
    if hasattr(source, "getexif"):
        from PIL import ImageOps

        try:
            upright = ImageOps.exif_transpose(cast(Any, source))  # which decodes it
        except OSError as error:
            raise UnreadableError(f"{subject} is damaged or cut short.") from error
        source = np.asarray(upright if upright.mode.startswith(("I", "F")) else upright.convert("RGBA"))
    elif hasattr(source, "read"):
        source = source.read()
    if not isinstance(source, PHOTO_TYPES):
        raise _wrong_type(f"{subject} must be a path, bytes, an open file, a numpy array or a PIL image", source)
    return bytes(source) if isinstance(source, bytearray | memoryview) else source


def _names(given: object) -> dict[str, str]:
    names = _texts_by_key(given, 'The names must be a dict such as {"blue": "Ana", "red": "Ben"}')
    named = {_folded(key): name.strip() for key, name in names.items()}
    if len(named) < len(names) or not all(named) or not all(named.values()):
        raise UsageError("Give each player one name, by pen colour or by A or B, as in blue=Ana,red=Ben.")
    seen = set()
    for name in named.values():
        if _folded(name) in seen:
            raise UsageError(f"The name {name!r} is given twice. Give the players different names.")
        seen.add(_folded(name))
    return named


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _switch(given: object, subject: str) -> bool:
    if not isinstance(given, int | np.bool_):
        raise _wrong_type(f"{subject} must be True or False", given)
    return bool(given)


def _shape_count(given: object) -> int:
    if isinstance(given, bool) or not isinstance(given, int | np.integer) or not 1 <= given <= MOST_SHAPES:
        raise _wrong_type(
            f"The number of shapes that each side drew must be a whole number from 1 to {MOST_SHAPES}", given
        )
    return int(given)


def _ids(given: object, demand: str) -> tuple[str, ...]:
    ids = [given] if isinstance(given, str) else _items(given, demand)
    if not all(isinstance(name, str) for name in ids):
        raise _wrong_type(demand, given)
    return tuple(dict.fromkeys(name.strip() for name in ids))


def _shot_ids(given: object, subject: str) -> tuple[str, ...]:
    return tuple(name.lower() for name in _ids(given, f'{subject} must be a list of ids such as ["b2"]'))


def _texts_by_key(given: object, demand: str) -> Mapping[str, str]:
    if given is None:
        return {}
    if not isinstance(given, Mapping) or not all(isinstance(text, str) for pair in given.items() for text in pair):
        raise _wrong_type(demand, given)
    return given


def _items(given: object, demand: str) -> list[Any]:
    """The items of a list or the like. Text is refused, since it would pass for a list of its letters."""
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise _wrong_type(demand, given)
    return list(given)


def _wrong_type(demand: str, given: object) -> UsageError:
    return UsageError(f"{demand}, not {reprlib.repr(given)}.")


def choose(value: str, choices: Collection[Word], subject: str) -> Word:
    """The choice that a word names, in any case. Raises `UsageError`."""
    for choice in choices:
        if choice.lower() == str(value).strip().lower():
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
    except (TypeError, ValueError, OverflowError):
        raise UsageError(f"The paper must be a4, letter, a5 or millimetres such as 210x297, not {paper!r}.") from None
    if not (least <= width <= most and least <= height <= most):
        raise UsageError(f"The paper's sides must be from {least} to {most} millimetres, not {width:g} by {height:g}.")
    return width, height


def _points(given: Sequence[Point], count: int, demand: str) -> Ring:
    try:
        points = tuple((float(x), float(y)) for x, y in (_items(point, demand) for point in given))
    except (TypeError, ValueError, OverflowError):
        points = ()
    if not len(points) == len(set(points)) == count or not all(math.isfinite(x + y) for x, y in points):
        raise UsageError(f"{demand}, as x and y in the photo's pixels.")
    return points


def _closer_photo(source: PhotoSource, channels: Channels | None) -> Photo:
    plain = plain_source(source, "A closer photo", channels)
    try:
        return load_photo(plain)
    except RefereeError as error:
        name = f" {os.fsdecode(source)}" if isinstance(source, str | os.PathLike) else ""
        raise type(error)(f"The closer photo{name} cannot be used. {error}") from error
