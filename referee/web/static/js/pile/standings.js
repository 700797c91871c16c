// The table of standings, and the two files that hold it.

import { fetchBlob } from "../api.js";
import { complain, openDialog } from "../dialog.js";
import { button, html, replace } from "../dom.js";
import { pathOf } from "./store.js";

const DOWNLOAD_MS = 60_000; // by when any browser has taken the file
const NAME_COLUMN = 1;
const SHORT = { Place: "#", Played: "P", Won: "W", Drawn: "D", Lost: "L", Points: "Pts", "Shapes taken": "Shapes" };

/** The standings, or only the lines of some players. */
export function standingsTable({ columns, standings }, players) {
  const lines = standings.filter(({ player }) => !players || players.includes(player));
  const heading = (column) =>
    html("th", { scope: "col" }, SHORT[column] ? html("abbr", { title: column }, SHORT[column]) : column);
  const cell = (text, index) => (index === NAME_COLUMN ? html("th", { scope: "row" }, text) : html("td", {}, text));
  const head = html("thead", {}, html("tr", {}, columns.map(heading)));
  const rows = lines.map(({ cells }) => html("tr", {}, cells.map(cell)));
  const table = html("table", {}, head, html("tbody", {}, rows));
  const region = { class: "pile-table", tabindex: "0", role: "group", "aria-label": "Table of standings" };
  return lines.length > 0 && html("div", region, table);
}

export function standingsCard(store) {
  const body = html("div", { class: "pile-lines" });
  const decimal = (1.5).toLocaleString().includes(",") ? "," : ".";
  const files = html(
    "div",
    { class: "row" },
    button("Save as spreadsheet", () => save(store, `standings.csv?decimal=${decimal}`, "csv")),
    button("Save the report", async () => {
      const wait = [html("p", { role: "status" }, "Drawing every game…"), html("progress", { "aria-label": "Progress" })];
      const dialog = openDialog("One moment", wait, { kind: "busy" });
      await save(store, "report.html", "html", () => dialog.close());
    }),
  );
  const element = html("section", { class: "card pile-standings" }, html("h2", {}, "Standings"), body, files);
  const draw = () => {
    const { pile } = store;
    const table = standingsTable(pile);
    const notices = pile.notices.map((notice) => html("p", {}, notice));
    element.classList.toggle("unnamed", !table);
    replace(body, table, notices, html("p", { class: "small" }, pile.tie_breaks));
  };
  return { element, draw };
}

/** The file is fetched first, so that a failure is a message and not a broken file. */
async function save(store, part, ending, onDone) {
  try {
    await store.settled();
    const href = URL.createObjectURL(await fetchBlob(`${pathOf(store.pile.id)}/${part}`).finally(onDone));
    html("a", { href, download: `${store.pile.title}.${ending}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  } catch (error) {
    complain(error);
  }
}
