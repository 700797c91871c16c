// A guest's screen, from which a table sends its own sheet to the organiser.

import { call, upload } from "../api.js";
import { complain } from "../dialog.js";
import { html, photoButton } from "../dom.js";
import { withProgress } from "../progress.js";

export async function openScreen(address) {
  const path = `/api/page/send/${encodeURIComponent(address.get("send"))}`;
  const { title } = await call("GET", path);
  document.title = `${title} · Paper Referee`;
  const said = html("p", { class: "lead", role: "status" }, "When your game is over, photograph the whole sheet, opened flat. It goes to the organiser.");
  const send = (file) =>
    withProgress((watch) => upload(`${path}?${new URLSearchParams({ source: file.name })}`, file, watch), file).then(({ words }) => (said.textContent = words), complain);
  const buttons = [
    photoButton("Take a photo", send, { class: "button primary large with-touch", capture: true }),
    photoButton("Choose a photo", send, { class: "button large choosing" }),
  ];
  const element = html("div", { class: "home pile" }, html("section", { class: "pile-start" }, html("h1", { tabindex: "-1" }, title), said, html("div", { class: "start" }, buttons)));
  element.addEventListener("files", (event) => (event.preventDefault(), send(event.detail[0])));
  return element;
}
