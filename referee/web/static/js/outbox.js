// Photos that wait on this phone for a signal. Each keeps its key, so that sending it twice makes one game.

import * as api from "./api.js";
import { complain, notify } from "./dialog.js";
import { button, html, replace } from "./dom.js";

const AGAIN_MS = 15_000;
const NO_SIGNAL = "The referee cannot be reached now.";

const outbox = () => caches.open("outbox");
export const hasOutbox = Boolean(api.about.page.kept_days && window.caches);
export const mayPass = (error) => error.name !== "AbortError" && [undefined, "busy"].includes(error.code);
export const emptyOutbox = () => hasOutbox && caches.delete("outbox").then(() => tell());

/** Shows what waits, on whichever screen holds it. */
export const waitingNote = html("div", { class: "waiting" });

async function tell(why, ...more) {
  const { length } = await (await outbox()).keys();
  const count = length === 1 ? "1 photo is" : `${length} photos are`;
  const words = html("p", { class: "caveat", role: "status" }, `${why} ${count} kept on this phone until the referee has answered.`, more);
  replace(waitingNote, length > 0 && words);
}

const tellOf = (error) => tell(error.code ? error.message : NO_SIGNAL);

/** `to` is the path that takes a tournament's sheets. Without it the photo starts a game. */
export async function keepForLater(file, key, error, to = "") {
  await (await outbox()).put(`/outbox?${new URLSearchParams({ key, name: file.name, to })}`, new Response(file));
  await tellOf(error);
  if (!waitingNote.isConnected) notify(waitingNote.textContent);
}

async function sendAll(onGame) {
  const box = await outbox();
  for (const entry of await box.keys()) {
    const { key, name, to } = Object.fromEntries(new URL(entry.url).searchParams);
    const blob = await (await box.match(entry)).blob();
    const [photo, bar] = [new File([blob], name, { type: blob.type }), html("progress", { "aria-label": "Progress" })];
    const watch = { key, onProgress: (share) => (bar.value = share), signal: new AbortController().signal };
    await (navigator.onLine ? tell("Sending…", bar) : tell(NO_SIGNAL));
    try {
      if (to) notify((await api.upload(to, photo, watch)).words);
      else onGame(await api.startGame(photo, {}, watch));
    } catch (error) {
      if (mayPass(error) || ["full", "storage"].includes(error.code)) return tellOf(error);
      complain(error);
    }
    await box.delete(entry);
  }
  replace(waitingNote);
}

/** A verdict opens by itself only on the first screen. */
export function startSending() {
  navigator.serviceWorker?.register("/worker.js").catch(() => null);
  function onGame({ id }) {
    const open = () => (location.hash = `game=${id}`);
    if (location.hash.length > 1) notify("A photo that waited has its verdict.", button("Open", open));
    else open();
  }
  const send = () => navigator.locks.request("outbox", { ifAvailable: true }, (lock) => lock && sendAll(onGame));
  addEventListener("online", send);
  setInterval(send, AGAIN_MS);
  send();
}
