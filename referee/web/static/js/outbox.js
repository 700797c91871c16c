// Photos that wait on this phone for a signal. Each keeps its key, so that sending it twice makes one game.

import * as api from "./api.js";
import { complain, notify } from "./dialog.js";
import { button } from "./dom.js";
import { remembered } from "./memory.js";

const AGAIN_MS = 15_000;
const KEPT = "The referee cannot be reached now. Your photo is kept on this phone, and is sent as soon as it can be.";

const outbox = () => caches.open("outbox");
export const hasOutbox = Boolean(api.about.page.kept_days && window.caches);
export const mayPass = (error) => error.name !== "AbortError" && [undefined, "busy"].includes(error.code);
export const emptyOutbox = () => hasOutbox && caches.delete("outbox");

export async function keepForLater(file, key) {
  await (await outbox()).put(`/outbox?${new URLSearchParams({ key, name: file.name })}`, new Response(file));
  notify(KEPT);
}

async function sendAll(onGame) {
  const box = await outbox();
  for (const entry of await box.keys()) {
    const { key, name } = Object.fromEntries(new URL(entry.url).searchParams);
    const photo = await (await box.match(entry)).blob();
    const watch = { key, onProgress() {}, signal: new AbortController().signal };
    try {
      onGame(await api.startGame(new File([photo], name, { type: photo.type }), remembered(), watch));
    } catch (error) {
      if (mayPass(error) || ["full", "storage"].includes(error.code)) return;
      complain(error);
    }
    await box.delete(entry);
  }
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
