// The game on screen is a record that this browser keeps. The server replays it, and answers with the view to draw.

import { call } from "../api.js";

const ROUTE = "/api/page/play";
const KEY = "paper-referee.play.1";
let unsaved = null; // only where the browser refuses to keep anything

function kept() {
  try {
    return unsaved ?? JSON.parse(localStorage.getItem(KEY)) ?? {};
  } catch {
    return {};
  }
}

function keep(view, choices = kept().choices) {
  const game = { choices, record: view.record };
  try {
    localStorage.setItem(KEY, JSON.stringify(game));
    unsaved = null;
  } catch {
    unsaved = game;
  }
  return view;
}

export const offer = () => call("GET", ROUTE);
export const lastChoices = () => kept().choices ?? {};
export const begin = async (choices) => keep(await call("POST", ROUTE, choices), choices);

/** The view after a move. It is kept before it is shown, so a reload cannot take a shot back. */
export const move = async ({ record }, asked) => keep(await call("POST", `${ROUTE}/move`, { record, move: asked }));

/** The view of the kept game, or null if there is none. */
export async function keptGame() {
  const { record } = kept();
  return record ? call("POST", `${ROUTE}/move`, { record }) : null;
}
