"""A table's state as its journal holds it, and back."""

from dataclasses import replace

import numpy as np

from referee.game.options import GameOptions
from referee.live.tracking.paper import InkMap, PaperColour
from referee.live.tracking.pose import Pose
from referee.live.tracking.registration import Reference
from referee.live.tracking.scan import Scan
from referee.live.tracking.sheet import TrackedSheet
from referee.photo.sheetmap import SheetMap
from referee.report.verdict import Json
from referee.service.live.game import LiveGame
from referee.service.live.steps import TableState
from referee.storage.journals import Journal
from referee.storage.records import JournalRecord, LiveRecord, Settings, SheetRecord

_AS_THEY_ARE = ("id", "joined", "waiting", "fouls", "first", "ended", "shapes_each")


def write_state(journal: Journal, state: TableState, events: tuple[Json, ...]) -> None:
    """Save a table's state and events in its journal. Raises `StorageError`."""
    game, sheet, options = state.game, state.sheet, state.game.options
    record = LiveRecord(
        reading=replace(game.reading, sheet_map=SheetMap(game.reading.sheet_map.planes)),
        settings=Settings.of(options.agreement, options.names),
        corrections=options.corrections,
        **{name: getattr(game, name) for name in _AS_THEY_ARE},
    )
    colour = sheet.colour.warmth, sheet.colour.tint, sheet.colour.dimmest, sheet.colour.grainiest
    appearance = SheetRecord(sheet.reference.flat.px_per_mm, *colour, spoilt=sheet.spoilt)
    # The reference above the firm ink. The fourth colour has two bits: the paper was seen, and was drawn on in play.
    ink = np.vstack(
        [np.dstack([flat.dark, flat.shown + 2 * sheet.drawn]) for flat in (sheet.reference.flat, sheet.firm)]
    )
    journal.write(JournalRecord(record, events, appearance, state.scan.px_per_mm), ink, state.scan.jpeg)


def read_state(journal: Journal) -> tuple[TableState, tuple[Json, ...]] | None:
    """The state and its events, if there are any. Raises `NewerFormatError` or `StorageError`."""
    if (held := journal.read()) is None:
        return None
    record, ink, jpeg = held
    saved, appearance, reading = record.game, record.sheet, record.game.reading
    options = GameOptions(saved.settings.agreement, saved.settings.names, saved.corrections)
    game = LiveGame(reading, options, **{name: getattr(saved, name) for name in _AS_THEY_ARE})
    flat, firm = (InkMap(half[..., :3].copy(), half[..., 3] & 1, appearance.px_per_mm) for half in np.vsplit(ink, 2))
    reference = Reference(flat, reading.board().fold, reading.size_mm, reading.shapes)
    colour = PaperColour(appearance.warmth, appearance.tint, appearance.dimmest, appearance.grainiest)
    pose, drawn = Pose.of(reading.sheet_map.to_px, reading.size_mm), ink[: len(flat.dark), :, 3] >> 1
    sheet = TrackedSheet(reference, colour, pose, flat, firm, drawn, spoilt=appearance.spoilt)
    return TableState(game, sheet, Scan(record.scan_px_per_mm, lambda: jpeg)), record.events
