"""A kept game, as the rules see it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from referee.game.aligning import Pieces
from referee.game.board import PLAYERS, Doubt
from referee.game.corrections import Corrections
from referee.game.options import GameOptions, with_board_rules
from referee.game.spot import SpotRuling, rule_spot
from referee.game.wording import listed
from referee.photo import Photo
from referee.photo.reading import Reading, SpotReading
from referee.report import words
from referee.report.analysis import Analysis
from referee.report.names import name_players
from referee.service.ruling import rule
from referee.storage.log import KeptGame
from referee.storage.records import KeptPhoto, Summary

NOT_SEEN_AGAIN = "not-seen-again"


@dataclass(frozen=True, eq=False)
class RuledGame:
    """A game with what the rules say of it: of the whole sheet, of a lone mark, or nothing."""

    game: KeptGame
    analysis: Analysis | None
    spot: SpotReading | None = None  # with its shape as the agreement makes it a target
    spot_rulings: tuple[SpotRuling, ...] = ()

    @classmethod
    def of(cls, game: KeptGame) -> Self:
        """Rule on a game."""
        observation, agreement = game.step.observation, game.settings.agreement
        if observation.spot:
            spot = observation.spot.under(agreement)
            return cls(game, None, spot, rule_spot(spot.mark, spot.shape, agreement.rules))
        return cls(game, analysis_of(game) if observation.has_game else None)


def analysis_of(game: KeptGame) -> Analysis:
    """The game as ruled. While it is followed from photo to photo, the photos alone tell which dots wait."""
    step, observation, reading = game.step, game.step.observation, game.step.observation.reading
    agreement, said = game.settings.agreement, step.corrections
    if observation.number > 1:
        agreement = agreement.all_fired
        # A doubtful dot with no mark may be waiting too, and would tell its landing by unsettling the outcome.
        reading = replace(reading, maybe_shots=tuple(shot for shot in reading.maybe_shots if shot.mark.seen))
    added_ids = tuple(name for name in reading.added_ids if name in Pieces(reading.shapes, reading.shots).ids)
    reading = replace(reading, added_ids=added_ids, doubts=reading.doubts + _not_seen_again(step.missing))
    said = in_force(replace(said, unfolded=(*said.unfolded, *step.pending)), reading)
    options = GameOptions(agreement, game.settings.names, said)
    # Added points are checked once, when they are added, so that a kept game always opens.
    return rule(reading, options, replace(observation.pointers.hints(), dots_px=(), shapes_px=()), game.source)


def shown_corrections(said: Corrections, reading: Reading) -> Corrections:
    """Leave out what is said of any piece that a reading does not show."""
    shown = Pieces(reading.shapes + reading.maybe_shapes, reading.shots + reading.maybe_shots).ids
    return said.renamed({name: name for name in shown})


def in_force(said: Corrections, reading: Reading) -> Corrections:
    """Leave out, besides, the calls that later commands have left with no shot or no target."""
    said = shown_corrections(said, reading)
    targets = {shape.owner for shape in reading.shapes if shape.id not in said.dropped}
    by = {shot.id: shot.by for shot in reading.shots if shot.id not in (*said.dropped, *said.unfolded)}
    calls = {name: call for name, call in said.calls.items() if name in by and (call != "hit" or targets - {by[name]})}
    unmarked = {shot.id for shot in reading.shots if not shot.mark.seen}  # a new reading may show the mark
    return replace(said, calls=calls, unfolded=tuple(name for name in said.unfolded if name in unmarked))


def with_closer_photos(analysis: Analysis, game: KeptGame, load: Callable[[KeptPhoto], Photo]) -> Analysis:
    """Make an analysis ready to be drawn. Ruling does without these photos, which are costly to load."""
    closer = tuple(map(load, game.step.observation.pointers.closer))
    return replace(analysis, hints=replace(analysis.hints, closer=closer))


def headline(ruled: RuledGame) -> str:
    """The first words of the answer."""
    if ruled.analysis:
        return words.headline(ruled.analysis)
    if ruled.spot_rulings:
        return words.spot_headline(ruled.spot_rulings[0])
    return "In or out?" if ruled.game.step.observation.marks_px else "No game found"


def summary_of(ruled: RuledGame) -> Summary:
    """What a list says of a game."""
    if ruled.game.step.observation.earlier:
        ruled = RuledGame.of(as_last_played(ruled.game))
    if (analysis := ruled.analysis) is None:
        return Summary(headline(ruled))
    players, judgement = tuple(analysis.players.titles[p] for p in PLAYERS), analysis.judgement
    return Summary(headline(ruled), players, judgement.outcome.state, not judgement.final)


def as_last_played(game: KeptGame) -> KeptGame:
    """The game as it was before a photo that shows none. That photo spoils no result."""
    return game.at(replace(game.step, observation=game.step.observation.earlier or game.step.observation))


def with_settled_names(game: KeptGame) -> KeptGame:
    """The game with each name tied to A or B, since a pen's colour and a half's place may change between photos."""
    reading = game.step.observation.reading
    if not game.step.observation.has_game or reading.fold is None:
        return game
    unnamed, named = (name_players(reading, reading.fold, given).titles for given in ({}, game.settings.names))
    names = name_players(reading, reading.fold, game.settings.names).names
    settled = {player.lower(): names[player] for player in PLAYERS if named[player] != unnamed[player]}
    return replace(game, settings=replace(game.settings, names=settled))


def with_settled_rules(game: KeptGame) -> KeptGame:
    """The game under its board's rules if nobody chose any. They then hold, though a later photo hides the code."""
    agreement = with_board_rules(game.settings.agreement, game.step.observation.reading.code)
    return replace(game, settings=replace(game.settings, rules=agreement.rules.name, rules_from=agreement.rules_from))


def _not_seen_again(missing: tuple[str, ...]) -> tuple[Doubt, ...]:
    if not missing:
        return ()
    message = f"The photo before showed {listed(missing)}, and this one does not. Take it again, or undo it."
    return (Doubt(NOT_SEEN_AGAIN, message, ids=missing),)
