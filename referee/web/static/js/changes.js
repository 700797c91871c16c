// What a correction changed, in a message.

import { notify } from "./dialog.js";

/** @typedef {{ kind: string, headline: string, explanation: string, changes?: string[] }} Page */

/**
 * Says what was done, and what it did to the result. A shot's dialog shows that itself.
 * @param {Page} before
 * @param {Page} after
 */
export function tellChange(before, after) {
  if (before.kind !== "game" || after.kind !== "game" || document.querySelector("dialog.replay[open]")) return;
  const done = (after.changes ?? []).filter((change) => !before.changes?.includes(change));
  const isSame = before.headline === after.headline && before.explanation === after.explanation;
  notify([...done, isSame ? "The result is the same." : `Now: ${after.headline}. ${after.explanation}`].join(" "));
}
