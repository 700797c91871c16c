"""The options that commands share, and how their values are written."""

import glob
import ipaddress
import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from referee.common.errors import UsageError
from referee.game.board import Ring
from referee.game.rules import RULE_SETS

GAME, PAGE = "The game", "The page"
CORRECTIONS = "Corrections and closer photos, for one photo; points are in its pixels"


def option(flag: str, metavar: str | None, text: str, panel: str | None = None, **more: Any) -> Any:
    """One flag, for `Annotated`. Its text tells of any default."""
    return Option(flag, metavar=metavar or "", help=text, rich_help_panel=panel, show_default=False, **more)


def choice(flag: str, metavar: str, words: Iterable[str], text: str, panel: str | None = None) -> Any:
    """A flag that takes one of some words. The layers below check it, as they do for Python and the page."""
    known = list(words)
    return option(flag, metavar, f"{', '.join(known)}. {text}", panel, autocompletion=lambda: known)


def expanded(names: list[str] | None) -> list[str]:
    """Expand `*` and `?`, as Windows's shells do not. A name that is a file's own, or that fits none, stays."""

    def fitting(name: str) -> list[str]:
        is_pattern = ("*" in name or "?" in name) and not os.path.lexists(name)
        pattern = os.path.expanduser(name).replace("[", "[[]")  # noqa: PTH111 (never raises)
        return (is_pattern and sorted(glob.glob(pattern))) or [name]  # noqa: PTH207 (it may be absolute)

    return [found for name in names or () for found in fitting(name)]


Photos = Annotated[
    list[str], Argument(metavar="PHOTO", callback=expanded, help="JPEG, HEIC, PNG, WebP, AVIF or TIFF files")
]
AsJson = Annotated[bool, option("--json", None, "Print one JSON object a line, and nothing else")]
Paper = Annotated[
    str | None,
    option("--paper", "SIZE", "a4, letter, a5 or WxH in mm. Default: a printed board's, or A4 or Letter, as fits"),
]
ProfileName = Annotated[
    str | None, option("--profile", "NAME", "Undo the lens's distortion with a profile from referee calibrate")
]
Rules = Annotated[
    str | None, choice("--rules", "NAME", RULE_SETS, "Default: as the board's code or the sheet shows", GAME)
]
Names = Annotated[
    list[str] | None,
    option("--names", "blue=Ana,red=Ben", "By pen, A and B, or a half's place", GAME),
]
ExtraShot = Annotated[bool, option("--extra-shot", None, "A hit that takes a shape earns another shot", GAME)]
Touch = Annotated[bool, option("--touch", None, "A mark that touches a shape's line hits it", GAME)]
Shapes = Annotated[int | None, option("--shapes", "N", "How many shapes each side drew", GAME)]
UnseenMarks = Annotated[
    str, choice("--unseen", "HOW", ("mirror", "miss"), "How to rule a mark that does not show. Default: mirror", GAME)
]
UnseenOrPending = Annotated[
    str, choice("--unseen", "HOW", ("ask", "mirror", "miss"), "For a dot with no mark. Default: ask", GAME)
]
Corners = Annotated[str | None, option("--corners", "X,Y,X,Y,X,Y,X,Y", "The sheet's four corners", CORRECTIONS)]
SheetNumber = Annotated[
    int | None, option("--sheet", "N", "Of several in the photo, counted row by row", CORRECTIONS, min=1)
]
FoldEnds = Annotated[str | None, option("--fold", "X,Y,X,Y", "Two points on the fold", CORRECTIONS)]
Share = Annotated[bool, option("--share", None, "Serve the local network, to those who scan the QR code", PAGE)]
Address = Annotated[str | None, option("--address", "IP", "With --share or --public: the address to listen on", PAGE)]
Port = Annotated[int | None, option("--port", "N", "Default: 8642 or the next free one; 0 takes any", PAGE)]
NoOpen = Annotated[bool, option("--no-open", None, "Do not open the page in a browser", PAGE)]
Data = Annotated[Path | None, option("--data", "FOLDER", "Where games are kept. Default: your data folder", PAGE)]


@dataclass(frozen=True)
class PageOptions:
    """How the page is served. Raises `UsageError`."""

    share: bool
    address: str | None
    port: int | None
    opens: bool  # in a browser
    data: Path | None

    def __post_init__(self) -> None:
        if self.port is not None and not 0 <= self.port < 2**16:
            raise UsageError("A port is a number from 0 to 65535.")
        try:
            if self.address is not None and ipaddress.IPv4Address(self.address).is_unspecified:
                raise ValueError
        except ValueError:
            raise UsageError("--address takes one of this machine's addresses, such as 192.168.1.20.") from None
        if self.address and not self.share:
            raise UsageError("--address says where to share the page, so it needs --share.")


def require_one_photo(photos: Sequence[str], flags: Mapping[str, object]) -> None:
    """Raise `UsageError` if a flag that speaks of one photo is given with several."""
    for flag, value in flags.items():
        if value and len(photos) > 1:
            raise UsageError(f"{flag} is about one photo. Give only that photo.")


def points(text: str | None, flag: str, count: int) -> Ring | None:
    """Read so many points, whose numbers are parted by commas, semicolons or spaces."""
    if text is None:
        return None
    try:
        numbers = [float(word) for word in re.findall(r"[^\s,;()\[\]]+", text)]
    except ValueError:
        numbers = []
    if len(numbers) != 2 * count or not all(map(math.isfinite, numbers)):
        raise UsageError(f"{flag} takes {','.join(['X,Y'] * count)} in the photo's pixels, not {text!r}.")
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


def pairs(texts: Sequence[str] | None, flag: str, example: str) -> dict[str, str]:
    """Read lists such as `blue=Ana,red=Ben`. Every comma parts two pairs, so that a forgotten key is noticed."""
    found: dict[str, str] = {}
    for text in texts or ():
        for item in text.strip().rstrip(",").split(","):
            key, equals, value = item.partition("=")
            key = key.strip().casefold()
            if not equals or "=" in value:
                raise UsageError(f"Write {flag} as in {flag} {example}, not {text!r}.")
            if key in found:
                raise UsageError(f"{flag} gives {key!r} twice.")
            found[key] = value
    return found


def words(texts: Sequence[str] | None) -> list[str]:
    """Read lists of ids, parted by commas or spaces."""
    return " ".join(texts or ()).replace(",", " ").split()


def named(texts: Sequence[str] | None) -> dict[str, str]:
    """Read `--names`."""
    return pairs(texts, "--names", "blue=Ana,red=Ben")
