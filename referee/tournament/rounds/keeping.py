"""The changes to kept tournaments. Each is made whole or not at all, and once, and goes into the record."""

import math
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import get_args

from referee.common.errors import NotFoundError, StaleError, UsageError
from referee.common.printable import printable
from referee.game.board import PLAYERS, opponent
from referee.game.printed import COUNTS, PAPERS_MM
from referee.game.rules import FOLD_TO_FIRE, RULE_SETS
from referee.game.wording import counted
from referee.service.arguments import choose
from referee.service.library import with_settings
from referee.storage.expiry import renew
from referee.storage.preconditions import UNCONDITIONAL, Preconditions
from referee.storage.records import KeptPile, PileSheet, now
from referee.storage.tournaments import Change, Credit, Entrant, System, Tournament
from referee.tournament.matching import same_sheets
from referee.tournament.notes import typed
from referee.tournament.piles import Piles
from referee.tournament.rounds.class_list import told_apart
from referee.tournament.rounds.edits import EDITS, Request, fixture_at, whole_number, with_options
from referee.tournament.rounds.fixtures import half_of_a
from referee.tournament.rounds.state import NO_SUCH_TOURNAMENT, State
from referee.tournament.seats import folded

USUAL_TITLE, USUAL_SHAPES = "Tournament", 4
TRIES = 20  # at a change while sheets keep arriving


def names_by_half(credit: Credit, names: tuple[str, str]) -> dict[str, str]:
    """Put a match's names on a credited sheet's halves, as a game's settings hold them."""
    return {credit.half_of_a: names[0], opponent(credit.half_of_a): names[1]} if credit.half_of_a else {}


class Tournaments:
    """The piles that are tournaments. Its methods block, and raise a `RefereeError`."""

    def __init__(self, piles: Piles) -> None:
        self.piles = piles

    def every(self, owner: str | None) -> list[KeptPile]:
        """List the tournaments, the newest first."""
        return [each.pile for each in self.piles.records.every(owner) if each.pile.tournament]

    def of_season(self, owner: str | None, season: str) -> list[KeptPile]:
        """List the events of a season, the first first."""
        events = reversed(self.every(owner))
        return [pile for pile in events if folded(State(pile).tournament.season or "") == folded(season)]

    def state(self, pile_id: str, owner: str | None) -> State:
        """Score a tournament as it stands."""
        scored = self.piles.score(pile_id, owner)
        if scored.kept.tournament is None:
            raise NotFoundError(NO_SUCH_TOURNAMENT)
        return State(scored.kept, scored.revision, scored.rows, scored.pile.alerts)

    def token(self, pile: KeptPile, use: str) -> str:
        """Give the secret of one of `LINKS`."""
        tournament = State(pile).tournament
        renewed = [count] if (count := tournament.renewals.get(use)) else []
        return f"{pile.id}-{tournament.drawn('link', use, *renewed)[:32]}"

    def opened_by(self, token: str, use: str) -> KeptPile | None:
        """The tournament that a link is of, if any."""
        with suppress(NotFoundError):
            pile = self.piles.records.load(printable(token).partition("-")[0], None)
            if secrets.compare_digest(self.token(pile, use).encode(), printable(token).encode()):
                return pile
        return None

    def start(
        self, owner: str, by: str, names: Sequence[str], asked: Request, conditions: Preconditions = UNCONDITIONAL
    ) -> KeptPile:
        """Keep a new one. `asked` may hold its `title`, `system`, `shapes`, `rules` and `paper`, and its options.

        With no names, it has the players of its season's latest event.
        """
        events = self.of_season(owner, season) if (season := typed(asked.get("season") or "", "season's name")) else []
        names = names or [name for pile in events[-1:] for name in State(pile).players.values()]
        if len(entrants := tuple(map(Entrant, told_apart(names)))) < 2:
            raise UsageError("A tournament needs two players or more. Give one name a line.")
        if (shapes := asked.get("shapes", USUAL_SHAPES)) != 0 or type(shapes) is not int:
            whole_number(shapes, COUNTS[0], COUNTS[-1], "The shapes a side, unless 0 for drawing your own,")
        system = choose(asked.get("system", "swiss"), get_args(System), "The system")
        paper = choose(asked.get("paper", "a4"), PAPERS_MM, "Paper")
        rounds = math.ceil(math.log2(len(entrants))) if system == "swiss" else 0
        rules = choose(asked.get("rules") or FOLD_TO_FIRE.name, RULE_SETS, "The rules")
        tournament = with_options(Tournament(secrets.token_hex(16), system, entrants, rounds, shapes, paper), asked)
        title = typed(asked.get("title", ""), "title") or USUAL_TITLE
        pile = KeptPile(conditions.new_id(), owner, title, now(), {"rules": rules})
        with self.piles.changing() as db:
            for earlier in events:  # so that a public server keeps a season for as long as it is played
                renew(db, earlier.id)
            if conditions.use(db):
                self._save(pile, tournament, by, f"Started with {counted(len(entrants), 'player')}.")
            return self.piles.records.load(pile.id, owner)

    def change(
        self, pile_id: str, owner: str | None, by: str, request: Request, conditions: Preconditions = UNCONDITIONAL
    ) -> State:
        """Make the edit of the request's `kind`, or `credit` a sheet, or `accept` some."""
        on_sheets: dict[str, Callable[[State, Request], str]] = {"credit": self._credit, "accept": self._accept}
        for _ in range(TRIES):
            state = self.state(pile_id, owner)  # games are ruled outside any transaction
            kind = choose(request.get("kind", ""), [*EDITS, *on_sheets], "The kind of change")
            with self.piles.changing() as db:
                if self.piles.records.revision(pile_id) != state.revision:
                    continue
                if conditions.use(db):
                    conditions.require_seen(state.pile.changed_in, "This tournament")
                    if kind in on_sheets:
                        self._save(state.pile, state.tournament, by, on_sheets[kind](state, request))
                    else:
                        changed, words = EDITS[kind](state, request)
                        self._rename_games(state, self._save(state.pile, changed, by, words))
            return self.state(pile_id, owner)
        raise StaleError("This tournament")

    def remove(self, pile_id: str, owner: str | None, by: str, sheet_id: str) -> None:
        """Move a sheet to the bin."""
        with self.piles.changing():
            state, (sheet, _) = (
                State(self.piles.records.load(pile_id, owner)),
                self.piles.records.sheet(pile_id, sheet_id),
            )
            self._save(state.pile, state.tournament, by, f"Moved {sheet.label} to the bin.")
            self.piles.remove_sheet(pile_id, owner, sheet_id)

    def _save(self, pile: KeptPile, tournament: Tournament, by: str, words: str) -> KeptPile:
        tournament = replace(tournament, changes=(*tournament.changes, Change(now(), by, words)))
        revision = self.piles.records.revision(pile.id) + 1 if pile.tournament else 0
        pile = replace(pile, tournament=tournament, changed_in=revision)
        self.piles.records.save(pile)
        return pile

    def _credit(self, state: State, request: Request) -> str:
        fixture, records = fixture_at(state, request), self.piles.records
        sheet, _ = records.sheet(state.pile.id, str(request.get("sheet")))
        if (half := request.get("half")) not in PLAYERS:
            raise UsageError(f"Say which half {fixture.names[0]} had.")
        rows = [row for row in state.rows if row.entry.play]
        if sheet.id not in (ids := [row.sheet.id for row in rows]):
            raise UsageError("That photo shows no game. Take it again, or enter the result.")
        twins = same_sheets(tuple(row.entry.play and row.entry.play.fingerprint for row in rows))[ids.index(sheet.id)]
        for other in filter(None, (state.fixtures.get(rows[twin].sheet.credit.code or "") for twin in twins)):
            if other.code != fixture.code:
                raise UsageError(f"Another photo of that sheet counts already. {other.title}.")
        self._put(state.pile.id, replace(sheet, credit=Credit(fixture.code, half)), fixture.names)
        was = state.fixtures.get(sheet.credit.code or "", fixture)
        moved = f", in place of round {was.round}, table {was.table}" * (was is not fixture)
        return f"{fixture.title}. Credited {sheet.label} to it{moved}."

    def _accept(self, state: State, request: Request) -> str:
        """Those `sheets` that were seen to be in doubt, or all."""
        seen = request.get("sheets")
        fixtures = [each for each in state.doubtful if not isinstance(seen, list) or each.rows[0].sheet.id in seen]
        for row in (row for each in fixtures for row in each.rows):
            self.piles.records.put(state.pile.id, replace(row.sheet, credit=replace(row.sheet.credit, accepted=True)))
        return f"Accepted {counted(len(fixtures), 'doubtful result')} as ruled."

    def _rename_games(self, before: State, pile: KeptPile) -> None:
        if [each.name for each in before.tournament.entrants] != [e.name for e in State(pile).tournament.entrants]:
            for code, fixture in State(pile, rows=before.rows).fixtures.items():
                for row in fixture.rows if fixture.names != before.fixtures[code].names else ():
                    credit = replace(row.sheet.credit, half_of_a=half_of_a(row, before.fixtures[code].names))
                    self._put(pile.id, replace(row.sheet, credit=credit), fixture.names)

    def _put(self, pile_id: str, sheet: PileSheet, names: tuple[str, str]) -> None:
        library = self.piles.library
        self.piles.records.put(pile_id, sheet)
        with suppress(NotFoundError):
            library.save(
                with_settings(library.games.load(sheet.id, None), {"names": names_by_half(sheet.credit, names)})
            )
