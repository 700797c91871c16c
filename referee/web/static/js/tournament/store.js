// The tournament that is open, and the changes to it. They go to the server one at a time, in order.

import { call, READING_MS } from "../api.js";
import { clearMessages, complain } from "../dialog.js";
import { onceAtATime } from "../taps.js";

export const TOURNAMENTS = "/api/page/tournaments";

export async function openTournament(id) {
  const path = `${TOURNAMENTS}/${encodeURIComponent(id)}`;
  return new Store(path, await call("GET", path, undefined, { patience: READING_MS }));
}

/** Fires "change" when `pile` has been replaced. Each change resolves to whether it was made. */
class Store extends EventTarget {
  #last = Promise.resolve();
  #once = onceAtATime();
  waiting = 0;

  constructor(path, pile) {
    super();
    Object.assign(this, { path, pile });
  }

  /** With no answer it says nothing, since it is asked again and again. */
  refresh() {
    return this.#send("GET", "", undefined, () => null);
  }

  change(request) {
    return this.#once(request, () => (clearMessages(), this.#send("PATCH", "", request, complain)));
  }

  removeSheet(id) {
    return this.#once(id, () => this.#send("DELETE", `/sheets/${id}`, undefined, complain));
  }

  #send(method, part, body, onError) {
    this.waiting += 1;
    this.#last = this.#last.then(async () => {
      const [before, options] = [this.pile, { revision: this.pile.revision, patience: READING_MS }];
      const answer = await call(method, this.path + part, body, options).catch((error) => (onError(error), false));
      this.pile = answer || before;
      this.waiting -= 1;
      if (answer || method !== "GET") this.dispatchEvent(new Event("change"));
      return answer !== false;
    });
    return this.#last;
  }
}
