"""One table in play: its frames and the players' word go in, and each event is saved, and then announced."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from referee.common.errors import RefereeError, StorageError, UsageError
from referee.game.options import GameOptions
from referee.live.capture.frames import Frame, Outage
from referee.live.capture.undistortion import Undistorter
from referee.live.tracking.guide import Guide
from referee.photo.reading import NO_HINTS, Hints
from referee.profile import Profile
from referee.report.failure import cause_of
from referee.report.verdict import Json
from referee.service.live import decisions
from referee.service.live.events import Event
from referee.service.live.game import LiveGame
from referee.service.live.journal import read_state, write_state
from referee.service.live.keeping import Keeper
from referee.service.live.steps import TableState, Transition, closed, concluded
from referee.service.live.watcher import Watcher
from referee.storage.journals import Journal

MOST_EVENTS = 2000  # of one game are saved; a long one has 300
FAULT = "The referee itself failed at one frame ({}), and goes on. Please report it."
NO_GAME_YET = "The referee has not seen a game yet."


@dataclass(frozen=True)
class TableConfig:
    """How a table is run."""

    options: GameOptions = field(default_factory=GameOptions)
    hints: Hints = NO_HINTS
    profile: Profile | None = None
    journal: Journal | None = None
    keeper: Keeper | None = None
    announce: Callable[[Json], None] | None = None
    on_end: Callable[[TableState], None] | None = None  # is given each game as it ends
    stays_paused: bool = True  # when it is resumed; not where there is no page to end the pause from


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A table at one moment. Each change makes a new one, so any thread may read it."""

    state: TableState | None = None
    events: tuple[Json, ...] = ()  # of this game, without their verdicts
    paused: bool = False
    outage: str | None = None
    blind: str | None = None  # why frames come, and are of no use
    revision: int = 0
    announced: int = 0  # how many events there have been, of all games


class Table:
    """A live table, which resumes the game in its journal. Its methods may be called from several threads."""

    def __init__(self, setting: TableConfig) -> None:
        self._watcher = Watcher(setting.options, setting.hints, self._take)
        self.undistorter = Undistorter(setting.profile)
        self.standing = Snapshot()
        self.frame: Frame | None = None  # the newest, as it came
        self._setting, self._lock = setting, threading.RLock()
        try:
            saved = setting.journal and read_state(setting.journal)
        except StorageError as error:
            self._say("warning", str(error))
            return
        if saved:
            self._watcher.state, events = saved
            pauses = [event["event"] for event in events if event["event"] in ("paused", "unpaused")]
            paused = setting.stays_paused and pauses[-1:] == ["paused"]
            self.standing = Snapshot(*saved, paused, announced=len(events))

    @property
    def t(self) -> float:
        """The time of the newest frame."""
        return self.frame.t if self.frame else 0.0

    @property
    def guide(self) -> Guide:
        """How well the camera is placed."""
        return self._watcher.guide

    @property
    def options(self) -> GameOptions:
        """The rules and names of the next game."""
        return self._watcher.options

    @options.setter
    def options(self, options: GameOptions) -> None:
        self._watcher.options = options

    def see(self, frame: Frame | Outage) -> None:
        """Take the next frame, or the news that there is none. Raises `StorageError`."""
        with self._lock:
            if isinstance(frame, Outage):
                self._watcher.settle()
                self._say("camera-lost", frame.message, outage=frame.message)
                return
            self.frame = frame
            self.catch_up()
            if self.standing.outage:
                self._say("camera-back", "The picture is back.", outage=None)
            if not self.standing.paused:
                straight, warnings = self.undistorter.take(frame)
                for warning in warnings:
                    self._say("warning", warning)
                self._watch(straight)

    def _watch(self, frame: Frame) -> None:
        """A fault of the referee's own at one keyframe must not end a game. The next keyframe catches up."""
        try:
            if why := self._watcher.see(frame):
                what = "The referee cannot see the game." if self.standing.state else "No game is in view yet."
                told = Event("no-view", self.t, f"{what} {why}", {"reason": self._watcher.sight.reason})
                self._publish(replace(self.standing, blind=told.message), [told])
            elif self.standing.blind and not self._watcher.sight.reason:
                self._say("view-back", "The referee can see the game.", blind=None)
        except (RefereeError, OSError):
            raise
        except Exception as error:
            message = FAULT.format(cause_of(error))
            if all(event["message"] != message for event in self.standing.events):
                self._say("warning", message)

    def decide(self, decision: Callable[[float, LiveGame], decisions.Decided]) -> None:
        """Take the players' word. Raises `UsageError` or `StorageError`."""
        with self._lock:
            self._watcher.settle()
            self.catch_up()
            if (state := self._watcher.state) is None:
                raise UsageError(NO_GAME_YET)
            game, event = decision(self.t, state.game)
            self._watcher.advance(concluded(self.t, state.game, replace(state, game=game), [event]))
            self._watcher.request_keyframe()

    def catch_up(self) -> None:
        """Take on whatever has been done to the game on its own page. Raises `StorageError`."""
        keeper, state = self._setting.keeper, self.standing.state
        if not (keeper and state and keeper.is_behind(state.game)):  # no lock is waited for in the usual case
            return
        with self._lock:
            self._watcher.settle()
            if (state := self._watcher.state) and (game := keeper.caught_up(state)):
                game, event = decisions.follow(self.t, game)
                step = concluded(self.t, state.game, replace(state, game=game), [event])
                self._watcher.advance(replace(step, is_kept=True))

    def has_kept(self, game: LiveGame) -> bool:
        """Whether a game is among the kept ones, and not in the bin."""
        return self._setting.keeper is not None and self._setting.keeper.has(game)

    def agree(self, options: GameOptions, *, this_game: bool = True) -> None:
        """Use other rules in the next game, and other rules and names in this one."""
        with self._lock:
            if self._watcher.state and this_game:
                self.decide(lambda t, game: decisions.agree(t, game, options))
            else:
                self.standing = replace(self.standing, revision=self.standing.revision + 1)
            self._watcher.options = replace(self._watcher.options, agreement=options.agreement)

    def confirm_fold(self) -> None:
        """People say that the sheet has been folded, though the referee did not see it."""
        with self._lock:
            if not (self._watcher.state and self._watcher.state.game.pending):
                raise UsageError("No dot is waiting for a fold.")
            self._watcher.request_keyframe(folded=True)

    def pause(self, *, paused: bool) -> None:
        """Stop looking, or go on and catch up."""
        with self._lock:
            if paused != self.standing.paused:
                self._watcher.settle()
                self._say(*(("paused", "Paused.") if paused else ("unpaused", "Play on.")), paused=paused)

    def close(self, *, cut_short: bool = False) -> None:
        """End the game as it stands."""
        with self._lock:
            self._watcher.settle()
            if state := self._watcher.state:
                unseen = cut_short or self.standing.paused or self.standing.outage or self._watcher.is_behind(self.t)
                self._watcher.advance(closed(self.t, state, unseen=bool(unseen)))

    def start_afresh(self) -> None:
        """End the game as it stands, and forget it. Whatever sheet is seen next is read anew."""
        with self._lock:
            self.close()
            if self._setting.journal:
                self._setting.journal.clear()
            self._watcher.forget()
            self.standing = replace(
                self.standing, state=None, events=(), paused=False, revision=self.standing.revision + 1
            )

    def _take(self, step: Transition) -> None:
        before, game = self.standing.state, step.state.game
        is_other = before is None or before.game.id != game.id
        is_news = any(event.kind != "resumed" for event in step.events) and not step.is_kept
        if self._setting.keeper and is_news:
            self._setting.keeper.keep(step.state if is_other or before is None else before, step.state)
        if self._setting.on_end and before and not is_other and game.ended and not before.game.ended:
            self._setting.on_end(step.state)
        if before is None or is_other:
            self._publish(replace(self.standing, state=step.state, events=()), step.events)
        elif step.events or step.state.scan is not before.scan or game.waiting != before.game.waiting:
            self._publish(replace(self.standing, state=step.state), step.events)

    def _say(self, kind: str, message: str, **changes: object) -> None:
        self._publish(replace(self.standing, **changes), [Event(kind, self.t, message)])  # type: ignore[arg-type]

    def _publish(self, standing: Snapshot, events: list[Event]) -> None:
        setting, state = self._setting, standing.state
        if self.frame and self.frame.filmed_t is not None:
            events = [replace(event, t=self.frame.filmed_t) for event in events]
        told = [self.undistorter.as_taken(event.to_dict()) for event in events]
        brief = ({key: value for key, value in event.items() if key != "verdict"} for event in told)
        standing = replace(
            standing,
            events=(*standing.events, *brief)[-MOST_EVENTS:],
            revision=standing.revision + 1,
            announced=standing.announced + len(told),
        )
        if state and setting.journal:
            write_state(setting.journal, state, standing.events)
        self.standing = standing
        for event in told if setting.announce else ():
            setting.announce(event)  # type: ignore[misc]
