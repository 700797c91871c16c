"""The conditions that a film can have, by name, and random mixes of them."""

from collections.abc import Iterable

import numpy as np

from calibration.render.conditions import draw_tags
from calibration.render.drawings import DESIGNS

FOULS = ("out-of-turn", "two-dots", "no-play-zone", "wrong-half", "shape-added", "shape-changed", "shape-removed")
# Each group lists conditions that exclude each other, with the chance of each in a mix.
GROUPS = (
    {"short": 0.7},
    {"720p": 0.25, "1080p": 0.75},
    {"official": 0.15, "printed": 0.06, "tilted-fold": 0.08, "one-pen": 0.2},
    {"ruled": 0.14, "squared": 0.06},
    {"faint": 0.14},
    {"no-transfer": 0.1},
    {"tented": 0.1, "curled": 0.05},
    {"crossed-out": 0.12},
    {"writing": 0.1},
    {"shadow": 0.12},
    {"lamp": 0.1, "dim": 0.05},
    {"white-desk": 0.08},
    {"hand-held": 0.2, "bumped": 0.15},
    {"refocus": 0.15},
    {"turned-round": 0.12},
    {"mirrored": 0.1},
    {"joined": 0.08, "drawing": 0.08},
    {"unseen-turn": 0.08},
    {"idle-hands": 0.2},
    {"holding": 0.15},
    {"extra-shot": 0.06, **dict.fromkeys(FOULS, 0.05)},
    {"fresh-sheet": 0.05},
    {"flicker": 0.25},
    {"window": 0.12, "hard-shadow": 0.12},
    {"hunting": 0.15},
    {"smoothing": 0.12},
    {"compressed": 0.2},
    {"stutter": 0.15},
    {"slid": 0.15},
    {"face-down": 0.07, "covered": 0.07},
    {"loop-dots": 0.05, "zigzag-dots": 0.05, "blob-dots": 0.05, "x-dots": 0.03},
    {"big-dots": 0.12},
    {"rubbed": 0.2},
    {"boats": 0.04, "tanks": 0.04},
    {"ringed": 0.1, "spent-dots": 0.04, "numbered": 0.03},
)
# A whole game of 20 to 60 shots, with what people do between them. `whole_mix` draws from these.
WHOLE = (
    {"720p": 0.4, "1080p": 0.6},
    {"tanks": 0.12, "crawlers": 0.12, "boats": 0.14, "stick-men": 0.12, "official": 0.1},
    {"struck-out": 0.75},
    {"ringed": 0.3, "spent-dots": 0.06, "numbered": 0.06},
    {"shared-pen": 0.2, "one-pen": 0.15},
    {"textured": 0.5},
    {"loop-dots": 0.2, "blob-dots": 0.15, "zigzag-dots": 0.08},
    {"streaked": 0.25, "rubbed": 0.2},
    {"hurried": 0.3},
    {"turned-round": 0.35},
    {"slid": 0.2},
    {"window": 0.2, "flicker": 0.15, "hunting": 0.1},
    {"ruled": 0.1, "squared": 0.04},
    {"hand-held": 0.1},
    {"compressed": 0.2},
)
ASKED_FOR = (  # no mix has these
    *("wide-angle", "upright", "unfinished", "foldshot-digital", "lengthwise", "third-pen", "alike-colours"),
    *("yellow-pad", "dotted", "punched", "crease-off", "crease-only", "barely", "scribbled-dots", "scribbled-out"),
    *("gaps", "odd-shapes", "doodles", "touching", "on-a-mark", "near-fold", "hdr", "whole", "army", "hasty"),
)
KNOWN = frozenset(tag for group in (*GROUPS, *WHOLE, ASKED_FOR) for tag in group)


def settle(tags: Iterable[str]) -> frozenset[str]:
    """The conditions with those that they need. Raises ValueError if they are unknown or cannot go together."""
    tags = frozenset(tags)
    if unknown := tags - KNOWN:
        raise ValueError(f"unknown conditions: {', '.join(sorted(unknown))}")
    for pair in (("wrong-half", "one-pen"), ("drawing", "joined"), ("drawing", "printed"), ("720p", "1080p")):
        if tags.issuperset(pair):
            raise ValueError(f"{pair[0]} cannot go with {pair[1]}")
    if "no-play-zone" in tags and "official" not in tags:
        tags |= {"tilted-fold"}
    return tags if "720p" in tags else tags | {"1080p"}


def whole_mix(seed: int) -> frozenset[str]:
    """Conditions at random for a whole game."""
    tags = draw_tags(np.random.default_rng([seed, 19]), WHOLE) | {"whole"}
    if "official" in tags:
        tags -= {"ruled", "squared", "one-pen"}
    if tags & DESIGNS.keys():
        tags = tags - {"one-pen"} | {"army", "hasty"}
    return settle(tags)


def mix(seed: int) -> frozenset[str]:
    """Conditions at random."""
    tags = draw_tags(np.random.default_rng([seed, 10]), GROUPS)
    if tags & {"official", "printed"}:
        tags -= {"ruled", "squared", "boats", "tanks"}
    if "printed" in tags:
        tags.discard("drawing")
    if "one-pen" in tags:  # its fold is level, and the rules do not say how its rounds go on after a foul
        tags -= {"wrong-half", "no-play-zone", "out-of-turn", "two-dots", "extra-shot"}
    return settle(tags)
