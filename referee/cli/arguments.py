"""The options that commands share, and how their values are written."""

import argparse
import math
import re
from collections.abc import Callable, Sequence

import referee
from referee.errors import UsageError
from referee.game.board import Ring
from referee.game.rules import FOLD_TO_FIRE, RULE_SETS

POINT_OPTIONS = ("--corners", "--fold", "--add-shot", "--add-shape", "--spot")


class Version(argparse.Action):
    """Print the version, which is looked up only then, since that is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(f"referee {referee.__version__}")
        parser.exit()


def add_photo_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the photos, and the options of every command that reads them."""
    parser.add_argument("photos", nargs="+", metavar="PHOTO", help="a JPEG, HEIC, PNG, WebP, AVIF or TIFF file")
    parser.add_argument("--json", action="store_true", help="print one JSON object a photo, and nothing else")
    add_paper_argument(parser)


def add_paper_argument(parser: argparse.ArgumentParser) -> None:
    """Add the size of the paper that was played on."""
    sizes = "a4, letter, a5 or WxH in mm (default: a printed board's, or else A4 or Letter, as fits)"
    parser.add_argument("--paper", metavar="SIZE", help=sizes)


def add_game_arguments(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """Add the camera's profile, who played and by which rules, and give the game's group.

    A command loads `options.profile` with `api.options.make_profile`, and reads with `profile.looking.look_at`.
    """
    profile = "undo the lens's distortion with a profile from `referee calibrate`: its name, or its .json file"
    parser.add_argument("--profile", metavar="NAME", help=profile)
    game = parser.add_argument_group("the game")
    unchosen = f"(default: those that a printed board's code gives, or else {FOLD_TO_FIRE.name})"
    game.add_argument("--rules", type=str.lower, choices=RULE_SETS, help=unchosen)
    game.add_argument("--names", action="append", default=[], metavar="blue=Ana,red=Ben", help="by pen, or by A and B")
    game.add_argument("--extra-shot", action="store_true", help="a hit earns another shot")
    game.add_argument("--touch", action="store_true", help="a mark that touches a shape's line hits it")
    game.add_argument("--shapes", type=count, metavar="N", help="how many shapes each side drew")
    unseen = "a mark that does not show lies where the fold would put it (default), or is a miss"
    game.add_argument("--unseen", type=str.lower, choices=("mirror", "miss"), default="mirror", help=unseen)
    return game


def add_sheet_arguments(group: argparse._ArgumentGroup) -> None:
    """Add the options that give what could not be found."""
    group.add_argument("--corners", type=points(4), metavar="X,Y,X,Y,X,Y,X,Y", help="the sheet's four corners")
    group.add_argument("--fold", type=points(2), metavar="X,Y,X,Y", help="two points on the fold")


def require_one_photo(options: argparse.Namespace, names: Sequence[str]) -> None:
    """Raise `UsageError` if an option that speaks of one photo is given with several."""
    for name in names:
        if getattr(options, name) and len(options.photos) > 1:
            raise UsageError(f"--{name.replace('_', '-')} is about one photo. Give only that photo.")


def count(text: str) -> int:
    """Read a number of things."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"give a whole number from 1 up, not {text!r}")
    return int(text)


def points(count: int) -> Callable[[str], Ring]:
    """A reader of so many points, whose numbers are parted by commas, semicolons or spaces."""

    def read(text: str) -> Ring:
        try:
            numbers = [float(word) for word in re.findall(r"[^\s,;()\[\]]+", text)]
        except ValueError:
            numbers = []
        if len(numbers) != 2 * count or not all(map(math.isfinite, numbers)):
            raise argparse.ArgumentTypeError(f"give {','.join(['X,Y'] * count)} in the photo's pixels, not {text!r}")
        return tuple(zip(numbers[::2], numbers[1::2], strict=True))

    return read


def pairs(texts: Sequence[str], option: str, example: str) -> dict[str, str]:
    """Read lists such as `blue=Ana,red=Ben`. Every comma parts two pairs, so that a forgotten key is noticed."""
    found: dict[str, str] = {}
    for text in texts:
        for item in text.strip().rstrip(",").split(","):
            key, equals, value = item.partition("=")
            key = key.strip().casefold()
            if not equals or "=" in value:
                raise UsageError(f"Write {option} as in {option} {example}, not {text!r}.")
            if key in found:
                raise UsageError(f"{option} gives {key!r} twice.")
            found[key] = value
    return found


def words(texts: Sequence[str]) -> list[str]:
    """Read lists of ids, parted by commas or spaces."""
    return " ".join(texts).replace(",", " ").split()


def join_negative_points(arguments: Sequence[str]) -> list[str]:
    """A corner may be outside the photo, and argparse would take `-12,40` for an option."""
    joined: list[str] = []
    for argument in arguments:
        if joined and joined[-1] in POINT_OPTIONS and re.match(r"-[\d.]", argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined
