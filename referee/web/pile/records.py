"""A pile's own record: a JSON file that lists its games, with what the organiser said of each."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from referee.errors import NewerFormatError, NotFoundError, RefereeError, StorageError
from referee.keeping.disk import write_whole
from referee.pile.entries import Decision, Notes
from referee.pile.seats import Seat
from referee.report.failure import Failure

# Raise it with any change that an earlier release would misread, and go on reading every earlier version.
PILE_VERSION = 2
NO_SUCH_PILE = "There is no such pile. It may have been deleted."


@dataclass(frozen=True)
class Sheet:
    """A photo or a page that was added. Unless it failed, it is the kept game of the same id."""

    id: str
    label: str
    content: str  # a digest of the file, with any page
    failure: Failure | None = None
    copies: tuple[str, ...] = ()
    notes: Notes = field(default_factory=Notes)  # its seats are only for names that have no half yet


@dataclass(frozen=True)
class KeptPile:
    """A pile as it stands."""

    id: str
    owner: str
    title: str
    added_at: str
    settings: Mapping[str, Any] = field(default_factory=dict)  # those that were chosen, as the API for games takes them
    sheets: tuple[Sheet, ...] = ()

    def sheet(self, sheet_id: str) -> Sheet:
        """One of its sheets. Raises `NotFoundError`."""
        for sheet in self.sheets:
            if sheet.id == sheet_id:
                return sheet
        raise NotFoundError("This sheet is no longer in the pile.")


@dataclass(frozen=True)
class Records:
    """The piles in a folder. Where an `owner` is given, those of other owners are as if they did not exist."""

    folder: Path

    def load(self, pile_id: str, owner: str | None) -> KeptPile:
        """A pile. Raises `NotFoundError`, `NewerFormatError` or `StorageError`."""
        try:
            pile = _pile_from(pile_id, json.loads(self._path(pile_id).read_bytes()))
        except FileNotFoundError:
            raise NotFoundError(NO_SUCH_PILE) from None
        except (KeyError, TypeError, ValueError) as error:
            raise StorageError("This pile's record is damaged. Its games are still among the kept games.") from error
        if owner not in (None, pile.owner):
            raise NotFoundError(NO_SUCH_PILE)
        return pile

    def every(self, owner: str | None) -> list[KeptPile]:
        """The piles that can be opened, the newest first."""
        piles = []
        for path in self.folder.glob("*.json"):
            with suppress(RefereeError):
                piles.append(self.load(path.stem, owner))
        return sorted(piles, key=lambda pile: pile.added_at, reverse=True)

    def save(self, pile: KeptPile) -> None:
        """Make this the pile as it stands."""
        head = {"owner": pile.owner, "title": pile.title, "added_at": pile.added_at, "settings": dict(pile.settings)}
        record = {"version": PILE_VERSION, **head, "sheets": list(map(_sheet_json, pile.sheets))}
        write_whole(self._path(pile.id), json.dumps(record).encode())

    def delete(self, pile_id: str) -> None:
        """Forget a pile's record."""
        self._path(pile_id).unlink(missing_ok=True)

    def _path(self, pile_id: str) -> Path:
        if not re.fullmatch(r"[0-9a-f]{16}", pile_id):
            raise NotFoundError(NO_SUCH_PILE)
        return self.folder / f"{pile_id}.json"


def _pile_from(pile_id: str, data: dict[str, Any]) -> KeptPile:
    if data["version"] > PILE_VERSION:
        raise NewerFormatError("This pile", data["version"], PILE_VERSION)
    sheets = tuple(map(_sheet_from, data["sheets"]))
    return KeptPile(pile_id, data["owner"], data["title"], data["added_at"], data["settings"], sheets)


def _sheet_json(sheet: Sheet) -> dict[str, Any]:
    failure, decision = sheet.failure, sheet.notes.decision
    return {
        "id": sheet.id,
        "label": sheet.label,
        "content": sheet.content,
        "failure": failure and {"code": failure.code, "message": failure.message},
        "copies": list(sheet.copies),
        "seats": [{"name": seat.name, "side": seat.side} for seat in sheet.notes.seats],
        "decision": decision and {"kind": decision.kind, "winner": decision.winner, "half": decision.half},
        "use": sheet.notes.use,
    }


def _sheet_from(data: dict[str, Any]) -> Sheet:
    failure, decision = data["failure"], data["decision"]
    notes = Notes(
        seats=tuple(Seat(seat["name"], seat["side"]) for seat in data["seats"]),
        decision=decision and Decision(decision["kind"], decision["winner"], decision["half"]),
        use=data["use"],
    )
    failure = failure and Failure(failure["code"], failure["message"])
    return Sheet(data["id"], data["label"], data["content"], failure, tuple(data["copies"]), notes)
