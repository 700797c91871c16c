"""Which of the dots on a sheet count, in which order they were inked, and how many of them have been fired."""

from typing import TypeAlias

from referee.game.board import opponent
from referee.game.fouls import PendingDot
from referee.live.detection.dots import Dot, shooter
from referee.live.detection.folds import SeenFold
from referee.service.live.game import LiveGame

Pair: TypeAlias = tuple[Dot, PendingDot | None]  # a dot, and how it was known at the last keyframe


def in_order(game: LiveGame, pairs: list[Pair], fold: SeenFold | None) -> list[Pair]:
    """The dots that count: those that were seen waiting, and then the others by the turns."""
    counting, places = _counting(game, pairs, fold), [each.dot for each in game.waiting]
    seen = [(dot, known) for dot, known in counting if known]
    seen.sort(key=lambda pair: (not pair[1].old, pair[1].old and pair[0].is_marked, places.index(pair[1].dot)))
    due = next((opponent(known.by) for _, known in seen[::-1] if known.counts), game.turn)
    ordered: list[Pair] = list(seen)
    rest = [dot for dot, known in counting if not known]
    while rest:
        dot = min(rest, key=lambda dot: (due not in (None, shooter(dot, due)), dot.found is None))
        rest.remove(dot)
        ordered.append((dot, None))
        due = opponent(shooter(dot, due))
    return ordered


def _counting(game: LiveGame, pairs: list[Pair], fold: SeenFold | None) -> list[Pair]:
    """A doubtful dot counts only on the half whose turn it is, and where nothing else can explain a fold."""

    def is_doubtful(dot: Dot, known: PendingDot | None) -> bool:
        if known and not known.old:
            return False
        return dot.doubtful or (known is not None and not game.joined and not dot.is_marked)

    if fold:  # a new blot may be the mark of a dot that is under a hand
        pairs = [(dot, known) for dot, known in pairs if known or dot.landing_shown]
    sure = [pair for pair in pairs if not is_doubtful(*pair)]
    if sure or not fold or any(each.counts for each in game.waiting):
        return sure
    due = [(dot, known) for dot, known in pairs if game.turn in (None, dot.half) and _is_in(fold, dot, known)]
    return sorted(due, key=lambda pair: (pair[0].found is None, -pair[0].spot.chance))[:1]


def _is_in(fold: SeenFold, dot: Dot, known: PendingDot | None) -> bool:
    return fold.is_news if known else fold.may_have_fired(dot.spot) or dot.found is not None


def count_fired(game: LiveGame, ordered: list[Pair], fold: SeenFold | None, *, was_away: bool) -> int:
    """A print proves a fold, which fired its dot and all the dots before.

    The next player may ink a dot before the sheet is seen again, so a fold that was seen fires no more than it must.
    If the sheet `was_away`, the other player's reply to a waiting dot shows that this was a fold.
    """

    def has_been(dot: Dot, known: PendingDot | None) -> bool:
        is_answered = was_away and any(not seen and other.half != dot.half for other, seen in ordered)
        return dot.is_marked or bool(known and known.counts and (known.folded or is_answered))

    count = max((place for place, pair in enumerate(ordered, 1) if has_been(*pair)), default=0)
    if fold and not count:
        places = [place for place, pair in enumerate(ordered, 1) if _is_in(fold, *pair)]
        count = next((place for place in places if not ordered[place - 1][1]), max(places, default=0))
    # Two dots on one half went into the same fold, unless a hit earns another shot.
    while fold and not game.options.agreement.extra_shot and 0 < count < len(ordered):
        if ordered[count][0].half != ordered[count - 1][0].half or not _is_in(fold, *ordered[count]):
            break
        count += 1
    return count


def is_order_known(game: LiveGame, fired: list[Pair]) -> bool:
    """Whether the turns give the order of dots that went unseen: each player has one, and it is known who was due."""
    halves = [dot.half for dot, known in fired if not known]
    return len(set(halves)) < 2 or (len(halves) == 2 and (game.turn is not None or len(fired) > 2))
