"""From frames to events: following one table through its games."""

import math
from collections.abc import Callable
from dataclasses import replace

import cv2

from referee import vision
from referee.game.options import GameOptions
from referee.live.capture.frames import Frame
from referee.live.detection.changes import changes_since
from referee.live.detection.folds import Folds
from referee.live.detection.tampering import may_be_shapes
from referee.live.pacing import Pacing
from referee.live.sight import Sight
from referee.live.tracking.guide import DARK, TOO_DARK, Guide, guide_for
from referee.live.tracking.paper import PaperColour
from referee.live.tracking.preview import Preview
from referee.live.tracking.registration import Registration
from referee.live.tracking.scan import Scan, seen_through
from referee.live.tracking.stillness import MOST_FRAMES, StillnessDetector
from referee.photo import Photo
from referee.photo.reading import Hints, Reading
from referee.service.live import events, set_up
from referee.service.live.audit import audit
from referee.service.live.game import LiveGame
from referee.service.live.steps import TableState, Transition, closed, concluded, transition_by_ink

HALVES = ("a", "b", "top", "bottom", "left", "right")
QUICK_FRAMES = 3
READ_STILL_S = 0.39  # the shapes are measured once, so from more frames than a keyframe waits for
REMEASURE_S = 0.59  # a close call is measured again after so long, from more frames
SHARP, FOCUS_S, RETRY_S = 0.72, 1.2, 0.19  # a lens that is hunting is given so long
LOST_S = 0.75  # a sheet that lies so long with no hand on it, and is not found, may be face down
IN_VIEW = 0.7, 0.93  # of the sheet, and of one that has something lying on it
PATIENCE_S = 3.0  # for a hand to leave a new sheet
LONGEST_REST_S = 4.0  # between readings of a table with no game on it


class Watcher:
    """Give it every frame. It passes each step to `take`, and goes on from that step unless `take` raises."""

    def __init__(self, options: GameOptions, hints: Hints, take: Callable[[Transition], None]) -> None:
        self.options = options  # of the next game
        self.state: TableState | None = None
        self.guide = Guide()
        self.stillness = StillnessDetector()
        self.sight = Sight()
        self._blurred_t = math.inf  # since when keyframes have been
        self._hints, self._take, self._pacing, self._folds = hints, take, Pacing(), Folds()
        self._held: Transition | None = None  # a close call, until it has been measured again
        self._left: TableState | None = None  # the game before, in case its sheet comes back

    def see(self, frame: Frame) -> str | None:
        """Take the next frame. If it is time to say that there is no usable view, this gives the words."""
        if not self.stillness.wants(frame):
            return None
        self.stillness.add(frame)
        if self.stillness.still_s == 0:
            self.settle()
        if self.state is None:
            if self._pacing.is_due(self.stillness, READ_STILL_S) and (read := self._read(self._hints)):
                self._start(*read)
        elif preview := self._pacing.preview_to_examine(self.stillness, self.state.sheet, self._folds):
            self._read_keyframe(self.state, preview)
        if self.state and self.state.game.ended:
            self.sight.seen(frame.t)
        if frame.filmed_t is not None:  # no time is passing
            return None
        if self.stillness.newest.level < DARK:  # then nothing seems still, and no keyframe tells the guide
            self.guide = replace(self.guide, lit=False, advice=TOO_DARK)
        is_still, is_blank = self.stillness.still_s > 0, self._folds.is_blank
        return self.sight.lapse(frame.t, is_still=is_still, is_blank=is_blank, pacing=self._pacing, guide=self.guide)

    def is_behind(self, t: float) -> bool:
        """Whether something may have been played that has not been called."""
        return self.sight.is_behind(t) or self._folds.at(t) is not None

    def settle(self) -> None:
        """Call a close shot now, since no more still frames will come."""
        if self._held:
            self.advance(self._held)

    def advance(self, step: Transition) -> None:
        """Go on to a state."""
        self._held = None
        self._take(step)
        self.state = step.state
        if step.state.game.reading.shots:  # who has which half is known of one game only
            by_pen = {key: name for key, name in self.options.names.items() if key not in HALVES}
            self.options = replace(self.options, names=by_pen)
        if step.shots:
            self._folds = Folds()

    def forget(self) -> None:
        """Have no game."""
        self.state = self._held = self._left = None
        self._folds = Folds()
        self.request_keyframe()

    def request_keyframe(self, *, folded: bool = False) -> None:
        """Make the next still frame a keyframe. With `folded`, people say that the sheet has been folded."""
        if folded:
            self._folds.confirm()
        self._pacing.wait(0, 0)

    def _read(self, hints: Hints) -> tuple[Photo, Reading] | None:
        """A whole reading, if it shows a game with no hand on it."""
        still_s, photo = self.stillness.still_s, self.stillness.joined(MOST_FRAMES)
        self._pacing.wait(self.stillness.newest.t, min(still_s, LONGEST_REST_S))
        reading = vision.read(photo, hints)
        in_play = self.state is not None and self.state.game.has_begun and not self.state.game.ended
        self.guide = guide_for(self.stillness.newest, reading, in_play=in_play)
        if reading.why_no_game or (
            still_s < PATIENCE_S and set_up.is_under_a_hand(photo, self.stillness.newest, reading)
        ):
            return None
        return photo, reading

    def _start(self, photo: Photo, reading: Reading, earlier: LiveGame | None = None) -> None:
        sample = self.stillness.newest
        if self.state and not earlier:
            self._leave(self.state)
        self.sight.seen(sample.t)
        game, sheet = set_up.begin(photo, sample, reading, self.options, earlier)
        game = replace(game, shapes_each=self._hints.shapes_each)
        told = [] if earlier and set_up.is_same_set_up(earlier, game) else [events.ready(sample.t, game)]
        self.advance(concluded(sample.t, earlier, TableState(game, sheet, Scan.of(photo, sheet.pose)), told))
        self.request_keyframe()

    def _read_keyframe(self, state: TableState, preview: Preview) -> None:
        t, still_s, sheet = preview.sample.t, self.stillness.still_s, state.sheet
        photo = self.stillness.joined(MOST_FRAMES if self._held else QUICK_FRAMES)
        found = sheet.find(photo, preview, state.game.reading.shots)
        if not (found or self._pacing.folded or self._pacing.covered) and still_s > LOST_S:
            self._folds.doubt()
        self._blurred_t = min(self._blurred_t, t) if found and found.sharpness < SHARP else math.inf
        if 0 <= t - self._blurred_t < FOCUS_S:
            self._pacing.wait(t, RETRY_S)
        elif found and not sheet.is_fresh_copy(found, state.game.reading.shots):
            self._follow(state, found, preview)
        elif self._held:
            self.settle()
        elif still_s < READ_STILL_S:
            self._pacing.wait(t, READ_STILL_S - still_s)
        elif read := self._read(self._hints):
            self._recognise(state, *read, is_copy=found is not None)

    def _recognise(self, state: TableState, photo: Photo, reading: Reading, *, is_copy: bool) -> None:
        """The sheet is not on its table, or not in its light, or it is another."""
        sample = self.stillness.newest
        for known in filter(None, (None if is_copy else state, self._left)):
            game, sheet = known.game, known.sheet
            if (pose := set_up.pose_by_reading(game, reading)) is None:
                continue
            moved = replace(sheet, pose=pose, colour=PaperColour.of(photo, pose, sample), open_sheet=None)
            preview = Preview(sample, moved.colour)
            if (found := moved.find(photo, preview, game.reading.shots)) is None:
                continue
            if sheet.is_fresh_copy(found, game.reading.shots):
                is_copy = True
                continue
            if known is state:
                moved = replace(moved, open_sheet=sheet.open_sheet)
            else:
                self._leave(state)
                self._left = None if self._left is known else self._left
            self._follow(replace(known, sheet=moved), found, preview)
            return
        if is_copy or not state.game.reading.shots or not set_up.is_part_of(reading, state.game):
            self._start(photo, reading)

    def _leave(self, state: TableState) -> None:
        """Another sheet has taken the place of a game's."""
        self._left = state if state.game.has_begun else self._left
        self._folds = Folds()
        if state.game.reading.shots:
            self.advance(closed(self.stillness.newest.t, state, unseen=True))

    def _follow(self, state: TableState, found: Registration, preview: Preview) -> None:
        t, still_s = preview.sample.t, self.stillness.still_s
        self._pacing.wait(t)
        game = replace(state.game, reading=seen_through(state.game.reading, found.pose))
        self.guide = guide_for(preview.sample, game.reading, sharp=found.sharpness >= SHARP)
        sheet, covered = state.sheet.without_lifted(found.flat).seen(found, preview)
        told = [events.resumed(t, game)] if state.sheet.open_sheet is None else []
        state = replace(state, game=game, sheet=sheet)
        if told or game.ended:
            self.advance(Transition(state, told))
        if game.ended:
            return
        changes = changes_since(sheet.reference.flat, found.flat, sheet.drawn, found.sharpness)
        if not game.has_begun:
            drawn = not game.joined and may_be_shapes(found, changes.strokes, game.reading, ())
            is_idle = not (covered or self._folds.at(t)) and still_s < PATIENCE_S
            if drawn or (is_idle and (game.reading.doubts or set_up.is_nearer(found.pose, state.scan))):
                if still_s < READ_STILL_S:
                    self._pacing.wait(t, READ_STILL_S - still_s)
                    return
                if self._read_set_up_again(state):
                    return
        step = transition_by_ink(t, state, found, changes, self._folds, covered=covered)
        in_view = cv2.countNonZero(found.flat.shown) > IN_VIEW[covered] * cv2.countNonZero(sheet.firm.shown)
        is_landing_hidden = any(each.folded and each.counts for each in step.state.game.waiting)
        if ((in_view and preview.sample.level > DARK) or step.shots) and not is_landing_hidden:
            self.sight.seen(t)
        if self._folds.is_unsure and game.pending and not step.shots:
            step.events.append(events.fold_unsure(t))
        is_odd = (step.shots and not self._folds.at(t)) or any(event.kind == "foul" for event in step.events)
        if is_odd and 0 < still_s < REMEASURE_S and not self._held:  # a camera that stutters can freeze a moving hand
            self._pacing.wait(t, REMEASURE_S - still_s)
            return
        if still_s < REMEASURE_S and any(event.details["shot"]["contested"] for event in step.shots):
            self._held = step
            self._pacing.wait(t, REMEASURE_S - still_s)
            return
        is_fold_idle = self._folds.at(t) and not (covered or step.shots or step.state.game.pending)
        if step.state.game.ended or is_fold_idle:
            audited, differences = audit(t, step.state.game, found, self._hints)
            told = [event for event in step.events if event.kind not in ("outcome", "end", "rules")] + differences
            step = concluded(t, game, replace(step.state, game=audited), told)
        self.advance(step)
        if covered:
            self._folds.looked(t, found.flat, found.flat.discs((s.centre_mm, s.radius_mm) for s in changes.spots))
        else:
            self._folds.forget()

    def _read_set_up_again(self, state: TableState) -> bool:
        """Whether a new reading has taken the place of the set-up's."""
        game, fold = state.game, state.sheet.reference.fold
        start, end = state.sheet.pose.to_px([fold.start_mm, fold.end_mm]).tolist()
        # While one player has drawn more than the other, only the known fold shows that this is a game.
        read = self._read(self._hints) or self._read(replace(self._hints, fold_px=(tuple(start), tuple(end))))
        self._pacing.wait(self.stillness.newest.t)
        if read is None or not set_up.is_better(read[1], game, state.scan):
            return False
        self._start(*read, game)
        return True
