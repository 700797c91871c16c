// The game on screen is a record that this browser keeps. The server replays it, and answers with the view to draw.

import { call } from "../api.js";
import { goTo } from "../dom.js";

const ROUTE = "/api/page/play";
const KEY = "paper-referee.play.1";
const STALE = "This game has moved on in another window, so that move was not made. Here it is as it now stands.";

let seen = 0; // the revision that this window shows
let unsaved = null; // only where the browser refuses to keep anything

function kept() {
  try {
    return unsaved ?? JSON.parse(localStorage.getItem(KEY)) ?? {};
  } catch {
    return {};
  }
}

function keep(view, choices = kept().choices) {
  const game = { choices, record: view.record, revision: (kept().revision ?? 0) + 1 };
  seen = game.revision;
  try {
    localStorage.setItem(KEY, JSON.stringify(game));
    unsaved = null;
  } catch {
    unsaved = game;
  }
  return view;
}

async function unlessStale(answer) {
  const view = await answer;
  if ((kept().revision ?? 0) === seen) return view;
  await goTo("#play=game");
  throw new Error(STALE);
}

export const offer = () => call("GET", ROUTE);
export const lastChoices = () => kept().choices ?? {};
/** A new game takes the place of the kept one, but not of one that this window has not seen. */
export const begin = async (choices) => keep(await unlessStale(call("POST", ROUTE, choices)), choices);

/** The view after a move. It is kept before it is shown, so a reload cannot take a shot back. */
export const move = async ({ record }, asked) =>
  keep(await unlessStale(call("POST", `${ROUTE}/move`, { record, move: asked })));

/** The view of the kept game, or null if there is none. */
export async function keptGame() {
  const { record, revision = 0 } = kept();
  seen = revision;
  return record ? call("POST", `${ROUTE}/move`, { record }) : null;
}
