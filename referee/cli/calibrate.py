"""`referee calibrate`: print the card, or measure a camera and pens from pictures of it."""

import argparse
import json
import re
import shlex
import sys
import textwrap
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from referee.cli.console import complain, status_of, text_width
from referee.cli.printing import destination, unsaved
from referee.errors import NoGameError, RefereeError, UnreadableError, UsageError
from referee.game.paper import A4_MM, LETTER_MM
from referee.report.printable import printable

if TYPE_CHECKING:
    from referee.arrays import Image
    from referee.live.sources import Source
    from referee.photo import Photo
    from referee.profile.sighting import Sighting

SUMMARY = "Optional: measure a camera and pens from a printed card, and save a profile."
PAPERS_MM = {"a4": A4_MM, "letter": LETTER_MM}
CARD_NAME, USUAL_NAME = "calibration-card.pdf", "camera"
PLACES = ("in the middle", *(f"towards {corner} corner" for corner in ("one", "a second", "a third", "the last")))
CAMERA_S, VIDEO_S, VIDEO_PLACES = 120, 300, 30  # the most that is watched; a calibration takes about half a minute


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    pictures = "photos or a video of the card, a camera's number or a stream's URL; with none, the card is saved"
    parser.add_argument("photos", nargs="*", metavar="PICTURES", help=pictures)
    parser.add_argument("--save", metavar="NAME", help=f"the profile's name, or a .json file (default: {USUAL_NAME})")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line, and nothing else")
    card = parser.add_argument_group("the card")
    card.add_argument("--out", default="", metavar="FILE", help="a .pdf file, or a folder (default: here)")
    card.add_argument("--paper", type=str.lower, choices=PAPERS_MM, default="a4", help="(default: %(default)s)")


def run(options: argparse.Namespace) -> int:
    """Save the card, or measure it."""
    if options.photos and options.out:
        raise UsageError("--out says where the card is saved. To say where the profile is, use --save.")
    if options.save is not None and not options.photos:
        raise UsageError("There is nothing to measure. Give photos or a video of the card, or a camera's number.")
    return _calibrate(options) if options.photos else _save_card(options)


def _save_card(options: argparse.Namespace) -> int:
    from referee.profile.card_page import card_page
    from referee.report.files import save_new
    from referee.report.printing.formats import pdf
    from referee.verdict import SCHEMA

    folder, name = destination(options.out, (".pdf",))
    path = folder / (name or CARD_NAME)
    try:
        saved = str(save_new(pdf([card_page(PAPERS_MM[options.paper])]), path))
    except OSError as error:
        return unsaved(path, error)
    steps = "Print it at actual size and follow its steps. Then run: referee calibrate PHOTO..."
    told = f"Saved {printable(saved)}\n{textwrap.fill(steps, text_width())}"
    print(json.dumps({"schema": SCHEMA, "card": saved}) if options.json else told)
    return 0


def _calibrate(options: argparse.Namespace) -> int:
    from referee.profile.measuring import measure
    from referee.profile.store import require_free, save_profile
    from referee.profile.telling import measurement_dict, measurement_text
    from referee.report.failure import Failure

    name = USUAL_NAME if options.save is None else options.save
    path, statuses = require_free(name), [0]

    def report(source: str, error: RefereeError) -> int:
        complain(f"{source}: {error}")
        if options.json:
            print(json.dumps(Failure.of(error).to_dict(source)), flush=True)
        return status_of(error)

    def sightings() -> Iterator["Sighting"]:
        for source in dict.fromkeys(options.photos):
            try:
                yield from _sight(source)
            except RefereeError as error:
                statuses.append(report(source, error))

    try:
        measurement = measure(sightings())
    except NoGameError:  # each input has said why
        return max(statuses)
    try:
        saved = str(save_profile(measurement.profile, path))
    except OSError as error:
        saved = None
        statuses.append(unsaved(path, error))
    if options.json:
        print(json.dumps(measurement_dict(measurement, saved)))
    else:
        print(measurement_text(measurement, text_width()))
        if saved:
            print(f"\nSaved {printable(saved)}\nTo use it, add: --profile {printable(shlex.quote(name))}")
    return max(statuses)


def _sight(text: str) -> Iterator["Sighting"]:
    """The card in one input. Raises `NoGameError` if it is not there, or the error of an input that cannot be read."""
    from referee.photo import Photo
    from referee.profile.measuring import NO_CARD
    from referee.profile.sighting import find_card

    opened, found = _open(text), 0
    for sighting in [find_card(opened)] if isinstance(opened, Photo) else _watch(opened):
        if sighting:
            found += 1
            yield sighting
    if not found:
        raise NoGameError(NO_CARD)


def _open(text: str) -> "Photo | Source":
    import mimetypes

    from referee.live.sources import STREAM, open_source
    from referee.photo import load_photo

    if re.fullmatch(r"\d{1,4}", text, re.ASCII) or STREAM.match(text):
        return open_source(text)
    try:
        return load_photo(text)
    except UnreadableError as not_a_photo:
        if not Path(text).is_file():
            raise
        try:
            return open_source(text)
        except UnreadableError:
            if (mimetypes.guess_type(text)[0] or "").startswith("video/"):
                raise
            raise not_a_photo from None


def _watch(source: "Source") -> Iterator["Sighting"]:
    """Each place at which the card comes to rest. People at a camera are told where to put it."""
    from referee.profile.sighting import sight_film

    with closing(source):
        if not source.live:
            yield from islice(sight_film(_frames(source, VIDEO_S)), VIDEO_PLACES)
            return
        sightings = sight_film(_frames(source, CAMERA_S))
        for number, place in enumerate(PLACES, 1):
            print(f"{number} of {len(PLACES)}: lay the card {place} of the picture, and let go.", file=sys.stderr)
            if (sighting := next(sightings, None)) is None:
                return
            yield sighting


def _frames(source: "Source", most_s: float) -> Iterator[tuple[float, "Image"]]:
    from referee.live.sources import Outage

    for frame in source.frames():
        if isinstance(frame, Outage):
            complain(f"The picture from {source.name} broke off. What was seen until then is used.")
            return
        if frame.t > most_s:
            return
        yield frame.t, frame.pixels
