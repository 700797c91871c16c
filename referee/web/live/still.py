"""A live game at one moment, in the form that the page draws kept games from."""

import hashlib
import threading
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from referee.game.corrections import AnyCommand
from referee.photo import Photo, load_photo
from referee.report.verdict import Json
from referee.service.games import RuledGame, with_settled_names
from referee.service.live.keeping import as_kept
from referee.service.live.steps import TableState
from referee.service.requests import kinds_of
from referee.storage.records import KeptPhoto, Settings
from referee.web.page_data import page_dict
from referee.web.pictures import picture

LIVE_ANSWERS = set(kinds_of(AnyCommand))  # the others need a photo to read again


@dataclass(frozen=True, eq=False)
class Still:
    """A live game at one moment. Each part is made once, for all the pages that follow the table."""

    state: TableState

    @cached_property
    def photo(self) -> Photo:
        return load_photo(self.state.scan.jpeg)

    @cached_property
    def ruled(self) -> RuledGame:
        """The game as ruled. It is named after its scan, so that a browser keeps its pictures until the next."""
        name = hashlib.sha256(self.state.scan.jpeg).hexdigest()[:16]
        game = with_settled_names(as_kept(self.state, "", KeptPhoto(name, self.photo.size_px)))
        return RuledGame.of(game.at(replace(game.step, observation=replace(game.step.observation, id=name))))

    @cached_property
    def settings(self) -> Settings:
        """The game's settings, with only the names that people gave."""
        game = self.ruled.game
        given = replace(game.settings, names=self.state.game.options.names)
        return with_settled_names(replace(game, settings=given)).settings

    @cached_property
    def page(self) -> Json:
        """What the page draws, which has a waiting dot's place and nothing more of it."""
        dots = [
            {"id": "dot", "by": each.by, "dot": np.round(each.dot.centre_mm, 3).tolist()}
            for each in self.state.game.pending
        ]
        page = page_dict(self.ruled)
        kinds = {answer["correction"]["kind"] for answer in page["question"]["answers"]} if page["question"] else set()
        if self.state.game.deciding_fouls:  # no answer could settle the game before they are decided
            return page | {
                "pending": dots,
                "question": None,
                "caveat": "This is not certain until each foul is decided.",
            }
        return page | {"pending": dots, "question": page["question"] if kinds <= LIVE_ANSWERS else None}

    def picture(self, name: str) -> bytes:
        """Draw one of the game's pictures. Raises `NotFoundError`."""
        return picture(self.ruled, lambda _: self.photo, name)


class Stills:
    """Holds the still of a table's newest state. It may be used from several threads."""

    def __init__(self) -> None:
        self._newest: Still | None = None
        self._lock = threading.Lock()

    def of(self, state: TableState) -> Still:
        with self._lock:
            if self._newest is None or self._newest.state is not state:
                self._newest = Still(state)
            return self._newest
