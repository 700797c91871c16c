// The rounds' tables, and the dialog in which a result is entered or corrected.

import { offerUndo } from "../bin.js";
import { card } from "../cards.js";
import { openDialog } from "../dialog.js";
import { button, html } from "../dom.js";
import { openCrediting } from "./crediting.js";

/** The latest first. `opened` holds the numbers of the earlier rounds that are unfolded. */
export function roundsCards(store, opened) {
  const cards = store.pile.rounds.map(({ matches, byes }, index) => {
    const rows = html("ul", { class: "tournament-tables" }, matches.map((match) => row(store, match)), byes.map((name) => html("li", { class: "small" }, `${name} has a bye.`)));
    const title = `Round ${index + 1}`;
    if (index + 1 === store.pile.round) return card("", title, rows);
    const ontoggle = ({ target }) => opened[target.open ? "add" : "delete"](index);
    return html("details", { class: "card", open: opened.has(index), ontoggle }, html("summary", {}, title), rows);
  });
  return cards.reverse();
}

function row(store, match) {
  const status = match.result ? (match.doubt ? "doubtful" : "in") : "out";
  const parts = [
    html("strong", { class: "number" }, `${match.table}`),
    html("span", {}, html("bdi", {}, match.A), " v ", html("bdi", {}, match.B)),
    html("span", { class: "result" }, match.headline + (match.doubt ? "?" : "")),
  ];
  const attributes = { class: "bare", "data-key": `table ${match.round} ${match.table}` };
  return html("li", { "data-status": status }, button(parts, () => openMatch(store, match), attributes));
}

function openMatch(store, match) {
  const { round, table, A, B, headline, note, doubt, entered, choices, sheets } = match;
  const enter = async (result) => (await store.change({ kind: "result", round, table, result })) && dialog.close();
  const choice = ({ value, label }) => button(label, () => enter(value), { "aria-pressed": String(value === entered) });
  const remove = async (id) => (await store.removeSheet(id)) && (dialog.close(), offerUndo(id, () => store.refresh()));
  const sheet = ({ id, label, halves }, index) =>
    html(
      "div",
      { class: "row" },
      html("a", { class: "button", href: `#tournament=${store.pile.id}&sheet=${id}` }, index ? `Open ${label}` : "Open its sheet"),
      halves.length > 0 && button("Change its match or halves", () => (dialog.close(), openCrediting(store, sheets[index], match))),
      button("Remove", () => remove(id), { class: "quiet", "aria-label": `Remove ${label}` }),
    );
  const dialog = openDialog(`Round ${round}, table ${table}`, [
    html("p", {}, `${A} starts against ${B}. `, html("strong", {}, `${headline}.`), note && ` ${note}`),
    doubt && html("p", { class: "caveat" }, doubt),
    sheets.map(sheet),
    html("h3", {}, "Enter a result"),
    html("div", { class: "row" }, choices.map(choice), entered && button("Go by the sheet", () => enter(""))),
  ]);
}
