"""Films kept in a folder between runs, since rendering one takes longer than refereeing it."""

import hashlib
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from calibration.film import Film, film, still_sheet
from calibration.trials import on_all_cores

PACKAGE = Path(__file__).parents[1]
NO_PART_IN_A_FILM = ("__main__.py", "card.py", "marking.py", "shelf.py")


@cache
def _renderer_digest() -> str:
    paths = sorted(path for part in ("film", "render") for path in (PACKAGE / part).glob("*.py"))
    return hashlib.sha256(b"".join(p.read_bytes() for p in paths if p.name not in NO_PART_IN_A_FILM)).hexdigest()


@dataclass(frozen=True)
class Take:
    """All that decides a film."""

    seed: int
    tags: frozenset[str]
    fps: float = 10
    still_s: float | None = None  # no game, but so long of a still sheet

    def film(self) -> Film:
        """The film and its truth, with no frame drawn yet."""
        if self.still_s is None:
            return film(self.seed, self.tags, self.fps)
        return still_sheet(self.seed, self.tags, self.fps, self.still_s)

    def path(self, folder: Path) -> Path:
        """Where it is kept. The name changes with the renderer's code, so that no stale film is used."""
        key = f"{_renderer_digest()} {sorted(self.tags)} {self.fps:g} {self.still_s}"
        return folder / f"{self.seed}-{hashlib.sha256(key.encode()).hexdigest()[:12]}.mp4"


def _render(job: tuple[Take, Path]) -> None:
    """The film takes its name last, so that an interrupted run leaves none half made."""
    take, path = job
    with tempfile.TemporaryDirectory(dir=path.parent) as drafts:
        take.film().save(draft := Path(drafts, path.name))
        draft.with_suffix(".json").replace(path.with_suffix(".json"))
        draft.replace(path)


def shelve(takes: Iterable[Take], folder: Path) -> None:
    """Render, on every core, those films that the folder lacks. Each has its truth beside it as .json."""
    folder.mkdir(parents=True, exist_ok=True)
    if missing := [(take, take.path(folder)) for take in dict.fromkeys(takes) if not take.path(folder).exists()]:
        on_all_cores(_render, missing)
