// The scoreboard and the replay of each call. The players' screen and the read-only page share it.

import { html, replace } from "../dom.js";
import { shapeIcon } from "../signs.js";
import { stage } from "../stage.js";

const REPLAY_MS = 3600; // for each of several calls that come together

/** Redraws an element only when its data is new, so that nothing under a finger or a screen reader moves for nothing. */
export function redrawer(element, contentOf) {
  let drawn;
  return (data) => {
    const key = JSON.stringify(data);
    if (key !== drawn) replace(element, contentOf(data));
    drawn = key;
  };
}

/** The address of a live game's picture. It changes with what follows the name, so that the browser may keep it. */
export const pictureAt = (path, sight, name, ...more) =>
  `${path}/pictures/${name}?v=${encodeURIComponent([sight, ...more])}`;

/** Gives the element, the `notes` in it for the caller to fill, and `draw`, which takes a view and its news. */
export function scoreboard(path) {
  const [heading, line] = [html("h1", { tabindex: "-1" }), html("p", { class: "lead" })];
  const panels = ["a", "b"].map((place) => html("section", { class: `live-player ${place}` }));
  const drawPanels = panels.map((panel) => redrawer(panel, panelContent));
  const call = callPanel(path);
  const notes = html("div", { class: "live-notes", "aria-live": "polite" });
  const head = html("div", { class: "live-head", "aria-live": "polite" }, heading, line);
  const element = html("div", { class: "live-board" }, head, panels, notes, call.element);

  function draw({ headline, line: words, board }, news) {
    if (heading.textContent !== headline) heading.textContent = headline;
    heading.style.setProperty("--letters", headline.length);
    if (line.textContent !== words) line.textContent = words;
    element.classList.toggle("has-game", Boolean(board));
    element.classList.toggle("has-call", board?.shots.length > 0);
    board?.players.forEach((player, index) => {
      panels[index].style.setProperty("--pen", player.colour);
      panels[index].classList.toggle("lit", player.to_play || player.won);
      const shapes = board.shapes.filter(({ owner }) => owner === player.id);
      drawPanels[index]({ ...player, shapes, sure: !board.caveat });
    });
    call.draw(board, news.map(({ shot }) => shot).filter(Boolean));
  }
  return { element, notes, draw };
}

function panelContent({ title, left, tally, shapes, to_play, won, sure }) {
  const badge = won ? `Winner${sure ? "" : " ?"}` : to_play && "To play";
  return [
    html("h2", { "--letters": title.length }, title),
    html("p", { class: "live-left" }, html("strong", {}, String(left)), html("span", {}, ` of ${shapes.length} left`)),
    html("div", { class: "live-shapes", "--count": shapes.length }, shapes.map(shapeIcon)),
    html("p", { class: "live-tally" }, tally),
    html("p", { class: "live-badge" }, badge),
  ];
}

/** It plays each new call in turn, and then rests on the last shot. */
function callPanel(path) {
  const picture = html("div", { class: "live-stage" });
  const caption = html("p", { class: "live-caption", role: "status" });
  const element = html("section", { class: "live-call", "aria-label": "The last call" }, picture, caption);
  let board, drawn, busy;
  let queue = [];

  function show(shot, playing) {
    const key = shot && JSON.stringify([board.id, shot.id, shot.call, shot.overruled, shot.margin, shot.story]);
    const player = shot && board.players.find(({ id }) => id === shot.by);
    const words = shot && [html("strong", {}, `${player.title}: ${shot.title}.`), shot.margin && ` It is ${shot.margin}.`, shot.contested && " Close call."];
    if (key !== drawn || !caption.textContent.startsWith(player?.title)) replace(caption, words);
    if (key === drawn && !playing) return;
    drawn = key;
    if (!shot) return replace(picture);
    const sheet = { url: pictureAt(path, board.sight, "sheet.jpg"), size: board.size, colour: player.colour };
    const replay = stage(shot, pictureAt(path, board.sight, `${shot.id}-mark.jpg`, shot.evidence.box), sheet);
    replace(picture, replay.element);
    (playing ? replay.play : replay.finish)();
  }

  function next() {
    const shot = board?.shots.find(({ id }) => id === queue[0]);
    queue = queue.slice(1);
    if (!shot && queue.length) return next();
    busy = shot && setTimeout(next, REPLAY_MS);
    element.classList.toggle("fresh", Boolean(shot));
    show(shot ?? board?.shots.at(-1), Boolean(shot));
  }

  function draw(now, newIds) {
    // The players' word on a call does not wait for its replay.
    const settled = (each) => JSON.stringify(each?.shots.slice(0, board?.shots.length).map((s) => [s.id, s.call]));
    if (now?.id !== board?.id || settled(now) !== settled(board)) {
      clearTimeout(busy);
      [busy, queue] = [null, []];
    }
    board = now;
    queue.push(...newIds);
    if (!busy) next();
  }
  return { element, draw };
}

/** A line of the notes under the scoreboard. */
export const note = (kind, text, ...controls) =>
  html(
    "div",
    { class: `live-note ${kind}` },
    html("p", {}, text),
    controls.flat().some(Boolean) && html("div", { class: "row" }, controls),
  );
