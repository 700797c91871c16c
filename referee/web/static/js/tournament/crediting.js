// Sheets whose code is torn, or that never had one: the organiser chooses the match, and taps one player's half.

import { pictureUrl } from "../api.js";
import { offerUndo } from "../bin.js";
import { card } from "../cards.js";
import { openDialog } from "../dialog.js";
import { button, html, replace } from "../dom.js";
import { field, select } from "./fields.js";

export function uncreditedCard(store) {
  const { uncredited } = store.pile;
  const item = (sheet) =>
    html(
      "li",
      {},
      html("p", {}, html("strong", {}, sheet.label), `: ${sheet.why}`),
      html(
        "div",
        { class: "row" },
        sheet.halves.length > 0 && button("Choose its match", () => openCrediting(store, sheet), { "data-key": `credit ${sheet.id}` }),
        !sheet.halves.length && sheet.sight && html("a", { class: "button", href: `#tournament=${store.pile.id}&sheet=${sheet.id}` }, "Open it"),
        button("Remove", async () => (await store.removeSheet(sheet.id)) && offerUndo(sheet.id, () => store.refresh()), { class: "quiet", "data-key": `remove ${sheet.id}` }),
      ),
    );
  return uncredited.length > 0 && card("pile-calls", "Sheets with no match", html("ul", { class: "pile-lines" }, uncredited.map(item)));
}

function openCrediting(store, sheet) {
  const open = store.pile.rounds.flatMap(({ matches }) => matches).filter(({ result }) => !result);
  const matches = open.length ? open : store.pile.rounds.at(-1).matches;
  const choice = select(matches.map(({ table, A, B }) => `Table ${table}: ${A} v ${B}`), null, { onchange: draw });
  const [question, halves] = [html("h3", { "aria-live": "polite" }), html("div", { class: "tournament-halves" })];
  const picture = html("img", { src: pictureUrl({ id: sheet.id, page: sheet }, "sheet.jpg"), alt: "The sheet" });
  function draw() {
    const { round, table, A } = matches[choice.selectedIndex];
    const credit = async (half) => (await store.change({ kind: "credit", round, table, sheet: sheet.id, half })) && dialog.close();
    const half = ({ id, place, pen }) => button(html("span", {}, `${place} half${pen ? `, ${pen}` : ""}`), () => credit(id), { class: `bare ${place}` });
    question.textContent = `Tap ${A}’s half`;
    replace(halves, picture, sheet.halves.map(half));
  }
  draw();
  const dialog = openDialog("Whose sheet is this?", [field("The match", choice), question, halves]);
}
