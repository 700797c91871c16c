// Before a tournament is open: the form that starts one, and those that are kept.

import { about, call } from "../api.js";
import { complain } from "../dialog.js";
import { html, replace } from "../dom.js";
import { pileList } from "../pile/start.js";
import { classListFields } from "./class-list.js";
import { seasonList } from "./season.js";
import { field, form, optionFields, roundsField, select } from "./fields.js";
import { TOURNAMENTS } from "./store.js";

const SYSTEMS = { swiss: "Swiss: a few rounds, nobody goes out", "round-robin": "Round robin: everyone meets", knockout: "Knockout" };

export function startScreen(season) {
  document.title = "Run a tournament · Paper Referee";
  const kept = html("section", { class: "games" });
  const list = () => call("GET", TOURNAMENTS).then(drawKept, complain);
  function drawKept({ tournaments, seasons }) {
    replace(kept, seasonList(seasons), pileList(tournaments, list, "tournament"));
    replace(known, seasons.map((each) => html("option", { value: each.season })));
  }
  list();
  const players = classListFields();
  const begin = async (asked) => {
    const names = await players.names();
    if (names) await call("POST", TOURNAMENTS, { ...asked, players: names }).then(({ id }) => (location.hash = `tournament=${id}`), complain);
  };
  const known = html("datalist", { id: "seasons" });
  const seasonField = field("Season, if any. With no list, its last event’s pupils play", html("input", { name: "season", value: season, list: "seasons", maxlength: about.page.longest_name, autocomplete: "off" }));
  const more = html(
    "details",
    { open: Boolean(season) },
    html("summary", {}, "Season, system, rounds and rules"),
    html(
      "div",
      { class: "tournament-form" },
      seasonField,
      known,
      field("System", select(SYSTEMS, "swiss", { name: "system" })),
      roundsField(null),
      field("Shapes a side, or 0 to draw your own", html("input", { type: "number", name: "shapes", min: 0, max: 12, value: 4 })),
      field("Rules", select(Object.fromEntries(about.rules.map(({ name, title }) => [name, title])), null, { name: "rules" })),
      field("Paper", select({ a4: "A4", letter: "Letter" }, /-(US|CA)$/.test(navigator.language) ? "letter" : "a4", { name: "paper" })),
      optionFields({}),
    ),
  );
  const starting = form(
    begin,
    field("Its name", html("input", { name: "title", maxlength: about.page.longest_name, autocomplete: "off", placeholder: "Tournament" })),
    field("Players", players.text),
    players.preview,
    html("div", { class: "row" }, html("button", { class: "primary" }, "Start"), players.button),
    more,
  );
  const element = html("div", { class: "home pile" }, html("section", { class: "pile-start" }, html("h1", { tabindex: "-1" }, "Run a tournament"), starting), kept);
  element.addEventListener("files", (event) => (event.preventDefault(), players.open(event.detail[0])));
  return element;
}
