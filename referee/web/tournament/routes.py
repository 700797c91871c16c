"""The routes behind a tournament's screens. They serve only the bundled page."""

import re
from dataclasses import dataclass
from functools import partial

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.common.errors import NotFoundError, UsageError
from referee.report.verdict import Json
from referee.service.requests import checked
from referee.storage.expiry import renew_on_opening
from referee.storage.records import HOST, KeptPile
from referee.tournament.rounds import papers
from referee.tournament.rounds.class_list import MOST_BYTES, TOO_LONG, read_class_list, told_apart
from referee.tournament.rounds.collecting import collect
from referee.tournament.rounds.keeping import Tournaments
from referee.tournament.rounds.season import Season
from referee.tournament.rounds.state import NO_SUCH_TOURNAMENT, State
from referee.tournament.seats import folded, tidy
from referee.web.access import Sharing
from referee.web.bodies import json_object
from referee.web.pile.files import add_upload, download, separator_for
from referee.web.pile.routes import pile_in
from referee.web.preconditions import preconditions_of
from referee.web.sharing import base_address, qr_of
from referee.web.tournament.views import listed_dict, organiser_view, room_view, season_room_view, season_view
from referee.web.workers import Workers

LATEST = 3  # of the host's tournaments are offered to guests, if tables are out


@dataclass(frozen=True)
class TournamentRoutes:
    """The handlers of a tournament's screens. Those that block run in a worker pool."""

    tournaments: Tournaments
    workers: Workers
    sharing: Sharing | None

    def routes(self) -> list[Route]:
        """Each handler at its path. A tournament is deleted as the pile that it is."""
        every, one, pooled = "/api/page/tournaments", "/api/page/tournaments/{pile}", self.workers.pile_pool.endpoint
        return [
            Route(every, pooled(self._list)),
            Route(every, self._start, methods=["POST"]),
            Route("/api/page/players", self._read_players, methods=["POST"]),
            Route(one, pooled(self._show)),
            Route(one, pooled(self._change, with_body=True), methods=["PATCH"]),
            Route(f"{one}/links", pooled(self._links)),
            Route(f"{one}/sheets", self._add, methods=["POST"]),
            Route(f"{one}/sheets/{{sheet}}", pooled(self._remove), methods=["DELETE"]),
            Route(f"{one}/files/{{name}}", pooled(self._file)),
            Route(f"{one}/season", pooled(self._season)),
            Route(f"{one}/season/{{name}}", pooled(self._season_file)),
            Route("/api/page/room/{token}", pooled(self._room)),
            Route("/api/page/send", pooled(self._open_to_guests)),
            Route("/api/page/send/{token}", pooled(self._invitation)),
            Route("/api/page/send/{token}", self._send, methods=["POST"]),
        ]

    def _state(self, request: Request) -> State:
        return self.tournaments.state(*pile_in(request))

    def _opened(self, request: Request, use: str) -> KeptPile:
        if (pile := self.tournaments.opened_by(request.path_params["token"], use)) is None:
            raise NotFoundError(NO_SUCH_TOURNAMENT)
        return pile

    def _list(self, request: Request) -> Json:
        piles = self.tournaments.piles.records.every(request.state.visitor.limited_to)
        listed = [listed_dict(each.pile) | {"expires_at": each.expires_at} for each in piles if each.pile.tournament]
        seasons = {folded(each["season"]): each for each in listed[::-1] if each["season"]}  # by their latest events
        return {"tournaments": listed, "seasons": list(seasons.values())[::-1]}

    async def _start(self, request: Request) -> Response:
        asked, visitor, conditions = await json_object(request), request.state.visitor, preconditions_of(request)

        def start() -> KeptPile:
            names = checked(asked.get("players", []), list[str], "The players must be a list of names")
            return self.tournaments.start(visitor.owner, _by(request), list(map(tidy, names)), asked, conditions)

        with self.workers.quota.place_in_queue():
            return JSONResponse(listed_dict(await self.workers.pile_pool.run(start)))

    async def _read_players(self, request: Request) -> Response:
        columns = [int(each) for each in request.query_params.getlist("column")[:9] if re.fullmatch("[0-9]{1,3}", each)]

        def read() -> Response:
            found = self.tournaments.piles.library.decoding(partial(read_class_list, content(), columns))
            return JSONResponse(vars(found) | {"names": told_apart(found.names)})

        async with self.workers.upload(request, MOST_BYTES, TOO_LONG) as content:
            return await self.workers.pile_pool.run(read)

    def _show(self, request: Request) -> Json | None:
        records = self.tournaments.piles.records
        renew_on_opening(records.database, pile_id := records.load(*pile_in(request)).id)
        is_seen = records.revision(pile_id) == preconditions_of(request).revision
        return None if is_seen else organiser_view(self._state(request))

    def _change(self, request: Request, asked: Json) -> Json:
        state = self.tournaments.change(*pile_in(request), _by(request), asked, preconditions_of(request))
        return organiser_view(state)

    def _remove(self, request: Request) -> Json:
        self.tournaments.remove(*pile_in(request), _by(request), request.path_params["sheet"])
        return organiser_view(self._state(request))

    def _room_link(self, request: Request, pile: KeptPile, use: str) -> str:
        return f"{base_address(request, self.sharing)}/room/{self.tournaments.token(pile, use)}"

    def _links(self, request: Request) -> Json:
        pile = self._state(request).pile
        send = f"{self.sharing.link}#send={self.tournaments.token(pile, 'send')}" if self.sharing else None
        return {"room": self._room_link(request, pile, "room"), "send": send, "qr": send and qr_of(send)}

    def _file(self, request: Request) -> Response:
        return download(papers.files_of(self._state(request), separator_for(request)), request)

    def _room(self, request: Request) -> Json:
        if pile := self.tournaments.opened_by(request.path_params["token"], "season"):
            season = self._season_of(pile)
            if season.events[0].pile.id == pile.id:  # only the first event's link can be replaced
                return season_room_view(season)
        return room_view(self.tournaments.state(self._opened(request, "room").id, None))

    def _season_of(self, pile: KeptPile) -> Season:
        return Season.open(self.tournaments, pile.owner, State(pile).tournament.season or "")

    def _season(self, request: Request) -> Json:
        season = self._season_of(self._state(request).pile)
        return season_view(season) | {"room": self._room_link(request, season.events[0].pile, "season")}

    def _season_file(self, request: Request) -> Response:
        return download(self._season_of(self._state(request).pile).files(separator_for(request)), request)

    def _open_to_guests(self, request: Request) -> Json:
        is_for_guests = self.sharing and not self.sharing.is_public and not request.state.visitor.is_host
        piles = self.tournaments.every(HOST)[:LATEST] if is_for_guests else []
        out = [pile for pile in piles if self.tournaments.state(pile.id, None).out]
        return {"tournaments": [{"title": pile.title, "token": self.tournaments.token(pile, "send")} for pile in out]}

    def _invitation(self, request: Request) -> Json:
        return {"title": self._opened(request, "send").title}

    async def _add(self, request: Request) -> Response:
        state = await self.workers.pile_pool.run(partial(self._state, request))
        return await self._collect(request, state.pile, from_guest=False)

    async def _send(self, request: Request) -> Response:
        pile = await self.workers.pile_pool.run(partial(self._opened, request, "send"))
        return await self._collect(request, pile, from_guest=True)

    async def _collect(self, request: Request, pile: KeptPile, *, from_guest: bool) -> Response:
        if not State(pile).tournament.rounds:
            raise UsageError("No round has been paired yet, so no sheet can be credited.")
        from_camera = "camera" in request.query_params
        add = partial(collect, self.tournaments, pile.id, from_guest=from_guest, from_camera=from_camera)
        pages = await add_upload(request, self.workers, self.tournaments.piles, pile, add, is_one=from_guest)
        receipts = pages[-1] if pages else []
        words = " ".join(each.words for each in receipts).strip()
        return JSONResponse({"words": words, "is_news": any(each.is_news for each in receipts)})


def _by(request: Request) -> str:
    return "the host, on the page" if request.state.visitor.is_host else "the organiser, on the page"
