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
  waiting = 0;

  constructor(pile) {
    super();
    this.pile = pile;
  }

  refresh() {
    return this.#send("GET", "");
  }

  change(changes) {
    return this.#send("PATCH", "", changes, READING_MS);
  }

  changeSheet(id, changes) {
    const send = () => this.#send("PATCH", `/sheets/${id}`, changes);
    return changes.swap ? this.#once(id, send) : send();
  }

  /** For a page that is closing, and cannot wait for its turn. Its own earlier changes must not make it stale. */
  changeSheetNow(id, changes) {
    const revision = this.waiting ? null : this.pile.revision;
    call("PATCH", `${pathOf(this.pile.id)}/sheets/${id}`, changes, { revision, keepalive: true }).catch(complain);
  }

  removeSheet(id) {
    return this.#once(["remove", id], () => this.#send("DELETE", `/sheets/${id}`));
  }

  /** Resolves when every change so far has been answered. */
  settled() {
    return this.#last;
  }

  #send(method, part, body, patience) {
    const { id, sheets } = this.pile;
    const seen = { revision: this.pile.revision, sheet: sheets.find((sheet) => part.endsWith(sheet.id)) };
    this.waiting += 1;
    this.#last = this.#last.then(async () => {
      // An answer that came while this waited may have brought somebody else's change to the same sheet.
      const revision = this.#changedElsewhere.get(seen.sheet?.id) > seen.revision ? seen.revision : this.pile.revision;
      let made = true;
      try {
        await this.#take(await call(method, pathOf(id) + part, body, { revision, patience }), seen.sheet?.id);
      } catch (error) {
        if (error.code === "stale") this.pile = await wholePile(id).catch(() => this.pile);
        complain(error);
        made = false;
      }
      this.waiting -= 1;
      this.dispatchEvent(new Event("change"));
      return made;
    });
    return this.#last;
  }

  #changedElsewhere = new Map(); // by sheet, the revision that showed it

  /** An answer has only the sheets that changed. It cannot tell of one whose twin has gone. */
  async #take(answer, ownSheet) {
    const [old, fresh] = [this.pile, answer].map(({ sheets }) => new Map(sheets.map((sheet) => [sheet.id, sheet])));
    const sheets = answer.order.map((id) => fresh.get(id) ?? old.get(id));
    const entered = (sheet) => JSON.stringify([sheet?.fields, sheet?.result]);
    for (const [id, sheet] of fresh)
      if (id !== ownSheet && entered(sheet) !== entered(old.get(id))) this.#changedElsewhere.set(id, answer.revision);
    const twinned = (list) => new Set(list.filter((sheet) => sheet?.has_twins).map(({ id }) => id));
    const [before, after] = [this.pile.sheets, sheets].map(twinned);
    const isWhole = sheets.every(Boolean) && [...before].every((id) => after.has(id));
    this.pile = isWhole ? { ...answer, sheets } : await wholePile(answer.id);
  }
}
