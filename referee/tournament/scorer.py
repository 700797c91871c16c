"""Scoring a kept pile. Only the games that have changed are ruled again."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from referee.common.errors import DamagedRecordError, NewerFormatError, NotFoundError
from referee.game.wording import counted, listed
from referee.report.failure import Failure
from referee.service.games import RuledGame, as_last_played
from referee.service.library import Library
from referee.storage.piles import PileStore
from referee.storage.records import KeptPile, PileSheet
from referee.tournament.entries import Entry, Play
from referee.tournament.inputs import natural_order
from referee.tournament.pile import Pile

HELD_GAMES = 3000  # ruled and summed up, at some 40 kB each: three of the largest piles
GAME_LOST = Failure(
    NotFoundError.code, "Its game is lost. If its photo is not, the first screen offers to judge it again."
)


@dataclass(frozen=True, eq=False)
class Row:
    """One revision of a sheet, ruled."""

    sheet: PileSheet
    revision: int
    entry: Entry
    observation: str | None  # it changes when the sheet's picture does
    order: tuple[list[str], str]


@dataclass(frozen=True)
class Scored:
    """A kept pile at one revision. Its rows are in the order of its results."""

    kept: KeptPile
    revision: int
    rows: tuple[Row, ...]
    pile: Pile

    def twins_of(self, sheet_id: str) -> list[str]:
        """The other photos that seem to show a sheet."""
        results = zip(self.rows, self.pile.results, strict=True)
        twins = next((result.twins for row, result in results if row.sheet.id == sheet_id), ())
        return [row.sheet.id for row in self.rows if row.entry in twins]


class Scorer:
    """Scores kept piles. Use it outside any transaction that writes, whose revisions may never come to be."""

    def __init__(self, library: Library, records: PileStore) -> None:
        self._library, self._records, self._row = library, records, lru_cache(HELD_GAMES)(self._rule)

    def score(self, pile_id: str, owner: str | None) -> Scored:
        """A pile's games as they stand."""
        records = self._records
        with records.database.transaction():
            kept, revision, revisions = (
                records.load(pile_id, owner),
                records.revision(pile_id),
                records.revisions(pile_id),
            )
            binned = records.sheets(pile_id, binned=True)
        rows = []
        for sheet_id, own in revisions.items():
            with suppress(NotFoundError):  # it was removed just now
                rows.append(self._row(pile_id, sheet_id, own))
        rows.sort(key=lambda row: row.order)
        notices = list(_absent(kept, [row.sheet for row in rows], binned))
        return Scored(kept, revision, tuple(rows), Pile.of([row.entry for row in rows], alerts=notices))

    def _rule(self, pile_id: str, sheet_id: str, revision: int) -> Row:
        sheet, _ = self._records.sheet(pile_id, sheet_id)
        found, observation = (sheet.failure, None) if sheet.failure else self._find(sheet_id)
        entry = Entry(sheet.label, found, sheet.notes, sheet.copies)
        return Row(sheet, revision, entry, observation, natural_order(sheet.label))

    def _find(self, game_id: str) -> tuple[Play | Failure, str | None]:
        try:
            ruled = RuledGame.of(as_last_played(self._library.games.load(game_id, None)))
        except (NotFoundError, NewerFormatError, DamagedRecordError) as error:  # one such game hides no others
            return GAME_LOST if isinstance(error, NotFoundError) else Failure.of(error), None
        observation = ruled.game.step.observation
        return Play.of(ruled.analysis) if ruled.analysis else Failure.of(observation.reading.no_game()), observation.id


def _absent(pile: KeptPile, sheets: list[PileSheet], binned: list[PileSheet]) -> Iterator[str]:
    """What the standings lack."""
    pages = Counter(content.partition("#")[0] for content in {sheet.content for sheet in (*sheets, *binned)})
    for file in pile.unfinished:
        advice = "If adding it was stopped, add it again for the rest."
        yield f"Only {pages[file.digest]} of the {file.pages} pages of {file.name} are in the pile so far. {advice}"
    if labels := [sheet.label for sheet in binned]:
        some = labels if len(labels) <= 3 else [*labels[:2], counted(len(labels) - 2, "other")]
        yield f"In the bin, and not counted: {listed(some)}."
