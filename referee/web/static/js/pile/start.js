// Before a pile is open: the way to start one, and those that are kept.

import { offerUndo } from "../bin.js";
import { complain, confirmThen } from "../dialog.js";
import { button, html, icon, replace, WHEN } from "../dom.js";
import { expiryNote } from "../privacy.js";
import { filesButton } from "./adding.js";
import { deletePile, listPiles } from "./store.js";


export function startScreen(onFiles) {
  document.title = "Score a pile · Paper Referee";
  const kept = html("section", { class: "games" });
  const list = () => listPiles().then((piles) => replace(kept, pileList(piles, list)), complain);
  list();
  const lead = "Add a photo of each finished sheet, or a scan with a page a game. You get results and standings, and only the doubtful calls to look at.";
  const hint = "Name the players afterwards, or in the files’ names: “Ana-blue vs Ben-red.jpg”.";
  const hero = html(
    "section",
    { class: "pile-start" },
    html("h1", { tabindex: "-1" }, "Score a pile"),
    html("p", { class: "lead" }, lead),
    html("div", { class: "start" }, filesButton("Add photos or a PDF", onFiles, { class: "button primary large" })),
    html("p", { class: "small" }, hint),
  );
  return html("div", { class: "home pile" }, hero, kept);
}

/** Delete a pile, and offer to undo that. `onChanged` is called after either, with whether it is now deleted. */
export function askToDeletePile(id, onChanged, kind = "pile") {
  async function remove() {
    await deletePile(id);
    await onChanged(true);
    offerUndo(id, () => onChanged(false));
  }
  const text = "It goes to the bin with all its games.";
  confirmThen(`Delete this ${kind}?`, text, `Delete the ${kind}`, () => remove().catch(complain));
}

export function pileList(piles, onDeleted, kind = "pile") {
  const item = ({ id, title, size, added_at, expires_at }) => {
    const details = `${size}, ${WHEN.format(new Date(added_at))}`;
    const words = html("span", {}, html("strong", {}, title), html("span", { class: "small" }, details), expiryNote(expires_at));
    const named = { class: "quiet", "aria-label": `Delete: ${title}, ${details}` };
    const remove = button("Delete", () => askToDeletePile(id, onDeleted, kind), named);
    return html("li", {}, html("a", { href: `#${kind}=${id}` }, words, icon("forward")), remove);
  };
  return piles.length > 0 && [html("h2", {}, `Kept ${kind}s`), html("ul", { class: "card" }, piles.map(item))];
}
