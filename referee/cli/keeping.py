"""`referee export`, `referee import` and `referee recover`."""

import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit

from referee.cli.arguments import option
from referee.cli.console import complain, say, status_of, unsaved
from referee.common.errors import NotFoundError, RefereeError, StorageError
from referee.common.files import data_folder, destination, write_new
from referee.common.printable import printable
from referee.game.wording import counted, listed

if TYPE_CHECKING:
    from referee.service.library import Library
    from referee.storage.archive import Moved

Data = Annotated[Path | None, option("--data", "FOLDER", "Where games are kept. Default: your data folder")]


def export(
    file: Annotated[
        str, Argument(metavar="FILE", help="A .zip file, or a folder. Default: here", show_default=False)
    ] = "",
    data: Data = None,
) -> None:
    """Save all kept games, piles, photos and profiles as one file.

    referee export games.zip
    """
    from referee.profile.store import profiles_folder
    from referee.storage.archive import write_archive

    path = destination(file, (".zip",), f"paper-referee-{datetime.date.today()}.zip")
    # It is often run as root, whose backups the server could not erase from.
    database = open_library(data, must_exist=True, tends=False).database
    try:
        path, moved = write_new(lambda out: write_archive(database, profiles_folder(), None, out), path)
    except OSError as error:
        raise Exit(unsaved(path, error)) from None
    print(f"Saved {_amounts(moved)} in {printable(str(path))}\nOn the other machine, run: referee import FILE")
    for source in moved.lacking:
        complain(f"A photo of the game from {source} is missing from the data folder, so the export lacks it too.")


def import_(
    file: Annotated[Path, Argument(metavar="FILE", help="A file from referee export")],
    replaces: Annotated[bool, option("--replace", None, "Where the two differ, take the file's")] = False,
    data: Data = None,
) -> None:
    """Take in a file from referee export. What is here already stays, unless you say otherwise.

    referee import games.zip
    """
    from referee.photo.load import open_file
    from referee.profile.store import profiles_folder
    from referee.storage.archive import NOT_AN_EXPORT, take_archive

    if file.is_dir():
        raise NotFoundError(NOT_AN_EXPORT)
    with open_file(file) as opened:
        try:
            moved = take_archive(opened, open_library(data).database, profiles_folder(), replaces=replaces)
        except OSError as error:
            raise StorageError.of(error) from error
    print(f"Added {_amounts(moved)}.")
    if moved.differing:
        fate = "were replaced, after a backup" if replaces else "were NOT taken in. To take the file's, add --replace"
        print(f"Games, sheets or piles that differ from those here ({moved.differing}) {fate}.")


def recover(data: Data = None) -> None:
    """Repair the kept games, and judge again any photos that belong to no game.

    referee recover
    """
    from referee.cli.progress import progress
    from referee.service.unclaimed import judge_back, unclaimed

    library, statuses = open_library(data, must_exist=True, offers_recovery=False), []
    with progress(len(game_ids := unclaimed(library))) as advance:
        for game_id in game_ids:
            try:
                judge_back(library, game_id)
            except RefereeError as error:
                complain(str(error))
                statuses.append(status_of(error))
            advance()
    print(
        f"Recovered {counted(len(game_ids) - len(statuses), 'game')}." if game_ids else "Every photo belongs to a game."
    )
    raise Exit(max(statuses, default=0))


def open_library(
    folder: Path | None,
    life: datetime.timedelta | None = None,
    *,
    must_exist: bool = False,
    offers_recovery: bool = True,
    tends: bool = True,
) -> "Library":
    """The kept games, by default in the user's data folder, with any damage told. Raises a `RefereeError`."""
    from referee.service.library import Library
    from referee.service.unclaimed import unclaimed
    from referee.storage.notices import notices

    folder = (folder or data_folder()).expanduser()
    if must_exist and not any((folder / name).exists() for name in ("games.sqlite", "photos", "profiles", "backups")):
        raise NotFoundError(f"No games are kept in {folder}. Name their folder with --data.")
    library = Library(folder, life)
    if tends:
        library.tend()
    with library.database.transaction() as db:
        for notice in notices(db):
            say(notice)
    if offers_recovery and (lost := unclaimed(library)):
        say(f"The photos of {counted(len(lost), 'game')} have lost their record. To judge them again: referee recover")
    return library


def _amounts(moved: "Moved") -> str:
    counts = {"game": moved.games, "pile": moved.piles, "photo": moved.photos, "profile": moved.profiles}
    return listed([counted(count, noun) for noun, count in counts.items()])
