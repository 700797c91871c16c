"""`referee watch`: its flags."""

from typing import Annotated

from typer import Argument, Exit

from referee.cli import arguments
from referee.cli.arguments import GAME, PAGE, named, option

SOURCE = "A camera's number or name, a stream's URL or a video file. Default: the first camera that gives a picture"


def watch(
    source: Annotated[str | None, Argument(metavar="SOURCE", help=SOURCE, show_default=False)] = None,
    lists: Annotated[bool, option("--list", None, "List the cameras by number and name, and exit")] = False,
    as_json: arguments.AsJson = False,
    paper: arguments.Paper = None,
    profile: arguments.ProfileName = None,
    rules: arguments.Rules = None,
    names: arguments.Names = None,
    extra_shot: arguments.ExtraShot = False,
    touch: arguments.Touch = False,
    shapes: arguments.Shapes = None,
    unseen: arguments.UnseenMarks = "mirror",
    toss: Annotated[bool, option("--toss", None, "Toss a coin for who starts", GAME)] = False,
    recap: Annotated[str | None, option("--recap", "FILE", "Save each finished game as a video", GAME)] = None,
    shows: Annotated[bool, option("--open", None, "Show it with --json too, or play a video on it", PAGE)] = False,
    share: arguments.Share = False,
    address: arguments.Address = None,
    port: arguments.Port = None,
    no_open: arguments.NoOpen = False,
    data: arguments.Data = None,
) -> None:
    """Referee a game live, from a camera, a stream or a video file.

    referee watch --toss
    referee watch game.mp4 --json
    """
    from referee.cli.watching import Watching, reporting_errors, show_cameras
    from referee.service.arguments import make_hints, make_options, make_profile

    def run() -> int:
        if lists:
            return show_cameras(as_json=as_json)
        options = make_options(rules, named(names), unseen, extra_shot, touch=touch)
        page = arguments.PageOptions(share, address, port, not no_open and (shows or not as_json), data)
        given = options, make_hints(paper, shapes=shapes), make_profile(profile), page
        return Watching(*given, shows or share or port is not None, as_json, toss, recap).referee(source)

    raise Exit(reporting_errors(run, source) if as_json else run())
