// The read-only page, for a projector. With ?overlay it has no background, for streaming software.

import { html, replace } from "../dom.js";
import { stayAwake } from "./awake.js";
import { note, redrawer, scoreboard } from "./board.js";
import { follow, newsReader } from "./follow.js";

const path = `/api/page${location.pathname}`;
const isOverlay = new URLSearchParams(location.search).has("overlay");
const { signal } = new AbortController();
const board = scoreboard(path);
const newsOf = newsReader();
const drawNotes = redrawer(board.notes, ({ trouble, fouls = [], caveat }) => [
  trouble && note("trouble", trouble),
  fouls.map((foul) => note("foul", [html("strong", {}, "Foul. "), foul])),
  caveat && note("foul", caveat),
]);

function onView(view) {
  board.draw(view, newsOf(view));
  drawNotes({ trouble: view.outage, fouls: view.board?.fouls, caveat: view.board?.caveat });
}

document.documentElement.classList.toggle("live-overlay", isOverlay);
replace(document.querySelector("main"), html("div", { class: "live projected" }, board.element));
stayAwake(signal);
follow(path, { onView, onTrouble: (trouble) => drawNotes({ trouble }), signal });
