// A game on screen, from the placing of shapes to the coach's review. Every ruling and turn is the server's.

import { review } from "../coach.js";
import { clearMessages, complain } from "../dialog.js";
import { boxOf, button, html, replace, svg } from "../dom.js";
import { shapeIcon } from "../signs.js";
import { aim } from "./aiming.js";
import { beat, foldSheet, isStill, splash } from "./folding.js";
import { canvasOf, drawing, playerOf, wetDot } from "./paper.js";
import { place } from "./placing.js";
import { begin, lastChoices, move } from "./store.js";

const THINK_MS = 900; // before the robot's dot, so that the last ruling can be taken in
const LOOK_MS = 550; // between its dot and its fold
const KEYS =
  "The sheet. Arrow keys move your dot or shape, in strides with Shift. Enter fires, or takes the next shape.";

export function gameScreen(firstView) {
  const heading = html("h1", { tabindex: "-1" });
  const [news, tip, rule] = ["play-news", "small play-hint", "small play-rule"].map((name) =>
    html("p", { class: name }),
  );
  const status = html("div", { class: "play-status", "aria-live": "polite" }, heading, news);
  const [ink, effects, overlay] = [svg("g"), svg("g"), svg("g")];
  const canvas = canvasOf(firstView, { tabindex: "0", role: "application", "aria-label": KEYS });
  replace(canvas, ink, effects, overlay);
  const strips = firstView.players.map(({ colour }) => html("div", { class: "play-strip", "--pen": colour }));
  const [, , width, height] = boxOf(firstView.paper);
  const sheet = html("div", { class: "play-sheet" }, html("div", { class: "play-lying" }, canvas));
  const table = html(
    "div",
    { class: "play-table", "--shape": width / height },
    html("div", {}, strips[0], sheet, strips[1]),
  );
  const [buttons, coach] = [html("div", { class: "row" }), html("div")];
  const controls = html("div", { class: "play-controls" }, rule, tip, buttons);
  const element = html("div", { class: "play" }, html("div", { class: "play-view" }, status, table, controls), coach);
  const hint = (words) => (tip.textContent = words);
  const left = new AbortController();
  element.addEventListener("leave", () => left.abort());

  function say(view) {
    if (!left.signal.aborted) document.title = `${view.headline} · Paper Referee`;
    if (heading.textContent !== view.headline) heading.textContent = view.headline;
    if (news.textContent !== view.news) news.textContent = view.news;
  }

  function show(view) {
    say(view);
    element.dataset.phase = view.phase;
    status.style.setProperty("--pen", playerOf(view, view.turn ?? view.winner)?.colour ?? "var(--edge)");
    rule.textContent = view.rule;
    replace(ink, drawing(view));
    replace(overlay);
    replace(coach, view.coach && review(view.coach));
    view.players.forEach((player, index) => drawStrip(strips[index], view, player));
  }

  function wait() {
    element.dataset.phase = "folding";
    for (const each of buttons.querySelectorAll("button")) each.disabled = true;
    hint("");
  }

  async function showShot(before, after) {
    const shot = after.shots.at(-1);
    if (before.phase === "robot") {
      replace(overlay, wetDot(before, shot.by, shot.dot));
      await beat(LOOK_MS);
    }
    replace(effects);
    replace(overlay);
    replace(ink, drawing({ ...before, turn: null }));
    await foldSheet(canvas, before, shot, () => replace(ink, drawing({ ...after, turn: null })));
    replace(effects, splash(after, shot));
  }

  const pressed = (label, ...others) =>
    new Promise((resolve) => replace(buttons, others, button(label, resolve, { class: "primary large" })));

  /** Resolves to the next move, or to null for another game. `failed` is the move that the server did not take. */
  async function nextMove(view, signal, failed) {
    const parts = { canvas, overlay, buttons, hint, say };
    if (view.phase === "placing") return place(view, parts, signal, failed?.places);
    if (view.phase === "aiming") return aim(view, parts, signal, failed?.dot);
    if (view.phase === "over") {
      const toCoach = button("Coach", () => coach.scrollIntoView({ behavior: isStill() ? "auto" : "smooth" }), {
        class: "large",
      });
      replace(tip, html("a", { href: "#play" }, "Choose another opponent or other rules"));
      return pressed("Play again", toCoach).then(() => null);
    }
    hint("");
    if (!failed) replace(buttons, button("The robot is aiming", null, { class: "large", disabled: true }));
    await (failed ? pressed("Try again") : beat(THINK_MS));
    return { kind: "robot" };
  }

  async function run(view, failed = null) {
    while (!left.signal.aborted) {
      const turn = new AbortController();
      show(view);
      const asked = await nextMove(view, turn.signal, failed);
      turn.abort();
      if (left.signal.aborted) return;
      clearMessages();
      // A button that is disabled while it has the focus would leave the keyboard nowhere.
      if (buttons.contains(document.activeElement)) canvas.focus({ preventScroll: true });
      wait();
      try {
        const next = await (asked ? move(view, asked) : begin(lastChoices()));
        if (next.shots.length > view.shots.length) await showShot(view, next);
        else replace(effects);
        [view, failed] = [next, null];
      } catch (error) {
        complain(error);
        failed = asked;
      }
    }
  }

  run(firstView);
  return element;
}

function drawStrip(strip, view, player) {
  strip.classList.toggle("to-move", view.turn === player.id);
  const shapes = view.shapes.filter(({ owner }) => owner === player.id).sort((one, other) => one.taken - other.taken);
  replace(
    strip,
    html("strong", {}, player.title),
    html("span", { role: "img", "aria-label": player.left }, shapes.map(shapeIcon)),
  );
}
