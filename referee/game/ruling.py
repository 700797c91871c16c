"""The ruling of each shot, with its doubt."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

import numpy as np

from referee.game.board import Board, Player, Shot, opponent
from referee.game.crossings import Contact, hit_ratios, weigh_crossings
from referee.game.margin import Contacts
from referee.game.rules import Agreement
from referee.game.zones import void_shots

Call: TypeAlias = Literal["hit", "miss", "void"]
Question: TypeAlias = Literal["where", "who", "whether"]  # the mark lies; fired; it is a shot at all

REAL_DOUBT = 0.02  # a rival account of a shot that is less likely than this is not worth a player's time
IDLE_DOUBT = 0.15  # the same for doubt over who fired, or whether anyone did, when no shape hangs on it
RIVAL_MM = 1.0  # a second shape this little farther from a mark than the nearest is measured too


@dataclass(frozen=True)
class Effect:
    """What a shot does to the game."""

    by: Player | None  # None if it is no shot
    target: str | None = None


Chances: TypeAlias = Mapping[Effect, float]  # all that one shot may have done


@dataclass(frozen=True)
class Ruling:
    """The referee's word on one shot."""

    shot: Shot
    call: Call
    nearest: str | None  # the shape that the margin is measured to; None if the opponent has none
    margin_mm: float | None
    p_hit: float
    chances: Chances = field(compare=False)
    questions: tuple[Question, ...] = ()  # what the photo leaves in real doubt
    rivals: tuple[Effect, ...] = ()  # what else the shot may have done
    could_change_outcome: bool = False
    overruled: Call | None = None  # the referee's own call, if people made this one

    @property
    def target(self) -> str | None:
        """The shape hit."""
        return self.nearest if self.call == "hit" else None

    @property
    def effect(self) -> Effect:
        """What the shot does as ruled."""
        return Effect(self.shot.by, self.target)

    @property
    def contested(self) -> bool:
        """Whether the photo leaves real doubt."""
        return bool(self.questions)

    def decisive(self) -> "Ruling":
        """The ruling of a shot that the outcome hangs on, which is contested however idle its doubt would be."""
        return replace(self, could_change_outcome=True, questions=_questions(self.shot, self.rivals) or ("where",))

    def called(self, call: Call) -> "Ruling":
        """The ruling once people have had the last word."""
        sure = {Effect(self.shot.by, self.nearest if call == "hit" else None): 1.0}
        return Ruling(self.shot, call, self.nearest, self.margin_mm, float(call == "hit"), sure, overruled=self.call)


def hit_is_in_doubt(p_hit: float) -> bool:
    """Whether a chance of a hit is far enough from both 0 and 1 to be worth saying."""
    return REAL_DOUBT < p_hit < 1 - REAL_DOUBT


class Aims:
    """Shots set beside the shapes that they came nearest to, ready to be ruled under any agreement."""

    def __init__(self, board: Board, shots: tuple[Shot, ...]) -> None:
        self.shots = shots
        # Each shot that the other player may have fired appears again, with dot and mark changed round.
        turned = [index for index, shot in enumerate(shots) if shot.p_by < 1]
        self._turned = {index: len(shots) + place for place, index in enumerate(turned)}
        self._accounts = shots + tuple(_turned_round(shots[index]) for index in turned)
        self._records = hit_ratios(board.shapes, is_followed=board.ordered)
        self._void = void_shots(board, self._accounts)

        contacts = Contacts.of([shot.mark for shot in self._accounts], board.shapes)
        shooters = np.array([shot.by for shot in self._accounts], "U1")
        marks, shapes = contacts.nearest(shooters[:, None] != np.array([s.owner for s in board.shapes], "U1"), RIVAL_MM)
        self._contacts = contacts.select(marks, shapes)
        self._pairs = [(mark, board.shapes[shape].id) for mark, shape in zip(marks.tolist(), shapes, strict=True)]

    def rulings(self, agreement: Agreement) -> tuple[Ruling, ...]:
        """The ruling of every shot."""
        margins: list[list[Contact]] = [[] for _ in self._accounts]
        measured = self._contacts.margins_mm(agreement.rules)
        for (index, shape_id), *contact in zip(self._pairs, measured, self._contacts.chances(measured), strict=True):
            margins[index].append((float(contact[0]), shape_id, contact[1]))
        if self._records:
            counted = [index for index in range(len(self.shots)) if self._counts(index, agreement)]
            weigh_crossings({index: margins[index] for index in counted}, self.shots, self._records)
        for found in margins:
            found.sort(reverse=True)
        return tuple(self._ruling(index, margins, agreement) for index in range(len(self.shots)))

    def effects(self, agreement: Agreement) -> list[Effect]:
        """What each shot does, without the cost of measuring margins."""
        hits = self._contacts.hits(agreement.rules)
        targets = {index: shape_id for (index, shape_id), hit in zip(self._pairs, hits, strict=True) if hit}
        return [
            Effect(shot.by, targets.get(index) if self._counts(index, agreement) else None)
            for index, shot in enumerate(self.shots)
        ]

    def _counts(self, index: int, agreement: Agreement) -> bool:
        return not self._void[index] and (self._accounts[index].mark.seen or agreement.unseen != "miss")

    def _chances(self, index: int, margins: Sequence[Contact], agreement: Agreement) -> Iterator[tuple[Effect, float]]:
        """What one account of a shot may have done, and the chance of each if that account is true."""
        shot, left = self._accounts[index], 1.0
        if self._counts(index, agreement):
            chances = [chance for _, _, chance in margins]
            p_hit, total = max(chances, default=0.0), sum(chances)
            for _, shape_id, chance in margins:
                if chance > 0:
                    yield Effect(shot.by, shape_id), p_hit * chance / total
            left -= p_hit
        yield Effect(shot.by), left

    def _ruling(self, index: int, margins: list[list[Contact]], agreement: Agreement) -> Ruling:
        shot = self.shots[index]
        own = dict(self._chances(index, margins[index], agreement))
        chances: dict[Effect, float] = defaultdict(float, {Effect(None): 1 - shot.p_real})
        for effect, chance in own.items():
            chances[effect] += shot.p_real * shot.p_by * chance
        if (other := self._turned.get(index)) is not None:
            for effect, chance in self._chances(other, margins[other], agreement):
                chances[effect] += shot.p_real * (1 - shot.p_by) * chance

        margin, nearest = margins[index][0][:2] if margins[index] else (None, None)
        hit = margin is not None and margin > 0 and self._counts(index, agreement)
        call: Call = "void" if self._void[index] else "hit" if hit else "miss"
        p_hit = min(1.0, sum(chance for effect, chance in chances.items() if effect.target))
        ruling = Ruling(shot, call, nearest, margin, p_hit, dict(chances))
        rivals = _rivals(ruling, chances)
        if not rivals:
            return ruling
        serious = [rival for rival in rivals if rival.target != ruling.target or chances[rival] > IDLE_DOUBT]
        return replace(ruling, rivals=rivals, questions=_questions(shot, serious))


def _questions(shot: Shot, rivals: Sequence[Effect]) -> tuple[Question, ...]:
    """What must be in doubt for a shot to have these other effects."""
    asked: dict[Player | None, Question] = {shot.by: "where", opponent(shot.by): "who", None: "whether"}
    return tuple(question for by, question in asked.items() if any(rival.by == by for rival in rivals))


def _rivals(ruling: Ruling, chances: dict[Effect, float]) -> tuple[Effect, ...]:
    """The effects other than the ruled one that are likely enough to matter."""
    ruled = ruling.effect
    rivals = [effect for effect, chance in chances.items() if chance > REAL_DOUBT and effect != ruled]
    if hit_is_in_doubt(ruling.p_hit):  # it may be so through several small doubts together
        contrary = [effect for effect in chances if bool(effect.target) != bool(ruled.target)]
        rivals.append(max(contrary, key=chances.__getitem__))
    return tuple(dict.fromkeys(rivals))


def _turned_round(shot: Shot) -> Shot:
    return replace(shot, by=opponent(shot.by), dot=shot.mark, mark=shot.dot)
