"""A kept game: its settings, and the step that it has reached. Undoing goes back one step."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from referee.game.aligning import Pieces
from referee.game.board import PLAYERS, Doubt, Point, Ring, Shot
from referee.game.corrections import Corrections
from referee.game.rules import Agreement
from referee.game.spot import SpotRuling, rule_spot
from referee.game.wording import listed
from referee.reading import Hints, Reading, SpotReading
from referee.report.case import Assumed, Case, Terms, rule, with_board_rules
from referee.report.names import name_players

NOT_SEEN_AGAIN = "not-seen-again"


def new_id() -> str:
    """A name for a game, a photo or a sight that nobody can guess, and that any file system takes."""
    return secrets.token_hex(8)


@dataclass(frozen=True)
class KeptPhoto:
    """A photo in its game's folder."""

    name: str
    size_px: tuple[int, int]  # as it was uploaded, upright


@dataclass(frozen=True)
class Pointers:
    """The corrections that need a second look at the photo. See `Hints`."""

    corners_px: Ring | None = None
    fold_px: tuple[Point, Point] | None = None
    dots_px: tuple[Point, ...] = ()
    closer: tuple[KeptPhoto, ...] = ()
    shapes_px: tuple[Point, ...] = ()
    shapes_each: int | None = None

    def hints(self, paper_mm: Point | None = None) -> Hints:
        """These as hints, less the closer photos, which are costly to load."""
        return Hints(paper_mm, self.corners_px, self.fold_px, self.dots_px, (), self.shapes_px, self.shapes_each)


@dataclass(frozen=True, eq=False)
class Sight:
    """One look at one photo, under the ids that the game has had all along."""

    photo: KeptPhoto
    pointers: Pointers
    reading: Reading  # the photos of its closer views hold no pixels, and have their kept names as sources
    number: int = 1  # of the photo within the game; from 2 on, the game is being followed
    new: tuple[str, ...] = ()  # what this photo shows and the one before did not
    missing: tuple[str, ...] = ()  # the reverse
    absent: Pieces = field(default_factory=Pieces)  # not seen now, but known again if they come back
    earlier: "Sight | None" = None  # only where this shows no game: the last sight that did
    spot: SpotReading | None = None  # only where this shows no game: the mark that people asked about
    id: str = field(default_factory=new_id)

    @property
    def has_game(self) -> bool:
        """Whether a game was found."""
        return self.reading.why_no_game is None and self.reading.fold is not None

    @property
    def last_played(self) -> "Sight | None":
        """This sight if it shows a game, or else the last one that did."""
        return self if self.has_game else self.earlier

    @property
    def photos(self) -> set[str]:
        """The names of the photos that it rests on."""
        return {photo.name for photo in (self.photo, *self.pointers.closer)}


@dataclass(frozen=True, eq=False)
class Step:
    """How a game stood after one thing that people did."""

    action: str  # that thing, to follow the word "Undo"
    sight: Sight
    corrections: Corrections = field(default_factory=Corrections)  # may name pieces that are absent
    pending: tuple[str, ...] = ()

    @property
    def pending_shots(self) -> tuple[Shot, ...]:
        """The shots that wait for a fold. Nothing but their dots may be shown."""
        waiting = set(self.pending) - set(self.corrections.dropped)
        return tuple(shot for shot in self.sight.reading.shots if shot.id in waiting)

    @property
    def missing(self) -> tuple[str, ...]:
        """What the photo before showed and this one does not, unless people have dropped it as false."""
        return tuple(name for name in self.sight.missing if name not in self.corrections.dropped)


@dataclass(frozen=True)
class Settings:
    """What people choose for a game. Undoing leaves it alone."""

    agreement: Agreement = field(default_factory=Assumed)
    names: Mapping[str, str] = field(default_factory=dict)  # see `name_players`
    paper_mm: Point | None = None


@dataclass(frozen=True, eq=False)
class Game:
    """A game as it stands."""

    id: str
    owner: str
    source: str | None
    added_at: str  # UTC, in ISO 8601
    settings: Settings
    step: Step
    depth: int = 0  # how many steps can be undone


@dataclass(frozen=True, eq=False)
class Ruled:
    """A game with what the rules say of it: of the whole sheet, of a lone mark, or nothing."""

    game: Game
    case: Case | None
    spot: SpotReading | None = None  # with its shape as the agreement makes it a target
    spot_rulings: tuple[SpotRuling, ...] = ()

    @classmethod
    def of(cls, game: Game) -> Self:
        """Rule on a game."""
        sight, agreement = game.step.sight, game.settings.agreement
        if sight.spot:
            spot = replace(sight.spot, shape=agreement.target(sight.spot.shape))
            return cls(game, None, spot, rule_spot(spot.mark, spot.shape, agreement.rules))
        return cls(game, case_of(game) if sight.has_game else None)


def case_of(game: Game) -> Case:
    """The game as ruled. Pending shots are taken off the board first, so nothing downstream can betray a landing."""
    step, sight, reading = game.step, game.step.sight, game.step.sight.reading
    shots = tuple(shot for shot in reading.shots if shot.id not in step.pending)
    # A doubtful dot with no mark may be waiting too, and would tell its landing by unsettling the outcome.
    maybe_shots = tuple(shot for shot in reading.maybe_shots if shot.mark.seen or sight.number == 1)
    shown = Pieces(reading.shapes + reading.maybe_shapes, shots + maybe_shots).ids
    corrections = step.corrections.renamed({name: name for name in shown})
    dropped = corrections.dropped
    targets = {shape.owner for shape in reading.shapes if shape.id not in dropped}
    calls = {
        shot.id: call
        for shot in shots
        if (call := step.corrections.calls.get(shot.id)) and shot.id not in dropped
        if call != "hit" or targets - {shot.by}
    }
    reading = replace(
        reading,
        shots=shots,
        maybe_shots=maybe_shots,
        added_ids=tuple(name for name in reading.added_ids if name in shown),
        doubts=reading.doubts + _not_seen_again(step.missing),
    )
    terms = Terms(game.settings.agreement, game.settings.names, replace(corrections, calls=calls))
    # Added points are checked once, when they are added, so that a kept game always opens.
    return rule(reading, terms, replace(sight.pointers.hints(), dots_px=(), shapes_px=()), game.source)


def with_settled_names(game: Game) -> Game:
    """The game with each name tied to A or B, since a pen's colour and a half's place may change between photos."""
    reading = game.step.sight.reading
    if not game.step.sight.has_game or reading.fold is None:
        return game
    unnamed, named = (name_players(reading, reading.fold, given).titles for given in ({}, game.settings.names))
    names = name_players(reading, reading.fold, game.settings.names).names
    settled = {player.lower(): names[player] for player in PLAYERS if named[player] != unnamed[player]}
    return replace(game, settings=replace(game.settings, names=settled))


def with_settled_rules(game: Game) -> Game:
    """The game under its board's rules if nobody chose any. They then hold, though a later photo hides the code."""
    agreement = with_board_rules(game.settings.agreement, game.step.sight.reading.code)
    return replace(game, settings=replace(game.settings, agreement=agreement))


def _not_seen_again(missing: tuple[str, ...]) -> tuple[Doubt, ...]:
    if not missing:
        return ()
    message = f"The photo before showed {listed(missing)}, and this one does not. Take it again, or undo it."
    return (Doubt(NOT_SEEN_AGAIN, message, ids=missing),)
