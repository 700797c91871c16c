"""The work of `referee watch`: a source's frames go to a table, and its events to the terminal."""

import argparse
import hashlib
import json
import textwrap
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import partial

from referee.api.options import make_hints, make_profile, make_terms
from referee.cli.arguments import pairs
from referee.cli.console import complain, say, status_of, text_width
from referee.cli.hosting import open_library, shared_addresses, showing
from referee.errors import NoGameError, NotFoundError, UnreadableError
from referee.keeping.readings import Json
from referee.live import decisions
from referee.live.cameras import NO_CAMERA, list_cameras
from referee.live.journal import Journal
from referee.live.sources import Frame, Outage, Source, open_source
from referee.live.table import Setting, Table
from referee.report.case import Terms
from referee.report.failure import Failure
from referee.report.printable import printable
from referee.verdict import SCHEMA
from referee.web.access import HOST
from referee.web.live.keeping import keep

STOPPED = "Stopped. The game is saved: run the same command to go on with it."
RESUMING = "A saved game goes on if its sheet is seen. It keeps its rules and names, which the page can change."
NAGGING_S = 5.0  # advice on the camera's place is printed once it has held for so long


def watch(options: argparse.Namespace) -> int:
    """List the cameras or referee one source, and give the exit status."""
    try:
        return _show_cameras(as_json=options.json) if options.list else _watch(options)
    except (NotFoundError, UnreadableError, NoGameError) as error:
        if not options.json:
            raise
        print(json.dumps({"event": "error", **Failure.of(error).to_dict(options.source)}))
        return status_of(error)


def _show_cameras(*, as_json: bool) -> int:
    if not (cameras := list_cameras()):
        raise NotFoundError(NO_CAMERA)
    for camera in cameras:
        record = {"schema": SCHEMA, "camera": camera.number, "name": camera.name}
        print(json.dumps(record) if as_json else f"{camera.number}  {printable(camera.name)}")
    return 0


def _watch(options: argparse.Namespace) -> int:
    names = pairs(options.names, "--names", "blue=Ana,red=Ben")
    terms = make_terms(options.rules, names, options.unseen, options.extra_shot, None, (), touch=options.touch)
    hints, profile = make_hints(options.paper, None, None, shapes=options.shapes), make_profile(options.profile)
    shared_addresses(options)  # wrong usage opens no camera
    with ExitStack() as stack:
        source = stack.enter_context(closing(open_source(options.source)))
        has_page = options.open or options.share or options.port is not None or (source.live and not options.json)
        is_kept = has_page or source.live or options.data or not options.json
        library = open_library(options.data) if is_kept else None
        # A file can be refereed again from its start, so only a camera's game needs to be resumed.
        name = hashlib.sha256(source.name.encode(errors="replace")).hexdigest()[:16]
        journal = Journal(library.folder / "live" / f"camera-{name}.zip") if library and source.live else None
        keeper = partial(keep, library, HOST) if library else None
        announce = _print_json if options.json else _print_text
        table = Table(Setting(terms, hints, profile, journal, keeper, announce, has_page))
        if source.live:
            say(f"Watching {source.name}. Press Ctrl+C to stop.")
        if _is_under_way(table):
            say(RESUMING)
        elif table.standing.state and not table.standing.state.game.ended and terms != Terms():
            table.agree(terms)  # the sheet was only set up
        if library and has_page:
            stack.enter_context(showing(library, table, options))
        return _referee(source, table, options, has_page=has_page)


def _is_under_way(table: Table) -> bool:
    state = table.standing.state
    return state is not None and bool(state.game.reading.shots) and not state.game.ended


def _referee(source: Source, table: Table, options: argparse.Namespace, *, has_page: bool) -> int:
    damage, advice, since_t = None, None, 0.0
    try:
        for frame in _at_own_speed(source) if has_page and not source.live else source.frames():
            if isinstance(frame, Outage) and not source.live:
                damage = UnreadableError(frame.message)
                break
            table.see(frame)
            game = table.standing.state and table.standing.state.game
            if options.toss and game and not (game.first or game.reading.shots or game.pending):
                table.decide(decisions.toss)
            if source.live and table.guide.advice != advice:
                advice, since_t = table.guide.advice, table.t
            elif advice and table.t - since_t > NAGGING_S:
                say(advice)
                since_t = float("inf")
    except KeyboardInterrupt:
        if source.live and _is_under_way(table):
            say(STOPPED)
        raise
    if table.standing.state is None:
        raise damage or NoGameError(f"No game was found in {source.name}. {table.guide.advice or ''}".strip())
    table.close()
    if damage:
        complain(str(damage))
    if has_page:
        say("The video is over, and the page stays open. Press Ctrl+C to stop.")
        threading.Event().wait()
    return status_of(damage) if damage else 0


def _at_own_speed(source: Source) -> Iterator[Frame | Outage]:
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
