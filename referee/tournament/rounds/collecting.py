"""Taking in played sheets, each of which tells its match."""

from dataclasses import dataclass, replace

from referee.photo import Photo
from referee.report.failure import Failure
from referee.storage.log import KeptGame
from referee.storage.records import PileSheet
from referee.storage.tournaments import Credit
from referee.tournament.adding import add_sheet, content_of
from referee.tournament.matching import Fingerprint, same_sheets
from referee.tournament.rounds.fixtures import Fixture
from referee.tournament.rounds.keeping import Tournaments, names_by_half
from referee.tournament.rounds.recognising import recognise
from referee.tournament.rounds.state import State
from referee.tournament.scorer import Row

MOST_FROM_A_TABLE, MOST_UNKNOWN = 3, 40  # of guests' photos: of one match, and of those whose match is not known
UNKNOWN = "Its match is not known: its code does not show, or is from before a swap. The organiser can choose it."


@dataclass(frozen=True)
class Receipt:
    """What became of one sheet."""

    words: str
    fixture: Fixture | None = None
    row: Row | None = None
    failure: Failure | None = None
    is_news: bool = False  # it gave its match a result, or another one


def collect(
    tournaments: Tournaments,
    pile_id: str,
    name: str,
    content: bytes,
    page: int | None = None,
    *,
    from_guest: bool = False,
    from_camera: bool = False,
) -> list[Receipt]:
    """Add each sheet of a photo or a page. Of a camera's frame, only games that are not in already are kept."""
    before = tournaments.state(pile_id, None)
    passed_over: list[str | None] = []
    refusals: list[str] = []

    def place(sheet: PileSheet, photo: Photo, game: KeptGame) -> tuple[PileSheet, dict[str, str]] | None:
        observation = game.step.observation
        code, half = recognise(photo, observation.reading, before) or (None, None)
        fixture = before.fixtures.get(code or "")
        if from_guest and (why := _refusal(game, fixture, before)):
            refusals.append(why)
            return None
        if from_camera and not _adds_anything(game, fixture, before):
            passed_over.append(code)
            return None
        credit = Credit(code, half, from_guest)
        return replace(sheet, credit=credit), names_by_half(credit, fixture.names) if fixture else {}

    add_sheet(tournaments.piles, pile_id, name, content, page, place, from_guest=from_guest)
    state, key = tournaments.state(pile_id, None), content_of(content, page)
    kept = [_receipt(before, state, row, row.sheet.credit.code) for row in state.rows if row.sheet.content == key]
    return kept + [_receipt(before, state, None, code) for code in passed_over] + list(map(Receipt, refusals))


def _refusal(game: KeptGame, fixture: Fixture | None, state: State) -> str | None:
    """Say why a guest's photo is given no place. Anyone may hold the link, so junk must not fill the pile."""
    if not (seen := game.step.observation).has_game:
        return f"It was not sent on. {seen.reading.why_no_game}"
    rows, most = (fixture.rows, MOST_FROM_A_TABLE) if fixture else (state.uncredited, MOST_UNKNOWN)
    if sum(row.sheet.credit.from_guest for row in rows) >= most:
        return f"It was not sent on, since the organiser has {most} such photos already. Hand the sheet in."
    return None


def _adds_anything(game: KeptGame, fixture: Fixture | None, state: State) -> bool:
    """Whether a camera's frame is worth keeping."""
    reading = game.step.observation.reading
    if not (game.step.observation.has_game and reading.shots):
        return False
    if fixture is None:
        kept = (row.entry.play.fingerprint for row in state.uncredited if row.entry.play)
        return not same_sheets((Fingerprint.of(reading.board()), *kept))[0]
    if not (fixture.rows and fixture.result) or fixture.doubt or fixture.rows[0].sheet.credit.from_guest:
        return True
    play = fixture.rows[0].entry.play
    return not play or len(reading.shots) > sum(half.shots for half in play.halves.values())


def _receipt(before: State, state: State, row: Row | None, code: str | None) -> Receipt:
    failure = row.entry.found if row and isinstance(row.entry.found, Failure) else None
    if (fixture := state.fixtures.get(code or "")) is None:
        return Receipt(failure.message if failure else UNKNOWN if row else "", None, row, failure)
    is_news = fixture.result != before.fixtures.get(fixture.code, fixture).result
    again = "It was in already, and counts once." if fixture.result and not is_news else None
    sentences = f"{fixture.title}.", f"{fixture.headline}{'?' if fixture.doubt else '.'}", again or fixture.note
    return Receipt(" ".join(filter(None, sentences)), fixture, row, failure, is_news)
