"""`referee.score`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from referee.common.errors import UsageError
from referee.game.rules import RulesName, Unseen


@dataclass(frozen=True, kw_only=True)
class ScoredGame:
    """One photo or page of a pile."""

    label: str
    status: Literal["counted", "set-apart", "left-out"]
    players: tuple[str, ...]  # two names, or none
    winner: str | None  # a counted game with none is a draw
    headline: str
    doubt: str | None  # why the result may be wrong
    details: Mapping[str, Any] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The object that `referee score --json` prints: a verdict or an error, and its `pile`."""
        return dict(self.details)


@dataclass(frozen=True, kw_only=True)
class Standing:
    """One player's line. They have no place until one of their games counts."""

    place: int | None
    name: str
    played: int
    won: int
    drawn: int
    lost: int
    points: int
    provisional: bool  # whether one of their results is in doubt


@dataclass(frozen=True, kw_only=True)
class Results:
    """A pile, scored."""

    games: tuple[ScoredGame, ...]
    standings: tuple[Standing, ...]  # the leader first
    notices: tuple[str, ...]  # about no one game


def score(
    paths: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    *,
    rules: RulesName | None = None,
    paper: str | tuple[float, float] | None = None,
    names: Mapping[str, str] | None = None,
    unseen: Unseen = "mirror",
    extra_shot: bool = False,
    touch: bool = False,
    shapes: int | None = None,
    profile: str | os.PathLike[str] | None = None,
    roster: str | os.PathLike[str] | None = None,
    jobs: int = 1,
) -> Results:
    """Score the photos, folders and PDFs of finished games. The options are those of `referee score`.

    A photo that gives no verdict is a game that is set apart. It writes and prints nothing. More `jobs` than one are
    processes, so the calling script then needs the guard `if __name__ == "__main__"`.
    """
    from referee.service.arguments import make_hints, make_options, make_profile
    from referee.tournament.inputs import find_inputs
    from referee.tournament.judging import Method
    from referee.tournament.roster import read_roster
    from referee.tournament.run import score_inputs
    from referee.tournament.text import game_dict

    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    if not isinstance(given, Sequence) or not given or not all(isinstance(p, str | os.PathLike) for p in given):
        raise UsageError("Give a path, or a list of paths, of photos, folders and PDFs.")
    if not isinstance(roster, str | os.PathLike | None):
        raise UsageError(f"The roster must be the path of a CSV file, not {roster!r}.")
    if not isinstance(jobs, int) or jobs < 1:
        raise UsageError(f"The number of jobs must be a whole number from 1 up, not {jobs!r}.")
    options, hints = make_options(rules, names, unseen, extra_shot, touch=touch), make_hints(paper, shapes=shapes)
    method = Method(options, hints, make_profile(profile), wants_verdict=True)
    sources = find_inputs([os.fspath(path) for path in given]).sources
    pile, judged = score_inputs(sources, None if roster is None else read_roster(Path(roster)), method, jobs)
    games = []
    for each, result in zip(judged, pile.results, strict=True):
        line = game_dict(result, each.verdict, each.source.name, each.source.page)
        told = {key: line["pile"][key] for key in ("label", "status", "winner", "doubt")}
        games.append(ScoredGame(**told, players=tuple(line["pile"]["players"]), headline=result.headline, details=line))
    standings = (
        Standing(**{key: getattr(line, key) for key in Standing.__annotations__}) for line in pile.standings.lines
    )
    return Results(games=tuple(games), standings=tuple(standings), notices=pile.notices)
