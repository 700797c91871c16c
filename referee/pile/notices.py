"""What the organiser should know of a whole pile, though it sets no game apart."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from referee.game.wording import counted, listed
from referee.pile.results import OTHER_RULES, Result
from referee.pile.seats import folded


def other_rules(results: Sequence[Result]) -> Iterator[str]:
    """Most games would end otherwise under some rule set, and a pile shares its rules, so it is said once."""
    plays = [result.entry.play for result in results if result.rests_on_photo]
    if count := sum(any(warning.code == OTHER_RULES for warning in play.warnings) for play in plays if play):
        yield f"Under another rule set, {counted(count, 'game')} would have another outcome (see --rules)."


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
