// The game that is open, and the changes to it. They go to the server one at a time, in order.

import * as api from "./api.js";
import { clearMessages, complain } from "./dialog.js";
import { tellChange } from "./changes.js";
import { remember } from "./memory.js";
import { withProgress } from "./progress.js";
import { onceAtATime } from "./taps.js";

/** Fires "change" when `game` has been replaced. Each change resolves to whether it was made. */
export class Session extends EventTarget {
  #last = Promise.resolve();
  #once = onceAtATime();

  /** `pile` is the title of the one that it is in. */
  constructor(game, pile) {
    super();
    Object.assign(this, { game, pile });
  }

  correct(correction) {
    const isSlow = correction.points_px || ["shapes", "swap"].includes(correction.kind); // the photo is read again
    const send = () => api.correct(this.game, correction, isSlow ? api.READING_MS : undefined);
    const before = this.game.page;
    const tell = (isMade) => (isMade && setTimeout(() => tellChange(before, this.game.page)), isMade);
    return this.#once(correction, () => this.#change(isSlow ? () => withProgress(send) : send).then(tell));
  }

  addPhoto(use, file) {
    return this.#change(() => withProgress((watch) => api.addPhoto(this.game, use, file, watch), file));
  }

  undo() {
    return this.#once("undo", () => this.#change(() => api.undo(this.game)));
  }

  redo() {
    return this.#once("redo", () => this.#change(() => api.redo(this.game)));
  }

  async changeSettings(settings) {
    const made = await this.#once(settings, () => this.#change(() => api.changeSettings(this.game, settings)));
    if (made) remember(this.game);
    return made;
  }

  titleOf(playerId) {
    return this.game.page.players.find((player) => player.id === playerId).title;
  }

  /** A form that is still open would send the old values again. */
  async #catchUp() {
    this.game = await api.getGame(this.game.id).catch(() => this.game);
    document.querySelector("dialog:has(form)")?.close();
    this.dispatchEvent(new Event("change"));
  }

  #change(request) {
    this.#last = this.#last.then(async () => {
      clearMessages();
      try {
        this.game = await request();
      } catch (error) {
        if (error.code === "stale") await this.#catchUp();
        complain(error);
        return false;
      }
      this.dispatchEvent(new Event("change"));
      return true;
    });
    return this.#last;
  }
}

export async function openGame(id) {
  const [game, { pile }] = await Promise.all([api.getGame(id), api.call("GET", `/api/page/games/${encodeURIComponent(id)}/listing`)]);
  return new Session(game, pile);
}
