// The card of one sheet: its picture, the names beside it, and the organiser's word on it.

import { pictureUrl } from "../api.js";
import { offerUndo } from "../bin.js";
import { button, html, keepingFocus, replace } from "../dom.js";
import { callsIn, openCalls } from "./calls.js";
import { nameFields } from "./names.js";

const STATUSES = { counted: "Counted", "set-apart": "Set apart", "left-out": "Left out" };

/** The card outlives each change, so that typing in it is never interrupted. */
export function sheetCard(store, id) {
  const change = (changes) => store.changeSheet(id, changes);
  const names = nameFields(store, id);
  const result = html("select", { onchange: () => change({ result: result.value }) });
  const [picture, head, foot] = ["picture", "head", "foot"].map((part) => html("div", { class: `pile-${part}` }));
  const form = html("div", { class: "pile-form" }, names.elements, html("label", { class: "field" }, html("span", {}, "Result"), result));
  const element = html("li", { class: "card pile-sheet" }, head, picture, form, foot);
  let shown = {};

  const [remarks, buttons] = [html("ul", { class: "notes" }), html("div", { class: "pile-actions" })];
  foot.append(names.unsaved, buttons, remarks); // the buttons first, so that a saved name does not move them

  function actions(sheet) {
    const quiet = (label, onclick) => button(label, onclick, { class: "quiet" });
    const remove = async () => (await store.removeSheet(id)) && offerUndo(id, () => store.refresh());
    return [
      sheet.calls.length > 0 &&
        button(sheet.calls.length > 1 ? "Look at its calls" : "Look at its call", () => openCalls(store, callsIn([shown]))),
      sheet.has_twins && sheet.use === null && button("Use this photo", () => change({ use: true })),
      sheet.has_twins && quiet("It is a different game", () => change({ distinct: true, use: null })),
      sheet.distinct && quiet("It is the same sheet after all", () => change({ distinct: false })),
      sheet.has_twins && sheet.use && quiet("Undo the choice", () => change({ use: null })),
      sheet.picture === "sheet.jpg" && sheet.fields.some(({ name }) => name) && quiet("Swap names", () => change({ swap: true })),
      sheet.use === false && button("Put it back", () => change({ use: null })),
      sheet.status !== "left-out" && quiet("Leave out", () => change({ use: false })),
      quiet("Remove", remove),
    ];
  }

  function drawPicture(sheet) {
    if (!sheet.picture) return replace(picture, html("p", { class: "small" }, "No picture"));
    const src = pictureUrl({ id, page: sheet }, sheet.picture);
    const image = html("img", { loading: "lazy", src, alt: "" });
    const link = { href: `#pile=${store.pile.id}&sheet=${id}`, "aria-label": `Open the game in ${sheet.label}` };
    replace(picture, html("a", link, image, html("span", {}, "Open the game")));
  }

  function draw(sheet) {
    if (sheet === shown && result.value === sheet.result) return;
    if (sheet.sight !== shown.sight) drawPicture(sheet);
    if (JSON.stringify(sheet) !== JSON.stringify(shown)) {
      element.dataset.status = sheet.status;
      element.setAttribute("aria-label", sheet.label);
      const status = html("span", { class: `chip ${sheet.status === "set-apart" || sheet.doubtful ? "contested" : ""}` }, STATUSES[sheet.status], sheet.status === "counted" && sheet.doubtful && ", in doubt");
      replace(head, html("h3", {}, sheet.headline), status, html("p", { class: "small" }, sheet.label));
      replace(remarks, sheet.remarks.map((remark) => html("li", {}, remark)));
      const wanted = actions(sheet).filter(Boolean);
      if (wanted.map(({ textContent }) => textContent).join("") !== buttons.textContent)
        keepingFocus(buttons, () => replace(buttons, wanted), () => buttons.firstChild);
      replace(result, sheet.choices.map(({ value, label }) => html("option", { value }, label)));
    }
    shown = sheet;
    element.classList.toggle("pile-passed-over", sheet.is_back);
    result.value = sheet.result;
    names.draw(sheet);
  }

  return { element, draw, saveNames: names.save };
}
