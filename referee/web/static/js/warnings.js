// The warnings of a game, each with a way to see its place and to settle it.

import { button, html } from "./dom.js";

/** Those that pass a test. `showPlace` is given a warning's outlines. */
export function warningNotes(session, test, showPlace) {
  const note = ({ message, places, lost }) => {
    const drop = (id) => button(`Drop ${id}`, () => session.correct({ kind: "drop", id }));
    const actions = [
      places.length > 0 && button("Show where", () => showPlace(places.map(({ ring }) => ring))),
      ...lost.map(drop),
    ].filter(Boolean);
    return [message, actions.length > 0 && html("div", { class: "row" }, actions)];
  };
  return session.game.page.warnings.filter(test).map(note);
}
