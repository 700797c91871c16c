"""What each correction does to the ones before. The page and the live screen share these; each raises `UsageError`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from referee.game.corrections import Corrections, require_ids
from referee.game.judgement import Judgement
from referee.game.ruling import Call
from referee.photo.reading import Reading
from referee.service.additions import with_listed
from referee.service.options import choose, make_joins


def call(said: Corrections, judgement: Judgement, name: str, word: str) -> Corrections:
    """Overrule a shot, or confirm a contested one."""
    calls = {name: choose(word, get_args(Call), "A call")}
    Corrections(calls).with_calls(judgement.rulings)
    return replace(said, calls={**said.calls, **calls})


def drop(said: Corrections, judgement: Judgement, name: str, off_the_board: Sequence[str] = ()) -> Corrections:
    """Say that a shape, a shot or a maybe is nothing. Its ink stays known, so it is not found again."""
    _require_piece(judgement, name, off_the_board, "drop")
    return replace(said, dropped=(*said.dropped, name))


def restore(said: Corrections, name: str) -> Corrections:
    """Let what was dropped count again."""
    require_ids([name], said.dropped, "undone shot", "restore")
    return replace(said, dropped=tuple(each for each in said.dropped if each != name))


def keep(
    said: Corrections, judgement: Judgement, reading: Reading, name: str, reserved: Sequence[str] = ()
) -> tuple[Corrections, Reading]:
    """Vouch for a doubtful shape or shot. A maybe is listed for good, so that its id holds whatever is seen later."""
    _require_piece(judgement, name, (), "keep")
    reading, ids = with_listed(reading, [name], reserved)
    return replace(said, kept=(*said.kept, ids.get(name, name))), reading


def join(said: Corrections, judgement: Judgement, names: object) -> Corrections:
    """Say that some parts are one shape."""
    joins = make_joins([names])
    Corrections(joined=joins).applied(judgement.board)
    return replace(said, joined=said.joined + joins)


def _require_piece(judgement: Judgement, name: str, others: Sequence[str], verb: str) -> None:
    board = judgement.board
    if name not in {piece.id for piece in board.maybe_shapes + board.maybe_shots}:
        require_ids([name], [*(piece.id for piece in board.shapes + board.shots), *others], "shape or shot", verb)
