// The table as the players' screen knows it, and their word on it. It stands in for a kept game's Session in dialogs.

import { call } from "../api.js";
import { clearMessages, complain } from "../dialog.js";
import { remember } from "../memory.js";
import { onceAtATime } from "../taps.js";
import { pictureAt } from "./board.js";
import { newsReader } from "./follow.js";

export const PATH = "/api/page/live";

const revisionOf = ({ version }) => Number(version.split(".")[1]);

/** Fires "view", with the news as its detail, for each view, and "change" when `game` is another. */
export class LiveSession extends EventTarget {
  #newsOf = newsReader();
  #once = onceAtATime();

  constructor(view) {
    super();
    this.view = view;
    this.#newsOf(view);
  }

  get game() {
    return this.view.game;
  }

  urlOf = (game, ...rest) => pictureAt(PATH, game.page.sight, ...rest);

  take(view) {
    // The answer to a decision and the long poll may pass each other on the way.
    if (view.table === this.view.table && revisionOf(view) < revisionOf(this.view)) return;
    const isChanged = JSON.stringify(view.game) !== JSON.stringify(this.game);
    const isOther = view.game.id !== this.game.id;
    this.view = view;
    this.dispatchEvent(new CustomEvent("view", { detail: this.#newsOf(view) }));
    if (isChanged) this.dispatchEvent(new CustomEvent("change", { detail: { isOther } }));
  }

  /** Resolves to whether the referee took the players' word. */
  correct(word) {
    return this.#once(word, () => this.#send(word));
  }

  async #send(word) {
    clearMessages();
    const view = await call("POST", PATH, { ...word, game: this.game.id }).catch(complain);
    if (view) this.take(view);
    return Boolean(view);
  }

  async changeSettings(changes, finished_too = false) {
    if (!(await this.correct({ kind: "settings", changes, finished_too }))) return false;
    remember(this.game);
    this.dispatchEvent(new Event("settings"));
    return true;
  }

  titleOf(playerId) {
    return this.game.page.players.find((player) => player.id === playerId).title;
  }
}
