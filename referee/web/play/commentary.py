"""What the page says of a game on screen: whose turn it is, and what the last shots did."""

from referee.game.board import Player, opponent
from referee.play.match import DOT_RADIUS_MM, Match
from referee.report.words import margin_words
from referee.web.play.moves import ROBOT, is_robots_turn
from referee.web.play.record import ScreenGame

YOU = "You"


def titles_of(record: ScreenGame) -> dict[Player, str]:
    """What each player is called."""
    return {ROBOT: "Robot", opponent(ROBOT): YOU} if record.robot else {"A": "Red", "B": "Blue"}


def headline(record: ScreenGame, match: Match) -> str:
    """Whose move it is, or the result."""
    titles = titles_of(record)
    if record.placing:
        return "Place your shapes" if record.robot else f"{titles[record.placing[0]]} places"
    if turn := match.turn:
        whose = "Your" if titles[turn] == YOU else f"{titles[turn]}'s"
        last = "last turn" if record.extra_shot else "last shot"
        return f"{whose} {last if match.state.outcome.reason == 'reply-owed' else 'turn'}"
    if winner := match.state.outcome.winner:
        return "You win" if titles[winner] == YOU else f"{titles[winner]} wins"
    return "It's a draw"


def news(record: ScreenGame, match: Match) -> str:
    """Two short lines at most, since the sheet needs the rest of a phone's screen."""
    if record.placing:
        return "Drag them about your half. Lone shapes in the open are the hardest to hit."
    if not match.rulings:
        if is_robots_turn(record, match):
            return "The robot goes first."
        return "Put a dot on your own half, so that folding marks a shape on the other half."
    last, reason = len(match.rulings) - 1, match.state.outcome.reason
    said, by = _told(record, match, last), match.rulings[last].shot.by
    if match.turn == by:
        return f"{said} That earns another shot."
    if reason == "reply-owed":
        return f"{said} The round is played out, so it could still be a draw."
    if reason == "both-out":
        return f"{said} Both sides went out in the same round."
    # The robot answers at once, and would hide what the person's own shot did.
    if record.robot and by == ROBOT and last and match.rulings[last - 1].shot.by != ROBOT:
        return f"{_told(record, match, last - 1)} {said}"
    return said


def _told(record: ScreenGame, match: Match, index: int) -> str:
    ruling, earlier = match.rulings[index], {each.target for each in match.rulings[:index]}
    who = titles_of(record)[ruling.shot.by]
    if not ruling.target:
        margin_mm = ruling.margin_mm or 0
        # Part of the mark is then in the shape, and a distance would not tell why that is a miss.
        if match.agreement.rules.deciding_point == "outermost" and margin_mm > -2 * DOT_RADIUS_MM:
            return f"{who} missed: the mark is on the outline."
        return f"{who} missed {margin_words(margin_mm).removeprefix('outside ')}."
    if ruling.target in earlier:
        return f"{who} hit a shape that was already taken."
    return f"{who} took {'a' if match.state.standing(opponent(ruling.shot.by)) else 'the last'} shape."
