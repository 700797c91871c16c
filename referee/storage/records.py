"""What is stored. The names of these fields, and of those of the classes that they hold, are the stored format."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Literal, Self

from referee.game.aligning import Pieces
from referee.game.board import Player, Point, Ring
from referee.game.corrections import Corrections
from referee.game.fouls import Foul, PendingDot
from referee.game.rules import FOLD_TO_FIRE, RULE_SETS, Agreement, RulesFrom, Unseen
from referee.game.ruling import Call
from referee.photo.reading import Hints, Reading, SpotReading
from referee.report.failure import Failure
from referee.report.verdict import Json
from referee.storage.tournaments import Credit, Tournament

HOST = "host"  # the owner of the games that the host added


def now(shift: timedelta = timedelta()) -> str:
    """The time as it is stored, which sorts as text."""
    return (datetime.now(UTC) + shift).isoformat(timespec="milliseconds")


def new_id() -> str:
    """A name for a game, a photo or an observation that nobody can guess, and that any file system takes."""
    return secrets.token_hex(8)


@dataclass(frozen=True)
class KeptPhoto:
    """A photo in its game's folder."""

    name: str
    size_px: tuple[int, int]  # as it was uploaded, upright


@dataclass(frozen=True)
class Pointers:
    """The corrections that need a second reading of the photo. See `Hints`."""

    corners_px: Ring | None = None
    fold_px: tuple[Point, Point] | None = None
    dots_px: tuple[Point, ...] = ()
    closer: tuple[KeptPhoto, ...] = ()
    shapes_px: tuple[Point, ...] = ()
    shapes_each: int | None = None
    sheet: int = 0

    def hints(self, paper_mm: Point | None = None) -> Hints:
        """Give the pointers as hints, less the closer photos, which are costly to load."""
        return Hints(paper_mm, **{**vars(self), "closer": ()})


@dataclass(frozen=True, eq=False)
class Observation:
    """One reading of one photo, under the ids that the game has had all along."""

    photo: KeptPhoto
    pointers: Pointers
    reading: Reading
    number: int = 1  # of the photo within the game; from 2 on, the game is being followed
    new: tuple[str, ...] = ()  # what this photo shows and the one before did not
    missing: tuple[str, ...] = ()  # the reverse
    absent: Pieces = field(default_factory=Pieces)  # not seen now, but known again if they come back
    earlier: "Observation | None" = None  # only where this shows no game: the last one that did
    spot: SpotReading | None = None  # only where this shows no game: the mark that people asked about
    id: str = field(default_factory=new_id)
    neighbours: tuple[str, ...] = ()  # if its photo shows several games: all their ids, row by row
    marks_px: tuple[Point, ...] = ()  # in a close-up: those that people may be asking about

    @property
    def has_game(self) -> bool:
        """Whether a game was found."""
        return self.reading.why_no_game is None and self.reading.fold is not None

    @property
    def last_played(self) -> "Observation | None":
        """This observation if it shows a game, or else the last one that did."""
        return self if self.has_game else self.earlier


@dataclass(frozen=True)
class Settings:
    """What people choose for a game. Undoing leaves it alone."""

    rules: str = FOLD_TO_FIRE.name
    unseen: Unseen = "mirror"
    extra_shot: bool = False
    touch: bool = False
    rules_from: RulesFrom = "sheet"
    names: Mapping[str, str] = field(default_factory=dict)  # see `name_players`
    paper_mm: Point | None = None

    @classmethod
    def of(cls, agreement: Agreement, names: Mapping[str, str], paper_mm: Point | None = None) -> Self:
        """Spell out an agreement as settings."""
        house_rules = agreement.unseen, agreement.extra_shot, agreement.touch
        return cls(agreement.rules.name, *house_rules, agreement.rules_from, names, paper_mm)

    @property
    def agreement(self) -> Agreement:
        """What the game is ruled by."""
        return Agreement(RULE_SETS[self.rules], self.unseen, self.extra_shot, self.touch, self.rules_from)


@dataclass(frozen=True)
class Summary:
    """What a list says of a game. It is stored, so that listing rules on nothing."""

    headline: str
    players: tuple[str, ...] = ()
    state: str | None = None
    in_doubt: bool | None = None  # None where there is no game, or until it is ruled after an upgrade


@dataclass(frozen=True)
class Seat:
    """A player of one game, with the pen colour, place or letter that tells their half."""

    name: str
    side: str | None = None  # in lower case


@dataclass(frozen=True)
class Decision:
    """The organiser's word on a game's result. It is told by either player's name, or else by the winner's half."""

    kind: Literal["won", "draw", "as-played"]
    winner: str | None = None
    half: Player | None = None
    loser: str | None = None


@dataclass(frozen=True)
class Notes:
    """All that the organiser says of one sheet."""

    seats: tuple[Seat, ...] = ()
    decision: Decision | None = None
    use: bool | None = None  # true chooses it among the photos of its sheet, and false leaves it out
    calls: Mapping[str, Call] = field(default_factory=dict)
    faults: tuple[str, ...] = ()  # what was said and makes no sense, which sets the game apart
    distinct: bool = False  # it is a game of its own, however like another it looks


@dataclass(frozen=True)
class PileSheet:
    """A sheet in a photo or on a page that was added. Unless it failed, it is the kept game of the same id."""

    id: str
    label: str
    content: str  # a digest of the file, with any page
    failure: Failure | None = None
    copies: tuple[str, ...] = ()
    notes: Notes = field(default_factory=Notes)  # its seats are only for names that have no half yet
    credit: Credit = field(default_factory=Credit)  # in a tournament


@dataclass(frozen=True)
class PagedFile:
    """A scanner's file of several pages."""

    name: str
    digest: str
    pages: int


@dataclass(frozen=True)
class KeptPile:
    """A pile as it stands, less its sheets."""

    id: str
    owner: str
    title: str
    added_at: str
    settings: Json = field(default_factory=dict)  # those that were chosen, as the API for games takes them
    unfinished: tuple[PagedFile, ...] = ()  # the files whose adding began and has not ended
    changed_in: int = 0  # the revision that last changed its title, its settings or its tournament
    tournament: Tournament | None = None


@dataclass(frozen=True, eq=False)
class LiveRecord:
    """The game on a live table. See `LiveGame`."""

    id: str
    reading: Reading
    settings: Settings
    corrections: Corrections
    joined: int
    waiting: tuple[PendingDot, ...]
    fouls: tuple[Foul, ...]
    first: Player | None
    ended: bool
    shapes_each: int | None = None


@dataclass(frozen=True)
class SheetRecord:
    """How a live game's sheet looks, apart from its ink. See `TrackedSheet` and `PaperColour`."""

    px_per_mm: float
    warmth: tuple[float, float]
    tint: float
    dimmest: float
    grainiest: float
    spoilt: frozenset[str]


@dataclass(frozen=True, eq=False)
class JournalRecord:
    """All of a live table but its two pictures."""

    game: LiveRecord
    events: tuple[Json, ...]
    sheet: SheetRecord
    scan_px_per_mm: float
