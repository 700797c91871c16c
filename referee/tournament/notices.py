"""What the organiser should know of a whole pile, though it sets no game apart."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import permutations

from referee.game.rules import FOLD_TO_FIRE
from referee.game.wording import counted, listed
from referee.tournament.results import Result
from referee.tournament.seats import folded

SHORTEST_TYPO = 4  # letters


def other_rules(results: Sequence[Result]) -> Iterator[str]:
    """A pile seldom mixes two games, so it is said if its sheets were taken to."""
    plays = [result.entry.play for result in results if result.rests_on_photo]
    inferred = Counter(play.ruled_by for play in plays if play and play.rules_are_inferred)
    if len(inferred) > 1:
        shares = listed([f"{counted(count, 'game')} by {title} rules" for title, count in inferred.most_common()])
        yield f"Going by the sheets, the referee judged {shares}. To use one set for all, choose the pile's rules."


def board_rules(results: Sequence[Result]) -> Iterator[str]:
    """Printed boards name their own rules. Those hold unless the pile's are chosen, and neither goes unsaid."""
    plays = [result.entry.play for result in results if result.entry.play]
    for (own, used), count in Counter((play.board_rules, play.ruled_by) for play in plays).items():
        games = counted(count, "game")
        if own and own != used:
            yield f"The code on the boards of {games} says {own}. The pile's rules, {used}, are used instead."
        elif own and own != FOLD_TO_FIRE.title and any(play.ruled_by != own for play in plays):
            advice = "To use one set for all, choose the pile's rules."
            yield f"The code on the boards of {games} says {own}, so that is used. {advice}"


def alike_names(names: Iterable[str]) -> Iterator[str]:
    """Players whose names differ only in accents and signs, or by a number, as in a rematch's `Ben 2`."""
    bare = {name: _bare(name) for name in sorted(names)}
    known, groups = set(bare.values()), defaultdict(list)
    for name, letters in bare.items():
        stem = letters.rstrip("0123456789")
        groups[(stem if stem in known else letters) or name].append(f'"{name}"')
    for group in groups.values():
        if len(group) > 1:
            yield f"{listed(group)} count as different players. If they are one, spell the name alike."


def likely_typos(games: Mapping[str, int]) -> Iterator[str]:
    """Names that are one slip apart, of which one is in a single game. `games` counts each name's."""
    near = defaultdict(list)
    for name in games:
        for key in _slips(name):
            near[key].append(name)
    pairs = {pair for group in near.values() if len(group) > 1 for pair in permutations(group, 2)}
    for rare, usual in sorted(pairs):
        if games[rare] == 1 < games[usual] and _bare(rare) != _bare(usual):
            yield f'"{rare}" is in one game only. Is it a typo for "{usual}"?'


@lru_cache(maxsize=4096)
def _slips(name: str) -> frozenset[str]:
    """The name whole, and without each letter. Short names, numbers and initials differ by design."""
    bare = _bare(name)
    if len(bare) < SHORTEST_TYPO or not bare.isalpha() or min(map(len, name.replace(".", "").split())) < 2:
        return frozenset()
    return frozenset(bare[:place] + bare[place + 1 :] for place in range(len(bare) + 1))


@lru_cache(maxsize=4096)
def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", folded(name))))
