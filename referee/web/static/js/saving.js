// Taking a game away as a file, reporting a wrong ruling, and deleting.

import * as api from "./api.js";
import { complain, confirmThen, notify, openDialog } from "./dialog.js";
import { button, html } from "./dom.js";

const DOWNLOAD_MS = 60_000; // by when any browser has taken the file

/** Save a part of a game. It is fetched first, so that a failure is a message and not a broken file. */
export async function save(game, part, name) {
  try {
    const href = URL.createObjectURL(await api.fetchPart(game.id, part));
    html("a", { href, download: name.replace(".", `-${game.id.slice(0, 6)}.`) }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

export function askToDelete(id, onDeleted) {
  const text = "Its photos and corrections go too. This cannot be undone.";
  confirmThen("Delete this game?", text, "Delete the game", () => api.deleteGame(id).then(onDeleted, complain));
}

/** Ask what is wrong, make that correction, and save the file. */
export function reportWrongRuling(session) {
  const { changes, shots } = session.game.page;
  const wrongShot = (shot) => {
    const call = shot.call === "hit" ? "miss" : "hit";
    return html("option", { value: `${shot.id} ${call}` }, `${shot.id} should be a ${call}`);
  };
  const choice = html(
    "select",
    {},
    html("option", { value: "" }, changes.length ? "What I have corrected already" : "Something else, as in my note"),
    shots.filter((shot) => !shot.overruled).map(wrongShot),
  );
  const note = html("textarea", { rows: 2, maxlength: api.about.page.longest_note });
  const send = async () => {
    const [id, call] = choice.value.split(" ");
    if (id && !(await session.correct({ kind: "call", id, call }))) return;
    if (!(await save(session.game, `case?${new URLSearchParams({ note: note.value })}`, "ruling.zip"))) return;
    dialog.close();
    notify("Saved. The file can go with a bug report.");
  };
  const dialog = openDialog("This ruling is wrong", [
    html(
      "p",
      {},
      "Save one file with the photo and your corrections, so that the referee can be tested on it. It holds no names and no location, and nothing is sent anywhere.",
    ),
    changes.length > 0 &&
      html(
        "ul",
        { class: "notes" },
        changes.map((change) => html("li", {}, change)),
      ),
    html("label", { class: "field" }, "What is wrong?", choice),
    html("label", { class: "field" }, "Note, if you like", note),
    button("Save the file", send, { class: "primary" }),
  ]);
}
