// What a public server keeps, and the buttons that take it all away or erase it.

import { about, call } from "./api.js";
import { card } from "./cards.js";
import { complain, confirmThen, notify } from "./dialog.js";
import { button, html, WHEN } from "./dom.js";
import { emptyOutbox } from "./outbox.js";

const ERASING = "All your games, piles, photos and links are erased from this server, the bin too. This cannot be undone.";

/** The line that tells when something in a list will go, if it will. */
export const expiryNote = (expiresAt) => expiresAt && html("span", { class: "small" }, `Erased ${WHEN.format(new Date(expiresAt))}, unless you open it`);

export function privacyCard(onErased) {
  const days = about.page.kept_days;
  async function erase() {
    await emptyOutbox();
    await call("DELETE", "/api/mine");
    localStorage.clear();
    notify("All your data is erased.");
    onErased();
  }
  return card(
    "privacy",
    "Your photos",
    html(
      "p",
      {},
      `This server keeps the sheet and its rim, and not the room. A game, a pile or a tournament is erased ${days === 1 ? "a day" : `${days} days`} after you last open or change it. ` +
        "Only this browser and whoever runs the server can see your games, unless you share a link.",
    ),
    html(
      "div",
      { class: "row" },
      html("a", { class: "button", href: "/api/mine", download: true }, "Export all my data"),
      button("Delete all my data", () => confirmThen("Delete all your data?", ERASING, "Erase for good", () => erase().catch(complain)), { class: "danger" }),
    ),
  );
}
