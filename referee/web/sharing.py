"""A verdict's read-only link, and the guests' link of a shared server."""

import re

import segno
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from referee.common.errors import NotFoundError
from referee.report.verdict import Json
from referee.service.games import RuledGame, as_last_played
from referee.service.library import Library
from referee.storage.links import Links
from referee.web.access import NO_PASS, Sharing
from referee.web.errors import ForbiddenError
from referee.web.page_data import page_dict
from referee.web.pictures import picture
from referee.web.workers import Workers

EVIDENCE = re.compile(r"(sheet|spot|[ab]\d+-(mark|dot))\.jpg")  # all cut from the flat sheet


def qr_of(link: str) -> str:
    """A QR code, as a picture's address."""
    return segno.make_qr(link).svg_data_uri(scale=8, light="#fff")


def base_address(request: Request, sharing: Sharing | None) -> str:
    """Where others reach the server."""
    return sharing.address if sharing else str(request.base_url).rstrip("/")


def invitation_dict(sharing: Sharing) -> Json:
    """What the host shows to guests."""
    return {"link": sharing.link, "qr": qr_of(sharing.link), "can_be_replaced": not sharing.is_public}


def sharing_routes(library: Library, workers: Workers, sharing: Sharing | None) -> list[Route]:
    """Each handler at its path."""
    links, pooled = Links(library.database), workers.database_pool.endpoint

    def link(request: Request) -> Json:
        with library.database.transaction(writing=request.method != "GET"):
            game_id = library.games.listing(request.path_params["game"], request.state.visitor.limited_to).id
            if change := {"PUT": links.make, "DELETE": links.withdraw}.get(request.method):
                change(game_id)
            token = links.token_of(game_id)
        return {"link": token and f"{base_address(request, sharing)}/shared/{token}"}

    def shown(request: Request) -> RuledGame:
        if (game_id := links.game_of(request.path_params["token"])) is None:
            raise ForbiddenError(NO_PASS)
        return RuledGame.of(as_last_played(library.games.load(game_id, None)))

    def evidence(request: Request) -> Response:
        if not EVIDENCE.fullmatch(name := request.path_params["name"]):
            raise NotFoundError("This game has no such picture.")
        game = (ruled := shown(request)).game
        return Response(picture(ruled, library.reader(game.id, game.settings).load, name), media_type="image/jpeg")

    def replace_invitation(request: Request) -> Json:
        if not (sharing and request.state.visitor.is_host) or sharing.is_public:
            raise ForbiddenError("Only the host of a shared referee may replace its link.")
        sharing.guest_key = links.guest_key(renew=True)
        return invitation_dict(sharing)

    return [
        Route("/api/games/{game}/link", pooled(link), methods=["GET", "PUT", "DELETE"]),
        Route("/api/page/shared/{token}", pooled(lambda request: {"page": page_dict(shown(request)), "new": []})),
        Route("/api/page/shared/{token}/pictures/{name}", workers.drawing_pool.endpoint(evidence)),
        Route("/api/page/invitation", pooled(replace_invitation), methods=["POST"]),
    ]
