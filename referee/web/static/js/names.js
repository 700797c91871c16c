// The names of the last game, offered for this one. No name goes on a half until someone has seen it there and tapped.

import { pictureUrl } from "./api.js";
import { button, html } from "./dom.js";
import { likelyNames } from "./memory.js";

const declined = new Set(); // the ids of games

/** The two names to offer for a game that has none, in the order of its players, or null. */
export function namesToOffer({ id, settings, page }) {
  if (!page.players || Object.keys(settings.names).length || declined.has(id)) return null;
  return likelyNames(page.players);
}

export function namesCard(session, names) {
  if (!names) return null;
  const { id, page } = session.game;
  const byPen = page.players[0].pen !== page.players[1].pen;
  const halves = page.players.map(({ place, pen }) => (byPen ? pen : `${place} half`));
  const offer = (pair) => {
    const given = page.players.map((player, index) => [player.id, pair[index]]).filter(([, name]) => name);
    const words = pair.map((name, index) => name && `${name}: ${halves[index]}`).filter(Boolean);
    return button(words.join(", "), () => session.changeSettings({ names: Object.fromEntries(given) }));
  };
  const src = (session.urlOf ?? pictureUrl)(session.game, "sheet.jpg");
  const sheet = !byPen && html("img", { src, alt: "The sheet" });
  const decline = () => (declined.add(id), card.remove());
  const card = html(
    "section",
    { class: "card same-players", "aria-label": "The same players?" },
    html("div", {}, html("h2", {}, "The same players?"), button("No", decline, { class: "quiet" })),
    html("div", { class: "asking" }, sheet, html("div", {}, offer(names), offer([...names].reverse()))),
  );
  return card;
}
