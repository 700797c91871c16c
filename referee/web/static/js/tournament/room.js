// The read-only view for a projector: the tables, the round's clock and the standings.

import { html, replace } from "../dom.js";
import { stayAwake } from "../live/awake.js";
import { ask, rest } from "../live/follow.js";
import { standingsTable } from "../pile/table.js";

const REFRESH_MS = 2000;
const PAGE_MS = 8000; // a list that is too long for the screen shows each part for so long

const { signal } = new AbortController();
const [heading, lead, clock] = [html("h1"), html("p", { class: "lead", role: "status" }), html("p", { class: "clock", role: "timer" })];
const [tables, standings] = ["Tables", "Standings"].map((label) => html("section", { "aria-label": label, tabindex: "0" }));
replace(document.querySelector("main"), html("div", { class: "room" }, html("header", {}, html("div", {}, heading, lead), clock), tables, standings));
let [revision, endsMs] = [null, null];

function draw(view) {
  lead.textContent = view.headline;
  endsMs = view.clock_ends && Date.now() + new Date(view.clock_ends).getTime() - new Date(view.now).getTime();
  if (revision === view.revision) return;
  revision = view.revision;
  heading.textContent = view.round && !view.is_over ? `${view.title}: round ${view.round}` : view.title;
  const row = ({ table, A, B, result, headline, doubt }) =>
    html(
      "li",
      { "data-status": result ? "in" : "out" },
      html("div", {}, html("strong", { class: "number" }, `${table}`), html("span", {}, html("bdi", {}, A), " v ", html("bdi", {}, B)), html("span", { class: "result" }, result && headline + (doubt ? "?" : ""))),
    );
  const byes = view.byes.map((name) => html("li", {}, `${name} has a bye.`));
  replace(tables, html("ul", { class: "tournament-tables" }, byes, view.tables.map(row), view.events?.map(({ title, headline }) => html("li", {}, `${title}: ${headline}`))), view.round > 0 && html("p", { class: "small" }, "The first of each pair starts."));
  replace(standings, standingsTable(view));
}

function tick() {
  const left = Math.ceil((endsMs - Date.now()) / 1000);
  clock.textContent = !endsMs ? "" : left > 0 ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : "Time";
}

function turnPages() {
  for (const list of [tables, standings])
    list.scrollTop = list.scrollTop + list.clientHeight >= list.scrollHeight - 1 ? 0 : list.scrollTop + 0.85 * list.clientHeight;
}

stayAwake(signal);
setInterval(tick, 250);
setInterval(turnPages, PAGE_MS);
for (; ; await rest(REFRESH_MS)) await ask(`/api/page${location.pathname}`, { signal }).then(draw, ({ message }) => (lead.textContent = message));
