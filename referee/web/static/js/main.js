// Which screen is shown, and the ways in which a photo can arrive.

import * as api from "./api.js";
import { closeDialogs, complain, notify, openDialog } from "./dialog.js";
import { replace } from "./dom.js";
import { gameScreen } from "./game.js";
import { homeScreen } from "./home.js";
import { hasOutbox, keepForLater, mayPass, startSending } from "./outbox.js";
import { openPointing } from "./pointing.js";
import { withProgress } from "./progress.js";
import { openGame, Session } from "./session.js";

const screen = document.getElementById("screen");
let visits = 0;

// Each is loaded when it is first opened, and is given the address after the "#".
const SCREENS = {
  bin: async () => (await import("./bin.js")).openScreen(),
  game: async (address) => gameScreen(await openGame(address.get("game"))),
  live: async (address) => (await import("./live/screen.js")).openScreen(address),
  pile: async (address) => (await import("./pile/screen.js")).openScreen(address),
  play: async (address) => (await import("./play/screen.js")).openScreen(address),
  print: async (address) => (await import("./printing/screen.js")).openScreen(address),
  season: async (address) => (await import("./tournament/season.js")).openScreen(address),
  send: async (address) => (await import("./tournament/send.js")).openScreen(address),
  tournament: async (address) => (await import("./tournament/screen.js")).openScreen(address),
};

/** A screen that holds a camera or a timer lets go of it on "leave". */
const leave = (content) => content?.dispatchEvent(new Event("leave"));

function show(content) {
  closeDialogs();
  leave(screen.firstElementChild);
  replace(screen, content);
  window.scrollTo(0, 0);
  screen.querySelector("h1").focus({ preventScroll: true });
  dispatchEvent(new Event("shown"));
}

async function startGame(file, isAboutOneMark) {
  const key = hasOutbox ? api.newKey() : undefined;
  try {
    const game = await withProgress((watch) => api.startGame(file, {}, { ...watch, key }), file);
    history.pushState(null, "", `#game=${game.id}`);
    const session = new Session(game);
    show(gameScreen(session));
    if (isAboutOneMark && game.page.kind !== "spot" && !game.page.marks_px.length) askAboutMark(session);
  } catch (error) {
    if (hasOutbox && mayPass(error)) keepForLater(file, key, error).catch(() => complain(error));
    else complain(error);
  }
}

function askAboutMark(session) {
  if (session.game.page.kind === "no-game") return openPointing(session, "spot");
  notify("This photo shows the whole game. Tap any mark for its call.");
}

async function route() {
  const address = new URLSearchParams(location.hash.slice(1));
  const name = Object.keys(SCREENS).find((key) => address.has(key));
  const visit = ++visits;
  if (!name) return show(homeScreen(startGame));
  try {
    const content = await SCREENS[name](address);
    if (visit === visits) show(content);
    else leave(content);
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
  if (document.querySelector("dialog.busy")) return;
  // A screen that takes files itself cancels this event.
  const offer = new CustomEvent("files", { detail: [...transfer.files], cancelable: true });
  if (screen.firstElementChild?.dispatchEvent(offer) !== false) startGame(file);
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
if (hasOutbox) startSending();
