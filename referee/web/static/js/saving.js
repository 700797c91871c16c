// Taking a game away as a file, reporting a wrong ruling, and deleting.

import * as api from "./api.js";
import { offerUndo } from "./bin.js";
import { complain, confirmThen, notify, openDialog } from "./dialog.js";
import { button, html, toggle } from "./dom.js";

const DOWNLOAD_MS = 60_000; // by when any browser has taken the file

export const save = (game, part, name) => download(api.partUrl(game.id, part), name.replace(".", `-${game.id.slice(0, 6)}.`));

/** Save a file. It is fetched first, so that a failure is a message and not a broken file. */
export async function download(path, name) {
  try {
    const href = URL.createObjectURL(await api.fetchBlob(path));
    html("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

/** Delete a game, and offer to undo that. `onChanged` is called after either, with whether it is now deleted. */
export function askToDelete({ id, pile }, onChanged) {
  const inPile = pile ? `It is in the pile “${pile}”, and will no longer count in its standings. ` : "";
  async function remove() {
    await api.deleteGame(id);
    await onChanged(true);
    offerUndo(id, () => onChanged(false));
  }
  const text = `${inPile}It goes to the bin, with its photos and corrections.`;
  confirmThen("Delete this game?", text, "Delete the game", () => remove().catch(complain));
}

/** Ask what is wrong, and save the file. The kept game changes only if people say so. */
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
  const here = toggle("Change it in the kept game too", false, () => null);
  here.hidden = true;
  choice.addEventListener("change", () => (here.hidden = !choice.value));
  const { contact } = api.about.page;
  const sendTo = api.about.role === "host" ? "Nothing is sent: attach the file to a bug report." : `Nothing is sent: give the file to whoever runs this referee${contact ? ` (${contact})` : ""}.`;
  const send = async () => {
    const [id, call] = choice.value.split(" ");
    const isMade = id && here.control.checked;
    if (isMade && !(await session.correct({ kind: "call", id, call }))) return;
    const query = new URLSearchParams({ note: note.value, call: id ? `${id}=${call}` : "" });
    if (!(await save(session.game, `case?${query}`, "ruling.zip"))) return;
    dialog.close();
    const fate = isMade ? `Shot ${id} now counts as a ${call} here too.` : "The kept game is unchanged.";
    notify(`Saved. ${sendTo} ${fate}`);
  };
  const dialog = openDialog("This ruling is wrong", [
    html(
      "p",
      {},
      "Save one file with this picture, any closer ones, and your corrections, so that the referee can be tested on it. It holds no location and no typed name, but whatever is written on the sheet shows.",
    ),
    html("img", { class: "reported", src: api.pictureUrl(session.game, "report.jpg"), alt: "The sheet as it will be saved, with all round it painted out" }),
    html("p", {}, sendTo),
    changes.length > 0 &&
      html(
        "ul",
        { class: "notes" },
        changes.map((change) => html("li", {}, change)),
      ),
    html("label", { class: "field" }, "What is wrong?", choice),
    here,
    html("label", { class: "field" }, "Note, if you like", note),
    button("Save the file", send, { class: "primary pinned" }),
  ]);
}
