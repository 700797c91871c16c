// What needs the players' eye, under the scoreboard: the camera, the framing guide, faults, fouls and doubts.

import { button, html } from "../dom.js";
import { questionCard } from "../question.js";
import { openReplay } from "../replay.js";
import { note } from "./board.js";

const CHECKED = { true: ["met", "✓", "yes"], false: ["unmet", "✕", "no"], null: ["", "…", "not known yet"] };

/** All that the notes depend on. `device` has the camera's `state`, and the `trouble` of it or of the network. */
export function notesData({ board, guide, outage, paused, warnings, open_fouls = [], game, is_kept }, device) {
  const isSettingUp = !board?.shots.length;
  const doubtful = board?.caveat ? game.page.shots.filter(({ contested, decisive }) => contested && decisive) : [];
  return {
    ...device,
    trouble: device.trouble ?? (device.state === "remote" ? outage : null),
    isFedElsewhere: Boolean(guide),
    hasGame: Boolean(board) && !is_kept,
    checks: (isSettingUp || guide?.advice) && !paused && guide?.checks,
    advice: !paused && guide?.advice,
    faults: [...(isSettingUp ? warnings : []), ...(board?.faults ?? [])],
    fouls: open_fouls.filter(({ in_view }) => in_view),
    caveat: board?.caveat,
    question: (isSettingUp || board?.caveat || game.page.question?.shot === board.shots.at(-1).id) && game.page.question,
    id: game.id,
    doubtful: doubtful.map(({ id }) => id),
  };
}

export function notesContent(session, startCamera, data) {
  const { state, trouble, checks, advice, faults, fouls, caveat, question, doubtful } = data;
  const settle = (id) => button(`Settle shot ${id}`, () => openReplay(session, id));
  return [
    state === "off" ? cameraNote(data, startCamera) : trouble && note("trouble", trouble),
    state === "starting" && note("", "Allow the camera, if the browser asks."),
    data.needsTap && note("", "Tap anywhere to hear the calls."),
    fouls.map((foul) => foulNote(session, foul)),
    caveat && note("foul", caveat, doubtful.map(settle)),
    question && questionCard(session),
    checks && html("ul", { class: "live-checks", "aria-label": "The framing guide" }, checks.map(check)),
    advice && !trouble && note("", advice),
    faults.filter((fault) => fault !== advice).map((fault) => note("foul", fault)),
  ];
}

function cameraNote({ trouble, isFedElsewhere, hasGame }, start) {
  if (isFedElsewhere && !trouble) return note("", "The camera is in another window.", button("Use this one", start));
  const invitation = hasGame
    ? "This game is saved. Start the camera to go on."
    : "Stand the camera where it looks down on the whole sheet. Its picture goes to the referee and nowhere else.";
  const label = trouble ? "Try again" : "Start the camera";
  return note(trouble ? "trouble" : "", trouble ?? invitation, button(label, start, { class: "primary" }));
}

export function foulNote(session, { number, message }) {
  const choice = (label, stands) =>
    button(label, () => session.correct({ kind: "foul", number, stands }), { "data-key": `${label} ${number}` });
  const words = [html("strong", {}, "Foul. "), message];
  return note("foul", words, choice("Let it stand", true), choice("Take it back", false));
}

function check({ title, met }) {
  const [kind, sign, word] = CHECKED[met];
  return html("li", { class: kind }, html("span", { role: "img", "aria-label": `${word}:` }, sign), title);
}
