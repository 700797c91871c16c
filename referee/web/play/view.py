"""All that the page draws and says about a game on screen. It has a mark only for a dot that was committed."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from referee.game.board import PLAYERS, Player, opponent
from referee.game.judgement import rule_board
from referee.game.ruling import Ruling
from referee.game.wording import counted
from referee.game.zones import no_play_zones
from referee.play.aim import forward
from referee.play.coach import review_game
from referee.play.hiding import misplaced
from referee.play.match import DOT_RADIUS_MM, Match
from referee.report import words
from referee.web.play.coaching import coach_page
from referee.web.play.moves import ROBOT, is_robots_turn, place_of
from referee.web.play.record import Record

BORDER_MM = 3.0  # of bare paper round the area of play
PENS = {"A": ("Red", "#c62f35"), "B": ("Blue", "#2350c4")}


def view_dict(record: Record, match: Match) -> dict[str, Any]:
    """The record for the browser to keep, and the game for it to show."""
    board, titles = match.board, _titles(record)
    placer = record.placing[0] if record.placing else None
    turn = placer or match.turn
    wrong, why = misplaced(match.standing(placer), match.halves[placer]) if placer else ([], None)
    paper = shapely.Polygon(board.area_mm).buffer(BORDER_MM, join_style="mitre")
    standing = {shape.id for player in PLAYERS for shape in match.standing(player)}
    return {
        "record": record.to_dict(),
        "phase": "placing" if placer else "robot" if is_robots_turn(record, match) else "aiming" if turn else "over",
        "turn": turn,
        "headline": _headline(record, match, titles),
        "news": why or _news(record, match, titles),
        "rule": words.rule_applied(match.agreement),
        "can_turn_shapes": not match.agreement.rules.uniform_shapes,
        "dot_radius": DOT_RADIUS_MM,
        "paper": _outline(paper),
        "fold": _rounded([board.fold.start_mm, board.fold.end_mm]),
        "zones": [_rounded(zone) for zone in no_play_zones(board.area_mm, board.fold)],
        "players": [_player(match, player, titles[player], paper) for player in PLAYERS],
        "shapes": [
            {
                "id": shape.id,
                "owner": shape.owner,
                "rings": [_rounded(shape.outline_mm)],
                "place": place_of(shape, record),
                "taken": shape.id not in standing,
                "misplaced": shape.id in wrong,
            }
            for shape in board.shapes
            # A shape placed on the twin of an opponent's would be a sight to aim by.
            if placer in (None, shape.owner)
        ],
        "shots": [_shot(ruling) for ruling in match.rulings],
        "coach": None if turn else _coach(record, match, titles),
    }


def _titles(record: Record) -> dict[Player, str]:
    return {ROBOT: "Robot", opponent(ROBOT): "You"} if record.robot else {p: PENS[p][0] for p in PLAYERS}


def _headline(record: Record, match: Match, titles: dict[Player, str]) -> str:
    if record.placing:
        return "Place your shapes" if record.robot else f"{titles[record.placing[0]]} places"
    if turn := match.turn:
        whose = "Your" if titles[turn] == "You" else f"{titles[turn]}’s"
        return f"{whose} {'last shot' if match.outcome.reason == 'reply-owed' else 'turn'}"
    if winner := match.outcome.winner:
        return "You win" if titles[winner] == "You" else f"{titles[winner]} wins"
    return "It's a draw"


def _news(record: Record, match: Match, titles: dict[Player, str]) -> str:
    if record.placing:
        return "Drag them about your half. Lone shapes in the open are the hardest to hit."
    if not match.rulings:
        robot_opens = is_robots_turn(record, match)
        return "The robot goes first." if robot_opens else "Put a dot on your half, to land in a shape when it folds."
    *earlier, last = match.rulings
    who = titles[last.shot.by]
    if not last.target:
        said = f"{who} missed: {words.margin_words(last.margin_mm or 0)}."
    elif any(ruling.target == last.target for ruling in earlier):
        said = f"{who} hit a shape that was already taken."
    else:
        said = f"{who} took {'a' if match.standing(opponent(last.shot.by)) else 'the last'} shape."
    if match.outcome.reason == "reply-owed":
        return f"{said} The round is played out, so it could still be a draw."
    if match.outcome.reason == "both-out":
        return f"{said} Both sides went out in the same round."
    return f"{said} That earns another shot." if match.turn == last.shot.by else said


def _player(match: Match, player: Player, title: str, paper: shapely.Polygon) -> dict[str, Any]:
    fold = match.board.fold
    away = -forward(fold, player) * paper.length
    along = np.array([-away[1], away[0]])
    side = shapely.Polygon(np.array([-along, along, along + away, away - along]) + fold.start_mm)
    drawn = sum(shape.owner == player for shape in match.board.shapes)
    return {
        "id": player,
        "title": title,
        "colour": PENS[player][1],
        "left": f"{len(match.standing(player))} of {counted(drawn, 'shape')} left",
        "leaf": _outline(paper & side),
        "playable": _outline(match.halves[player].buffer(-DOT_RADIUS_MM / 2)),
    }


def _shot(ruling: Ruling) -> dict[str, Any]:
    shot = ruling.shot
    dot, mark = _rounded([shot.dot.centre_mm, shot.mark.centre_mm])
    return {"id": shot.id, "by": shot.by, "dot": dot, "mark": mark, "call": ruling.call, "target": ruling.target}


def _coach(record: Record, match: Match, titles: dict[Player, str]) -> dict[str, Any]:
    judgement = rule_board(match.board, match.agreement)
    reviews = [each for each in review_game(judgement, match.order) if not (record.robot and each.player == ROBOT)]
    return coach_page(judgement, reviews, {**titles, opponent(ROBOT): "you"} if record.robot else titles)


def _outline(region: shapely.Geometry) -> Any:
    return _rounded(shapely.get_coordinates(region)[:-1])


def _rounded(numbers: ArrayLike) -> Any:
    return np.round(np.asarray(numbers, float), 2).tolist()
