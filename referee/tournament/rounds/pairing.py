"""Who plays whom in the next round, and who starts."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import networkx

from referee.storage.tournaments import Match, Tournament

Pair = tuple[int, int]
NOBODY = -1  # whoever is matched with this has the bye
NEIGHBOURS = 8  # in the ranking are tried first, since matching all of 200 players with each other takes many seconds
# Each cost outweighs any sum of those after it.
REMATCH, UNPLAYED, SCORE_GAP, SAME_START = 10**17, 10**14, 10**7, 10**4


@dataclass(frozen=True)
class Pairing:
    """A tournament before a round."""

    tournament: Tournament
    points: Sequence[int]
    winners: Mapping[int, int]  # of the last round, by their slots

    @cached_property
    def by_lot(self) -> list[int]:
        """Everyone, in an order that was drawn once."""
        return sorted(range(len(self.tournament.entrants)), key=lambda player: self.tournament.drawn("lot", player))

    @cached_property
    def present(self) -> list[int]:
        """The entrants who play the next round, the leaders first."""
        entrants, number = self.tournament.entrants, len(self.tournament.rounds) + 1
        here = [each for each in self.by_lot if not entrants[each].has_left and entrants[each].sits_out != number]
        return sorted(here, key=lambda player: -self.points[player])

    @cached_property
    def _earlier(self) -> list[Match]:
        return [match for matches in self.tournament.rounds for match in matches]

    @cached_property
    def _met(self) -> set[Pair]:
        return {pair for m in self._earlier if m.b is not None for pair in ((m.a, m.b), (m.b, m.a))}

    @cached_property
    def _starts(self) -> Counter[int]:
        """How much more often each has started than not, doubled, and one more or less for their last game."""
        balance, last = Counter[int](), dict[int, int]()
        for match in self._earlier:
            if match.b is not None:
                balance.update({match.a: 2, match.b: -2})
                last |= {match.a: 1, match.b: -1}
        return Counter({player: 2 * balance[player] + last[player] for player in last})

    def has_more(self) -> bool:
        """Whether there is another round to play."""
        tournament, entrants = self.tournament, self.tournament.entrants
        staying = [player for player in self.by_lot if not entrants[player].has_left]
        if 0 < tournament.planned <= len(tournament.rounds):
            return False
        if tournament.system == "round-robin":
            return any(pair not in self._met for pair in itertools.combinations(staying, 2))
        if tournament.system == "knockout" and tournament.rounds:
            return len(set(self.winners.values()) & set(staying)) > 1
        return len(staying) > 1

    def next_round(self) -> tuple[Match, ...]:
        """Pair the next round: its tables, and then its byes."""
        if self.tournament.system == "knockout":
            matches = [replace(self._seated(*pair), slot=slot) for slot, pair in self._bracket()]
        else:
            pairs = self._swiss() if self.tournament.system == "swiss" else self._round_robin()
            rank = {player: place for place, player in enumerate([*self.present, NOBODY])}
            ordered = sorted((sorted(pair, key=rank.__getitem__) for pair in pairs), key=lambda pair: rank[pair[0]])
            matches = [self._seated(*pair) for pair in ordered]
        return tuple(sorted(matches, key=lambda match: match.b is None))

    def _seated(self, one: int, other: int) -> Match:
        if other == NOBODY:
            return Match(one)
        number = len(self.tournament.rounds)
        a, b = sorted((one, other), key=lambda p: (self._starts[p], self.tournament.drawn("start", number, p)))
        return Match(a, b)

    def _swiss(self) -> list[Pair]:
        """Edmonds's weighted matching, among ever more distant neighbours until it needs no rematch."""
        players, reach = self.present, NEIGHBOURS
        byes = Counter(match.a for match in self._earlier if match.b is None)
        paired = {player for pair in self._met for player in pair}  # a latecomer has come to play
        fewest = min((byes[player] for player in players), default=0)
        resting = [
            (player, NOBODY, UNPLAYED * (player not in paired) + SCORE_GAP * 100 * self.points[player] + place)
            for place, player in enumerate(players[::-1])
            if len(players) % 2 and byes[player] == fewest
        ]
        while True:
            costs = [
                (one, other, self._cost(one, other) + gap)
                for place, one in enumerate(players)
                for gap, other in enumerate(players[place + 1 : place + 1 + reach])
            ]
            pairs = _matching(costs + resting)
            if reach >= len(players) or (2 * len(pairs) >= len(players) and self._met.isdisjoint(pairs)):
                return pairs
            reach *= 3

    def _cost(self, one: int, other: int) -> int:
        gap, clash = self.points[one] - self.points[other], max(0, self._starts[one] * self._starts[other])
        return REMATCH * ((one, other) in self._met) + SCORE_GAP * gap**2 + SAME_START * min(clash, 99)

    def _round_robin(self) -> list[Pair]:
        """The circle method. Those whom it leaves over, since people came or went, meet whom they have not met."""
        seats, here = [*self.by_lot, *[NOBODY] * (len(self.by_lot) % 2)], set(self.present)
        turn = len(self.tournament.rounds) % (len(seats) - 1)
        ring = [seats[-1], *seats[turn:-1], *seats[:turn]]
        planned = zip(ring[: len(ring) // 2], ring[::-1], strict=False)
        pairs = [pair for pair in planned if here.issuperset(pair) and pair not in self._met]
        rest = sorted(here.difference(*pairs))
        pairs += _matching([(*pair, 0) for pair in itertools.combinations(rest, 2) if pair not in self._met])
        return pairs + [(player, NOBODY) for player in sorted(here.difference(*pairs))]

    def _bracket(self) -> Iterator[tuple[int, Pair]]:
        """The first round has all the byes that the bracket needs, spread through it."""
        places, here = self.winners, set(self.present)
        if not self.tournament.rounds:
            seeds = [0]
            while len(seeds) < len(here):
                seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
            places = {place: self.present[seed] for place, seed in enumerate(seeds) if seed < len(here)}
        staying = sorted(place for place in places if places[place] in here)
        for slot, group in itertools.groupby(staying, lambda place: place // 2):
            one, other, *_ = *(places[place] for place in group), NOBODY
            yield slot, (one, other)


def _matching(costs: Sequence[tuple[int, int, int]]) -> list[Pair]:
    """The cheapest of the largest matchings."""
    graph, ceiling = networkx.Graph(), 1 + max((cost for *_, cost in costs), default=0)
    graph.add_weighted_edges_from((one, other, ceiling - cost) for one, other, cost in costs)
    return list(networkx.max_weight_matching(graph, maxcardinality=True))
