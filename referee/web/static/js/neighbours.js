// The links between the games that came in one photo.

import { html } from "./dom.js";

/**
 * A link to each sheet of a game's photo, or null if it showed only one.
 * @param {{id: string, sheets?: string[]}} game
 */
export function sheetLinks({ id, sheets = [] }) {
  if (sheets.length < 2) return null;
  const links = sheets.map((each, index) =>
    html(
      "a",
      {
        class: each === id ? "button primary" : "button",
        href: `#game=${each}`,
        "aria-current": each === id && "page",
      },
      `Game ${index + 1}`,
    ),
  );
  const label = `This photo shows ${sheets.length} games`;
  return html(
    "nav",
    { class: "card", "aria-label": label },
    html("h2", {}, label),
    html("div", { class: "row" }, links),
  );
}
