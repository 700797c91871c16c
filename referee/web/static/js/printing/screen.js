// Choosing a board or a booklet, seeing it, and printing it. The choices are kept in the address.

import { call } from "../api.js";
import { button, html } from "../dom.js";
import { download } from "../saving.js";
import { orderForm } from "./form.js";
import { pagePreview } from "./preview.js";

const ROUTES = "/api/page/print";
const LETTER_REGIONS = ["US", "CA", "MX", "PH", "CL", "CO", "VE"];

const newSeed = async () => (await call("GET", `${ROUTES}/seed`)).seed;

export async function openScreen(address) {
  document.title = "Print boards · Paper Referee";
  const choices = await call("GET", `${ROUTES}/choices`);
  const paper = LETTER_REGIONS.includes(navigator.language.split("-").at(-1)) ? "letter" : "a4";
  const first = { ...choices.usual, paper, angle: "", seed: await newSeed() };
  for (const key of Object.keys(first)) first[key] = address.get(key) || first[key];

  let wanted = null; // the query that the form asks for
  let shown = null; // the last one that was answered, with its answer
  let busy = false;
  const preview = pagePreview();
  const summary = html("p", { class: "small summary", role: "status" });
  const save = () => download(`${ROUTES}/file?${shown.query}`, shown.file_name);
  const actions = [button("Print", () => print(), { class: "primary large" }), button("Save as PDF", save, { class: "large" })];

  // One request at a time, so that quick changes do not queue up booklets that nobody will see.
  async function refresh() {
    if (busy) return;
    busy = true;
    while (wanted !== shown?.query) {
      const query = wanted;
      for (const action of actions) action.disabled = true;
      preview.wait();
      shown = { query, ...(await call("GET", `${ROUTES}/pages?${query}`).catch((error) => ({ error }))) };
    }
    busy = false;
    summary.textContent = shown.error?.message ?? shown.summary;
    summary.classList.toggle("danger", Boolean(shown.error));
    preview.show(shown.pages ?? [], new URLSearchParams(shown.query).get("paper"));
    for (const action of actions) action.disabled = Boolean(shown.error);
    if (shown.error) shown = null;
  }

  function choose(order) {
    wanted = String(new URLSearchParams(Object.entries(order).filter(([, value]) => value)));
    if (screen.isConnected) history.replaceState(null, "", `#print&${wanted}`);
    refresh();
  }

  const form = orderForm(choices, first, newSeed, choose);
  const screen = html(
    "div",
    { class: "printing" },
    html(
      "header",
      {},
      html("h1", { tabindex: "-1" }, "Print boards"),
      html("p", { class: "lead" }, "Even halves, and a code that tells the referee the rules."),
    ),
    form.element,
    html(
      "section",
      { class: "result", "aria-label": "Preview" },
      html("div", { class: "row" }, actions),
      summary,
      preview.element,
      html("p", { class: "small" }, "Print on one side, at actual size."),
    ),
  );
  choose(form.order());
  // A reload then shows the same board, though its seed was drawn only now.
  requestAnimationFrame(() => choose(form.order()));
  return screen;
}
