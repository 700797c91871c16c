// The game that is open, and the changes to it. They go to the server one at a time, in order.

import * as api from "./api.js";
import { clearMessages, complain } from "./dialog.js";
import { remember } from "./memory.js";
import { withProgress } from "./progress.js";

/** Fires "change" when `game` has been replaced. Each change resolves to whether it was made. */
export class Session extends EventTarget {
  #last = Promise.resolve();

  constructor(game) {
    super();
    this.game = game;
  }

  correct(correction) {
    const send = () => api.correct(this.game.id, correction);
    const isSlow = correction.points_px || ["shapes", "swap"].includes(correction.kind); // the photo is read again
    return this.#change(isSlow ? () => withProgress(send) : send);
  }

  addPhoto(use, file) {
    return this.#change(() => withProgress((watch) => api.addPhoto(this.game.id, use, file, watch), file));
  }

  undo() {
    return this.#change(() => api.undo(this.game.id));
  }

  redo() {
    return this.#change(() => api.redo(this.game.id));
  }

  async changeSettings(settings) {
    const made = await this.#change(() => api.changeSettings(this.game.id, settings));
    if (made) remember(this.game);
    return made;
  }

  titleOf(playerId) {
    return this.game.page.players.find((player) => player.id === playerId).title;
  }

  #change(request) {
    this.#last = this.#last.then(async () => {
      clearMessages();
      try {
        this.game = await request();
      } catch (error) {
        complain(error);
        return false;
      }
      this.dispatchEvent(new Event("change"));
      return true;
    });
    return this.#last;
  }
}
