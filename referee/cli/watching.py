"""The work of `referee watch`: a source's frames go to a table, and its events to the terminal."""

import hashlib
import json
import textwrap
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass

from referee.cli.arguments import PageOptions
from referee.cli.console import complain, say, status_of, text_width, unsaved, wait_while
from referee.cli.hosting import shared_addresses, showing
from referee.cli.keeping import open_library
from referee.common.errors import NoGameError, NotFoundError, UnreadableError, UsageError
from referee.common.files import destination, save_new
from referee.common.printable import printable
from referee.game.options import GameOptions
from referee.live.capture.cameras import NO_CAMERA, list_cameras
from referee.live.capture.frames import Frame, FrameSource, Outage
from referee.live.capture.sources import open_source
from referee.photo.reading import Hints
from referee.profile import Profile
from referee.report.failure import Failure
from referee.report.verdict import SCHEMA, Json
from referee.service.live import decisions
from referee.service.live.feeding import feed
from referee.service.live.keeping import Keeper, as_kept
from referee.service.live.steps import TableState
from referee.service.live.table import Table, TableConfig
from referee.service.recap import video_of
from referee.storage.journals import Journal
from referee.storage.photos import Upload
from referee.storage.records import HOST

RECAP_NAME = "game.mp4"
STOPPED = "Stopped. The game is saved: run the same command to go on with it."
RESUMING = "A saved game goes on if its sheet is seen. It keeps its rules and names, which the page can change."


def reporting_errors(run: Callable[[], int], source: str | None) -> int:
    """The exit status of a run whose source may fail, which programs are then told of as an event."""
    try:
        return run()
    except (NotFoundError, UnreadableError, NoGameError) as error:
        print(json.dumps({"event": "error", **Failure.of(error).to_dict(source)}))
        return status_of(error)


def show_cameras(*, as_json: bool) -> int:
    """List them by number and name."""
    if not (cameras := list_cameras()):
        raise NotFoundError(NO_CAMERA)
    for camera in cameras:
        record = {"schema": SCHEMA, "camera": camera.number, "name": camera.name}
        print(json.dumps(record) if as_json else f"{camera.number}  {printable(camera.name)}")
    return 0


@dataclass(frozen=True)
class Watching:
    """How a source is refereed and reported."""

    options: GameOptions
    hints: Hints
    profile: Profile | None
    page: PageOptions
    wants_page: bool
    as_json: bool
    toss: bool
    recap: str | None

    def referee(self, text: str | None) -> int:
        """Referee until the video ends or the command is stopped, and return the exit status."""
        shared_addresses(self.page)  # wrong usage opens no camera
        if self.recap:
            destination(self.recap, (".mp4",), RECAP_NAME)
        with ExitStack() as stack:
            source = stack.enter_context(closing(open_source(text)))
            has_page = self.wants_page or (source.live and not self.as_json)
            is_kept = has_page or source.live or self.page.data or not self.as_json
            library = open_library(self.page.data) if is_kept else None
            # A file can be refereed again from its start, so only a camera's game needs to be resumed.
            name = hashlib.sha256(source.name.encode(errors="replace")).hexdigest()[:16]
            journal = Journal(library.database, f"camera-{name}") if library and source.live else None
            keeper = Keeper(library, HOST) if library else None
            announce = _print_json if self.as_json else _print_text
            given = self.options, self.hints, self.profile
            table = Table(TableConfig(*given, journal, keeper, announce, self._save_recap, has_page))
            if source.live:
                say(f"Watching {source.name}. Press Ctrl+C to stop.")
            if _is_under_way(table):
                say(RESUMING)
            elif table.standing.state and not table.standing.state.game.ended and self.options != GameOptions():
                table.agree(self.options)  # the sheet was only set up
            if library and has_page:
                stack.enter_context(showing(library, table, self.page))
            status = self._feed(
                source, table, _at_own_speed(source) if has_page and not source.live else source.frames()
            )
            if has_page:
                say("The video is over, and the page stays open. Press Ctrl+C to stop.")
                wait_while(lambda: True)
            return status

    def _save_recap(self, state: TableState) -> None:
        if not (self.recap and state.game.reading.shots):
            return
        path, upload = destination(self.recap, (".mp4",), RECAP_NAME), Upload.of(state.scan.jpeg)
        try:
            say(f"Saved the video as {save_new(video_of(as_kept(state, HOST, upload.kept), upload.photo), path)}.")
        except UsageError as error:
            complain(str(error))
        except OSError as error:
            unsaved(path, error)

    def _feed(self, source: FrameSource, table: Table, frames: Iterator[Frame | Outage]) -> int:
        advised: list[str | None] = []
        try:
            for _ in feed(table, source, frames):
                game = table.standing.state and table.standing.state.game
                if self.toss and game and not (game.first or game.reading.shots or game.pending or game.ended):
                    table.decide(decisions.toss)
                if source.live and game and table.guide.advice not in (None, *advised) and not table.standing.blind:
                    advised.append(table.guide.advice)
                    say(str(table.guide.advice))
        except KeyboardInterrupt:
            if source.live and _is_under_way(table):
                say(STOPPED)
            raise
        except UnreadableError as damage:
            if table.standing.state is None:
                raise
            complain(str(damage))
            return status_of(damage)
        return 0


def _is_under_way(table: Table) -> bool:
    state = table.standing.state
    return state is not None and bool(state.game.reading.shots) and not state.game.ended


def _at_own_speed(source: FrameSource) -> Iterator[Frame | Outage]:
    """For people who are watching a file on the page."""
    start = time.monotonic()
    for frame in source.frames():
        if isinstance(frame, Frame):
            time.sleep(max(0.0, start + frame.t - time.monotonic()))
        yield frame


def _print_json(event: Json) -> None:
    print(json.dumps(event), flush=True)


def _print_text(event: Json) -> None:
    lines = [event["message"]]
    if event["event"] in ("shot", "caught-up"):
        lines.append(event["score"])
    if event["event"] in ("ready", "end"):
        lines += [f"Warning: {warning['message']}" for warning in event["verdict"]["warnings"]]
    clock = "{}:{:02}".format(*divmod(int(event["t"]), 60))
    for place, line in enumerate(lines):
        first = f"{clock:>5}  " if place == 0 else " " * 7
        print(textwrap.fill(printable(line), text_width(), initial_indent=first, subsequent_indent=" " * 7), flush=True)
