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
from referee.play.aim import side_of
from referee.play.coach import review_game
from referee.play.hiding import misplaced
from referee.play.match import DOT_RADIUS_MM, Match
from referee.report import words
from referee.web.play.coaching import coach_page
from referee.web.play.commentary import headline, news, titles_of
from referee.web.play.moves import ROBOT, is_robots_turn, place_of
from referee.web.play.record import ScreenGame

BORDER_MM = 3.0  # of bare paper round the area of play
COLOURS = {"A": "#c62f35", "B": "#2350c4"}  # red and blue, as the players are called


def view_dict(record: ScreenGame, match: Match) -> dict[str, Any]:
    """The record for the browser to keep, and the game for it to show."""
    board, titles = match.board, titles_of(record)
    placer = record.placing[0] if record.placing else None
    turn = placer or match.turn
    wrong, why = misplaced(match.state.standing(placer), match.halves[placer]) if placer else ([], None)
    paper = shapely.Polygon(board.area_mm).buffer(BORDER_MM, join_style="mitre")
    standing = {shape.id for player in PLAYERS for shape in match.state.standing(player)}
    return {
        "record": record.to_dict(),
        "phase": "placing" if placer else "robot" if is_robots_turn(record, match) else "aiming" if turn else "over",
        "turn": turn,
        "winner": match.state.outcome.winner,
        "headline": headline(record, match),
        "news": why or news(record, match),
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


def _player(match: Match, player: Player, title: str, paper: shapely.Polygon) -> dict[str, Any]:
    drawn = sum(shape.owner == player for shape in match.board.shapes)
    return {
        "id": player,
        "title": title,
        "colour": COLOURS[player],
        "left": f"{len(match.state.standing(player))} of {counted(drawn, 'shape')} left",
        "leaf": _outline(paper & side_of(match.board.fold, player, paper.length)),
        "playable": _outline(match.halves[player].buffer(-DOT_RADIUS_MM / 2)),
    }


def _shot(ruling: Ruling) -> dict[str, Any]:
    shot = ruling.shot
    dot, mark = _rounded([shot.dot.centre_mm, shot.mark.centre_mm])
    return {"number": int(shot.id[1:]), "by": shot.by, "dot": dot, "mark": mark, "call": ruling.call}


def _coach(record: ScreenGame, match: Match, titles: dict[Player, str]) -> dict[str, Any]:
    judgement = rule_board(match.board, match.agreement)
    reviews = [each for each in review_game(judgement, match.order) if not (record.robot and each.player == ROBOT)]
    return coach_page(judgement, reviews, {**titles, opponent(ROBOT): "you"} if record.robot else titles)


def _outline(region: shapely.Geometry) -> Any:
    return _rounded(shapely.get_coordinates(region)[:-1])


def _rounded(numbers: ArrayLike) -> Any:
    return np.round(np.asarray(numbers, float), 2).tolist()
