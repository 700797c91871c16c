"""A game as a log of entries, and how the game stands after them.

An entry is a reading or a command. Undo is a shorter log. The rules and the names are the log's header, as in a chess
game's record, so undo leaves them alone.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Self, TypeAlias

from referee.game.corrections import AnyCommand, Corrections, Folded
from referee.photo.additions import with_kept_listed
from referee.storage.records import Observation, Settings

AT_THE_TABLE = "the play at the table"  # the action of a run of live shots


@dataclass(frozen=True, eq=False)
class Step:
    """How a game stood after one entry.

    A step is also the entry for a reading, since a new reading renumbers the ink that earlier commands speak of.
    """

    action: str  # what the entry did, to follow the word "Undo"
    observation: Observation
    corrections: Corrections = field(default_factory=Corrections)  # may name pieces that are absent
    pending: tuple[str, ...] = ()  # the dots that a series of photos shows to wait for a fold

    @property
    def missing(self) -> tuple[str, ...]:
        """What the photo before showed and this one does not, unless people have dropped it as false."""
        return tuple(name for name in self.observation.missing if name not in self.corrections.dropped)


Entry: TypeAlias = Step | AnyCommand


def step_after(step: Step, entry: Entry) -> Step:
    """Apply one entry. Raises `UsageError`."""
    if isinstance(entry, Step):
        return entry
    entry = Folded(step.pending) if entry == Folded() else entry
    seen = step.observation
    reading, said = with_kept_listed(seen.reading, entry.after(step.corrections), seen.absent.ids)
    if reading is not seen.reading:  # its pictures are cached by its id
        seen = replace(seen, reading=reading, id=hashlib.sha256(f"{seen.id} {entry}".encode()).hexdigest()[:16])
    return Step(entry.action, seen, said, tuple(name for name in step.pending if name not in said.folded))


def replay(log: Sequence[Entry]) -> Step:
    """Give the game as it stands after a log, which begins with a reading."""
    assert isinstance(log[0], Step)
    return reduce(step_after, log[1:], log[0])


@dataclass(frozen=True, eq=False)
class KeptGame:
    """A game as it stands. Its log goes back at least to its latest reading, before which no entry bears on it."""

    id: str
    owner: str
    source: str | None
    added_at: str
    settings: Settings
    log: tuple[Entry, ...]
    depth: int = 0  # how many entries can be undone
    redo: str | None = None  # the action of the entry that was last undone, if nothing was done since
    revision: int = 0  # rises with each change that is saved

    @cached_property
    def step(self) -> Step:
        """How the game stands."""
        return replay(self.log)

    @property
    def can_undo(self) -> bool:
        """Whether the last entry may be taken back. Live shots may not, since the table would never find them again."""
        return self.depth > 0 and self.step.action != AT_THE_TABLE

    def after(self, entry: Entry) -> Self:
        """Append an entry, unless it would change nothing. Raises `UsageError`."""
        longer = replace(self, log=(*self.log, entry), depth=self.depth + 1, redo=None)
        was, now = ((step.observation, step.corrections, step.pending) for step in (self.step, longer.step))
        return self if was == now else longer

    def at(self, step: Step) -> Self:
        """Give the game as it would stand at a step. Saving it puts that step in place of the last entry."""
        return replace(self, log=(step,))
