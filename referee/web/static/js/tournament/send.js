// A guest's screen, from which a table sends its own sheet to the organiser.

import { call, newKey, upload } from "../api.js";
import { complain } from "../dialog.js";
import { html, photoButton } from "../dom.js";
import { hasOutbox, keepForLater, mayPass, waitingNote } from "../outbox.js";
import { withProgress } from "../progress.js";

export async function openScreen(address) {
  const path = `/api/page/send/${encodeURIComponent(address.get("send"))}`;
  const { title } = await call("GET", path);
  document.title = `${title} · Paper Referee`;
  const said = html("p", { class: "lead", role: "status" }, "When your game is over, photograph the whole sheet, opened flat. It goes to the organiser.");
  async function send(file) {
    const [to, key] = [`${path}?${new URLSearchParams({ source: file.name })}`, newKey()];
    try {
      said.textContent = (await withProgress((watch) => upload(to, file, { ...watch, key }), file)).words;
    } catch (error) {
      if (hasOutbox && mayPass(error)) keepForLater(file, key, error, to).catch(() => complain(error));
      else complain(error);
    }
  }
  const buttons = [
    photoButton("Take a photo", send, { class: "button primary large with-touch", capture: true }),
    photoButton("Choose a photo", send, { class: "button large choosing" }),
  ];
  const element = html("div", { class: "home pile" }, html("section", { class: "pile-start" }, html("h1", { tabindex: "-1" }, title), said, waitingNote, html("div", { class: "start" }, buttons)));
  element.addEventListener("files", (event) => (event.preventDefault(), send(event.detail[0])));
  return element;
}
