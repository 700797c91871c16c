"""A reading joined with the judgement of it: all that a report needs, apart from the photo."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from referee.game.board import Blot, Doubt, Shape, is_maybe, remark
from referee.game.corrections import Corrections
from referee.game.judgement import Judgement
from referee.game.options import GameOptions
from referee.game.printed import PAPER_TITLES
from referee.game.rules import RULE_SETS
from referee.game.ruling import Ruling
from referee.game.wording import counted, listed
from referee.photo import Photo
from referee.photo.reading import Hints, Reading
from referee.photo.sheetmap import SheetMap
from referee.report.names import Names
from referee.report.verdict import Change

AS_A_NOUN = {"hit": "a hit", "miss": "a miss", "void": "void"}
SAME_PAPER_MM = 5.0  # a scan is cropped no better than this, and A4 and Letter are 19 mm apart


@dataclass(frozen=True, eq=False)
class Analysis:
    """One game, read and ruled."""

    source: str | None
    reading: Reading
    hints: Hints
    options: GameOptions
    players: Names
    judgement: Judgement

    @property
    def warnings(self) -> tuple[Doubt, ...]:
        """Every warning, those about the photo first."""
        return (*self.judgement.warnings, *self.players.warnings, *_unlike_board(self))

    @property
    def ordered(self) -> bool:
        """Whether the shots stand in the order of their firing."""
        return self.reading.ordered

    def close_up(self, photo: Photo, ruling: Ruling) -> tuple[Photo, SheetMap, Blot, Shape | None]:
        """The photo that shows a ruling best and its map, then the blot and the shape that the ruling is about."""
        shot, sheet_map = ruling.shot, self.reading.sheet_map
        if ruling.call == "void":
            return photo, sheet_map, shot.dot, None
        for view in self.reading.closer:
            if shot.id in view.shot_ids:
                photo, sheet_map = self.hints.closer[view.index], view.sheet_map
        nearest = next((shape for shape in self.judgement.board.shapes if shape.id == ruling.nearest), None)
        return photo, sheet_map, shot.mark, nearest

    @property
    def changes(self) -> tuple[Change, ...]:
        """What people changed."""
        return tuple(_changes(self))


def _unlike_board(analysis: Analysis) -> Iterator[Doubt]:
    """A warning for each choice that goes against a printed board's code."""
    code, rules = analysis.reading.code, analysis.options.agreement.rules
    if code and code.rules != rules.name:
        printed = f"This board was printed for {RULE_SETS[code.rules].title}"
        yield remark("rules-unlike-board", f"{printed}, but {rules.title} rules were chosen, and were used.")
    if code and math.dist(sorted(analysis.reading.size_mm), code.paper_mm) > SAME_PAPER_MM:
        printed = f"This board was made for {PAPER_TITLES[code.paper]} paper"
        size = "{:.0f} by {:.0f} mm".format(*sorted(analysis.reading.size_mm))
        yield remark("paper-unlike-board", f"{printed}, but it was measured as {size}.")


def _changes(analysis: Analysis) -> Iterator[Change]:
    for ruling in analysis.judgement.rulings:
        if ruling.overruled:
            own = "the referee agrees" if ruling.overruled == ruling.call else None
            own = own or f"the referee had ruled it {AS_A_NOUN[ruling.overruled]}"
            message = f"Shot {ruling.shot.id} was called {AS_A_NOUN[ruling.call]}; {own}."
            yield Change(code="call", message=message, id=ruling.shot.id)
    yield from _changed_pieces(analysis.reading, analysis.options.corrections)
    yield from _answers(analysis)
    if analysis.hints.shapes_each:
        yield Change(code="shapes", message=f"Each side drew {counted(analysis.hints.shapes_each, 'shape')}.")
    if analysis.options.corrections.unequal:
        yield Change(code="unequal", message="The sides drew different numbers of shapes.")
    if analysis.hints.corners_px:
        yield Change(code="corners", message="The sheet's corners were given by hand.")
    if analysis.hints.fold_px:
        yield Change(code="fold", message="The fold was given by hand.")
    for view in analysis.reading.closer:
        if view.shot_ids:
            yield Change(code="closer", message=f"A closer photo was used for {listed(view.shot_ids)}.")


def _answers(analysis: Analysis) -> Iterator[Change]:
    said, judgement = analysis.options.corrections, analysis.judgement
    for name in (shot.id for shot in judgement.board.shots + judgement.board.maybe_shots if shot.id in said.decided):
        ink = "a doubtful mark" if is_maybe(name) else f"shot {name}"
        yield Change(code="decide", message=f"The players let the referee decide {ink}.", id=name)
    for name in said.folded:
        yield Change(code="folded", message=f"The sheet was folded for {name}.", id=name)
    if judgement.outcome.reason == "finished-first" and said.finished:
        yield Change(code="finished", message=f"{analysis.players.titles[said.finished]} finished first.")
    if said.rules and analysis.options.agreement.rules_from == "sheet":
        yield Change(code="rules", message=f"The players play by {judgement.agreement.rules.title} rules.")


def _changed_pieces(reading: Reading, corrections: Corrections) -> Iterator[Change]:
    nouns = {shape.id: "Shape" for shape in reading.shapes} | {shot.id: "Shot" for shot in reading.shots}
    maybes = {shape.id: "shape" for shape in reading.maybe_shapes} | {shot.id: "shot" for shot in reading.maybe_shots}
    for name in corrections.dropped:
        done = f"{nouns[name]} {name} was dropped" if name in nouns else f"A possible {maybes[name]} was dismissed"
        yield Change(code="drop", message=f"{done}.", id=name)
    for name in reading.added_ids:
        yield Change(code=f"add-{nouns[name].lower()}", message=f"{nouns[name]} {name} was added.", id=name)
    for name in corrections.kept:
        if name not in reading.added_ids:
            yield Change(code="keep", message=f"{nouns[name]} {name} was confirmed.", id=name)
    for parts in corrections.joined:
        shapes = [name for name in parts if name in nouns] or list(parts)
        names = listed(shapes + ["the ink beside it"] * (len(shapes) < len(parts)))
        yield Change(code="join", message=f"{names} are one shape.", id=shapes[0])
