"""What a person does on the page, for the tests that drive it in Chromium."""

import os
import re
import time
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

SCREENS = {
    "phone": {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True, "color_scheme": "light"},
    "laptop": {"viewport": {"width": 1366, "height": 768}, "color_scheme": "dark"},
}
PATIENCE_MS = int(os.environ.get("REFEREE_PATIENCE_MS", 60_000))
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def visiting(browser, link, screen, **more):
    with browser.new_context(**{**SCREENS[screen], "reduced_motion": "reduce", **more}) as context:
        context.set_default_timeout(PATIENCE_MS)
        page, faults = context.new_page(), []
        own = ("blob:", "data:", "/".join(link.split("/")[:3]))
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.goto(link)
        yield page
        assert faults == []


def choose(page, label, content):
    page.get_by_label(label).and_(page.locator("input")).set_input_files(
        {"name": "game.jpg", "mimeType": "image/jpeg", "buffer": content}
    )


def upload(page, content):
    choose(page, "Choose a photo", content)
    expect(page.locator(".answer")).to_be_visible()


def press(page, name):
    within = page.get_by_role("dialog").last if page.get_by_role("dialog").count() else page
    (button := within.get_by_role("button", name=name)).wait_for()
    if getattr(page, "pressed", None) == (key := button.get_attribute("data-key")):
        pause(page)
    page.pressed = key
    button.click()


def pause(page):
    """Long enough that the next tap is not the second of a double one."""
    page.wait_for_timeout(450)


def open_details(page):
    page.get_by_text("Details", exact=True).click()


def close(page):
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)


def says(page, headline):
    expect(page.locator("h1")).to_have_text(headline)


def changed(page, words):
    """The change is listed, and undoing takes it away."""
    listed = page.get_by_role("listitem").filter(has_text=re.compile(words))
    expect(listed).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
    press(page, re.compile("^Undo"))
    expect(listed).to_have_count(0)


def game_on(page):
    return page.evaluate("fetch(`/api/games/${location.hash.split('=')[1]}`).then((answer) => answer.json())")


def on_screen(page, point, within=".sheet"):
    script = "(svg, at) => { const p = new DOMPoint(...at).matrixTransform(svg.getScreenCTM()); return [p.x, p.y]; }"
    canvas = page.locator(f"{within} .viewport > svg")
    canvas.evaluate("(svg) => svg.scrollIntoView({ block: 'center' })")
    return canvas.evaluate(script, point)


def tap(page, point, within=".sheet"):
    (page.touchscreen.tap if page.viewport_size["width"] < 500 else page.mouse.click)(*on_screen(page, point, within))


def touch(page, *frames):
    """Fingers that come down at the first frame's points, and move through the others."""
    session = page.context.new_cdp_session(page)
    for kind, points in zip(["touchStart", *["touchMove"] * (len(frames) - 1), "touchEnd"], [*frames, []], strict=True):
        fingers = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(points)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})


def drag(page, start, end):
    if page.viewport_size["width"] < 500:
        touch(page, [start], [((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)], [end])
        return
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def is_accessible(page):
    found = Axe().run(page).response["violations"]
    serious = [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]
    assert serious == []
    too_wide = "[...document.querySelectorAll('html, dialog .body')].some((e) => e.scrollWidth > e.clientWidth)"
    assert not page.evaluate(too_wide)


def double_tap(page, name):
    """The second tap comes when the page has had time to answer the first."""
    within = page.get_by_role("dialog").last if page.get_by_role("dialog").count() else page
    pause(page)
    (button := within.get_by_role("button", name=name, exact=True)).scroll_into_view_if_needed()
    box, session = button.bounding_box(), page.context.new_cdp_session(page)
    finger = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    start = time.time()
    for at_s in (0, 0.25):  # as the finger's own times, so that a slow machine does not part the two
        for kind, points in (("touchStart", [finger]), ("touchEnd", [])):
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": start + at_s})
        pause(page)
