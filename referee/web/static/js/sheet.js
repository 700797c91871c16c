// The flattened sheet, with the rulings drawn over it.

import { pictureUrl } from "./api.js";
import { boxOf, distance, hatch, html, pathOf, pin, replace, svg, toggle } from "./dom.js";
import { sign, signOf, tagOf } from "./signs.js";
import { Viewport } from "./viewport.js";

const REACH_PX = 26; // of a tap: a finger is this far out
const AROUND_MM = 25; // shown on each side of a place, so that it can be found on the paper
const DOT_MM = 2.5; // in a sketch
const KEYS = {
  hit: "Hit",
  miss: "Miss",
  contested: "Contested",
  void: "Void",
  dot: "Dot",
  pending: "Pending",
  new: "New",
};

/**
 * The card, `draw`, which redraws it for a game without losing the zoom, and `show`, which zooms in on outlines.
 * With `asSketch` the ink is drawn from what was read, and the photo is not shown.
 */
export function sheetCard({ onShot, onShape, urlOf = pictureUrl, asSketch = false }) {
  let page, drawnSight;
  const paper = asSketch ? svg("g", { class: "sketch" }) : svg("image", { preserveAspectRatio: "none" });
  const rulings = svg("g", { class: "rulings", "aria-hidden": "true" });
  const legend = html("ul", { class: "legend", "aria-label": "Key to the sheet" });
  const viewport = new Viewport("The sheet. Its shots are listed under each player.", (point) => {
    const gap = (shot) => Math.min(distance(point, shot.dot), shot.mark ? distance(point, shot.mark) : Infinity);
    const [nearest] = [...page.shots].sort((one, other) => gap(one) - gap(other));
    if (nearest && gap(nearest) < REACH_PX * viewport.unit) return onShot(nearest.id);
    const under = [...rulings.querySelectorAll("[data-shape]")].find((path) =>
      path.isPointInFill(new DOMPoint(...point)),
    );
    if (under) onShape(under.dataset.shape);
  });
  viewport.canvas.append(svg("defs", {}, hatch("taken", 2.2), hatch("zone", 3), hatch("key-taken", 7)), paper, rulings);
  const hide = toggle("Show rulings", true, (on) => rulings.classList.toggle("hidden", !on));
  const tools = html("div", { class: "sheet-tools" }, hide, viewport.buttons);
  const element = html("section", { class: "card sheet", "aria-label": "The sheet" }, viewport.element, tools, legend);

  function draw(game) {
    page = game.page;
    if (page.sight !== drawnSight) {
      drawnSight = page.sight;
      paper.setAttribute("width", page.size[0]);
      paper.setAttribute("height", page.size[1]);
      paper.setAttribute("href", urlOf(game, "sheet.jpg"));
      viewport.fit([0, 0, ...page.size]);
    }
    if (asSketch) replace(paper, sketch(page));
    replace(rulings, overlay(game));
    const used = Object.keys(KEYS).filter((name) => rulings.querySelector(`.sign.${name}`));
    const key = (drawing, words) =>
      html("li", {}, svg("svg", { viewBox: "-18 -18 36 36", "aria-hidden": "true" }, drawing), words);
    const area = (state) => svg("rect", { class: `area ${state}`, x: -11, y: -11, width: 22, height: 22, rx: 4 });
    replace(
      legend,
      key(area("standing"), "Standing"),
      key(area("taken"), "Taken"),
      rulings.querySelector(".area.doubted") && key(area("doubted"), "Warning"),
      used.map((name) => key(sign(name), KEYS[name])),
    );
  }

  function show(rings) {
    const [x, y, width, height] = boxOf(rings.flat());
    if (!hide.control.checked) hide.control.click();
    viewport.closeOn([x - AROUND_MM, y - AROUND_MM, width + 2 * AROUND_MM, height + 2 * AROUND_MM]);
    viewport.element.scrollIntoView({ block: "center" });
    viewport.canvas.focus({ preventScroll: true });
  }
  return { element, draw, show };
}

function sketch({ size, players, shapes, shots }) {
  const pen = (id) => ({ "--pen": players.find((player) => player.id === id).colour });
  return [
    svg("rect", { width: size[0], height: size[1] }),
    shapes.map(({ owner, rings }) => svg("path", { class: "line", d: pathOf(rings), ...pen(owner) })),
    shots.map(({ by, dot: [cx, cy], mark, evidence }) => [
      svg("circle", { cx, cy, r: DOT_MM / 2, ...pen(by) }),
      mark && evidence.seen && svg("path", { d: pathOf([evidence.edge]), ...pen(by) }),
    ]),
  ];
}

function overlay({ page, new: news }) {
  const label = (centre, text, kind, edge = [centre]) => {
    const width = 7 * text.length + 10;
    const [x, , across] = boxOf(edge);
    const isLeft = centre[0] > 0.75 * page.size[0];
    const [point, left] = isLeft ? [[x, centre[1]], -13 - width] : [[x + across, centre[1]], 13];
    const pill = svg("rect", { x: left, y: -9, width, height: 18, rx: 9 });
    return pin(point, { class: `label ${kind}` }, pill, svg("text", { x: left + width / 2, y: 4 }, text));
  };
  const labelAbove = (outline, text) => {
    const [x, y, width] = boxOf(outline);
    return pin([x + width / 2, y], { class: "label shape-id" }, svg("text", { y: -6 }, text));
  };
  const doubted = ({ ring, label }) => [
    svg("path", { class: "area doubted", d: pathOf([ring]) }),
    label && labelAbove(ring, label),
  ];
  const place = (shot) => shot.mark ?? shot.dot;
  return [
    page.zones.map((zone) => svg("path", { class: "area zone", d: pathOf([zone]) })),
    page.warnings.flatMap(({ places }) => places).map(doubted),
    svg("path", { class: "fold", d: `M${page.fold.join("L")}` }),
    page.shapes.map((shape) =>
      svg("path", {
        class: `area ${shape.taken ? "taken" : "standing"}`,
        d: pathOf(shape.rings),
        "data-shape": shape.id,
      }),
    ),
    page.shapes.map((shape) => labelAbove(shape.rings.flat(), shape.id)),
    page.shots.map((shot) => [
      news.includes(shot.id) && pin(place(shot), {}, sign("new")),
      shot.mark && pin(shot.dot, {}, sign("dot")),
      pin(place(shot), { "data-shot": shot.id }, sign(signOf(shot), shot.evidence.seen)),
    ]),
    page.shots.map((shot) => label(place(shot), tagOf(shot), signOf(shot), shot.evidence.edge)),
    page.pending.map((shot) => [pin(shot.dot, {}, sign("pending")), label(shot.dot, page.pending.length > 1 ? `${shot.id} pending` : "pending", "pending")]),
  ];
}
