// The card of one sheet: its picture, the names beside it, and the organiser's word on it.

import { about, pictureUrl } from "../api.js";
import { offerUndo } from "../bin.js";
import { button, html, keepingFocus, replace } from "../dom.js";
import { callsIn, openCalls } from "./calls.js";

export const NAMES_LIST = "pile-names";
const TYPING_MS = 700; // after a pause this long, a name is saved though its field has not been left
const STATUSES = { counted: "Counted", "set-apart": "Set apart", "left-out": "Left out" };

/** The card outlives each change, so that typing in it is never interrupted. */
export function sheetCard(store, id) {
  const change = (changes) => store.changeSheet(id, changes);
  const nameInput = () =>
    html("input", { maxlength: about.page.longest_name, autocomplete: "off", list: NAMES_LIST, dir: "auto", oninput, onchange: () => saveNames() });
  const inputs = [nameInput(), nameInput()];
  const labels = inputs.map(() => html("span"));
  const fields = inputs.map((input, index) => html("label", { class: "field" }, labels[index], input));
  const result = html("select", { onchange: () => change({ result: result.value }) });
  const [picture, head, foot] = ["picture", "head", "foot"].map((part) => html("div", { class: `pile-${part}` }));
  const form = html("div", { class: "pile-form" }, fields, html("label", { class: "field" }, html("span", {}, "Result"), result));
  const element = html("li", { class: "card pile-sheet" }, head, picture, form, foot);
  let shown = {};

  let typing;
  const sent = ["", ""]; // what each field held when it last agreed with the server
  const saved = ["", ""]; // and what the server then had, which it may have tidied

  function oninput() {
    clearTimeout(typing);
    // "Ann" on the way to "Anna" is no second Ann.
    if (inputs[0].value.trim().toLowerCase() !== inputs[1].value.trim().toLowerCase() || !inputs[0].value)
      typing = setTimeout(saveNames, TYPING_MS);
  }

  /** Only a name that was typed here is sent, so the other cannot be overwritten. */
  async function saveNames(isClosing) {
    clearTimeout(typing);
    const names = inputs.map(({ value }, index) => (value === sent[index] ? null : (sent[index] = value)));
    if (names.every((name) => name === null)) return;
    for (const index of [0, 1]) if (names[index] !== null) saved[index] = null;
    const before = shown.fields.map(({ name }) => name);
    if (isClosing) return store.changeSheetNow(id, { names });
    if (await change({ names })) return;
    // It stays in its field, to be sent again, unless somebody else's name has taken its place.
    const now = store.pile.sheets.find((sheet) => sheet.id === id)?.fields ?? [];
    now.forEach(({ name }, index) => {
      if (names[index] === null) return;
      if (name !== before[index]) inputs[index].value = name;
      sent[index] = saved[index] = name;
    });
  }

  function actions(sheet) {
    const quiet = (label, onclick) => button(label, onclick, { class: "quiet" });
    const remove = async () => (await store.removeSheet(id)) && offerUndo(id, () => store.refresh());
    return [
      sheet.calls.length > 0 &&
        button(sheet.calls.length > 1 ? "Look at its calls" : "Look at its call", () => openCalls(store, callsIn([sheet]))),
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
    element.classList.toggle("pile-passed-over", sheet.is_back);
    result.value = sheet.result;
    sheet.fields.forEach(({ label, name }, index) => {
      labels[index].textContent = label;
      const isOwn = saved[index] === null;
      const isTyping = inputs[index] === document.activeElement || inputs[index].value !== sent[index];
      if (!isTyping || (!isOwn && name !== saved[index])) inputs[index].value = sent[index] = name;
      saved[index] = name;
    });
  }
  return { element, draw, saveNames };
}
