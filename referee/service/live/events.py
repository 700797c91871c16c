"""What the referee announces, in words and as JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from referee.game.board import PLAYERS, Blot
from referee.game.fouls import Foul, PendingDot
from referee.game.wording import counted
from referee.report import words
from referee.report.data import verdict_of
from referee.report.verdict import plain
from referee.service.live.game import LiveGame

FOULS = {
    "out-of-turn": "{} has inked a dot out of turn.",
    "two-dots": "{} has inked two dots in one turn.",
    "no-play-zone": "{} has inked a dot in a no-play zone. It is void.",
    "wrong-half": "{} has inked a dot on the opponent's half. It is void.",
    "shape-added": "A shape was added on {}'s half. It counts only if the players accept it.",
    "shape-changed": "A shape of {}'s was changed. Its old line counts unless the players accept the new one.",
    "shape-removed": "A shape of {}'s was rubbed out. It still counts unless the players accept that.",
}


@dataclass(frozen=True)
class Event:
    """One announcement. `t` is the time of the newest frame that it used."""

    kind: str
    t: float
    message: str
    details: Mapping[str, Any] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """The object that `referee watch --json` prints."""
        return {"event": self.kind, "t": round(self.t, 3), "message": self.message, **self.details}


def foul_words(game: LiveGame, foul: Foul) -> str:
    """What was done."""
    return FOULS[foul.code].format(game.analysis.players.titles[foul.by])


def ready(t: float, game: LiveGame) -> Event:
    """The set-up as it was read. Its faults are the verdict's warnings."""
    start = f"Joined a game with {counted(game.joined, 'shot')} fired." if game.joined else "Ready."
    return Event("ready", t, f"{start} {words.score(game.analysis)}", _verdict(game))


def resumed(t: float, game: LiveGame) -> Event:
    """A game that was on disk has been found on the table again."""
    over = f"This game is over. {words.summary(game.analysis)} A fresh sheet starts a new one."
    message = over if game.ended else f"The game goes on. {words.score(game.analysis)}"
    return Event("resumed", t, message, _verdict(game))


def dot(t: float, game: LiveGame, waiting: PendingDot) -> Event:
    """A new dot. Nothing is said of its landing."""
    message = f"{game.analysis.players.titles[waiting.by]} has inked a dot."
    return Event("dot", t, message, {"by": waiting.by, "dot_px": _px(game, waiting.dot)})


def foul(t: float, game: LiveGame, found: Foul) -> Event:
    """A warning."""
    return Event("foul", t, f"Foul. {foul_words(game, found)}", {"code": found.code, "by": found.by})


def shot(t: float, game: LiveGame, shot_id: str, kind: str = "shot") -> Event:
    """A ruling."""
    ruling, analysis = game.ruling(shot_id), game.analysis
    whole = next(each for each in verdict_of(analysis).shots if each.id == shot_id)
    title = words.shot_title(analysis, ruling) + ", contested" * ruling.contested
    message = f"{analysis.players.titles[ruling.shot.by]} ({shot_id}): {title}. {words.shot_story(analysis, ruling)}"
    return Event(kind, t, message, {"shot": plain(whole), **standing(game)})


def revisions(t: float, before: LiveGame, game: LiveGame) -> Iterator[Event]:
    """Each close call that has since been settled the other way."""
    for was, now in zip(before.analysis.judgement.rulings, game.analysis.judgement.rulings, strict=True):
        if was.call != now.call:
            told = shot(t, game, now.shot.id, "revised")
            yield replace(told, message=f"Correction, as that shape was crossed out. {told.message}")


def differs(t: float, game: LiveGame, dot: Blot) -> Event:
    """The whole sheet has a shot that the game, as it was followed, has not."""
    message = "The sheet shows a shot that the referee did not call. Please check it on the page."
    return Event("differs", t, message, {"dot_px": _px(game, dot)})


def fold_unsure(t: float) -> Event:
    """Blank paper was seen while a dot waited, and no mark has come."""
    return Event("fold-unsure", t, "No fold was seen, and no mark shows. If you did fold, choose We have folded.")


def pens(t: float, game: LiveGame) -> Event:
    """The pens have been seen better, and the players are called by other names."""
    titles = dict(game.analysis.players.titles)
    return Event("pens", t, f"The players are {titles['A']} and {titles['B']}.", {"titles": titles})


def standing(game: LiveGame) -> dict[str, Any]:
    """The score and the turn, which come with every change of them."""
    left = {player: len(game.analysis.judgement.state.standing(player)) for player in PLAYERS}
    turn = None if game.is_decided else game.turn
    score = words.score(game.analysis) + (f" {game.analysis.players.titles[turn]} is next." if turn else "")
    return {"shapes_left": left, "turn": turn, "score": score}


def rules_changes(t: float, before: LiveGame | None, game: LiveGame) -> Iterator[Event]:
    """Other rules than before, where nobody chose any and the play has since told more."""
    now = game.analysis.judgement.agreement
    if before and now.rules_from == "sheet" and now.rules != before.analysis.judgement.agreement.rules:
        message = f"This looks like {now.rules.title}, so its rules are used. {words.score(game.analysis)}"
        yield Event("rules", t, message, standing(game))


def outcome_changes(t: float, before: LiveGame | None, game: LiveGame) -> Iterator[Event]:
    """A result that is new and not certain, or one that has been taken back, or the reply that is owed."""

    def result(each: LiveGame | None) -> object:
        outcome = each.analysis.judgement.outcome if each else None
        return None if outcome is None or outcome.reason == "both-standing" else outcome

    if result(before) != result(game) and not game.ended:
        yield Event("outcome", t, words.summary(game.analysis), {"outcome": plain(verdict_of(game.analysis).outcome)})


def end(t: float, game: LiveGame) -> Event:
    """The last word on a game."""
    return Event("end", t, words.summary(game.analysis), _verdict(game))


def _verdict(game: LiveGame) -> dict[str, Any]:
    return {"verdict": verdict_of(game.analysis).to_dict()}


def _px(game: LiveGame, blot: Blot) -> Any:
    return game.reading.sheet_map.to_px(blot.centre_mm).round(1).tolist()
