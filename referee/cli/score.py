"""`referee score`: its flags."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from referee.cli import arguments
from referee.cli.arguments import GAME, named, option

REPORTS, WORK = "Reports", "The work"
PATHS = "Photos, folders, or a scanner's PDF or TIFF files with a page a game"
ROSTER = "A CSV of who played, and of your own results. If there is no such file, a template is written there"
CACHE = "Where readings are remembered. Default: your cache folder"


def score(
    paths: Annotated[list[str], Argument(metavar="PATH", callback=arguments.expanded, help=PATHS)],
    as_json: arguments.AsJson = False,
    paper: arguments.Paper = None,
    profile: arguments.ProfileName = None,
    rules: arguments.Rules = None,
    names: arguments.Names = None,
    extra_shot: arguments.ExtraShot = False,
    touch: arguments.Touch = False,
    shapes: arguments.Shapes = None,
    unseen: arguments.UnseenMarks = "mirror",
    roster: Annotated[Path | None, option("--roster", "FILE", ROSTER, GAME)] = None,
    csv: Annotated[Path | None, option("--csv", "FILE", "Standings and results, for a spreadsheet", REPORTS)] = None,
    html: Annotated[Path | None, option("--html", "FILE", "One page to print, with every game", REPORTS)] = None,
    jobs: Annotated[int | None, option("--jobs", "N", "Photos at once. Default: one a core", WORK, min=1)] = None,
    cache: Annotated[Path | None, option("--cache", "DIR", CACHE, WORK, envvar="REFEREE_CACHE")] = None,
) -> None:
    """Score a pile of finished games: results, standings, and the calls in doubt.

    referee score class-7B --roster roster.csv --html results.html
    """
    from referee.cli.scoring import PileFiles, score_pile
    from referee.service.arguments import make_hints, make_options, make_profile
    from referee.tournament.judging import Method

    options, hints = (
        make_options(rules, named(names), unseen, extra_shot, touch=touch),
        make_hints(paper, shapes=shapes),
    )
    method = Method(options, hints, make_profile(profile), wants_verdict=as_json, wants_pictures=bool(html))
    raise Exit(score_pile(paths, method, PileFiles(roster, csv, html, cache), jobs))
