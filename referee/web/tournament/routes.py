"""The routes behind a tournament's screens. They serve only the bundled page."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.common.errors import NotFoundError, UsageError
from referee.common.printable import printable
from referee.storage.expiry import renew_on_opening
from referee.storage.records import HOST, KeptPile
from referee.tournament.adding import begin_file, end_file
from referee.tournament.rounds import papers
from referee.tournament.rounds.collecting import Receipt, collect
from referee.tournament.rounds.keeping import Tournaments
from referee.tournament.rounds.players import players_in, players_in_file, told_apart
from referee.tournament.rounds.state import NO_SUCH_TOURNAMENT, State
from referee.web.access import Sharing
from referee.web.bodies import json_object
from referee.web.routes import LONGEST_SOURCE
from referee.web.sharing import base_address, qr_of
from referee.web.tickets import ticket_of
from referee.web.tournament.views import listed_dict, organiser_view, room_view
from referee.web.workers import Workers

LATEST = 3  # of the host's tournaments are offered to guests, if tables are out
FILES: dict[str, tuple[str, Callable[[State, Request], bytes]]] = {
    "boards.pdf": ("application/pdf", lambda state, _: papers.boards_pdf(state)),
    "certificates.pdf": ("application/pdf", lambda state, _: papers.certificates_pdf(state)),
    "results.html": ("text/html", lambda state, _: papers.results_html(state)),
    "results.csv": (
        "text/csv",
        lambda state, asked: papers.results_csv(state, ",;"[asked.query_params.get("decimal") == ","]),
    ),
}


@dataclass(frozen=True)
class TournamentRoutes:
    """None of the handlers does slow work itself."""

    tournaments: Tournaments
    workers: Workers
    sharing: Sharing | None

    def routes(self) -> list[Route]:
        """Each handler at its path. A tournament is deleted as the pile that it is."""
        every, one = "/api/page/tournaments", "/api/page/tournaments/{pile}"
        return [
            Route(every, self._list, methods=["GET"]),
            Route(every, self._start, methods=["POST"]),
            Route("/api/page/players", self._read_players, methods=["POST"]),
            Route(one, self._show, methods=["GET"]),
            Route(one, self._change, methods=["PATCH"]),
            Route(f"{one}/links", self._links, methods=["GET"]),
            Route(f"{one}/sheets", self._add, methods=["POST"]),
            Route(f"{one}/sheets/{{sheet}}", self._remove, methods=["DELETE"]),
            Route(f"{one}/files/{{name}}", self._file, methods=["GET"]),
            Route("/api/page/room/{token}", self._room, methods=["GET"]),
            Route("/api/page/send", self._open_to_guests, methods=["GET"]),
            Route("/api/page/send/{token}", self._invitation, methods=["GET"]),
            Route("/api/page/send/{token}", self._send, methods=["POST"]),
        ]

    def _state(self, request: Request) -> State:
        return self.tournaments.state(request.path_params["pile"], request.state.visitor.limited_to)

    def _opened(self, request: Request, use: str) -> KeptPile:
        if (pile := self.tournaments.opened_by(request.path_params["token"], use)) is None:
            raise NotFoundError(NO_SUCH_TOURNAMENT)
        return pile

    async def _json(self, make: Callable[[], object]) -> Response:
        return await self.workers.clerks.run(lambda: JSONResponse(make()))

    async def _list(self, request: Request) -> Response:
        owner = request.state.visitor.limited_to
        piles = await self.workers.clerks.run(partial(self.tournaments.piles.records.every, owner))
        listed = [listed_dict(each.pile) | {"expires_at": each.expires_at} for each in piles if each.pile.tournament]
        return JSONResponse({"tournaments": listed})

    async def _start(self, request: Request) -> Response:
        asked, visitor, ticket = await json_object(request), request.state.visitor, ticket_of(request)

        def start() -> KeptPile:
            return self.tournaments.start(
                visitor.owner, _by(request), players_in(str(asked.get("players", ""))), asked, ticket
            )

        with self.workers.quota.place_in_queue():
            return await self._json(lambda: listed_dict(start()))

    async def _read_players(self, request: Request) -> Response:
        async with self.workers.upload(request) as content:
            return await self._json(lambda: {"players": told_apart(players_in_file(content()))})

    async def _show(self, request: Request) -> Response:
        def view() -> Response:
            records, pile_id = self.tournaments.piles.records, request.path_params["pile"]
            records.load(pile_id, request.state.visitor.limited_to)
            renew_on_opening(records.database, pile_id)
            if records.revision(pile_id) == ticket_of(request).revision:
                return Response(status_code=204)
            return JSONResponse(organiser_view(self._state(request)))

        return await self.workers.clerks.run(view)

    async def _change(self, request: Request) -> Response:
        asked, pile_id, owner = (
            await json_object(request),
            request.path_params["pile"],
            request.state.visitor.limited_to,
        )
        change = partial(self.tournaments.change, pile_id, owner, _by(request), asked, ticket_of(request))
        lane = self.workers.readers if asked.get("kind") == "pair" else self.workers.clerks
        return await lane.run(lambda: JSONResponse(organiser_view(change())))

    async def _remove(self, request: Request) -> Response:
        path, owner = request.path_params, request.state.visitor.limited_to
        await self.workers.clerks.run(
            partial(self.tournaments.remove, path["pile"], owner, _by(request), path["sheet"])
        )
        return await self._json(lambda: organiser_view(self._state(request)))

    async def _links(self, request: Request) -> Response:
        pile = (await self.workers.clerks.run(partial(self._state, request))).pile
        room = f"{base_address(request, self.sharing)}/room/{self.tournaments.token(pile, 'room')}"
        send = f"{self.sharing.link}#send={self.tournaments.token(pile, 'send')}" if self.sharing else None
        return JSONResponse({"room": room, "send": send, "qr": send and qr_of(send)})

    async def _file(self, request: Request) -> Response:
        state = await self.workers.clerks.run(partial(self._state, request))
        if (name := request.path_params["name"]) not in FILES:
            raise NotFoundError("A tournament has no such file.")
        content = await self.workers.readers.run(partial(FILES[name][1], state, request))
        return Response(content, 200, {"content-disposition": f'attachment; filename="{name}"'}, FILES[name][0])

    async def _room(self, request: Request) -> Response:
        return await self._json(lambda: room_view(self.tournaments.state(self._opened(request, "room").id, None)))

    async def _open_to_guests(self, request: Request) -> Response:
        def running() -> list[dict[str, str]]:
            is_for_guests = self.sharing and not self.sharing.is_public and not request.state.visitor.is_host
            piles = self.tournaments.every(HOST)[:LATEST] if is_for_guests else []
            out = [pile for pile in piles if self.tournaments.state(pile.id, None).out]
            return [{"title": pile.title, "token": self.tournaments.token(pile, "send")} for pile in out]

        return await self._json(lambda: {"tournaments": running()})

    async def _invitation(self, request: Request) -> Response:
        return await self._json(lambda: {"title": self._opened(request, "send").title})

    async def _add(self, request: Request) -> Response:
        state = await self.workers.clerks.run(partial(self._state, request))
        return await self._collect(request, state.pile, from_guest=False)

    async def _send(self, request: Request) -> Response:
        pile = await self.workers.clerks.run(partial(self._opened, request, "send"))
        return await self._collect(request, pile, from_guest=True)

    async def _collect(self, request: Request, pile: KeptPile, *, from_guest: bool) -> Response:
        name = printable(request.query_params.get("source", "")[:LONGEST_SOURCE]) or "Photo"
        piles, read, most_pages = self.tournaments.piles, self.workers.readers.run, self.workers.quota.limits.pages
        if not State(pile).tournament.rounds:
            raise UsageError("No round has been paired yet, so no sheet can be credited.")
        how, receipts = {"from_guest": from_guest, "from_camera": "camera" in request.query_params}, []
        async with self.workers.upload(request) as content:

            def add(page: int | None) -> list[Receipt]:
                return collect(self.tournaments, pile.id, name, content(), page, **how)

            file = await read(lambda: begin_file(piles, pile.id, name, content(), 1 if from_guest else most_pages))
            for page in range(1, file.pages + 1) if file else [None]:
                if file and await request.is_disconnected():
                    return Response(status_code=204)
                await self.workers.require_room(pile.owner)
                receipts = await read(partial(add, page))
            if file:
                await self.workers.clerks.run(partial(end_file, piles, pile.id, file))
        words = " ".join(each.words for each in receipts).strip()
        return JSONResponse({"words": words, "is_news": any(each.is_news for each in receipts)})


def _by(request: Request) -> str:
    return "the host, on the page" if request.state.visitor.is_host else "the organiser, on the page"
