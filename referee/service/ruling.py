"""Ruling on a reading, with all that people said of it."""

from dataclasses import replace

from referee.game.judgement import rule_board
from referee.game.options import GameOptions, with_board_rules
from referee.photo.additions import maybes_of, require_new_dots, require_new_shapes, with_kept_listed
from referee.photo.reading import Hints, Reading
from referee.report.analysis import Analysis
from referee.report.names import name_players


def rule(
    reading: Reading, options: GameOptions | None = None, hints: Hints | None = None, source: str | None = None
) -> Analysis:
    """Rule on a reading that was made with these hints. Raises `NoGameError` or `UsageError`.

    The result's own options hold the rules that were applied, which may be a board's or the sheet's. Its reading
    lists the maybes that people kept, and its corrections speak of them by their new ids.
    """
    options, hints = options or GameOptions(), hints or Hints()
    require_new_dots(reading, hints.dots_px, options.corrections.dropped)
    require_new_shapes(reading, hints.shapes_px, options.corrections.dropped)
    reading, said = with_kept_listed(reading, options.corrections)
    maybes = maybes_of(reading)
    settled = {piece.id for piece in reading.maybe_shapes + reading.maybe_shots} - set(maybes.ids)
    corrections = said.renamed({name: name for name in said.ids if name not in settled})
    options = GameOptions(with_board_rules(options.agreement, reading.code), options.names, corrections)
    board = replace(
        reading.board(),
        maybe_shapes=maybes.shapes,
        maybe_shots=maybes.shots,
        added_ids=reading.added_ids,
        shapes_each=hints.shapes_each,
    )
    players = name_players(reading, board.fold, options.names)
    judgement = rule_board(board, options.agreement, options.corrections, players.titles)
    applied = replace(options.agreement, rules=judgement.agreement.rules)
    return Analysis(source, reading, hints, replace(options, agreement=applied), players, judgement)
