"""Boards and booklets for the page: a preview of each page, and the file."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from referee.common.errors import UsageError
from referee.game.printed import COUNTS, LEVELS, PAPER_TITLES, PAPERS_MM, USUAL_COUNT
from referee.game.rules import FOLD_TO_FIRE, RULE_SETS
from referee.play.seeds import LONGEST_SEED, new_seed
from referee.service.arguments import choose
from referee.web.workers import Workers

if TYPE_CHECKING:
    from referee.report.printing.order import Pages

USUAL = {"kind": "board", "rules": FOLD_TO_FIRE.name, "shapes": str(USUAL_COUNT), "level": "medium", "paper": "a4"}


def printing_routes(workers: Workers, link: str | None) -> list[Route]:
    """The routes of the page's `#print`. Nothing is kept. A public server's boards carry its `link`."""

    async def choices(request: Request) -> Response:
        return JSONResponse(_choices())

    async def seed(request: Request) -> Response:
        return JSONResponse({"seed": new_seed()})

    async def pages(request: Request) -> Response:
        return await workers.drawing_pool.run(lambda: JSONResponse(_preview(_printout(request.query_params, link))))

    async def file(request: Request) -> Response:
        return await workers.drawing_pool.run(lambda: _pdf(_printout(request.query_params, link)))

    return [Route(f"/api/page/print/{handler.__name__}", handler) for handler in (choices, seed, pages, file)]


def _choices() -> dict[str, Any]:
    return {
        "usual": USUAL,
        "counts": list(COUNTS),
        "levels": LEVELS,
        "papers": PAPER_TITLES,
        "level_fold": [rules.name for rules in RULE_SETS.values() if rules.level_fold],
        "longest_seed": LONGEST_SEED,
    }


def _printout(query: Mapping[str, str], link: str | None) -> "Pages":
    from referee.report.printing.order import Order, booklet, one_board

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


def _preview(printout: "Pages") -> dict[str, Any]:
    from referee.report.printing.formats import svg

    pages = [{"title": page.title, "svg": svg(page)} for page in printout.pages]
    return {"summary": printout.summary, "file_name": f"{printout.stem}.pdf", "pages": pages}


def _pdf(printout: "Pages") -> Response:
    from referee.report.printing.formats import pdf

    headers = {"content-disposition": f'attachment; filename="{printout.stem}.pdf"'}  # a stem is plain letters
    return Response(pdf(printout.pages), headers=headers, media_type="application/pdf")
