// The card of standings, and the two files that hold them.

import { openDialog } from "../dialog.js";
import { button, html, replace } from "../dom.js";
import { download } from "../saving.js";
import { decimal, standingsTable } from "./table.js";

export function standingsCard(store) {
  const body = html("div", { class: "pile-lines" });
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

async function save(store, part, ending, onDone) {
  await store.settled();
  await download(`${store.path}/${part}`, `${store.pile.title}.${ending}`);
  onDone?.();
}
