"""A live game in the form of a kept one, so that it is shown, listed and replayed as the others are."""

from dataclasses import replace

from referee.common.errors import NotFoundError
from referee.service.games import with_settled_names
from referee.service.library import Library
from referee.service.live.steps import TableState
from referee.storage.photos import Upload
from referee.storage.records import KeptGame, KeptPhoto, Observation, Pointers, Settings, Step, now

SOURCE = "Refereed live"


def as_kept(state: TableState, owner: str, photo: KeptPhoto) -> KeptGame:
    """The game, with its scan as its photo."""
    case = state.game.case
    observation = Observation(photo, Pointers(shapes_each=state.game.shapes_each), state.scan.holding(case.reading))
    step = Step("the live game", observation, state.game.terms.corrections)
    return KeptGame(state.game.id, owner, SOURCE, now(), Settings.of(case.terms.agreement, case.terms.names), step)


def keep(library: Library, owner: str, before: TableState, state: TableState) -> None:
    """Keep a game that has a result, or bring its kept self up to date. Raises `StorageError`."""
    game = state.game
    if not (game.has_result and game.reading.shots) and not library.games.has(game.id):
        return
    upload = Upload.of(state.scan.jpeg)
    live = as_kept(state, owner, upload.kept)
    with library.database.transaction(writing=True):
        if not library.games.has(game.id):
            library.add(live, upload)
            return
        try:
            kept = library.games.load(game.id, None)
        except NotFoundError:  # it is in the bin
            return
        was = as_kept(before, owner, upload.kept)
        is_untouched = not (kept.depth or kept.redo)
        merged = replace(kept, step=live.step) if is_untouched else _merged(kept, was.step, live.step)
        library.save(replace(merged, settings=_merged_settings(kept, was, live)))
        if merged.step.observation is live.step.observation:
            library.photos.put(game.id, upload)
    if is_untouched:
        library.photos.remove(game.id, kept.step.observation.photo)


def _merged(kept: KeptGame, was: Step, live: Step) -> KeptGame:
    """People have corrected the kept game, so what has since happened at the table is one more step on top."""
    old, new = ((step.observation.reading.shapes, step.observation.reading.shots) for step in (was, live))
    corrections = kept.step.corrections.with_change(was.corrections, live.corrections)
    if old == new and corrections == kept.step.corrections:
        return kept
    observation = kept.step.observation if old == new else live.observation
    return kept.after(Step("what happened at the table", observation, corrections))


def _merged_settings(kept: KeptGame, was: KeptGame, live: KeptGame) -> Settings:
    old, new = (vars(with_settled_names(game).settings) for game in (was, live))
    return replace(kept.settings, **{key: value for key, value in new.items() if value != old[key]})
