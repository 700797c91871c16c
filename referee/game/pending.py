"""Dots that may not have been fired yet. Nothing that is said of one may depend on where it would land."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from referee.game.board import Blot, Board, Player, Shot
from referee.game.corrections import Corrections
from referee.game.rules import Agreement
from referee.game.ruling import Effect, Ruling
from referee.game.state import GameState, shot_lead

MARKS_SHOW = 0.75  # a pen leaves marks if this share of its other dots have one
PLAIN_HIT = 0.9  # a game that is over only by a less likely hit may still be going on


@dataclass(frozen=True)
class Pending:
    """A dot that waits for a fold."""

    id: str
    by: Player
    dot: Blot
    is_known: bool  # whether it is known not to have been folded, so that there is nothing to ask


def pending_shots(board: Board, accounts: Mapping[Agreement, Sequence[Ruling]], said: Corrections) -> list[Shot]:
    """The shots that people have not folded for, or else each that could be the last dot of a game that is not over.

    `accounts` has the rulings of the board's shots under each likely agreement.
    """
    (likeliest, ruled), *_ = accounts.items()
    if said.unfolded or likeliest.unseen != "ask":
        return [shot for shot in board.shots if shot.id in said.unfolded]
    vouched = {*said.folded, *said.calls, *(set(board.added_ids) - set(said.kept))}
    unmarked = [r.shot for r in ruled if not r.shot.mark.seen and r.call != "void" and r.shot.id not in vouched]

    def could_be_last(shot: Shot, agreement: Agreement) -> bool:
        others = [ruling for ruling in accounts[agreement] if ruling.shot is not shot]
        effects = [r.effect if r.p_hit > PLAIN_HIT and r.shot not in unmarked else Effect(r.shot.by) for r in others]
        before = GameState(board.shapes, effects, agreement)
        shown = [ruling.shot.mark.seen for ruling in others if ruling.shot.by == shot.by]
        was_answered = before.lead * shot_lead(shot.by) < -1 and not agreement.extra_shot
        return before.outcome.state == "in-progress" and not was_answered and sum(shown) >= MARKS_SHOW * len(shown)

    return [shot for shot in unmarked if any(could_be_last(shot, agreement) for agreement in accounts)]
