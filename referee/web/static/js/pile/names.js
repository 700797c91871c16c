// The two name fields of a sheet. A name is saved as it is typed, and never over one that the typist has not seen.

import { about } from "../api.js";
import { button, html } from "../dom.js";

export const NAMES_LIST = "pile-names";
const TYPING_MS = 700; // after a pause this long, a name is saved though its field has not been left

export function nameFields(store, id) {
  const fields = [0, 1].map(() => {
    const attributes = { maxlength: about.page.longest_name, autocomplete: "off", list: NAMES_LIST, dir: "auto" };
    const [label, input] = [html("span"), html("input", { ...attributes, oninput, onblur: () => saveUnasked() })];
    // `sent` is what it last held in agreement with the server, and `seen` the names that the typist knows of.
    return { label, input, element: html("label", { class: "field" }, label, input), sent: "", seen: [""] };
  });
  const saved = () => store.pile.sheets.find((sheet) => sheet.id === id).fields.map(({ name }) => name);
  const choices = [button("Save these names", () => save()), button("Keep what is saved", giveUp)];
  const unsaved = html("div", { class: "pile-unsaved", hidden: true }, html("p", { role: "alert" }), html("div", { class: "row" }, choices));
  let typing;
  let sending = 0;

  function oninput() {
    clearTimeout(typing);
    typing = setTimeout(save, TYPING_MS);
  }

  function fail(why) {
    unsaved.firstChild.textContent = `Not saved. ${why}`;
    unsaved.hidden = false;
  }

  /** With `isClosing`, the page is about to go. */
  async function save(isClosing) {
    clearTimeout(typing);
    const names = fields.map(({ input, sent }) => (input.value === sent ? null : input.value));
    if (names.every((name) => name === null)) return;
    const [one, other] = fields.map(({ input }) => input.value.trim().toLowerCase());
    if (one && one === other) return fail("Both players have the same name.");
    const changes = { names, seen: fields.map(({ seen }) => seen.slice(-20)) };
    const typed = fields.filter((field, index) => names[index] !== null);
    for (const field of typed) field.seen.push((field.sent = field.input.value));
    sending += 1;
    const made = await store.changeSheet(id, changes, isClosing);
    sending -= 1;
    if (made) return (unsaved.hidden = true);
    const now = saved();
    for (const field of typed) [field.sent, field.seen] = [null, [now[fields.indexOf(field)]]];
    fail(`Another window may have changed it: the pile has ${now.map((name) => (name ? `“${name}”` : "no name")).join(" and ")}.`);
  }

  /** Names that were refused wait for the typist's word. */
  function saveUnasked(isClosing) {
    if (unsaved.hidden) save(isClosing);
  }

  function giveUp() {
    saved().forEach((name, index) => take(fields[index], name));
    unsaved.hidden = true;
  }

  function take(field, name) {
    [field.input.value, field.sent, field.seen] = [name, name, [name]];
  }

  function draw(sheet) {
    sheet.fields.forEach(({ label, name }, index) => {
      const field = fields[index];
      field.label.textContent = label;
      const isInUse = field.input === document.activeElement || field.input.value !== field.sent || sending > 1;
      if (!isInUse) take(field, name);
    });
  }

  return { elements: fields.map(({ element }) => element), unsaved, draw, save: saveUnasked };
}
