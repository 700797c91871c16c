// This device's camera: opening it, saying why it will not open, and sending its frames one at a time.

import { notify } from "../dialog.js";
import { remembered } from "../memory.js";
import { ask, rest } from "./follow.js";
import { jpegMaker } from "./jpeg.js";
import { chosenCamera, wasFilming } from "./kept.js";

// A browser gives the nearest that the camera has, so this asks for all of it.
const WANTED = { width: { ideal: 4096 }, height: { ideal: 3072 }, frameRate: { ideal: 15 }, resizeMode: "none" };
const RETRY_MS = 1500;
const NO_CAMERA =
  "No camera was found. Plug one in and try again, or use a phone’s: start the referee with --share, and scan its code.";
const BUSY = "The camera is busy. Close any other program or tab that uses it, such as a video call, and try again.";
const REFUSED =
  "Permission to use the camera was refused. Allow it in the menu beside this page’s address, and try again. " +
  "If it is allowed there, allow this browser the camera in the device’s privacy settings.";
const UNPLUGGED = "The camera has stopped. Plug it in again, or start it again. The game is saved.";
const NO_WORKER = "This browser’s background worker failed. The referee goes on, but replays may stutter.";
const TAKEN_OVER = "Another window or device took over as this table’s camera.";
const REASONS = {
  NotFoundError: NO_CAMERA,
  OverconstrainedError: NO_CAMERA,
  NotReadableError: BUSY,
  AbortError: BUSY, // Firefox's name for it
  NotAllowedError: REFUSED,
  SecurityError: REFUSED,
};

export async function openStream(deviceId) {
  const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: { ideal: "environment" } };
  try {
    return await navigator.mediaDevices.getUserMedia({ video: { ...WANTED, ...which } });
  } catch (error) {
    if (deviceId && REASONS[error.name] === NO_CAMERA) return openStream("");
    throw new Error(REASONS[error.name] ?? `The camera cannot be started (${error.message}).`);
  }
}

/** Fires "change". `state` is "off", "starting" or "on", and `trouble` says why no frames reach the referee. */
export class Camera extends EventTarget {
  state = "off";
  trouble = null;
  devices = [];
  deviceId = null;
  #run = null;
  #connected = false;

  constructor(video, longestPx, signal) {
    super();
    Object.assign(this, { video, longestPx });
    signal.addEventListener("abort", () => this.#stop(null));
    // A camera that was plugged in again, or a phone that is woken, goes on with no touch.
    const revive = () => (this.trouble === UNPLUGGED || this.trouble === NO_CAMERA ? this.start() : this.#list());
    navigator.mediaDevices.addEventListener("devicechange", revive, { signal });
    document.addEventListener("visibilitychange", () => document.hidden || revive(), { signal });
  }

  async start(deviceId = chosenCamera.get()) {
    this.#run?.abort();
    const { signal } = (this.#run = new AbortController());
    this.#set({ state: "starting", trouble: null });
    let stream;
    try {
      stream = await openStream(deviceId);
    } catch (error) {
      this.#list(); // so that another can be chosen
      return signal.aborted || this.#stop(error.message, { forGood: false });
    }
    const [track] = stream.getVideoTracks();
    if (signal.aborted) return track.stop();
    signal.addEventListener("abort", () => track.stop());
    track.onended = () => this.#stop(UNPLUGGED, { forGood: false });
    this.video.srcObject = stream;
    chosenCamera.set(deviceId);
    wasFilming.set("yes");
    this.#set({ state: "on", deviceId: track.getSettings().deviceId });
    this.#list();
    this.#send(track, signal);
  }

  /** Tell the referee this browser's usual rules again, for the next sheet. */
  reconnect() {
    this.#connected = false;
  }

  #stop(trouble, { forGood = true } = {}) {
    this.#run?.abort();
    this.video.srcObject = null;
    if (forGood) wasFilming.set("");
    this.#set({ state: "off", trouble });
  }

  async #list() {
    const devices = await navigator.mediaDevices.enumerateDevices();
    this.#set({ devices: devices.filter(({ kind, deviceId }) => kind === "videoinput" && deviceId) });
  }

  #set(changes) {
    Object.assign(this, changes);
    this.dispatchEvent(new Event("change"));
  }

  async #send(track, signal) {
    const path = `/api/page/live/cameras/${crypto.randomUUID()}`;
    const jpegOf = jpegMaker(signal, () => notify(NO_WORKER));
    this.reconnect();
    while (!signal.aborted) {
      try {
        if (!this.#connected) await ask(`${path}?${new URLSearchParams(remembered())}`, { method: "PUT", signal });
        this.#connected = true;
        if (this.video.paused) this.video.play().catch(() => null);
        // A phone that is locked or in a call freezes the picture, and a frozen sheet would pass for a still one.
        const isLive = !track.muted && !this.video.paused && this.video.readyState >= this.video.HAVE_CURRENT_DATA;
        const began = performance.now();
        const body = isLive && (await jpegOf(this.video, this.longestPx).catch(() => null));
        if (!body) {
          await rest(100);
          continue;
        }
        const query = `encoding_ms=${Math.round(performance.now() - began)}`;
        const { camera } = await ask(`${path}?${query}`, { method: "POST", body, signal });
        if (camera === "other") return this.#stop(TAKEN_OVER);
        if (camera === "none") this.reconnect();
        if (this.trouble) this.#set({ trouble: null });
      } catch (error) {
        if (signal.aborted) return;
        if (this.trouble !== error.message) this.#set({ trouble: error.message });
        await rest(RETRY_MS);
      }
    }
  }
}
