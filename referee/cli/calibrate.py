"""`referee calibrate`: print the card, or measure a camera and pens from pictures of it."""

import json
import re
import shlex
import sys
import textwrap
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit

from referee.cli.arguments import AsJson, choice, expanded, option
from referee.cli.console import complain, status_of, text_width, unsaved
from referee.common.errors import NoGameError, RefereeError, UnreadableError, UsageError
from referee.common.files import destination
from referee.common.printable import printable
from referee.game.board import Point
from referee.game.paper import A4_MM, LETTER_MM

if TYPE_CHECKING:
    from referee.common.arrays import Image
    from referee.live.capture.frames import FrameSource
    from referee.photo import Photo
    from referee.profile.detection import CardDetection

PICTURES = "Photos or a video of the card, a camera's number or a stream's URL. With none, the card is saved"
PAPERS_MM = {"a4": A4_MM, "letter": LETTER_MM}
CARD_NAME, USUAL_NAME = "calibration-card.pdf", "camera"
PLACES = ("in the middle", *(f"towards {corner} corner" for corner in ("one", "a second", "a third", "the last")))
CAMERA_S, VIDEO_S, VIDEO_PLACES = 120, 300, 30  # the most that is watched; a calibration takes about half a minute


def calibrate(
    pictures: Annotated[list[str] | None, Argument(metavar="PICTURE", help=PICTURES, show_default=False)] = None,
    save: Annotated[str | None, option("--save", "NAME", f"A name, or a .json file. Default: {USUAL_NAME}")] = None,
    as_json: AsJson = False,
    out: Annotated[str, option("--out", "FILE", "A .pdf file, or a folder. Default: here", "The card")] = "",
    paper: Annotated[str, choice("--paper", "SIZE", PAPERS_MM, "Default: a4", "The card")] = "a4",
) -> None:
    """Optional: measure a camera and pens from a printed card, and save a profile.

    referee calibrate                  saves the card to print
    referee calibrate card-*.jpg       measures photos of it
    """
    from referee.service.arguments import choose

    size_mm = PAPERS_MM[choose(paper, PAPERS_MM, "The paper")]
    if pictures and out:
        raise UsageError("--out says where the card is saved. To say where the profile is, use --save.")
    if save is not None and not pictures:
        raise UsageError("There is nothing to measure. Give photos or a video of the card, or a camera's number.")
    name = USUAL_NAME if save is None else save
    raise Exit(_calibrate(expanded(pictures), name, as_json) if pictures else _save_card(out, size_mm, as_json))


def _save_card(out: str, size_mm: Point, as_json: bool) -> int:
    from referee.common.files import save_new
    from referee.profile.card_page import card_page
    from referee.report.printing.formats import pdf
    from referee.report.verdict import SCHEMA

    path = destination(out, (".pdf",), CARD_NAME)
    try:
        saved = str(save_new(pdf([card_page(size_mm)]), path))
    except OSError as error:
        return unsaved(path, error)
    steps = "Print it at actual size and follow its steps. Then run: referee calibrate PHOTO..."
    told = f"Saved {printable(saved)}\n{textwrap.fill(steps, text_width())}"
    print(json.dumps({"schema": SCHEMA, "card": saved}) if as_json else told)
    return 0


def _calibrate(pictures: list[str], name: str, as_json: bool) -> int:
    from referee.profile.measuring import measure
    from referee.profile.store import require_free, save_profile
    from referee.profile.wording import measurement_dict, measurement_text
    from referee.report.failure import Failure

    path, statuses = require_free(name), [0]

    def report(source: str, error: RefereeError) -> int:
        complain(f"{source}: {error}")
        if as_json:
            print(json.dumps(Failure.of(error).to_dict(source)), flush=True)
        return status_of(error)

    def detections() -> Iterator["CardDetection"]:
        for source in dict.fromkeys(pictures):
            try:
                yield from _detect(source)
            except RefereeError as error:
                statuses.append(report(source, error))

    try:
        measurement = measure(detections())
    except NoGameError:  # each input has said why
        return max(statuses)
    try:
        saved = str(save_profile(measurement.profile, path))
    except OSError as error:
        saved = None
        statuses.append(unsaved(path, error))
    if as_json:
        print(json.dumps(measurement_dict(measurement, saved)))
    else:
        print(measurement_text(measurement, text_width()))
        if saved:
            print(f"\nSaved {printable(saved)}\nTo use it, add: --profile {printable(shlex.quote(name))}")
    return max(statuses)


def _detect(text: str) -> Iterator["CardDetection"]:
    """The card in one input. Raises `NoGameError` if it is not there, or the error of an input that cannot be read."""
    from referee.photo import Photo
    from referee.profile.detection import find_card
    from referee.profile.measuring import NO_CARD

    opened, found = _open(text), 0
    for detection in [find_card(opened)] if isinstance(opened, Photo) else _watch(opened):
        if detection:
            found += 1
            yield detection
    if not found:
        raise NoGameError(NO_CARD)


def _open(text: str) -> "Photo | FrameSource":
    import mimetypes

    from referee.live.capture.sources import STREAM, open_source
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


def _watch(source: "FrameSource") -> Iterator["CardDetection"]:
    """Each place at which the card comes to rest. People at a camera are told where to put it."""
    from referee.profile.detection import detect_in_film

    with closing(source):
        if not source.live:
            yield from islice(detect_in_film(_frames(source, VIDEO_S)), VIDEO_PLACES)
            return
        detections = detect_in_film(_frames(source, CAMERA_S))
        for number, place in enumerate(PLACES, 1):
            print(f"{number} of {len(PLACES)}: lay the card {place} of the picture, and let go.", file=sys.stderr)
            if (detection := next(detections, None)) is None:
                return
            yield detection


def _frames(source: "FrameSource", most_s: float) -> Iterator[tuple[float, "Image"]]:
    from referee.live.capture.frames import Outage

    for frame in source.frames():
        if isinstance(frame, Outage):
            complain(f"The picture from {source.name} broke off. What was seen until then is used.")
            return
        if frame.t > most_s:
            return
        yield frame.t, frame.pixels
