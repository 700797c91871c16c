// A table of standings.

import { html } from "../dom.js";

const NAME_COLUMN = 1;
const SHORT = { Place: "#", Played: "P", Won: "W", Drawn: "D", Lost: "L", Points: "Pts", "Shapes taken": "Shapes", Buchholz: "BH", "Sonneborn-Berger": "SB", "Direct encounter": "DE" };

/** The sign by which the server chooses a spreadsheet’s separator. */
export const decimal = (1.5).toLocaleString().includes(",") ? "," : ".";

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
