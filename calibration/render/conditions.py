"""The conditions that the renderer knows, by name, and random mixes of them."""

import numpy as np

# Each group lists conditions that exclude each other, with the chance of each in a mix.
BOARDS = {"official": 0.14, "printed": 0.08, "tilted-fold": 0.1, "lengthwise": 0.04, "one-pen": 0.2}
PROGRESS = {"unfinished": 0.15, "no-shots": 0.02}
RESOLUTIONS = {"12mp": 0.1, "1080p": 0.06, "chat": 0.08}
ORDINARY = (BOARDS, PROGRESS, RESOLUTIONS, {"third-pen": 0.05}, {"askew": 0.12})
TROUBLES = (
    {"ruled": 0.14, "squared": 0.07, "dotted": 0.01},
    {"yellow-pad": 0.04},
    {"punched": 0.06},
    {"tented": 0.14, "curled": 0.06},
    {"damaged": 0.05},
    {"crease-off": 0.07, "crease-only": 0.05},
    {"show-through": 0.05},
    {"faint": 0.16},
    {"barely": 0.04, "re-inked": 0.05},
    {"no-transfer": 0.06},
    {"alike-colours": 0.05},
    {"smudged": 0.05},
    {"ghosts": 0.05},
    {"touching": 0.04, "on-a-mark": 0.03},
    {"near-fold": 0.03},
    {"tiny-dots": 0.03, "bold-dots": 0.03},
    {"scribbled-dots": 0.06},
    {"writing": 0.12},
    {"gaps": 0.07},
    {"odd-shapes": 0.07, "doodles": 0.05},
    {"crossed-out": 0.07, "scribbled-out": 0.03},
    {"crowded": 0.04},
    {"void": 0.02},
    {"steep": 0.06, "far": 0.03, "close-up": 0.04, "cut-off": 0.05, "720p": 0.03},
    {"shaken": 0.04},
    {"shadow": 0.12},
    {"glare": 0.04},
    {"dim": 0.05},
    {"lamp": 0.08},
    {"white-desk": 0.08},
    {"fingers": 0.06},
    {"pens-beside": 0.06},
)
# These hide or blur the play, so that the right answer is a warning. No mix has them.
SPOILERS = ("blurred", "tiny", "covered", "burnt-out", "half-out")
KNOWN = frozenset(tag for group in (*ORDINARY, *TROUBLES, SPOILERS) for tag in group) | {"scan", "foldshot-digital"}


def mix(seed: int, *, trouble: float = 1.0) -> frozenset[str]:
    """Conditions at random. `trouble` scales the chance of the bad ones: 1 gives three at once on average."""
    rng = np.random.default_rng([seed, 1])
    tags = set()
    for groups, scale in ((ORDINARY, 1.0), (TROUBLES, trouble)):
        for group in groups:
            place = int(np.searchsorted(np.cumsum(list(group.values())) * scale, rng.random()))
            tags.update(list(group)[place : place + 1])
    if tags & {"official", "printed"}:
        tags -= {"ruled", "squared", "dotted", "yellow-pad", "punched", "crease-only"}
    if not tags & {"official", "tilted-fold"}:
        tags.discard("void")
    if "one-pen" in tags:
        tags.discard("re-inked")  # nothing would show who fired
    return frozenset(tags)
