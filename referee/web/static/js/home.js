// The first screen: a photo to rule on, the invitation for phones, and the kept games.

import * as api from "./api.js";
import { listDeleted } from "./bin.js";
import { complain, confirmThen } from "./dialog.js";
import { button, html, icon, photoButton, replace, WHEN } from "./dom.js";
import { waitingNote } from "./outbox.js";
import { expiryNote, privacyCard } from "./privacy.js";
import { repairsCard } from "./repairs.js";
import { askToDelete } from "./saving.js";

const WAYS = [
  ["#live", "Referee live", "Point a camera at the table, and play."],
  ["#tournament", "Run a tournament", "From the class list to the winner."],
  ["#pile", "Score a pile", "Many finished games, with standings."],
  ["#print", "Print boards", "One fair board, or a booklet of 25."],
  ["#play", "Play on screen", "Against a friend or the robot."],
];

export function homeScreen(startGame) {
  document.title = "Paper Referee";
  const trySample = () =>
    api
      .fetchBlob("/static/rendered-sample.jpg")
      .then((blob) => startGame(new File([blob], "Rendered sample")), complain);
  const days = api.about.page.kept_days;
  const games = html("section", { class: "games" });
  const draw = ([entries, deleted]) => replace(games, gameList(entries, listGames), binLink(deleted));
  const listGames = () => Promise.all([api.listGames(), listDeleted()]).then(draw, (error) => navigator.onLine && complain(error));
  listGames();
  return html(
    "div",
    { class: "home" },
    waitingNote,
    api.about.role === "host" ? repairsCard(listGames) : tournamentsToSendTo(),
    html(
      "section",
      { class: "hero" },
      html("h1", { tabindex: "-1" }, "Who won?"),
      html(
        "p",
        { class: "lead" },
        "Photograph the whole sheet, opened flat. The referee rules on every shot, and shows you why.",
      ),
      html("img", { class: "drawing", src: "/static/shot.svg", alt: "", width: 420, height: 230 }),
      html(
        "div",
        { class: "start" },
        photoButton("Take a photo", startGame, { class: "button primary large with-touch", capture: true }),
        photoButton("Choose a photo", startGame, { class: "button large choosing" }),
        photoButton("In or out?", (file) => startGame(file, true), { class: "button large", capture: true, title: "Take a close photo of one mark and its shape" }),
        button("Try a rendered sample", trySample, { class: "large" }),
        html("p", { class: "small with-mouse" }, "You can also drop a photo anywhere here, or paste one."),
        days && html("p", { class: "small" }, `The sheet is kept for ${days === 1 ? "a day" : `${days} days`} after its last use, and the room not at all.`),
      ),
    ),
    html("nav", { class: "ways", "aria-label": "More ways to play" }, WAYS.map(way)),
    api.about.page.invitation && invitation(api.about.page.invitation),
    games,
    days && privacyCard(listGames),
  );
}

function tournamentsToSendTo() {
  const element = html("nav", { class: "ways", "aria-label": "Tournaments", hidden: true });
  function draw({ tournaments }) {
    element.hidden = !tournaments.length;
    replace(element, tournaments.map(({ title, token }) => way([`#send=${token}`, "Send your table’s sheet", title])));
  }
  if (!api.about.page.kept_days) api.call("GET", "/api/page/send").then(draw, () => null);
  return element;
}

function way([href, title, line]) {
  const words = html("span", {}, html("strong", {}, title), html("span", { class: "small" }, line));
  return html("a", { class: "card", href }, words, icon("forward"));
}

function invitation({ link, qr, can_be_replaced }) {
  const renew = async () => element.replaceWith(invitation((api.about.page.invitation = await api.call("POST", "/api/page/invitation"))));
  const warning = "The old link and its QR code stop working. Guests who scan the new one find their games again.";
  const element = html(
    "section",
    { class: "card invitation" },
    html("img", { src: qr, alt: "QR code of the guests’ link" }),
    html(
      "div",
      {},
      html("h2", {}, "A referee for every phone"),
      html("p", {}, `Scan this${can_be_replaced ? " from the same Wi-Fi" : ""}. Each guest sees only their own games, and you see them all.`),
      html("p", { class: "small link" }, link),
      can_be_replaced && button("Replace the link", () => confirmThen("Replace the link?", warning, "Replace it", () => renew().catch(complain))),
    ),
  );
  return element;
}

const binLink = ({ length }) =>
  length > 0 && html("a", { class: "button quiet", href: "#bin" }, `The bin (${length})`);

function gameList(entries, onDeleted) {
  if (!entries.length) return [];
  const item = (entry) => {
    const when = WHEN.format(new Date(entry.changed_at));
    const details = [entry.players.join(" v "), entry.pile && `In the pile “${entry.pile}”`, when].map((line) => line && html("span", { class: "small" }, line));
    const words = html("span", {}, html("strong", {}, entry.headline + (entry.in_doubt ? " (not certain)" : "")), details, expiryNote(entry.expires_at));
    const remove = button("Delete", () => askToDelete(entry, onDeleted), {
      class: "quiet",
      "aria-label": `Delete: ${entry.headline}, ${when}`,
    });
    const src = `${api.partUrl(entry.id, "pictures/thumbnail.jpg")}?v=${encodeURIComponent(entry.changed_at)}`;
    const picture = html("img", { src, alt: "", width: 48, height: 64, loading: "lazy" });
    return html("li", {}, html("a", { href: `#game=${entry.id}` }, picture, words, icon("forward")), remove);
  };
  return [html("h2", {}, "Kept games"), html("ul", { class: "card" }, entries.map(item))];
}
