"""`referee judge`: its flags."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Exit

from referee.cli import arguments
from referee.cli.arguments import CORRECTIONS, named, option, pairs, points, require_one_photo, words
from referee.common.errors import UsageError

PICTURE = "The picture"
Texts = list[str] | None


def judge(
    photos: arguments.Photos,
    as_json: arguments.AsJson = False,
    paper: arguments.Paper = None,
    profile: arguments.ProfileName = None,
    rules: arguments.Rules = None,
    names: arguments.Names = None,
    extra_shot: arguments.ExtraShot = False,
    touch: arguments.Touch = False,
    shapes: arguments.Shapes = None,
    unseen: arguments.UnseenOrPending = "ask",
    details: Annotated[bool, option("--details", None, "List every shape and shot, with its id")] = False,
    coach: Annotated[bool, option("--coach", None, "Review each player's aim and shapes", arguments.GAME)] = False,
    picture: Annotated[Path | None, option("--picture", "PATH", "A .png or .jpg file, or a folder", PICTURE)] = None,
    no_picture: Annotated[bool, option("--no-picture", None, "Save no picture", PICTURE)] = False,
    shot: Annotated[Texts, option("--shot", "ID", "Enlarge and explain this shot too", PICTURE)] = None,
    call: Annotated[Texts, option("--call", "b1=miss", "Overrule: hit, miss or void", CORRECTIONS)] = None,
    drop: Annotated[Texts, option("--drop", "ID", "A false shape (A1) or shot (a1)", CORRECTIONS)] = None,
    keep: Annotated[Texts, option("--keep", "ID", "A doubtful shape or shot that is real", CORRECTIONS)] = None,
    join: Annotated[Texts, option("--join", "A1,A2", "Parts that are one shape", CORRECTIONS)] = None,
    unequal: Annotated[bool, option("--unequal", None, "The sides did draw different numbers", CORRECTIONS)] = False,
    folded: Annotated[Texts, option("--folded", "ID", "A pending dot that was fired", CORRECTIONS)] = None,
    not_folded: Annotated[Texts, option("--not-folded", "ID", "A dot that still waits", CORRECTIONS)] = None,
    decide: Annotated[Texts, option("--decide", "ID", "Take the referee's ruling as final", CORRECTIONS)] = None,
    finished: Annotated[str | None, option("--finished", "A|B", "Who was first, if both are out", CORRECTIONS)] = None,
    add_shot: Annotated[Texts, option("--add-shot", "X,Y", "A lost shot's dot", CORRECTIONS)] = None,
    add_shape: Annotated[Texts, option("--add-shape", "X,Y", "A point in or on a lost shape", CORRECTIONS)] = None,
    sheet: arguments.SheetNumber = None,
    corners: arguments.Corners = None,
    fold: arguments.FoldEnds = None,
    closer: Annotated[Texts, option("--closer", "PHOTO", "A nearer photo of a close call", CORRECTIONS)] = None,
    spot: Annotated[str | None, option("--spot", "X,Y", "Only say whether this mark is in", CORRECTIONS)] = None,
) -> None:
    """Say who won the game in each photo, and save a picture that shows why.

    referee judge photo.jpg --names blue=Ana,red=Ben
    referee judge photo.jpg --closer near.jpg --call b1=miss
    """
    corrections = {"--call": call, "--drop": drop, "--keep": keep, "--join": join, "--unequal": unequal, "--fold": fold,
                   "--add-shot": add_shot, "--add-shape": add_shape, "--shot": shot, "--closer": closer,
                   "--folded": folded, "--not-folded": not_folded, "--decide": decide,
                   "--finished": finished}  # fmt: skip
    require_one_photo(photos, {**corrections, "--corners": corners, "--spot": spot, "--sheet": sheet})
    for flag, value in {**corrections, "--coach": coach, "--shapes": shapes, "--sheet": sheet}.items():
        if spot and value:
            raise UsageError(f"--spot rules on one mark and no game, so {flag} cannot go with it.")
    if shapes and unequal:
        raise UsageError("--shapes says that the sides drew the same number, so --unequal cannot go with it.")
    if picture and no_picture:
        raise UsageError("--picture says where to save the picture, so --no-picture cannot go with it.")
    dots_px, shapes_px = (
        [point for text in texts or () for point in points(text, flag, 1) or ()]
        for flag, texts in (("--add-shot", add_shot), ("--add-shape", add_shape))
    )
    given = points(corners, "--corners", 4), points(fold, "--fold", 2), dots_px
    spot_px, calls = points(spot, "--spot", 1), pairs(call, "--call", "b1=miss")

    from referee.cli.batch import run_batch
    from referee.cli.judging import Judging, picture_path
    from referee.service.arguments import make_corrections, make_hints, make_options, make_profile

    joined, answers = [words([parts]) for parts in join or ()], (words(folded), words(not_folded), words(decide))
    said = make_corrections(calls, words(drop), words(keep), joined, unequal, *answers, finished)
    options = replace(make_options(rules, named(names), unseen, extra_shot, touch), corrections=said)
    hints = make_hints(paper, *given, add_shapes=shapes_px, shapes=shapes)
    draws = not no_picture and bool(picture or shot or not as_json)
    paths = {source: picture_path(picture, source) for source in photos if draws}
    asked = [name.lower() for name in words(shot)]
    judging = Judging(options, hints, make_profile(profile), closer or (), asked, paths, as_json, coach, details)
    work = partial(judging.games, sheet=sheet)
    if spot_px:
        work = partial(judging.spot, spot_px=spot_px[0])
    raise Exit(run_batch(photos, work, as_json=as_json))
