// The HTTP API. Each call gives its JSON, or throws an Error whose message is for people, with the server's `code`.

import { reduced } from "./reduce.js";

const PATIENCE_MS = 15_000;
export const READING_MS = 180_000; // a photo may wait behind a whole class's
const STALLED_MS = 45_000; // with no byte sent

const UNREACHABLE = "The referee cannot be reached. Check your connection, and that it is still running.";
const TIMED_OUT = "The referee did not answer in time. It is safe to try again: nothing will count twice.";
const BROKEN_OFF = "The upload broke off. Check your connection and that the referee is running, then try again.";

/** A game's revision comes as its ETag. */
function parsed(status, text, etag) {
  let body = null;
  try {
    body = JSON.parse(text);
  } catch {
    // An answer with no JSON is judged by its status alone.
  }
  if (status >= 200 && status < 300) return body && etag ? { ...body, revision: etag.match(/\d+/)[0] } : body;
  throw Object.assign(new Error(body?.error?.message ?? UNREACHABLE), { code: body?.error?.code });
}

export const newKey = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");

const unanswered = new Map();

/** A change that got no answer may have been made. If it is sent again it has the same key, so it is made only once. */
async function ticketed(change, revision, send, key) {
  const what = JSON.stringify([change, revision]);
  if (!unanswered.has(what)) unanswered.set(what, key ?? newKey());
  const headers = { "Idempotency-Key": unanswered.get(what), "If-Match": revision == null ? "*" : `"${revision}"` };
  try {
    const answer = await send(headers);
    unanswered.delete(what);
    return answer;
  } catch (error) {
    if (error.code) unanswered.delete(what);
    throw error;
  }
}

async function fetched(path, options, patience, read) {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), patience);
  try {
    const response = await fetch(path, { ...options, signal: stop.signal });
    return [response.status, await (response.ok ? read(response) : response.text()), response.headers.get("etag")];
  } catch {
    throw new Error(stop.signal.aborted ? TIMED_OUT : UNREACHABLE);
  } finally {
    clearTimeout(timer);
  }
}

/** `revision` is the one that the change was made to. With `keepalive` the request outlives the page. */
export function call(method, path, body, { revision, patience = PATIENCE_MS, keepalive } = {}) {
  return ticketed([method, path, body], revision, async (headers) => {
    const options = { method, headers, body: JSON.stringify(body), keepalive };
    return parsed(...(await fetched(path, options, patience, (response) => response.text())));
  });
}

export async function fetchBlob(path) {
  const [status, content] = await fetched(path, {}, 4 * READING_MS, (response) => response.blob());
  return content instanceof Blob ? content : parsed(status, content);
}

// Only XMLHttpRequest tells how much has been sent.
export async function upload(path, file, { onProgress, signal, revision, key, patience = READING_MS }) {
  const body = about.page.kept_days ? await reduced(file) : file;
  const send = (headers) =>
    new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      let timer;
      const wait = (ms) => {
        clearTimeout(timer);
        timer = setTimeout(() => (reject(new Error(TIMED_OUT)), request.abort()), ms);
      };
      request.open("POST", path);
      for (const header of Object.entries(headers)) request.setRequestHeader(...header);
      request.upload.onprogress = ({ loaded, total }) => (wait(loaded < total ? STALLED_MS : patience), onProgress(loaded / total));
      request.onload = () => resolve(request);
      request.onerror = () => reject(new Error(BROKEN_OFF));
      request.onabort = () => reject(signal.reason);
      request.onloadend = () => clearTimeout(timer);
      signal.onabort = () => request.abort();
      wait(STALLED_MS);
      request.send(body);
    }).then((request) => parsed(request.status, request.responseText, request.getResponseHeader("etag")));
  return ticketed([path, file.name, file.size, file.lastModified], revision, send, key);
}

// On a read-only link's page, the link stands for the game.
const at = (id) =>
  location.pathname.startsWith("/shared/") ? `/api/page${location.pathname}` : `/api/games/${encodeURIComponent(id)}`;
const change = (method, { id, revision }, part, body, patience) => call(method, at(id) + part, body, { revision, patience });

export const about = await call("GET", "/api/about");
export const listGames = async () => (await call("GET", "/api/games")).games;
export const getGame = (id) => call("GET", at(id));
export const deleteGame = (id) => call("DELETE", at(id));
export const changeSettings = (game, settings) => change("PATCH", game, "", settings);
export const correct = (game, correction, patience) => change("POST", game, "/corrections", correction, patience);
export const redo = (game) => change("POST", game, "/redo");
export const undo = (game) => change("POST", game, "/undo");
export const addPhoto = ({ id, revision }, use, file, watch) =>
  upload(`${at(id)}/photos?use=${use}`, file, { ...watch, revision });
export const partUrl = (id, part) => `${at(id)}/${part}`;

export const startGame = (file, settings, watch) =>
  upload(`/api/games?${new URLSearchParams({ ...settings, source: file.name })}`, file, watch);

/** The address of a picture. It changes with whatever is given after the name, so that the browser may keep it. */
export const pictureUrl = (game, name, ...more) =>
  `${at(game.id)}/pictures/${name}?v=${encodeURIComponent([game.page.sight, ...more])}`;
