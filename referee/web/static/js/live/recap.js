// A kept game that was refereed live, shot by shot, with the sheet and the score as they stood.

import { call } from "../api.js";
import { card } from "../cards.js";
import { complain, notify, openDialog } from "../dialog.js";
import { button, html, iconButton, keepingFocus, replace } from "../dom.js";
import { shotReplay } from "../replay.js";
import { save } from "../saving.js";
import { sheetCard } from "../sheet.js";

/** The offer of it, if the order of the shots is known. */
export const recapCard = ({ game }) =>
  game.page.ordered &&
  game.page.shots.length > 0 &&
  card(
    "",
    "Refereed live",
    html("p", { class: "small" }, "The order of the shots is known, so the game can be played back."),
    html(
      "div",
      { class: "row" },
      button("Replay shot by shot", () => openRecap(game)),
      button("Save as video", () => (notify("Making the video…"), save(game, "recap.mp4", "game.mp4"))),
    ),
  );

function openRecap(game) {
  const total = game.page.shots.length;
  const slider = html("input", { type: "range", max: total, value: 1, "aria-label": "Shots fired", oninput: show });
  const goTo = (count) => ((slider.value = count), show());
  const sheet = sheetCard({
    onShot: (id) => goTo(game.page.shots.findIndex((shot) => shot.id === id) + 1),
    onShape: () => null,
    asSketch: true, // the photo has the later shots in it
  });
  const [standing, replayed] = [html("div", { class: "recap-score", role: "status" }), html("div")];
  const steps = html(
    "div",
    { class: "recap-steps" },
    iconButton("back", "Previous shot", () => goTo(slider.valueAsNumber - 1)),
    slider,
    iconButton("forward", "Next shot", () => goTo(slider.valueAsNumber + 1)),
  );
  const body = html("div", { class: "recap-body" }, sheet.element, replayed);
  openDialog("Shot by shot", [html("div", { class: "recap-top" }, steps, standing), body], { kind: "recap" });

  let asking = false;
  async function show() {
    if (asking) return;
    asking = true;
    const count = slider.valueAsNumber;
    const page = await call("GET", `/api/page/games/${encodeURIComponent(game.id)}/after/${count}`).catch(complain);
    asking = false;
    if (page) draw({ ...game, page, new: page.shots.slice(-1).map(({ id }) => id) }, count);
    if (page && count !== slider.valueAsNumber) show();
  }

  function draw(then, count) {
    const { players, shots, headline } = then.page;
    const shot = shots.at(-1);
    const replay = shot && shotReplay(then, shot);
    const by = shot && players.find(({ id }) => id === shot.by).title;
    const score = players.map(({ title, left }) => `${title}: ${left}.`).join(" ");
    replace(
      standing,
      html("h3", {}, shot ? `Shot ${count} of ${total}. ${by}: ${shot.title}` : "Before the first shot"),
      html("p", {}, score, players.some(({ won }) => won) || count === total ? ` ${headline}.` : ""),
    );
    sheet.draw(then);
    keepingFocus(
      replayed,
      () => replace(replayed, replay && [replay.element, html("p", {}, shot.story)]),
      () => slider,
    );
    replay?.play();
  }
  show();
}
