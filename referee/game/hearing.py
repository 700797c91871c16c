"""A board with its shots ruled under each likely rule set, and its pending dots set apart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from referee.game.beliefs import likely_games
from referee.game.board import Board, Shot
from referee.game.corrections import Corrections
from referee.game.kinds import Kind, kind_of_shape
from referee.game.likely import LikelyGames
from referee.game.pending import pending_shots
from referee.game.rules import FOLD_TO_FIRE, Agreement
from referee.game.ruling import Aims, Ruling
from referee.game.state import GameState
from referee.game.which_rules import likely_rules

RIVAL = 0.1  # a dot waits if it does by rules that are so likely
UNFOLDED = 0.5  # the share of pending dots that do wait for a fold


@dataclass(frozen=True, eq=False)
class Hearing:
    """The rulings, before any doubt of the whole game is weighed."""

    drawn: Board  # with its shapes as they were drawn
    board: Board
    kinds: Mapping[str, Kind]
    accounts: Mapping[Agreement, tuple[float, Sequence[Ruling]]]  # of the listed shots, and then of the maybes
    state: GameState
    waiting: Sequence[Shot]  # the pending dots
    blind: Sequence[Shot]  # what may have been fired, but whose landing must play no part
    said: Corrections

    @classmethod
    def of(cls, as_read: Board, agreement: Agreement, said: Corrections) -> "Hearing":
        """Raises `UsageError` for a correction that does not fit the board."""
        drawn, agreement = said.applied(as_read), said.chosen(agreement)
        kinds = {shape.id: kind_of_shape(shape) for shape in drawn.shapes}
        shapes, maybes = (tuple(map(agreement.target, group)) for group in (drawn.shapes, drawn.maybe_shapes))
        board = replace(drawn, shapes=shapes, maybe_shapes=maybes)
        aims = Aims(board, board.shots + board.maybe_shots)
        likeliest, *_ = agreements = likely_rules(board, kinds, aims, agreement)

        def heard(board: Board, aims: Aims, waiting: Sequence[Shot] = (), blind: Sequence[Shot] = ()) -> Hearing:
            accounts = {
                each: (chance, _calls_under(each, likeliest, said).with_calls(aims.rulings(each)))
                for each, chance in agreements.items()
            }
            effects = [ruling.effect for ruling in accounts[likeliest][1][: len(board.shots)]]
            state = GameState(shapes, effects, likeliest, board.ordered, said.finished)
            return cls(drawn, board, kinds, accounts, state, waiting, blind, said)

        whole = heard(board, aims)
        likely = {each: own[: len(board.shots)] for each, (chance, own) in whole.accounts.items() if chance > RIVAL}
        waiting = pending_shots(board, likely, said)
        goes_on = agreement.unseen == "ask" and (waiting or whole.state.outcome.state == "in-progress")
        unmarked = [shot for shot in board.maybe_shots if goes_on and not shot.mark.seen]
        if not waiting and not unmarked:
            return whole
        shots = tuple(shot for shot in board.shots if shot not in waiting)
        board = replace(board, shots=shots, maybe_shots=tuple(s for s in board.maybe_shots if s not in unmarked))
        unasked = [replace(shot, p_real=shot.p_real * (1 - UNFOLDED)) for shot in waiting if not said.unfolded]
        return heard(board, Aims(board, board.shots + board.maybe_shots), waiting, [*unmarked, *unasked])

    @property
    def rulings(self) -> Sequence[Ruling]:
        """Those of the listed shots, under the likeliest agreement."""
        return self.accounts[self.state.agreement][1][: len(self.board.shots)]

    def likely(self, decided: Sequence[str] = ()) -> tuple[LikelyGames, list[Shot]]:
        """The likely games if the `decided` shots are as ruled, and the shots in them but for pending dots."""
        # No shot after the end counts.
        ended, listed = self.state.at_the_end, len(self.board.shots)

        def counted(rulings: Sequence[Ruling]) -> list[Ruling]:
            calls = {ruling.shot.id: ruling.call for ruling in self.rulings if ruling.shot.id in decided}
            own = (r.called(calls[r.shot.id]) if r.shot.id in calls else r for r in rulings[: len(ended.effects)])
            return [*own, *(ruling for ruling in rulings[listed:] if ruling.shot.id not in decided)]

        accounts = {each: (chance, counted(rulings)) for each, (chance, rulings) in self.accounts.items()}
        shots = [ruling.shot for ruling in accounts[ended.agreement][1]]
        shots += [shot for shot in self.blind if shot.id not in [dot.id for dot in self.waiting]]
        return likely_games(self.board, ended, accounts, self.blind, self.said, is_waiting=bool(self.waiting)), shots


def _calls_under(agreement: Agreement, likeliest: Agreement, said: Corrections) -> Corrections:
    """People call a shot by the rules that they are shown. A strict hit is a hit by any, and a lenient miss a miss."""
    if agreement == likeliest:
        return said
    unproven = "hit" if likeliest.rules == FOLD_TO_FIRE else "miss"
    return replace(said, calls={name: call for name, call in said.calls.items() if call != unproven})
