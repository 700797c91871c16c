// Before a tournament is open: the form that starts one, and those that are kept.

import { about, call, upload } from "../api.js";
import { complain } from "../dialog.js";
import { html, replace } from "../dom.js";
import { pileList } from "../pile/start.js";
import { field, form, optionFields, roundsField, select } from "./fields.js";
import { TOURNAMENTS } from "./store.js";

const SYSTEMS = { swiss: "Swiss: a few rounds, nobody goes out", "round-robin": "Round robin: everyone meets", knockout: "Knockout" };

export function startScreen() {
  document.title = "Run a tournament · Paper Referee";
  const kept = html("section", { class: "games" });
  const list = () => call("GET", TOURNAMENTS).then(({ tournaments }) => replace(kept, pileList(tournaments, list, "tournament")), complain);
  list();
  const players = html("textarea", { name: "players", rows: 5, required: true, dir: "auto", placeholder: "Paste the class list, a name a line" });
  async function read(file) {
    const watch = { onProgress() {}, signal: new AbortController().signal };
    await upload("/api/page/players", file, watch).then((answer) => (players.value = answer.players.join("\n")), complain);
  }
  const file = html("input", { type: "file", accept: ".csv,.tsv,.txt,text/*", onchange: ({ target }) => target.files[0] && read(target.files[0]) });
  const begin = (asked) => call("POST", TOURNAMENTS, asked).then(({ id }) => (location.hash = `tournament=${id}`), complain);
  const more = html(
    "details",
    {},
    html("summary", {}, "System, rounds and rules"),
    html(
      "div",
      { class: "tournament-form" },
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
    field("Players", players),
    html("div", { class: "row" }, html("button", { class: "primary" }, "Start"), html("label", { class: "button" }, "Open a class list", file)),
    more,
  );
  const element = html("div", { class: "home pile" }, html("section", { class: "pile-start" }, html("h1", { tabindex: "-1" }, "Run a tournament"), starting), kept);
  element.addEventListener("files", (event) => (event.preventDefault(), read(event.detail[0])));
  return element;
}
