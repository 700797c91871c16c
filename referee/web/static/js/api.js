// The HTTP API. Each call gives its JSON, or throws an Error whose message is for people.

const UNREACHABLE = "The referee cannot be reached. Check that it is still running, and that you are on its network.";
const BROKEN_OFF =
  "The upload broke off. Check that the referee is running and that you are on its network, then try again.";

function parsed(status, text) {
  let body = null;
  try {
    body = JSON.parse(text);
  } catch {
    // An answer with no JSON is judged by its status alone.
  }
  if (status >= 200 && status < 300) return body;
  throw new Error(body?.error?.message ?? UNREACHABLE);
}

async function answerTo(path, options) {
  const response = await fetch(path, options).catch(() => parsed(0, ""));
  return response.ok ? response : parsed(response.status, await response.text());
}

export async function call(method, path, body) {
  const response = await answerTo(path, { method, body: JSON.stringify(body) });
  return parsed(response.status, await response.text());
}

// Only XMLHttpRequest tells how much has been sent.
export function upload(path, file, { onProgress, signal }) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", path);
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onload = () => resolve(request);
    request.onerror = () => reject(new Error(BROKEN_OFF));
    request.onabort = () => reject(signal.reason);
    signal.onabort = () => request.abort();
    request.send(file);
  }).then((request) => parsed(request.status, request.responseText));
}

const at = (id) => `/api/games/${encodeURIComponent(id)}`;

export const about = await call("GET", "/api/about");
export const listGames = async () => (await call("GET", "/api/games")).games;
export const getGame = (id) => call("GET", at(id));
export const deleteGame = (id) => call("DELETE", at(id));
export const changeSettings = (id, settings) => call("PATCH", at(id), settings);
export const correct = (id, correction) => call("POST", `${at(id)}/corrections`, correction);
export const redo = (id) => call("POST", `${at(id)}/redo`);
export const undo = (id) => call("POST", `${at(id)}/undo`);
export const addPhoto = (id, use, file, watch) => upload(`${at(id)}/photos?use=${use}`, file, watch);
export const fetchBlob = async (path) => (await answerTo(path)).blob();
export const fetchPart = (id, part) => fetchBlob(`${at(id)}/${part}`);

export function startGame(file, { names = {}, ...settings }, watch) {
  const query = new URLSearchParams({ ...settings, source: file.name });
  for (const [key, name] of Object.entries(names)) query.set(`name.${key}`, name);
  return upload(`/api/games?${query}`, file, watch);
}

/** The address of a picture. It changes with whatever is given after the name, so that the browser may keep it. */
export const pictureUrl = (game, name, ...more) =>
  `${at(game.id)}/pictures/${name}?v=${encodeURIComponent([game.page.sight, ...more])}`;
