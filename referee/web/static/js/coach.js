// The coach's review: for each player the aim plot, the findings, and the map of their half.

import { call } from "./api.js";
import { complain, openDialog } from "./dialog.js";
import { boxOf, button, html, pathOf, svg } from "./dom.js";

const PLOT_RADIUS = 100;
const SIDES = [
  ["too far", 0, -112],
  ["too short", 0, 114],
  ["left", -122, 0],
  ["right", 124, 0],
];

/** The offer of a review, on a kept game that is over. */
export function coachCard({ game }) {
  // It has no control of its own, and keys can scroll it only if it takes the focus.
  const open = (found) => openDialog("The coach", html("div", { tabindex: "0" }, review(found)), { kind: "coaching" });
  const ask = () => call("GET", `/api/page/games/${encodeURIComponent(game.id)}/coach`).then(open, complain);
  return (
    game.verdict.outcome.state !== "in-progress" &&
    html(
      "section",
      { class: "card" },
      html("h2", {}, "The coach"),
      html("p", { class: "small" }, "Get tips on your aim, and on where to put your shapes."),
      button("Ask the coach", ask),
    )
  );
}

export function review({ withheld, players }) {
  return withheld ? html("p", {}, withheld) : html("div", { class: "coach" }, players.map(playerReview));
}

function playerReview({ title, findings, plot, map }) {
  const figure = (chart, draw) =>
    chart && html("figure", {}, draw(chart), html("figcaption", { class: "small" }, chart.key));
  const notes = findings.map((finding) => html("li", {}, finding));
  return html(
    "section",
    { class: "card" },
    html("h2", {}, title),
    html("div", {}, html("ul", { class: "notes" }, notes), figure(plot, aimPlot), figure(map, halfMap)),
  );
}

function aimPlot({ rings_mm, hits, misses, lean }) {
  const scale = PLOT_RADIUS / rings_mm.at(-1);
  const scaled = (point) => point.map((mm) => mm * scale);
  const mark = (kind) => (point) => svg("circle", { class: kind, r: 4, transform: `translate(${scaled(point)})` });
  return svg(
    "svg",
    { class: "coach-plot", viewBox: "-150 -126 300 252", role: "img", "aria-label": "The aim plot" },
    svg("circle", { class: "ground", r: PLOT_RADIUS }),
    svg("path", { class: "guide-line", d: `M${-PLOT_RADIUS} 0H${PLOT_RADIUS}M0 ${-PLOT_RADIUS}V${PLOT_RADIUS}` }),
    rings_mm.map((mm) => svg("circle", { class: "guide-line", r: mm * scale })),
    SIDES.map(([word, x, y]) => svg("text", { x, y }, word)),
    svg("text", { x: 100, y: 84 }, `${rings_mm.at(-1) / 10} cm`),
    misses.map(mark("miss")),
    hits.map(mark("hit")),
    lean && svg("path", { class: "lean", d: `M0 0L${scaled(lean)}m0-7 7 7-7 7-7-7z` }),
  );
}

function halfMap({ outline, shapes, safer }) {
  const [x, y, width, height] = boxOf(outline);
  const fold = outline.toSorted((one, other) => one[1] - other[1]).slice(0, 2);
  const named = (kind, { id, outline, middle }) =>
    svg("g", { class: kind }, svg("path", { d: pathOf([outline]) }), svg("text", { x: middle[0], y: middle[1] }, id));
  const viewBox = [x - 2, y - 2, width + 4, height + 4].join(" ");
  return svg(
    "svg",
    { class: "coach-map", viewBox, role: "img", "aria-label": "The map of the half", "--type": `${width / 28}px` },
    svg("path", { class: "ground", d: pathOf([outline]) }),
    svg("path", { class: "crease", d: `M${fold.join("L")}` }),
    shapes.map((shape) => named(shape.easy ? "easy" : "sound", shape)),
    safer.map((shape) => named("safer", shape)),
  );
}
