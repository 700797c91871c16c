// Which screen is shown, and the ways in which a photo can arrive.

import * as api from "./api.js";
import { closeDialogs, complain, openDialog } from "./dialog.js";
import { replace } from "./dom.js";
import { gameScreen } from "./game.js";
import { homeScreen } from "./home.js";
import { remembered } from "./memory.js";
import { withProgress } from "./progress.js";
import { Session } from "./session.js";

const screen = document.getElementById("screen");
const wantedId = () => new URLSearchParams(location.hash.slice(1)).get("game");

function show(content) {
  closeDialogs();
  replace(screen, content);
  window.scrollTo(0, 0);
  screen.querySelector("h1").focus({ preventScroll: true });
}

async function startGame(file) {
  try {
    const game = await withProgress((watch) => api.startGame(file, remembered(), watch), file);
    history.pushState(null, "", `#game=${game.id}`);
    show(gameScreen(new Session(game)));
  } catch (error) {
    complain(error);
  }
}

async function route() {
  const id = wantedId();
  if (!id) return show(homeScreen(startGame));
  try {
    const game = await api.getGame(id);
    if (id === wantedId()) show(gameScreen(new Session(game)));
  } catch (error) {
    history.replaceState(null, "", "#");
    show(homeScreen(startGame));
    complain(error);
  }
}

function takeFile(event, transfer) {
  document.body.classList.remove("dropping");
  const [file] = transfer.files;
  if (!file) return;
  event.preventDefault();
  if (!document.querySelector("dialog.busy")) startGame(file);
}

addEventListener("hashchange", route);
addEventListener("paste", (event) => takeFile(event, event.clipboardData));
addEventListener("drop", (event) => takeFile(event, event.dataTransfer));
addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
document.getElementById("how").addEventListener("click", () => {
  openDialog("How to play", document.getElementById("how-to-play").content.cloneNode(true));
});
route();
