// The bin, and the offer to undo a deletion.

import { call } from "./api.js";
import { complain, confirmThen, notify } from "./dialog.js";
import { button, html, icon, replace, WHEN } from "./dom.js";

const BIN = "/api/bin";

export const listDeleted = async () => (await call("GET", BIN)).deleted;
const restore = (id) => call("POST", `${BIN}/${encodeURIComponent(id)}/restore`);

export function offerUndo(id, onRestored) {
  notify("It is in the bin.", button("Undo", () => restore(id).then(onRestored, complain)));
}

export async function openScreen() {
  document.title = "The bin · Paper Referee";
  const list = html("section", { class: "games" });
  const refresh = () => listDeleted().then(draw, complain);
  function item({ id, title, deleted_at }) {
    const when = html("span", { class: "small" }, `Deleted ${WHEN.format(new Date(deleted_at))}`);
    const putBack = button("Put back", () => restore(id).then(refresh, complain), {
      class: "quiet",
      "aria-label": `Put back: ${title}`,
    });
    return html("li", {}, html("p", {}, html("strong", {}, title), when), putBack);
  }
  function draw(deleted) {
    const erase = () => call("DELETE", BIN, { ids: deleted.map(({ id }) => id) }).then(refresh, complain);
    const text = "All that is listed here is erased, with its photos. This cannot be undone.";
    const empty = button("Empty the bin", () => confirmThen("Empty the bin?", text, "Erase for good", erase), {
      class: "danger",
    });
    replace(list, deleted.length ? [empty, html("ul", { class: "card" }, deleted.map(item))] : html("p", {}, "It is empty."));
  }
  draw(await listDeleted());
  const back = html("a", { class: "button quiet back", href: "#" }, icon("back"), "Kept games");
  const lead = html("p", { class: "small" }, "What you delete waits here, whole, until you empty the bin.");
  return html("div", { class: "home" }, html("div", {}, back, html("h1", { tabindex: "-1" }, "The bin"), lead), list);
}
