// The card of one sheet: its picture, the names beside it, and the organiser's word on it.

import { about, pictureUrl } from "../api.js";
import { confirmThen } from "../dialog.js";
import { button, html, keepingFocus, replace } from "../dom.js";
import { callsIn, openCalls } from "./calls.js";

export const NAMES_LIST = "pile-names";
const STATUSES = { counted: "Counted", "set-apart": "Set apart", "left-out": "Left out" };

/** The card outlives each change, so that typing in it is never interrupted. */
export function sheetCard(store, id) {
  const change = (changes) => store.changeSheet(id, changes);
  const nameInput = () =>
    html("input", { maxlength: about.page.longest_name, autocomplete: "off", list: NAMES_LIST, onchange: sendNames });
  const inputs = [nameInput(), nameInput()];
  const labels = inputs.map(() => html("span"));
  const fields = inputs.map((input, index) => html("label", { class: "field" }, labels[index], input));
  const result = html("select", { onchange: () => change({ result: result.value }) });
  const [picture, head, foot] = ["picture", "head", "foot"].map((part) => html("div", { class: `pile-${part}` }));
  const form = html("div", { class: "pile-form" }, fields, html("label", { class: "field" }, html("span", {}, "Result"), result));
  const element = html("li", { class: "card pile-sheet" }, head, picture, form, foot);
  let shown = {};

  function sendNames() {
    change({ names: inputs.map((input) => input.value) });
  }

  function swap() {
    [inputs[0].value, inputs[1].value] = [inputs[1].value, inputs[0].value];
    sendNames();
  }

  function actions(sheet) {
    const quiet = (label, onclick) => button(label, onclick, { class: "quiet" });
    const text = "Its photo and corrections are deleted. To keep it but not count it, leave it out instead.";
    const remove = () => confirmThen("Remove this sheet?", text, "Remove the sheet", () => store.removeSheet(id));
    return [
      sheet.calls.length > 0 &&
        button(sheet.calls.length > 1 ? "Look at its calls" : "Look at its call", () => openCalls(store, callsIn([sheet]))),
      sheet.has_twins && sheet.use === null && button("Use this photo", () => change({ use: true })),
      sheet.has_twins && sheet.use && quiet("Undo the choice", () => change({ use: null })),
      sheet.picture === "sheet.jpg" && sheet.fields.some(({ name }) => name) && quiet("Swap names", swap),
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
    if (sheet.sight !== shown.sight) drawPicture(sheet);
    if (JSON.stringify(sheet) !== JSON.stringify(shown)) {
      element.dataset.status = sheet.status;
      element.setAttribute("aria-label", sheet.label);
      const status = html("span", { class: `chip ${sheet.status === "set-apart" ? "contested" : ""}` }, STATUSES[sheet.status]);
      replace(head, html("h3", {}, sheet.headline), status, html("p", { class: "small" }, sheet.label));
      const remarks = sheet.remarks.map((remark) => html("li", {}, remark));
      const notes = remarks.length > 0 && html("ul", { class: "notes" }, remarks);
      keepingFocus(
        foot,
        () => replace(foot, notes, html("div", { class: "pile-actions" }, actions(sheet))),
        () => foot.querySelector("button"),
      );
      replace(result, sheet.choices.map(({ value, label }) => html("option", { value }, label)));
    }
    shown = sheet;
    result.value = sheet.result;
    sheet.fields.forEach(({ label, name }, index) => {
      labels[index].textContent = label;
      if (!inputs.includes(document.activeElement)) inputs[index].value = name;
    });
  }
  return { element, draw };
}
