// The pile that is open, and the changes to it. They go to the server one at a time, in order.

import { call, READING_MS } from "../api.js";
import { complain } from "../dialog.js";
import { onceAtATime } from "../taps.js";

const PILES = "/api/page/piles";

export const pathOf = (id) => `${PILES}/${encodeURIComponent(id)}`;
export const listPiles = async () => (await call("GET", PILES)).piles;
export const startPile = () => call("POST", PILES);
export const deletePile = (id) => call("DELETE", pathOf(id));

const wholePile = (id) => call("GET", pathOf(id), undefined, { patience: READING_MS });
export const openPile = async (id) => new Store(await wholePile(id));

/** Fires "change" when `pile` has been replaced. Each change resolves to whether it was made. */
class Store extends EventTarget {
  #last = Promise.resolve();
  #once = onceAtATime();
  #unanswered = new Set();
  waiting = 0;

  constructor(pile) {
    super();
    this.pile = pile;
    this.path = pathOf(pile.id);
  }

  refresh() {
    return this.#send("GET", "");
  }

  change(changes) {
    return this.#send("PATCH", "", changes, READING_MS);
  }

  /** A page that `isClosing` cannot wait for its turn. */
  changeSheet(id, changes, isClosing) {
    const part = `/sheets/${id}`;
    if (isClosing) return call("PATCH", pathOf(this.pile.id) + part, changes, { keepalive: true }).catch(complain);
    return this.#once([id, changes], () => this.#send("PATCH", part, changes));
  }

  removeSheet(id) {
    return this.#once(["remove", id], () => this.#send("DELETE", `/sheets/${id}`));
  }

  /** A page that is about to go sends at once what still waits for its turn. */
  flush() {
    for (const change of this.#unanswered) if (!change.isSent) call(change.method, change.path, change.body, { keepalive: true }).catch(complain);
    for (const change of this.#unanswered) change.isSent = true;
  }

  /** Resolves when every change so far has been answered. */
  settled() {
    return this.#last;
  }

  #send(method, part, body, patience) {
    this.waiting += 1;
    const change = { method, path: this.path + part, body };
    if (method !== "GET") this.#unanswered.add(change);
    this.#last = this.#last.then(async () => {
      const { id, revision } = this.pile;
      let made = true;
      try {
        const wasSent = change.isSent;
        change.isSent = true;
        const options = { revision, patience, keepalive: method !== "GET" };
        await this.#take(await (wasSent ? call("GET", this.path, undefined, options) : call(method, change.path, body, options)));
        if (method !== "GET") document.querySelector(".toast.alert")?.remove();
      } catch (error) {
        if (error.code === "stale") this.pile = await wholePile(id).catch(() => this.pile);
        if (!(error.code === "stale" && body?.names)) complain(error); // a name's own field tells of that
        made = false;
      }
      this.waiting -= 1;
      this.#unanswered.delete(change);
      this.dispatchEvent(new Event("change"));
      return made;
    });
    return this.#last;
  }

  /** An answer has only the sheets that changed. It cannot tell of one whose twin has gone. */
  async #take(answer) {
    const [old, fresh] = [this.pile, answer].map(({ sheets }) => new Map(sheets.map((sheet) => [sheet.id, sheet])));
    const sheets = answer.order.map((id) => fresh.get(id) ?? old.get(id));
    const twinned = (list) => new Set(list.filter((sheet) => sheet?.has_twins).map(({ id }) => id));
    const [before, after] = [this.pile.sheets, sheets].map(twinned);
    const isWhole = sheets.every(Boolean) && [...before].every((id) => after.has(id));
    this.pile = isWhole ? { ...answer, sheets } : await wholePile(answer.id);
  }
}
