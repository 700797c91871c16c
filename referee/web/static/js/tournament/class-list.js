// The class list of a new tournament: typed or opened, and shown as it was read before anything starts.

import { upload } from "../api.js";
import { complain } from "../dialog.js";
import { html, replace } from "../dom.js";

const TYPING_MS = 400;
const ACCEPT = ".csv,.tsv,.txt,.xlsx,.xls,.ods,text/*";

/** @typedef {{names: string[], left_out: string[], columns: string[], used: number[]}} ClassList */

/**
 * Ask the server for the names in a file.
 * @param {Blob} file
 * @param {number[]} columns
 * @returns {Promise<ClassList>}
 */
function read(file, columns = []) {
  const query = new URLSearchParams(columns.map((column) => ["column", String(column)]));
  /** @type {any} */
  const watch = { onProgress() {}, signal: new AbortController().signal };
  return upload(`/api/page/players?${query}`, file, watch);
}

/**
 * The choice of the columns that make a name.
 * @param {ClassList} list
 * @param {(columns: number[]) => void} onChoice
 */
function columnFields({ columns, used }, onChoice) {
  const choose = () => onChoice(pickers.map(({ value }) => Number(value)).filter(Boolean));
  const pickers = [0, 1].map((part) => {
    const options = columns.map((title, index) =>
      html("option", { value: index + 1, selected: used[part] === index + 1 }, `${index + 1}. ${title}`),
    );
    return html("select", { onchange: choose }, part > 0 && html("option", { value: "" }, "None"), options);
  });
  const labels = ["Column of the first or whole name", "Column of the last name"];
  return columns.length > 1 && pickers.map((picker, part) => html("label", { class: "field" }, labels[part], picker));
}

/** The text box, the button that opens a file, what was read, and `names`, which gives the players as shown. */
export function classListFields() {
  const placeholder = "Paste the class list, a name a line";
  const text = html("textarea", { rows: 5, dir: "auto", placeholder, oninput });
  const onchange = () => input.files[0] && open(input.files[0]);
  const input = html("input", { type: "file", accept: ACCEPT, onchange });
  const preview = html("div", { class: "class-list", "aria-live": "polite" });
  /** @type {Promise<ClassList | null> | null} */
  let latest = null;
  let typing = 0;

  /**
   * @param {Blob} file
   * @param {number[]} [columns]
   */
  function show(file, columns) {
    const asked = read(file, columns).then(
      (list) => {
        if (latest === asked) draw(list, file);
        return list;
      },
      (error) => complain(error) ?? null,
    );
    latest = asked;
    return asked;
  }

  /**
   * @param {ClassList} list
   * @param {Blob} file
   */
  function draw(list, file) {
    const { names, left_out } = list;
    if (file instanceof File) text.value = names.join("\n");
    const isInTheBox = text.value.trim() === names.join("\n");
    const count = html("strong", {}, `${names.length} ${names.length === 1 ? "player" : "players"}`);
    const rows = left_out.map((row) => html("li", {}, row));
    replace(
      preview,
      html("p", {}, count, !isInTheBox && `: ${names.join(", ")}.`),
      rows.length > 0 && [html("p", {}, "Left out, as no pupil:"), html("ul", { class: "notes" }, rows)],
      columnFields(list, (columns) => show(file, columns)),
    );
  }

  /** @param {File} file */
  function open(file) {
    clearTimeout(typing);
    show(file);
  }

  const readTyped = () => show(new Blob(["\ufeff", text.value]));

  function oninput() {
    latest = null;
    clearTimeout(typing);
    typing = setTimeout(readTyped, TYPING_MS);
  }

  /** Resolves to null if the list cannot be read, which has then been said. */
  async function names() {
    clearTimeout(typing);
    return (await (latest ?? readTyped()))?.names ?? null;
  }

  return { text, button: html("label", { class: "button" }, "Open a class list", input), preview, open, names };
}
