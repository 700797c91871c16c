// The dialog with the read-only links.

import { call } from "../api.js";
import { complain, notify, openDialog } from "../dialog.js";
import { button, html, keepingFocus, replace } from "../dom.js";
import { PATH } from "./session.js";

export async function openLinks() {
  const body = html("div", { class: "live-links" });
  const fetchLink = (renew) => call("POST", `${PATH}/link`, { renew }).then(draw, complain);

  function draw({ link, qr }) {
    const content = [
      html("p", {}, "These show the score and the calls, and can change nothing. They work again after a restart."),
      qr && html("img", { src: qr, alt: "QR code of the scoreboard’s link" }),
      field("For a projector or another screen", link),
      field("With no background, for streaming software", `${link}?overlay`),
      !qr && html("p", { class: "small" }, "They work on this computer. For others, start the referee with --share."),
      button("Replace the links", async () => (await fetchLink(true)) && notify("The old links no longer work.")),
    ];
    keepingFocus(
      body,
      () => replace(body, content),
      () => null,
    );
    return true;
  }
  if (await fetchLink(false)) openDialog("Scoreboard link", body);
}

function field(label, link) {
  const input = html("input", { value: link, readonly: true, onfocus: () => input.select() });
  const copy = () => navigator.clipboard.writeText(link).then(() => notify("Copied."), complain);
  return [
    html("label", { class: "field" }, label, input),
    html(
      "div",
      { class: "row" },
      html("a", { class: "button", href: link, target: "_blank", "aria-label": `Open: ${label}` }, "Open"),
      navigator.clipboard && button("Copy", copy, { "aria-label": `Copy: ${label}` }),
    ),
  ];
}
