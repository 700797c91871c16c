// The dialog of one shot: its replay, its story, and what people can do about it.

import { pictureUrl } from "./api.js";
import { openDialog } from "./dialog.js";
import { button, html, icon, iconButton, keepingFocus, photoButtons, replace, toggle } from "./dom.js";
import { stage } from "./stage.js";

const CALLS = { hit: "Hit", miss: "Miss", void: "Void" };

/** The contested shots first, in the order in which the referee put them. */
const inOrder = ({ shots, contested }) => [
  ...contested,
  ...shots.map(({ id }) => id).filter((id) => !contested.includes(id)),
];

/** The stage with its controls. */
export function replayOf(shot, patchUrl, sheet) {
  const { element, play, finish } = stage(shot, patchUrl, sheet);
  const lines = toggle("Show the lines", true, (on) => element.classList.toggle("plain", !on));
  const again = button([icon("play"), "Replay"], play, { class: "quiet", "data-key": "replay" });
  const key = shot.evidence.gauge && html("p", { class: "small" }, "Hatched is inside. The arrows mark the margin.");
  return {
    element: html("div", { class: "screen" }, element, html("div", { class: "sheet-tools" }, lines, again), key),
    play,
    finish,
  };
}

/** The replay of one of a game's shots. `urlOf` gives the addresses of its pictures. */
export function shotReplay(game, shot, urlOf = pictureUrl) {
  const { colour } = game.page.players.find((each) => each.id === shot.by);
  const sheet = { url: urlOf(game, "sheet.jpg"), size: game.page.size, colour };
  return replayOf(shot, urlOf(game, `${shot.id}-mark.jpg`, shot.evidence.box), sheet);
}

/** All that is shown of one shot of the open game, or null if it has gone. */
export function shotView(session, id) {
  const { game } = session;
  const shot = game.page.shots?.find((each) => each.id === id);
  if (!shot) return null;
  const player = game.page.players.find((each) => each.id === shot.by);
  const replay = shotReplay(game, shot, session.urlOf);
  return { ...replay, title: `${player.title}’s shot ${id}`, parts: [replay.element, account(session, shot)] };
}

export function openReplay(session, firstId) {
  const order = inOrder(session.game.page); // fixed, so that settling a call does not reshuffle the rest
  let id = firstId;
  const body = html("div", { class: "replay-body" });
  const result = html("p", { class: "small result", role: "status" });
  const onChange = () => draw(false);
  const dialog = openDialog("Replay", [body, result], {
    kind: "replay",
    onClose: () => session.removeEventListener("change", onChange),
  });
  const heading = dialog.querySelector("h2");
  const step = (by) => {
    const left = order.filter((each) => session.game.page.shots.some((shot) => shot.id === each));
    id = left[(left.indexOf(id) + by + left.length) % left.length];
    draw(true);
  };
  if (order.length > 1)
    heading.after(
      iconButton("back", "Previous shot", () => step(-1)),
      iconButton("forward", "Next shot", () => step(1)),
    );
  heading.setAttribute("aria-live", "polite");

  function draw(playing) {
    const { game } = session;
    const replay = shotView(session, id);
    if (!replay) return dialog.close();
    heading.textContent = replay.title;
    if (!playing) result.textContent = `${game.page.headline}. ${game.page.explanation}`;
    keepingFocus(
      body,
      () => replace(body, replay.parts),
      () => heading,
    );
    (playing ? replay.play : replay.finish)();
  }
  session.addEventListener("change", onChange);
  draw(true);
}

function account(session, shot) {
  const { game, urlOf = pictureUrl } = session;
  const dot = html(
    "figure",
    { class: "dot" },
    html("img", {
      src: urlOf(game, `${shot.id}-dot.jpg`),
      alt: `The dot of ${shot.id}, enlarged`,
      width: 64,
      height: 64,
    }),
    html("figcaption", {}, "The dot"),
  );
  const story = [shot.story, shot.doubt, shot.closer && "It was measured in a closer photo."].filter(Boolean).join(" ");
  return html(
    "div",
    { class: "account" },
    html("div", { class: "story" }, html("div", {}, html("h3", {}, shot.title), html("p", {}, story)), dot),
    shot.p_hit !== null &&
      html(
        "div",
        { class: "odds", "--chance": shot.p_hit, "aria-hidden": "true" },
        html("span", {}, "Surely out"),
        html("span", {}, "Surely in"),
      ),
    session.correct && lastWord(session, shot),
  );
}

function lastWord(session, shot) {
  const { game } = session;
  const callButton = ([call, label]) =>
    button(label, () => session.correct({ kind: "call", id: shot.id, call }), {
      "aria-pressed": String(shot.call === call),
    });
  const drop = () => session.correct({ kind: "drop", id: shot.id });
  return [
    html("h3", { class: "small", id: "last-word" }, "The players have the last word"),
    html(
      "div",
      { class: "segments", role: "group", "aria-labelledby": "last-word" },
      Object.entries(CALLS).map(callButton),
    ),
    html(
      "div",
      { class: "row" },
      session.addPhoto && photoButtons("Add a closer photo", (file) => session.addPhoto("closer", file)),
      button(session.addPhoto ? "Not a shot" : "Take the shot back", drop),
      game.undo && button([icon("undo"), `Undo ${game.undo}`], () => session.undo(), { "data-key": "undo in replay" }),
    ),
  ];
}
