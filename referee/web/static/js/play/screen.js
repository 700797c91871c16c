// Play on screen: `#play` offers a new game, and `#play=game` is the one that this browser keeps.

import { complain } from "../dialog.js";
import { gameScreen } from "./game.js";
import { setupScreen } from "./setup.js";
import { keptGame, offer } from "./store.js";

export async function openScreen(address) {
  const choices = await offer();
  // A game that cannot be opened stays kept until a new one begins, since a later release may have made it.
  const view = await keptGame().catch((error) => void setTimeout(() => complain(error)));
  if (view && address.get("play") === "game") return gameScreen(view);
  if (location.hash === "#play=game") history.replaceState(null, "", "#play");
  return setupScreen(choices, view);
}
