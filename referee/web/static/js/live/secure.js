// The way to HTTPS, for a phone that came over plain HTTP, where a browser gives no page its camera.

import { about } from "../api.js";
import { openDialog } from "../dialog.js";
import { html } from "../dom.js";

const strong = (text) => html("strong", {}, text);

export function explainHttps() {
  const address = `https://${location.hostname}:${about.page.secure_port}/#live`;
  const step = (...words) => html("li", {}, words);
  openDialog("First, a warning from your browser", [
    html(
      "p",
      {},
      "A browser lets a page use the camera only over an encrypted link. The referee makes its own certificate " +
        "for that. No company vouches for it, so your browser will say that the connection is not private.",
    ),
    html(
      "p",
      {},
      "That is expected here, where the address is ",
      strong(location.hostname),
      ". The picture goes to that computer and nowhere else. Do not pass such a warning on other sites.",
    ),
    html(
      "ul",
      { class: "notes" },
      step("In Chrome, tap ", strong("Advanced"), ", then ", strong(`Proceed to ${location.hostname}`), "."),
      step("In Safari, tap ", strong("Show Details"), ", then ", strong("visit this website"), ", and confirm."),
      step("Then start the camera, and allow it. Your games stay with you."),
    ),
    html("a", { class: "button primary large", href: address }, "Go on to the encrypted page"),
  ]);
}
