"""The page's own routes for play on screen and for the coach."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.game.printed import COUNTS
from referee.game.rules import FOLDSHOT_DIGITAL
from referee.report.verdict import Json
from referee.service.library import Library
from referee.service.requests import checked
from referee.web.play.coaching import kept_game_coach
from referee.web.play.moves import make_move, match_of, with_robot_placed
from referee.web.play.record import new_record, record_from
from referee.web.play.view import view_dict
from referee.web.workers import Workers

USUAL_CHOICES = {
    "robot": "easy",
    "rules": FOLDSHOT_DIGITAL.name,
    "count": 5,  # about twenty shots, or a few minutes
    "board": "medium",
    "own_shapes": False,
    "extra_shot": False,
    "first": "B",
}
OPPONENTS = (
    {"robot": "easy", "title": "Easy", "line": "robot"},
    {"robot": "medium", "title": "Medium", "line": "robot"},
    {"robot": "hard", "title": "Hard", "line": "robot"},
    {"robot": None, "title": "A friend", "line": "on this device"},
)
SIZES = {"easy": "Large", "medium": "Middling", "hard": "Small"}  # of the shapes, at each level of board


def play_routes(library: Library, workers: Workers) -> list[Route]:
    """Each handler at its path."""

    async def offer(request: Request) -> Response:
        return JSONResponse({"usual": USUAL_CHOICES, "opponents": OPPONENTS, "counts": list(COUNTS), "sizes": SIZES})

    def coach(request: Request) -> Json:
        game = library.games.load(request.path_params["game"], request.state.visitor.limited_to)
        return kept_game_coach(game, library.games)

    pooled = workers.database_pool.endpoint
    return [
        Route("/api/page/play", offer),
        Route("/api/page/play", pooled(_begin, with_body=True), methods=["POST"]),
        Route("/api/page/play/move", pooled(_play, with_body=True), methods=["POST"]),
        Route("/api/page/games/{game}/coach", pooled(coach)),
    ]


def _begin(request: Request, choices: Json) -> Json:
    record = with_robot_placed(new_record(USUAL_CHOICES | choices))
    return view_dict(record, match_of(record))


def _play(request: Request, body: Json) -> Json:
    """With no move, the game as it stands."""
    record, move = record_from(body.get("record")), body.get("move")
    if move is None:
        return view_dict(record, match_of(record))
    return view_dict(*make_move(record, match_of(record), checked(move, dict, 'A "move" must be a JSON object')))
