"""What the organiser should know of a whole pile, though it sets no game apart."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from referee.game.other_rules import OTHER_RULES
from referee.game.wording import counted, listed
from referee.tournament.results import Result
from referee.tournament.seats import folded


def other_rules(results: Sequence[Result]) -> Iterator[str]:
    """A pile shares its rules, so a sign that they are the wrong ones is given once."""
    plays = [result.entry.play for result in results if result.rests_on_photo]
    if count := sum(any(warning.code == OTHER_RULES for warning in play.warnings) for play in plays if play):
        games = counted(count, "game")
        yield f"In {games}, another rule set names another winner or fits the sheet better."


def alike_names(names: Iterable[str]) -> Iterator[str]:
    """Players whose names differ only in accents and signs, or by a number, as in a rematch's `Ben 2`."""
    bare = {name: "".join(filter(str.isalnum, unicodedata.normalize("NFKD", folded(name)))) for name in sorted(names)}
    known, groups = set(bare.values()), defaultdict(list)
    for name, letters in bare.items():
        stem = letters.rstrip("0123456789")
        groups[(stem if stem in known else letters) or name].append(f'"{name}"')
    for group in groups.values():
        if len(group) > 1:
            yield f"{listed(group)} count as different players. If they are one, spell the name alike."
