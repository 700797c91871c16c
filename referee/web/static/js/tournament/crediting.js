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

/** `own` is the match that the sheet is credited to, if any. Matches that are still out come first. */
export function openCrediting(store, sheet, own) {
  const { round, rounds } = store.pile;
  const every = rounds.flatMap(({ matches }) => matches).filter((each) => each.round !== own?.round || each.table !== own.table);
  const open = every.filter(({ result }) => !result);
  const matches = [own ?? (open.length === 1 ? open.pop() : null), ...open, ...every.filter((each) => each.result && each.round === round)];
  const title = (each) => (each ? `${each.round === round ? "Table" : `Round ${each.round}, table`} ${each.table}: ${each.A} v ${each.B}${each.result && each !== own ? " (in)" : ""}` : "Choose…");
  const choice = select(matches.map(title), null, { onchange: draw });
  const [question, halves] = [html("h3", { "aria-live": "polite" }), html("div", { class: "tournament-halves" })];
  const picture = html("img", { src: pictureUrl({ id: sheet.id, page: sheet }, "sheet.jpg"), alt: "The sheet" });
  function draw() {
    if (!matches[choice.selectedIndex]) return question.replaceChildren("Which match is it?"), replace(halves, picture);
    const { round, table, A } = matches[choice.selectedIndex];
    const credit = async (half) => (await store.change({ kind: "credit", round, table, sheet: sheet.id, half })) && dialog.close();
    const half = ({ id, place, pen }) => button(html("span", {}, `${place} half${pen ? `, ${pen}` : ""}`), () => credit(id), { class: `bare ${place}` });
    question.textContent = `Tap ${A}’s half`;
    replace(halves, picture, sheet.halves.map(half));
  }
  draw();
  const dialog = openDialog("Whose sheet is this?", [field("The match", choice), question, halves]);
}
