"""Real photos of print and of drawings, none of which holds a game."""

import os
from pathlib import Path

from calibration.benchmark.tables import table
from calibration.render import materials
from calibration.trials import on_all_cores, verdict_or_none


def _gets_a_verdict(path: Path) -> bool:
    return verdict_or_none(path) is not None


def measure_pages() -> None:
    """Judge every photo of the materials. Most of them are also among the networks' lessons."""
    if materials.VARIABLE not in os.environ:
        print("`pages` needs --materials.\n")
        return
    paths, learnt = materials.photos("ink", "paper", "creased", "dots"), materials.photos("ink", "paper")
    judged = {path for path, verdict in zip(paths, on_all_cores(_gets_a_verdict, paths), strict=True) if verdict}
    lessons = set(materials.held(learnt, unseen=False))
    groups = {"Shown to the networks as no game": lessons, "Others": set(paths) - lessons}
    table(
        ["Real photos with no game", "Photos", "Given a verdict"],
        [(name, len(own), ", ".join(sorted(p.name for p in own & judged)) or "none") for name, own in groups.items()],
    )
