"""The conditions that the renderer knows, by name, and random mixes of them."""

from collections.abc import Iterable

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
# People's habits, by family. `folk_mix` draws from these.
FOLK = (
    {"loop-dots": 0.1, "zigzag-dots": 0.1, "ring-dots": 0.06, "x-dots": 0.08, "blob-dots": 0.08, "mixed-dots": 0.12},
    {"big-dots": 0.17, "pen-tip": 0.05},
    {"rubbed": 0.35, "crumbs": 0.08},
    {"tanks": 0.06, "boats": 0.06, "planes": 0.02, "contraptions": 0.05, "fleet": 0.05, "stick-men": 0.09,
     "stick-beasts": 0.02, "small-shapes": 0.06},
    {"ringed": 0.2, "numbered": 0.07, "spent-dots": 0.05},
    {"arrows": 0.06},
    {"name-boxes": 0.14},
    {"smileys": 0.12},
    {"crayoned": 0.06, "hatched": 0.05, "blacked-out": 0.06, "blasts": 0.05},
    {"poor-aim": 0.08, "roving": 0.05},
    {"dot-grid": 0.06, "dark-ruling": 0.12},
    {"coloured-paper": 0.06, "scrap": 0.05},
    {"crumpled": 0.06},
    {"spiral": 0.03},
    {"phone": 0.3},
    {"contrasty": 0.08},
)  # fmt: skip
# These lay real ink and paper into the picture, and need the photos that `materials` reads.
REAL = {"real-dots": 0.2, "real-writing": 0.25, "real-paper": 0.25, "real-print": 0.06}
# A finished children's sheet has most of these together. `children_mix` draws from them.
CHILDREN = (
    {"tanks": 0.1, "crawlers": 0.14, "boats": 0.18, "stick-men": 0.2, "planes": 0.03, "contraptions": 0.04,
     "stick-beasts": 0.01, "sketches": 0.22},
    {"struck-out": 0.85},
    {"army": 0.7},
    {"hasty": 0.8},
    {"textured": 0.85},
    {"real-pens": 0.25},
    {"shared-pen": 0.3},
    {"streaked": 0.65, "rubbed": 0.15},
    {"loop-dots": 0.35, "blob-dots": 0.25, "zigzag-dots": 0.1, "mixed-dots": 0.08},
    {"big-dots": 0.12, "bold-dots": 0.4},
    {"writing": 0.6},
    {"phone": 0.5},
)  # fmt: skip
# No mix has these. Training asks for the first four. The last two are games that stop one hit short of a win, and games
# in which no shot is aimed at an outline.
DRILLS = ("heaped", "wide-x-dots", "glyph-dots", "boxed-marks", "nearly-over", "as-in-play")
# Neither the networks nor the weights of evidence ever meet these, so they show how a stranger's habits fare.
STRANGERS = ("hash-dots", "other-real-dots", "rockets", "isometric", "other-sketches", "other-real-pens")
KNOWN = frozenset(
    tag
    for group in (
        *ORDINARY,
        *TROUBLES,
        *FOLK,
        REAL,
        *CHILDREN,
        DRILLS,
        STRANGERS,
        SPOILERS,
        ("scan", "foldshot-digital"),
    )
    for tag in group
)


def draw_tags(rng: np.random.Generator, groups: Iterable[dict[str, float]], scale: float = 1.0) -> set[str]:
    """Draw at most one condition from each group."""
    tags = set()
    for group in groups:
        place = int(np.searchsorted(np.cumsum(list(group.values())) * scale, rng.random()))
        tags.update(list(group)[place : place + 1])
    return tags


def mix(seed: int, *, trouble: float = 1.0) -> frozenset[str]:
    """Conditions at random. `trouble` scales the chance of the bad ones: 1 gives three at once on average."""
    rng = np.random.default_rng([seed, 1])
    tags = draw_tags(rng, ORDINARY) | draw_tags(rng, TROUBLES, trouble)
    if tags & {"official", "printed"}:
        tags -= {"ruled", "squared", "dotted", "yellow-pad", "punched", "crease-only"}
    if not tags & {"official", "tilted-fold"}:
        tags.discard("void")
    if "one-pen" in tags:
        tags.discard("re-inked")  # nothing would show who fired
    return frozenset(tags)


def folk_mix(seed: int, *, habit: float = 1.0, trouble: float = 0.4, real: bool = False) -> frozenset[str]:
    """A `mix` with people's habits on top. `habit` scales their chance: 1 gives nearly three at once on average."""
    rng, tags = np.random.default_rng([seed, 6]), set(mix(seed, trouble=trouble))
    habits = draw_tags(rng, FOLK, habit)
    if real:
        habits |= draw_tags(rng, ({tag: chance} for tag, chance in REAL.items()))
    if "real-dots" in habits:
        habits -= FOLK[0].keys()
    if tags & {"official", "printed", "tilted-fold"}:
        habits -= {"spiral", "dot-grid"}
    if tags & {"ruled", "squared", "dotted"}:
        habits.discard("dot-grid")
    else:
        habits.discard("dark-ruling")
    if habits & FOLK[0].keys() or "dot-grid" in habits:
        habits.discard("pen-tip")
    return frozenset(tags | habits)


def children_mix(seed: int, *, trouble: float = 0.4, real: bool = False) -> frozenset[str]:
    """A `mix` as children play: figures that are struck out as they fall, in any pen, with marks rubbed through."""
    tags = mix(seed, trouble=trouble) - {"printed", "one-pen", "crossed-out", "scribbled-out", "re-inked"}
    habits = draw_tags(np.random.default_rng([seed, 8]), CHILDREN)
    if not real:
        habits = habits - {"sketches", "real-pens"} | ({"fleet"} if "sketches" in habits else set())
    return frozenset(tags | habits)
