// The page of a read-only link: a verdict with its evidence, and nothing to change.

import { getGame, pictureUrl } from "./api.js";
import { card, contestedCard, notesCard } from "./cards.js";
import { html, replace } from "./dom.js";
import { openReplay, replayOf } from "./replay.js";
import { sheetCard } from "./sheet.js";
import { shotChip } from "./signs.js";

const screen = document.querySelector("main");

function show(game) {
  const { page } = game;
  const session = Object.assign(new EventTarget(), { game });
  const lines = [html("p", { class: "lead" }, page.explanation), html("p", { class: "rule" }, page.rule)];
  const caveat = page.caveat && html("p", { class: "caveat" }, page.caveat);
  const [first, main, rest] = ["first", "main", "rest"].map((name) => html("div", { class: name }));
  const answer = html("div", { class: "answer" }, html("h1", { tabindex: "-1" }, page.headline), lines, caveat);
  replace(screen, html("div", { class: "game" }, answer, first, main, rest));
  document.title = `${page.headline} · Paper Referee`;
  if (page.kind === "spot") {
    const replay = replayOf(page, pictureUrl(game, "spot.jpg"));
    replace(main, html("section", { class: "card lone" }, replay.element));
    replay.play();
  }
  if (page.kind !== "game") return;
  const sheet = sheetCard({ onShot: (id) => openReplay(session, id), onShape: () => null });
  const chip = (shot) => shotChip(shot, () => openReplay(session, shot.id));
  const player = ({ id, title, left, tally }) =>
    card("", title, html("p", {}, `${left}. ${tally}.`), html("div", { class: "chips" }, page.shots.filter(({ by }) => by === id).map(chip)));
  replace(first, contestedCard(session), notesCard("Changed by the players", page.changes));
  replace(main, sheet.element);
  replace(rest, page.players.map(player), notesCard("Warnings", page.warnings.map(({ message }) => message)));
  sheet.draw(game);
}

getGame().then(show, ({ message }) => replace(screen, html("h1", {}, "Paper Referee"), html("p", {}, message)));
