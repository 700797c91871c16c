"""Ruling on a reading, with all that people said of it."""

from dataclasses import replace

from referee.game.judgement import rule_board
from referee.game.terms import Terms, with_board_rules
from referee.photo.additions import maybes_of, require_new_dots, require_new_shapes, with_kept_listed
from referee.photo.reading import Hints, Reading
from referee.report.case import Case
from referee.report.names import name_players


def rule(reading: Reading, terms: Terms | None = None, hints: Hints | None = None, source: str | None = None) -> Case:
    """Rule on a reading that was made with these hints. Raises `NoGameError` or `UsageError`.

    The case's own terms hold the rules that were applied, which may be a printed board's. Its reading lists the
    maybes that people kept, and its corrections speak of them by their new ids.
    """
    terms, hints = terms or Terms(), hints or Hints()
    require_new_dots(reading, hints.dots_px, terms.corrections.dropped)
    require_new_shapes(reading, hints.shapes_px, terms.corrections.dropped)
    reading, said = with_kept_listed(reading, terms.corrections)
    maybes = maybes_of(reading)
    settled = {piece.id for piece in reading.maybe_shapes + reading.maybe_shots} - set(maybes.ids)
    corrections = said.renamed({name: name for name in said.ids if name not in settled})
    terms = Terms(with_board_rules(terms.agreement, reading.code), terms.names, corrections)
    board = replace(
        reading.board(),
        maybe_shapes=maybes.shapes,
        maybe_shots=maybes.shots,
        added_ids=reading.added_ids,
        shapes_each=hints.shapes_each,
    )
    players = name_players(reading, board.fold, terms.names)
    judgement = rule_board(board, terms.agreement, terms.corrections, players.titles)
    return Case(source, reading, hints, terms, players, judgement)
