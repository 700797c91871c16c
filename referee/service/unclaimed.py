"""Photos that no record names, as after the loss of a database, and judging them back into games."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from referee.common.errors import NoGameError, OtherSheetError, RefereeError, UnreadableError, UsageError
from referee.photo import load_photo
from referee.service import edits
from referee.service.library import FIRST_PHOTO, Library, with_settings
from referee.storage.expiry import make_lasting
from referee.storage.log import KeptGame, Step
from referee.storage.notices import DAMAGED
from referee.storage.piles import PileStore
from referee.storage.records import HOST, KeptPhoto, Observation, Settings

SOURCE = "Recovered photo"


def unclaimed(library: Library) -> list[str]:
    """The ids of the games of which only photos are left."""
    with library.database.transaction(writing=True):  # no game is then half added
        game_ids = set(library.photos.game_ids()) - library.games.ids()
    return sorted(game_id for game_id in game_ids if library.photos.files(game_id))


def judge_back(library: Library, game_id: str) -> None:
    """Make the host a game of such photos. It has its old id, so it is in its pile again. Raises a `RefereeError`."""
    paths = library.photos.files(game_id)
    photos = [photo for path in paths if (photo := _photo(path))]
    if not photos:
        aside = library.folder / DAMAGED / f"photos-{game_id}"
        aside.parent.mkdir(exist_ok=True)
        paths[0].parent.rename(aside)
        raise UnreadableError(f"A photo is itself damaged, and cannot be judged. It is set aside in {aside}.")
    reader = library.reader(game_id, Settings())
    added_at = datetime.fromtimestamp(paths[0].stat().st_mtime, UTC).isoformat(timespec="milliseconds")
    # A copy loses the files' times. Photos of the whole sheet have the most shapes, and the first the fewest shots.
    seen = [_own_sheet(library, reader.played(photo), photo) for photo in photos]
    seen.sort(key=lambda each: (not each.has_game, -len(each.reading.shapes), len(each.reading.shots)))
    game = KeptGame(game_id, HOST, SOURCE, added_at, Settings(), (Step(FIRST_PHOTO, seen[0]),))
    held = PileStore(library.database).holding(game_id)
    game = library.save(with_settings(game, held[0].settings if held else {}), new=True).game
    with library.database.transaction(writing=True) as db:
        make_lasting(db, game.id)  # nothing says that a public server took these photos in, so it must not erase them
    for later in seen[1:]:  # one that fits nowhere stays in the game's folder, as a photo that was undone does
        for use in (edits.add_turn, edits.add_closer)[not later.has_game :]:
            with suppress(NoGameError, OtherSheetError, UsageError):
                if (step := use(game, reader, later.photo)).observation.has_game:
                    game = library.save(game.after(step)).game
                    break


def _own_sheet(library: Library, played: list[Observation], photo: KeptPhoto) -> Observation:
    """The games of one photo each hold a copy of it under one name, so each takes a sheet that the others have not."""
    taken = set()
    for game_id in library.photos.holders(photo) if played[1:] else ():
        with suppress(RefereeError):
            taken.add(library.games.load(game_id, None).step.observation.pointers.sheet)
    return next((each for each in played if each.pointers.sheet not in taken), played[0])


def _photo(path: Path) -> KeptPhoto | None:
    with suppress(RefereeError):
        return KeptPhoto(path.name, load_photo(path).size_px)
    return None
