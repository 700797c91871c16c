"""What a person does in a game on screen."""

from referee.game.board import Fold
from tests.web.browsing import pause, press

SHEET = ".play-lying svg"


def begin(page, *choices, rules="Digital Foldshot"):
    """Two shapes a side, from a fixed seed."""
    page.route(
        "**/api/page/play",
        lambda route: route.continue_(post_data=(sent := route.request.post_data_json) and sent | {"seed": "page"}),
    )
    page.get_by_role("link", name="Play on screen").click()
    page.get_by_label("Shapes a side").select_option(label="2")
    page.get_by_label("Rules").select_option(label=rules)
    for label in choices:
        page.get_by_label(label).check()
    press(page, "Start a new game")


def waiting(page, phases="aiming over"):
    """The server's view of the kept game, once the page waits for a person."""
    page.wait_for_selector(", ".join(f".play[data-phase={phase}]" for phase in phases.split()))
    return page.evaluate("import('/static/js/play/store.js').then((store) => store.keptGame())")


def on_sheet(page, point):
    script = "(svg, at) => { const p = new DOMPoint(...at).matrixTransform(svg.getScreenCTM()); return [p.x, p.y]; }"
    return page.locator(SHEET).evaluate(script, point)


def wet_dot(page):
    return page.locator(".play-wet").evaluate("(g) => ['e', 'f'].map((k) => g.transform.baseVal[0].matrix[k])")


def fire(page, dot):
    pause(page)
    page.touchscreen.tap(*on_sheet(page, dot))
    page.get_by_role("button", name="Fold and press").tap()


def dot_for(view: dict, right_mm: float = 0) -> list[float]:
    """The dot whose mark falls this far to the right of the middle of the first shape that is left to hit."""
    target = next(shape for shape in view["shapes"] if shape["owner"] != view["turn"] and not shape["taken"])
    x, y, _ = target["place"]
    return list(Fold(*map(tuple, view["fold"])).mirror((x + right_mm, y)))
