// The rules that this browser chose last, which the next live game starts with, and the names, which a game is offered.

const KEY = "paper-referee.settings.1";
const MOST_NAMES = 12;

function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY)) ?? {};
  } catch {
    return {};
  }
}

/** The settings of a new live game. The last rules are only the usual ones, so that a printed board's own come first. */
export function remembered() {
  const { rules, names, ...rest } = stored();
  return rules ? { ...rest, usual_rules: rules } : rest;
}

/** A guess at two players' names: whoever last had their pens, or else the last two who were named. */
export function likelyNames(players) {
  const names = stored().names ?? {};
  const byPen = players.map(({ pen }) => names[pen]);
  const guess = byPen.every(Boolean) && byPen[0] !== byPen[1] ? byPen : Object.values(names);
  return guess.length ? [guess[0], guess[1] ?? ""] : null;
}

/** Keep a game's settings. Names go with pens where the pens differ, since halves change with how a photo is held. */
export function remember({ settings, page, verdict }) {
  const players = page.players ?? [];
  const byPen = new Set(players.map((player) => player.pen).filter(Boolean)).size === 2;
  const given = players.map((player) => [byPen ? player.pen : player.id, settings.names[player.id]]);
  const replaced = ([key, name]) => given.some((pair) => pair[0] === key || pair[1] === name);
  const earlier = Object.entries(stored().names ?? {}).filter((pair) => !replaced(pair));
  const names = [...given.filter(([, name]) => name), ...earlier].slice(0, MOST_NAMES);
  const { rules } = verdict?.board_code?.gave_rules || page.rules_are_inferred ? stored() : settings;
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...settings, rules, names: Object.fromEntries(names) }));
  } catch {
    // A private window may refuse, and then simply forgets.
  }
}
