"""A live game and its kept self, which are two views of one log: each takes on what is done to the other."""

from contextlib import suppress
from dataclasses import replace

from referee.common.errors import DamagedRecordError, NewerFormatError, NotFoundError, UsageError
from referee.game.aligning import Pieces, align
from referee.game.following import moved
from referee.game.options import GameOptions
from referee.photo.reading import Reading
from referee.service.games import as_last_played, shown_corrections, with_settled_names
from referee.service.library import Library
from referee.service.live.game import LiveGame
from referee.service.live.steps import TableState
from referee.storage.log import AT_THE_TABLE, KeptGame, Step
from referee.storage.photos import Upload
from referee.storage.records import KeptPhoto, Observation, Pointers, Settings, now

SOURCE = "Refereed live"


def as_kept(state: TableState, owner: str, photo: KeptPhoto) -> KeptGame:
    """The game, with its scan as its photo."""
    analysis = state.game.analysis
    observation = Observation(photo, Pointers(shapes_each=state.game.shapes_each), state.scan.holding(analysis.reading))
    step = Step(AT_THE_TABLE, observation, state.game.options.corrections)
    return KeptGame(
        state.game.id, owner, SOURCE, now(), Settings.of(analysis.options.agreement, analysis.options.names), (step,)
    )


class Keeper:
    """Keeps one table's games for their owner. Its methods raise `StorageError`."""

    def __init__(self, library: Library, owner: str) -> None:
        self._library, self._owner = library, owner
        self._seen: tuple[str, int | None] | None = None  # the id and the revision that the table is up to date with

    def keep(self, before: TableState, state: TableState) -> None:
        """Keep a game from its first shot, and append to its log what has since happened at the table."""
        library, game = self._library, state.game
        if not library.games.has(game.id):
            if game.has_begun or (game.has_result and game.reading.shots):
                upload = Upload.of(state.scan.jpeg)
                self._seen = game.id, library.add(as_kept(state, self._owner, upload.kept), upload).game.revision
            return
        upload = Upload.of(state.scan.jpeg)
        was, live = (as_kept(each, self._owner, upload.kept) for each in (before, state))
        with library.database.transaction(writing=True):
            if library.games.revision(game.id) is None:  # it is in the bin
                return
            kept = library.games.load(game.id, None)
            is_level, outdated = self._seen == (game.id, kept.revision), None
            for command in game.commands[len(before.game.commands) :]:
                with suppress(UsageError):  # it was given on the game's own page in the same moment
                    was = was.after(command)
                    kept = kept.after(command)
            if _seen_on(was) != _seen_on(live):
                step = live.step if is_level else replace(live.step, corrections=kept.step.corrections)
                if kept.step.action == AT_THE_TABLE and not kept.redo:  # one entry holds a whole run of shots
                    outdated = kept.step.observation.photo
                kept = kept.at(step) if outdated else kept.after(step)
                library.photos.put(game.id, upload)
            revision = library.save(replace(kept, settings=_merged_settings(kept, was, live))).game.revision
        self._seen = (game.id, revision) if is_level else None
        if outdated:
            library.photos.remove(game.id, outdated)

    def has(self, game: LiveGame) -> bool:
        """Whether the game is kept, and not in the bin."""
        return self._library.games.revision(game.id) is not None

    def is_behind(self, game: LiveGame) -> bool:
        """Whether the kept game may have been changed elsewhere."""
        revision = self._library.games.revision(game.id) if game.reading.shots else None
        return revision is not None and self._seen != (game.id, revision)

    def caught_up(self, state: TableState) -> LiveGame | None:
        """Give the table's game as its log now has it, or None if that is no different."""
        game = state.game
        try:
            kept = as_last_played(self._library.games.load(game.id, None))
        except (NotFoundError, NewerFormatError, DamagedRecordError):  # the table plays on by itself
            self._seen = game.id, self._library.games.revision(game.id)
            return None
        self._seen, seen = (game.id, kept.revision), kept.step.observation
        own = with_settled_names(as_kept(state, self._owner, seen.photo))
        pieces = replace(_on_the_table(seen.reading, game.reading), doubts=game.reading.doubts)
        names = game.options.names if kept.settings.names == own.settings.names else kept.settings.names
        new = replace(game, options=GameOptions(kept.settings.agreement, names), shapes_each=seen.pointers.shapes_each)
        new = new.revised(pieces, shown_corrections(kept.step.corrections, pieces))
        is_same = (pieces.board(), new.options.corrections) == (game.reading.board(), game.options.corrections)
        return None if is_same and (kept.settings, new.shapes_each) == (own.settings, game.shapes_each) else new


def _seen_on(game: KeptGame) -> object:
    """What the table saw of a game. The order of the shots aside, commands give the same here as at the table."""
    board = game.step.observation.reading.board()
    return replace(board, shots=()), set(board.shots), game.step.observation.pointers, game.step.corrections


def _on_the_table(kept: Reading, own: Reading) -> Reading:
    """Give the table's reading the kept one's pieces. If that was read again, it has millimetres of its own."""
    listed, maybes = Pieces(kept.shapes, kept.shots), Pieces(kept.maybe_shapes, kept.maybe_shots)
    if kept.fold != own.fold:
        if (move := align(listed, kept.board().fold, Pieces(own.shapes, own.shots))) is None:
            return own
        listed, maybes = moved(listed, move), moved(maybes, move)
    own = replace(own, shapes=listed.shapes, shots=listed.shots, maybe_shapes=maybes.shapes, maybe_shots=maybes.shots)
    return replace(own, added_ids=tuple(name for name in kept.added_ids if name in listed.ids), ordered=kept.ordered)


def _merged_settings(kept: KeptGame, was: KeptGame, live: KeptGame) -> Settings:
    old, new = (vars(with_settled_names(game).settings) for game in (was, live))
    return replace(kept.settings, **{key: value for key, value in new.items() if value != old[key]})
