// The rules and names that this browser used last, which the next game starts with.

const KEY = "paper-referee.settings.1";
const MOST_NAMES = 12;

export function remembered() {
  try {
    return JSON.parse(localStorage.getItem(KEY)) ?? {};
  } catch {
    return {};
  }
}

/** Keep a game's settings. Names go with pens where the pens differ, since halves change with how a photo is held. */
export function remember({ settings, page }) {
  const players = page.players ?? [];
  const byPen = new Set(players.map((player) => player.pen).filter(Boolean)).size === 2;
  const given = players.map((player) => [byPen ? player.pen : player.id, settings.names[player.id]]);
  const replaced = ([key, name]) => given.some((pair) => pair[0] === key || pair[1] === name);
  const earlier = Object.entries(remembered().names ?? {}).filter((pair) => !replaced(pair));
  const names = [...given.filter(([, name]) => name), ...earlier].slice(0, MOST_NAMES);
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...settings, names: Object.fromEntries(names) }));
  } catch {
    // A private window may refuse, and then simply forgets.
  }
}
