"""`referee judge`: a verdict for each photo."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from referee.cli.arguments import (
    add_game_arguments,
    add_photo_arguments,
    add_sheet_arguments,
    pairs,
    points,
    require_one_photo,
    words,
)
from referee.cli.batch import Result, run_batch
from referee.cli.console import text_width
from referee.errors import UsageError

if TYPE_CHECKING:
    from referee.play.coach import Review

SUMMARY = "Say who won the game in each photo, and save a picture that shows why."
CORRECTIONS = ("call", "drop", "keep", "join", "unequal", "add_shot", "add_shape", "shot", "fold", "closer")
WHOLE_GAME = (*CORRECTIONS, "coach", "shapes")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    add_photo_arguments(parser)
    game = add_game_arguments(parser)
    game.add_argument("--coach", action="store_true", help="review each player's aim and shapes, once the game is over")

    picture = parser.add_argument_group("the picture")
    where = picture.add_mutually_exclusive_group()
    where.add_argument("--picture", type=Path, metavar="PATH", help="a .png or .jpg file, or a folder (default: here)")
    where.add_argument("--no-picture", action="store_true", help="save no picture")
    picture.add_argument("--shot", action="append", default=[], metavar="ID", help="enlarge and explain this shot too")

    people = parser.add_argument_group("corrections and closer looks, for one photo; points are in its pixels")
    people.add_argument("--call", action="append", default=[], metavar="b1=miss", help="overrule: hit, miss or void")
    people.add_argument("--drop", action="append", default=[], metavar="ID", help="a false shape (A1) or shot (a1)")
    people.add_argument(
        "--keep", action="append", default=[], metavar="ID", help="a doubtful shape or shot that is real"
    )
    people.add_argument("--join", action="append", default=[], metavar="A1,A2", help="parts that are one shape")
    people.add_argument("--unequal", action="store_true", help="the sides did draw different numbers of shapes")
    people.add_argument(
        "--add-shot", action="extend", default=[], type=points(1), metavar="X,Y", help="a lost shot's dot"
    )
    people.add_argument(
        "--add-shape", action="extend", default=[], type=points(1), metavar="X,Y", help="a point in or on a lost shape"
    )
    add_sheet_arguments(people)
    people.add_argument("--closer", action="append", default=[], metavar="PHOTO", help="a nearer photo of a close call")
    people.add_argument("--spot", type=points(1), metavar="X,Y", help="only say whether the mark at this point is in")


def run(options: argparse.Namespace) -> int:
    """Judge each photo."""
    require_one_photo(options, (*CORRECTIONS, "corners", "spot"))
    if options.spot and (clash := next((name for name in WHOLE_GAME if getattr(options, name)), None)):
        raise UsageError(f"--spot rules on one mark and no game, so --{clash.replace('_', '-')} cannot go with it.")
    if options.shapes and options.unequal:
        raise UsageError("--shapes says that the sides drew the same number, so --unequal cannot go with it.")
    names, calls = pairs(options.names, "--names", "blue=Ana,red=Ben"), pairs(options.call, "--call", "b1=miss")
    asked = [name.lower() for name in words(options.shot)]

    from referee.api.options import make_hints, make_profile, make_terms, with_closer
    from referee.game.corrections import require_ids
    from referee.game.spot import rule_spot
    from referee.photo import load_photo
    from referee.profile.looking import look_at
    from referee.report.case import rule
    from referee.report.data import spot_dict, verdict_of
    from referee.report.files import encode
    from referee.report.text import spot_text, verdict_text

    terms = make_terms(
        options.rules,
        names,
        options.unseen,
        options.extra_shot,
        calls,
        words(options.drop),
        touch=options.touch,
        keep=words(options.keep),
        join=[words([parts]) for parts in options.join],
        unequal=options.unequal,
    )
    hints = make_hints(
        options.paper,
        options.corners,
        options.fold,
        options.add_shot,
        add_shapes=options.add_shape,
        shapes=options.shapes,
    )
    profile = make_profile(options.profile)
    paths = {source: _picture_path(options, source) for source in options.photos}
    width = text_width()

    def judge_game(source: str) -> Result:
        photo = load_photo(source)
        case = rule(look_at(photo, profile).read(with_closer(hints, options.closer)), terms, hints, source)
        require_ids(asked, [ruling.shot.id for ruling in case.judgement.rulings], "shot", "show")
        output: str | dict[str, Any] = verdict_of(case).to_dict() if options.json else verdict_text(case, asked, width)
        reviews: Sequence[Review] = ()
        if options.coach:
            from referee.play.coach import review_game
            from referee.report.coach.output import coach_dict, coach_text

            reviews = review_game(case.judgement)
            if isinstance(output, str):
                output += f"\n\n{coach_text(case, reviews, width)}"
            else:
                output["coach"] = coach_dict(case, reviews)
        if (path := paths[source]) is None:
            return Result(output)
        from referee.report.picture import draw_verdict

        return Result(output, ((path, encode(draw_verdict(photo, case, asked, reviews), path.suffix)),))

    def judge_spot(source: str) -> Result:
        photo = load_photo(source)
        spot = look_at(photo, profile).read_spot(options.spot[0], hints)
        spot = replace(spot, shape=terms.agreement.target(spot.shape))
        rulings = rule_spot(spot.mark, spot.shape, terms.agreement.rules)
        output = spot_dict(spot, rulings, source) if options.json else spot_text(spot, rulings, width)
        if (path := paths[source]) is None:
            return Result(output)
        from referee.report.picture import draw_spot

        return Result(output, ((path, encode(draw_spot(photo, spot, rulings), path.suffix)),))

    return run_batch(options.photos, judge_spot if options.spot else judge_game, as_json=options.json)


def _picture_path(options: argparse.Namespace, source: str) -> Path | None:
    from referee.report.files import ENCODINGS, stem_for

    if options.no_picture or (options.json and not options.picture and not options.shot):
        return None
    place: Path = options.picture or Path()
    if place.suffix and not place.is_dir():
        if place.suffix.lower() not in ENCODINGS:
            raise UsageError(f"--picture takes a .png or .jpg file, or a folder, not {str(place)!r}.")
        return place
    return place / f"{stem_for(source)}-verdict.png"
