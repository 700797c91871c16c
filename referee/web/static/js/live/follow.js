// Following a table by long polling. The read-only scoreboard uses this too, so it asks for nothing that needs a key.

const RETRY_MS = 1500;
const PATIENCE_MS = 45_000; // the server answers within 20 s, so the network has dropped the request in silence
const UNREACHABLE = "The referee cannot be reached. The game is saved, and this page keeps trying.";

export const rest = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** An answer's JSON, or null if it has none. Throws an Error whose message is for people. */
export async function ask(path, options) {
  const patience = new AbortController();
  const giveUp = () => patience.abort();
  const timer = setTimeout(giveUp, PATIENCE_MS);
  options.signal.addEventListener("abort", giveUp);
  let response, body;
  try {
    response = await fetch(path, { ...options, signal: patience.signal });
    body = response.status === 204 ? null : await response.json();
  } catch {
    throw new Error(UNREACHABLE);
  } finally {
    clearTimeout(timer);
    options.signal.removeEventListener("abort", giveUp);
  }
  if (!response.ok) throw new Error(body.error.message);
  return body;
}

/** Gives `onView` each new view, and `onTrouble` the reason why there is none, until the signal. */
export async function follow(path, { onView, onTrouble, signal }) {
  let version = "";
  while (!signal.aborted) {
    const view = await ask(`${path}?after=${encodeURIComponent(version)}`, { signal }).catch((error) => {
      version = "";
      if (!signal.aborted) onTrouble(error.message);
      return rest(RETRY_MS);
    });
    if (!view || signal.aborted) continue;
    version = view.version;
    onView(view);
  }
}

/** Makes a function that gives a view's news, less what was told before or happened before the page was opened. */
export function newsReader() {
  let table, told;
  return (view) => {
    if (view.table !== table) told = table ? 0 : view.announced;
    table = view.table;
    const news = view.news.filter(({ number }) => number > told);
    told = Math.max(told, view.announced);
    return news;
  };
}
