// Sending a verdict to someone: as a picture, or as a read-only link.

import * as api from "./api.js";
import { card } from "./cards.js";
import { complain, notify, openDialog } from "./dialog.js";
import { button, html, replace } from "./dom.js";
import { save } from "./saving.js";

export function shareCard({ game }) {
  const hasLinks = api.about.page.is_shared;
  const picture = navigator.canShare && button("Share the picture", () => sharePicture(game));
  const link = hasLinks && button("Share a link", () => openLink(game, label));
  const label = ({ link: made }) => (link.textContent = made ? "Its link is shared" : "Share a link");
  if (link) api.call("GET", `/api/games/${game.id}/link`).then(label, () => null);
  return (picture || link) && card("", "Show the other player", html("div", { class: "row" }, picture, link));
}

const unlessCancelled = (error) => error.name === "AbortError" || complain(error);

async function sharePicture(game) {
  try {
    const files = [new File([await api.fetchBlob(api.partUrl(game.id, "pictures/verdict.png"))], "verdict.png", { type: "image/png" })];
    if (!navigator.canShare({ files })) return save(game, "pictures/verdict.png", "verdict.png");
    const share = () => navigator.share({ files, title: game.page.headline });
    // A slow picture outlasts the tap, and then the browser wants another.
    const again = button("Share", () => share().catch(unlessCancelled));
    await share().catch((error) => (error.name === "NotAllowedError" ? notify("The picture is ready.", again) : unlessCancelled(error)));
  } catch (error) {
    complain(error);
  }
}

function openLink(game, onAnswer) {
  const body = html("div", { class: "link-sharing" });
  const ask = (method) => api.call(method, `/api/games/${game.id}/link`).then(draw, complain);
  function draw({ link }) {
    onAnswer({ link });
    if (!link) return replace(body, html("p", { role: "status" }, "The link is withdrawn, and opens nothing now."));
    const copy = () => navigator.clipboard.writeText(link).then(() => notify("Copied."), complain);
    replace(
      body,
      html("p", {}, "Anyone with this link sees the verdict, the names and the sheet, and can change nothing."),
      html("p", { class: "small link" }, link),
      html(
        "div",
        { class: "row" },
        navigator.share && button("Send", () => navigator.share({ url: link }).catch(unlessCancelled), { class: "primary" }),
        navigator.clipboard && button("Copy", copy),
        button("Withdraw the link", () => ask("DELETE"), { class: "danger" }),
      ),
    );
  }
  openDialog("A read-only link", body);
  ask("PUT");
}
