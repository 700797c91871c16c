// This browser's choices for live play.

/** `get` and `set` for one text. A private window may refuse to store it, and then it lasts as long as the page. */
function choice(storage, name) {
  const key = `paper-referee.live.${name}.1`;
  let value = "";
  const attempt = (work) => {
    try {
      work(window[storage]);
    } catch {
      // See above.
    }
  };
  attempt((store) => (value = store.getItem(key) ?? ""));
  const set = (text) => {
    value = text;
    attempt((store) => store.setItem(key, text));
  };
  return { get: () => value, set };
}

export const muted = choice("localStorage", "muted");
export const chosenCamera = choice("localStorage", "camera");
export const wasFilming = choice("sessionStorage", "filming"); // of this tab, so that a reload goes on by itself
