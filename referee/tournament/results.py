"""Whether each game of a pile counts, with what result, and if not, why."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

from referee.game.board import PLAYERS
from referee.game.wording import listed
from referee.report.failure import Failure
from referee.storage.records import Decision
from referee.tournament.entries import DoubtfulCall, Entry, Half, Play, Played
from referee.tournament.matching import same_sheets
from referee.tournament.seats import folded

Status: TypeAlias = Literal["counted", "set-apart", "left-out"]
Basis: TypeAlias = Literal["ruled", "entered", "accepted"]

BASIS_WORDS = {
    "entered": "The organiser entered this result.",
    "accepted": "The organiser accepted this game as it was played.",
}


@dataclass(frozen=True)
class Reason:
    """Why a game does not count."""

    code: str
    message: str


@dataclass(frozen=True)
class Contender:
    """A named player of one game. Their half is unknown if the photo was not read, or the name not placed."""

    name: str
    half: Half | None = None


@dataclass(frozen=True, eq=False)
class Result:
    """Where an entry stands in its pile."""

    entry: Entry
    status: Status
    players: tuple[Contender, ...]  # two, or none
    basis: Basis = "ruled"
    winner: int | None = None  # the index of a player; a counted game with none is a draw
    reasons: tuple[Reason, ...] = ()
    twins: tuple[Entry, ...] = ()  # the other photos that seem to show this sheet
    played: Played | None = None  # what its sheet gives, unless the organiser entered a result

    @property
    def pairing(self) -> str | None:
        """Who played: "Ana v Ben"."""
        return " v ".join(player.name for player in self.players) or None

    @property
    def headline(self) -> str:
        """The result that counts, or else the referee's verdict."""
        if self.status == "counted":
            return "A draw" if self.winner is None else f"{self.players[self.winner].name} wins"
        return self.entry.play.headline if self.entry.play else "No game" if self.entry.is_back else "No verdict"

    @property
    def doubt(self) -> str | None:
        """Why the result may be wrong, until the organiser has accepted it."""
        return self.played.doubt if self.played and self.basis == "ruled" else None

    @property
    def remarks(self) -> tuple[str, ...]:
        """Why it does not count, or else how it was decided, and all that people did to it."""
        entry, play = self.entry, self.entry.play
        said = [reason.message for reason in self.reasons]
        if self.status == "counted" and self.basis != "ruled":
            said.append(BASIS_WORDS[self.basis])
            found = f"{play.headline}. {play.caveat or ''}".strip() if play else "no verdict."
            said.append(f"The referee found: {found}")
        if self.status != "left-out" and self.played:
            said += filter(None, (self.played.note, self.doubt))
        if self.status == "counted" and self.twins:
            said.append(f"The organiser chose to use it, though it seems to show the same sheet as {_of(self.twins)}.")
        if entry.notes.distinct:
            said.append("The organiser said that it is a different game from any that looks like it.")
        if entry.copies:
            said.append(f"The same file is also there as {listed(entry.copies)}, and counts once.")
        return (*said, *(play.changes if play else ()))

    @property
    def rests_on_photo(self) -> bool:
        """Whether what the referee found still bears on the standings."""
        return self.status != "left-out" and self.basis != "entered"

    @property
    def warnings(self) -> tuple[str, ...]:
        """The referee's warnings, if the result rests on the photo."""
        play = self.entry.play
        found = play.warnings if play and self.rests_on_photo else ()
        return tuple(warning.message for warning in found)

    @property
    def open_calls(self) -> tuple[DoubtfulCall, ...]:
        """The calls that could still change its result."""
        return self.played.calls if self.played else ()


def settle(entries: Sequence[Entry]) -> tuple[Result, ...]:
    """The result of each entry."""
    twins = same_sheets(tuple(e.play.fingerprint if e.play and not e.notes.distinct else None for e in entries))
    return tuple(_result(entry, tuple(entries[i] for i in own)) for entry, own in zip(entries, twins, strict=True))


@lru_cache(maxsize=4096)  # a kept pile is settled again after every change
def _result(entry: Entry, twins: tuple[Entry, ...]) -> Result:
    players, notes = _players(entry), entry.notes
    if notes.use is False:
        return Result(
            entry, "left-out", players, reasons=(Reason("left-out", "The organiser left it out."),), twins=twins
        )
    if isinstance(entry.found, Failure) and entry.is_back and not notes.decision:
        return Result(entry, "left-out", (), reasons=(Reason(entry.found.code, entry.found.message),))
    if not notes.use and (chosen := [twin for twin in twins if twin.notes.use]):
        reason = Reason("same-sheet", f"The organiser chose {_of(chosen)} for this sheet.")
        return Result(entry, "left-out", players, reasons=(reason,), twins=twins)

    reasons = [Reason("roster", fault) for fault in notes.faults]
    if not notes.use and (rivals := [twin for twin in twins if twin.notes.use is None]):
        reasons.append(Reason("same-sheet", f"It seems to show the same sheet as {_of(rivals)}. Choose one to use."))
    if notes.use and (rivals := [twin for twin in twins if twin.notes.use]):
        message = f"It seems to show the same sheet as {_of(rivals)}, which is chosen too."
        reasons.append(Reason("same-sheet", f"{message} Choose only one, or say that it is a different game."))
    basis: Basis = "ruled" if not notes.decision else "accepted" if notes.decision.kind == "as-played" else "entered"
    winner, played = None, None
    if notes.decision and basis == "entered":
        winner = _entered_winner(entry.play, players, notes.decision)
        if not players:
            reasons.append(_unnamed(entry))
        elif notes.decision.kind == "won" and winner is None:
            message = f'The result names "{notes.decision.winner or notes.decision.half}", who is not known to be'
            reasons.append(Reason("roster", f"{message} {players[0].name} or {players[1].name}."))
    elif isinstance(entry.found, Failure):
        reasons.append(Reason("no-verdict", entry.found.message))
    else:
        played = entry.found.result()
        winner = PLAYERS.index(played.winner) if played.winner else None
        if entry.found.outcome.reason == "no-shapes":
            reasons.append(Reason("undetermined", entry.found.explanation))
        if not players or not players[0].half:
            reasons.append(_unnamed(entry))
    if len({folded(player.name) for player in players}) == 1:
        reasons.append(Reason("names", f"Both players are called {players[0].name}."))
    return Result(entry, "set-apart" if reasons else "counted", players, basis, winner, tuple(reasons), twins, played)


def _players(entry: Entry) -> tuple[Contender, ...]:
    halves = [entry.play.halves[player] for player in PLAYERS] if entry.play else []
    if len(named := [Contender(half.name, half) for half in halves if half.name]) == 2:
        return tuple(named)
    seats = entry.notes.seats
    return tuple(Contender(seat.name) for seat in seats) if len(seats) == 2 and all(s.name for s in seats) else ()


def _entered_winner(play: Play | None, players: Sequence[Contender], decision: Decision) -> int | None:
    names, typed = [folded(player.name) for player in players], folded(decision.winner or "")
    if typed in names:
        return names.index(typed)
    if decision.loser and folded(decision.loser) in names:
        return 1 - names.index(folded(decision.loser))
    if not play or not players or not players[0].half:
        return None
    sides = [(player.lower(), play.halves[player].place, play.halves[player].pen) for player in PLAYERS]
    fits = [index for index, player in enumerate(PLAYERS) if player == decision.half or typed in sides[index]]
    return fits[0] if len(fits) == 1 else None


def _unnamed(entry: Entry) -> Reason:
    play, seats = entry.play, [seat for seat in entry.notes.seats if seat.name]
    placed = [half.name for half in play.halves.values() if half.name] if play else []
    lost = [f"{seat.name} ({seat.side})" if seat.side else seat.name for seat in seats if seat.name not in placed]
    if not play or not lost:
        return Reason("names", "Only one player is named." if placed or seats else "The players are not named.")
    halves = listed([f"{half.place} ({half.pen})" if half.pen else half.place for half in play.halves.values()])
    return Reason("names", f"It is not known which half {listed(lost, 'or')} had. The halves are {halves}.")


def _of(entries: Sequence[Entry]) -> str:
    labels = [entry.label for entry in entries]
    return listed(labels if len(labels) <= 3 else [*labels[:2], f"{len(labels) - 2} others"])
