// What a correction changed, in a message.

import { notify } from "./dialog.js";

/** @typedef {{ kind: string, headline: string, explanation: string, changes?: string[], question?: { on_score: boolean } }} Page */

/**
 * Says what was done, and what it did to the result. A shot's dialog shows that itself, and a next question must not be covered.
 * @param {Page} before
 * @param {Page} after
 */
export function tellChange(before, after) {
  if (before.kind !== "game" || after.kind !== "game" || document.querySelector("dialog.replay[open]")) return;
  if (after.question && !after.question.on_score && before.question) return;
  const done = (after.changes ?? []).filter((change) => !before.changes?.includes(change));
  const isSame = before.headline === after.headline && before.explanation === after.explanation;
  const now = before.headline === after.headline ? after.explanation : `${after.headline}.`;
  notify([...done, isSame ? "The result is the same." : `Now: ${now}`].join(" "));
}
