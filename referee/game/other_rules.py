"""Warnings for players who may not know which game they learned."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from referee.game.board import Board, Doubt, Player, remark
from referee.game.kinds import Kind
from referee.game.outcome import Outcome
from referee.game.rules import FOLD_TO_FIRE, FOLDSHOT, RULE_SETS, Agreement, RuleSet
from referee.game.ruling import Aims, Effect, Ruling
from referee.game.setup import is_tilted, unlike_the_rest
from referee.game.state import GameState
from referee.game.wording import Titles, listed

OTHER_RULES = "other-rules"
FEWEST_ALIKE = 8  # Foldshot is played with many shapes, and a few of one kind are common in any game


def other_winners(
    board: Board, aims: Aims, rulings: Sequence[Ruling], outcome: Outcome, agreement: Agreement, titles: Titles
) -> Iterator[Doubt]:
    """Each agreement that gives the game to a player who has not won it. People's own calls hold under all."""

    def effects(other: Agreement) -> list[Effect]:
        return [r.effect if r.overruled else e for r, e in zip(rulings, aims.effects(other), strict=True)]

    def ruled_otherwise(*others: Agreement) -> list[str]:
        rows = zip(rulings, *map(effects, others), strict=True)
        return [r.shot.id for r, *rivals in rows if any(bool(e.target) != bool(r.target) for e in rivals)]

    def other_winner(other: Agreement) -> Player | None:
        winner = GameState(board.shapes, effects(other), other, board.ordered).outcome.winner
        return None if winner == outcome.winner else winner

    by_winner = defaultdict(list)
    for rules in RULE_SETS.values():
        if rules != agreement.rules and (winner := other_winner(replace(agreement, rules=rules))):
            by_winner[winner].append(rules)
    for player, rule_sets in by_winner.items():
        names = listed([rules.title for rules in rule_sets], "or")
        ids = ruled_otherwise(*(replace(agreement, rules=rules) for rules in rule_sets))
        yield remark(OTHER_RULES, f"Under {names} rules {titles[player]} would win.", *ids, remedies=("rules",))
    if all(shot.mark.seen for shot in board.shots):
        return
    if agreement.unseen == "mirror":
        other, premise = replace(agreement, unseen="miss"), "If a mark that does not show were a miss"
    else:
        other, premise = replace(agreement, unseen="mirror"), "If unseen marks were ruled where the fold puts them"
    if winner := other_winner(other):
        message = f"{premise}, {titles[winner]} would win."
        yield remark("unseen-decides", message, *ruled_otherwise(other), remedies=("unseen",))


def other_set_up(board: Board, kinds: Mapping[str, Kind], rules: RuleSet, pens: int) -> Iterator[Doubt]:
    """A sheet that has every sign of another rule set. `pens` is the number of colours, or 0 if it is not known."""
    families = {kind.family for kind in kinds.values()}
    if not rules.uniform_shapes and pens == 1 and len(board.shapes) >= FEWEST_ALIKE:
        if len(families) == 1 and None not in families and not (is_tilted(board) or unlike_the_rest(board, kinds)):
            yield _looks_like(FOLDSHOT, "one pen, a level fold, and shapes that are all alike")
    elif rules.uniform_shapes and pens == 2 and (is_tilted(board) or len(families - {None}) > 1):
        yield _looks_like(FOLD_TO_FIRE, f"two pens, and {'a tilted fold' if is_tilted(board) else 'varied shapes'}")


def _looks_like(rules: RuleSet, signs: str) -> Doubt:
    return remark(OTHER_RULES, f"This looks like a game of {rules.title}: it has {signs}.", remedies=("rules",))
