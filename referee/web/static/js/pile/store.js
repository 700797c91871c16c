// The pile that is open, and the changes to it. They go to the server one at a time, in order.

import { call } from "../api.js";
import { complain } from "../dialog.js";

const PILES = "/api/page/piles";

export const pathOf = (id) => `${PILES}/${encodeURIComponent(id)}`;
export const listPiles = async () => (await call("GET", PILES)).piles;
export const startPile = () => call("POST", PILES);
export const deletePile = (id) => call("DELETE", pathOf(id));
export const openPile = async (id) => new Store(await call("GET", pathOf(id)));

/** Fires "change" when `pile` has been replaced. Each change resolves to whether it was made. */
class Store extends EventTarget {
  #last = Promise.resolve();
  waiting = 0;

  constructor(pile) {
    super();
    this.pile = pile;
  }

  refresh() {
    return this.#send("GET", "");
  }

  change(changes) {
    return this.#send("PATCH", "", changes);
  }

  changeSheet(id, changes) {
    return this.#send("PATCH", `/sheets/${id}`, changes);
  }

  removeSheet(id) {
    return this.#send("DELETE", `/sheets/${id}`);
  }

  /** Resolves when every change so far has been answered. */
  settled() {
    return this.#last;
  }

  #send(method, part, body) {
    this.waiting += 1;
    this.#last = this.#last.then(async () => {
      let made = true;
      try {
        this.pile = await call(method, pathOf(this.pile.id) + part, body);
      } catch (error) {
        complain(error);
        made = false;
      }
      this.waiting -= 1;
      this.dispatchEvent(new Event("change"));
      return made;
    });
    return this.#last;
  }
}
