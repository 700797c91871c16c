"""Boards and booklets for the page: a preview of each page, and the file."""

from collections.abc import Mapping
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.common.errors import UsageError
from referee.game.printed import COUNTS, LEVELS, PAPER_TITLES, PAPERS_MM, USUAL_COUNT
from referee.game.rules import FOLD_TO_FIRE, RULE_SETS
from referee.play.seeds import LONGEST_SEED, new_seed
from referee.report.printing import formats
from referee.report.printing.order import Order, Pages, booklet, one_board
from referee.service.arguments import choose
from referee.web.workers import Workers

USUAL = {"kind": "board", "rules": FOLD_TO_FIRE.name, "shapes": str(USUAL_COUNT), "level": "medium", "paper": "a4"}


def printing_routes(workers: Workers, link: str | None) -> list[Route]:
    """The routes of the page's `#print`. Nothing is kept. A public server's boards carry its `link`."""

    async def choices(request: Request) -> Response:
        return JSONResponse(_choices())

    async def seed(request: Request) -> Response:
        return JSONResponse({"seed": new_seed()})

    def pages(request: Request) -> dict[str, Any]:
        printout = _printout(request.query_params, link)
        drawn = [{"title": page.title, "svg": formats.svg(page)} for page in printout.pages]
        return {"summary": printout.summary, "file_name": f"{printout.stem}.pdf", "pages": drawn}

    def file(request: Request) -> Response:
        printout = _printout(request.query_params, link)
        headers = {"content-disposition": f'attachment; filename="{printout.stem}.pdf"'}  # a stem is plain letters
        return Response(formats.pdf(printout.pages), headers=headers, media_type="application/pdf")

    pooled = workers.drawing_pool.endpoint
    handlers = {"choices": choices, "seed": seed, "pages": pooled(pages), "file": pooled(file)}
    return [Route(f"/api/page/print/{name}", handler) for name, handler in handlers.items()]


def _choices() -> dict[str, Any]:
    return {
        "usual": USUAL,
        "counts": list(COUNTS),
        "levels": LEVELS,
        "papers": PAPER_TITLES,
        "level_fold": [rules.name for rules in RULE_SETS.values() if rules.level_fold],
        "longest_seed": LONGEST_SEED,
    }


def _printout(query: Mapping[str, str], link: str | None) -> Pages:
    asked = {**USUAL, **query}
    rules, paper = RULE_SETS[choose(asked["rules"], RULE_SETS, "The rules")], choose(asked["paper"], PAPERS_MM, "Paper")
    try:
        count, angle_deg = int(asked["shapes"]), float(asked["angle"]) if asked.get("angle") else None
    except ValueError:
        raise UsageError("The number of shapes and the fold's angle must be numbers.") from None
    order = Order(asked.get("seed", ""), rules, count, paper, link)
    if choose(asked["kind"], ("board", "booklet"), "What to print") == "booklet":
        return booklet(order)
    return one_board(order, choose(asked["level"], LEVELS, "The level"), angle_deg)
