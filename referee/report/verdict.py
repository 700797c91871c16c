"""The verdict as Python callers get it. Its parts mirror the JSON, and every `_px` is (x, y) in the upright photo."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, is_dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, cast

from referee.common.errors import UsageError

if TYPE_CHECKING:
    from PIL.Image import Image

Json: TypeAlias = dict[str, Any]

SCHEMA = 1


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """The paper. It has no corners when its edges are out of the picture."""

    corners_px: tuple[tuple[float, float], ...] | None
    size_mm: tuple[float, float]
    number: int  # among the sheets in its photo, from 1, row by row


@dataclass(frozen=True, kw_only=True)
class BoardCode:
    """What the QR code on one of the referee's own printed boards says."""

    rules: str
    paper: str
    gave_rules: bool  # whether nobody chose rules, so that these were used


@dataclass(frozen=True, kw_only=True)
class Fold:
    """The fold, by its two ends."""

    line_px: tuple[tuple[float, float], ...]


@dataclass(frozen=True, kw_only=True)
class Player:
    """One side. A has the half that is higher in the photo, or the left one."""

    id: Literal["A", "B"]
    name: str
    pen: str | None
    shapes_left: int


@dataclass(frozen=True, kw_only=True)
class Shape:
    """A target. Its outline follows the middle of the pen line."""

    id: str
    owner: Literal["A", "B"]
    kind: str
    hit: bool
    outline_px: tuple[tuple[float, float], ...]


@dataclass(frozen=True, kw_only=True)
class Shot:
    """A dot, its mark and the ruling. The margin is measured to the `nearest` shape, and is positive inside it."""

    id: str
    by: Literal["A", "B"]
    dot_px: tuple[float, float]
    mark_px: tuple[float, float] | None
    mark_seen: bool
    ruling: Literal["hit", "miss", "void"]
    target: str | None
    nearest: str | None
    margin_mm: float | None
    p_hit: float
    contested: bool
    could_change_outcome: bool
    called: bool  # whether the ruling is the players' own


@dataclass(frozen=True, kw_only=True)
class Pending:
    """A dot that waits for a fold. It takes nothing, and its landing is not shown."""

    id: str
    by: Literal["A", "B"]
    dot_px: tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """How the game stands, and how surely."""

    state: Literal["in-progress", "won", "draw", "undetermined"]
    winner: Literal["A", "B"] | None
    certain: bool  # of the state and the winner
    score_certain: bool  # of the shapes drawn and left on each side
    final: bool  # whether it is certain, or would be but for the calls that the players left to the referee
    message: str
    p_right: float  # the chance that the state and the winner are right


@dataclass(frozen=True, kw_only=True)
class Answer:
    """A reply to the question."""

    label: str
    option: str  # what to add to `referee judge` to give it


@dataclass(frozen=True, kw_only=True)
class Question:
    """The one fact that would do most to settle the outcome. Where its answers are Yes and No, they come first."""

    code: str
    text: str
    ids: tuple[str, ...]  # the shapes, shots or maybes that it is about
    region_px: tuple[tuple[float, float], ...] | None  # the outline of the place that it is about
    answers: tuple[Answer, ...]


@dataclass(frozen=True, kw_only=True)
class Notice:
    """A warning. Programs should test the code, since the words may change."""

    code: str
    message: str
    ids: tuple[str, ...]  # the shapes and shots that it is about
    region_px: tuple[tuple[float, float], ...] | None  # the outline of the place that it is about
    unsettles: bool  # whether it keeps the outcome from being certain
    remedies: tuple[str, ...]  # the codes of what people can do about it


@dataclass(frozen=True, kw_only=True)
class Change:
    """A correction that people made."""

    code: str
    message: str
    id: str | None = None  # the shape or shot that they changed


@dataclass(frozen=True, kw_only=True)
class Coaching:
    """The coach's review of a finished game. Printed, it reads as `referee judge --coach` does."""

    findings: Mapping[Literal["A", "B"], tuple[str, ...]]  # what the coach says to each player
    withheld: str | None  # why there is no review
    text: str = field(repr=False)
    details: Mapping[str, Any] = field(repr=False)

    def __str__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        """The value of the `coach` key that `referee judge --coach --json` prints."""
        return dict(self.details)


@dataclass(frozen=True, kw_only=True, repr=False)
class Verdict:
    """All that the referee says about one sheet. Printed, it gives the result in a few lines."""

    source: str | None
    rules: str
    unseen: Literal["ask", "mirror", "miss"]
    extra_shot: bool
    sheet: Sheet
    fold: Fold
    players: tuple[Player, ...]
    shapes: tuple[Shape, ...]
    shots: tuple[Shot, ...]
    pending: tuple[Pending, ...]
    outcome: Outcome
    warnings: tuple[Notice, ...]
    changes: tuple[Change, ...]
    board_code: BoardCode | None
    touch: bool
    question: Question | None

    def __str__(self) -> str:
        return str(vars(self).get("_text", self.outcome.message))

    def __repr__(self) -> str:
        return f"<Verdict: {self.outcome.message}>"

    def to_dict(self) -> dict[str, Any]:
        """The object that `referee judge --json` prints."""
        return {"schema": SCHEMA, **plain(self)}

    def picture(self, *, details: bool = False) -> "Image":
        """The picture that `referee judge` saves, or with `details` that of `--details`.

        A photo that was given by its path is read again. Raises `UsageError` for a copy of a verdict.
        """
        return cast("Image", self._call("_draw", "a picture", details))

    def coach(self) -> Coaching:
        """The coach's review of each player's aim and shapes. Raises `UsageError` for a copy of a verdict."""
        return cast(Coaching, self._call("_coach", "a coach"))

    def _call(self, name: str, what: str, *given: object) -> object:
        if name not in vars(self):
            raise UsageError(f"Only the verdict that `referee.judge` gave has {what}. Judge the photo again.")
        return vars(self)[name](*given)

    def _repr_png_(self) -> bytes | None:
        """For notebooks."""
        return self.picture()._repr_png_() if "_draw" in vars(self) else None

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not callable(value)}


def with_reports(
    verdict: Verdict, text: str, draw: Callable[[bool], "Image"], coach: Callable[[], Coaching]
) -> Verdict:
    """Let a verdict word, draw and review itself. These are no fields, so they are not compared, nor in its JSON."""
    vars(verdict).update(_text=text, _draw=draw, _coach=coach)
    return verdict


def plain(value: Any) -> Any:
    """A part of a verdict as the dicts, lists and numbers of JSON."""
    if isinstance(value, tuple):
        is_outline = value and isinstance(value[0], tuple)  # most of a verdict, so worth a quicker way
        return list(map(list, value)) if is_outline else list(map(plain, value))
    if is_dataclass(value):
        return {name: plain(part) for name, part in vars(value).items() if name[0] != "_"}
    return value
