// The cards beside the sheet.

import { about, pictureUrl } from "./api.js";
import { openCounting } from "./counting.js";
import { openDialog } from "./dialog.js";
import { button, goTo, html, icon } from "./dom.js";
import { openPointing } from "./pointing.js";
import { openReplay } from "./replay.js";
import { askToDelete, reportWrongRuling, save } from "./saving.js";
import { shapeIcon, shotChip, signOf, tagOf } from "./signs.js";

export const card = (kind, title, ...content) =>
  html("section", { class: `card ${kind}` }, html("h2", {}, title), content);

export const notesCard = (title, notes) =>
  notes.length > 0 &&
  card(
    "",
    title,
    html(
      "ul",
      { class: "notes" },
      notes.map((note) => html("li", {}, note)),
    ),
  );

function shotRow(session, shot, remark, isPlain) {
  const src = pictureUrl(session.game, `${shot.id}-mark.jpg`, shot.evidence.box);
  const chip = !isPlain && html("span", { class: `chip ${signOf(shot)}` }, tagOf(shot));
  const words = html("span", {}, html("strong", {}, isPlain ? shot.plainly : shot.title), html("span", { class: "small" }, remark));
  const picture = html(
    "span",
    { class: "thumb" },
    html("img", { src, alt: "", width: 60, height: 60, loading: "lazy" }),
    chip,
  );
  const content = [picture, words, icon("play")];
  return html(
    "li",
    {},
    button(content, () => openReplay(session, shot.id), { class: "shot-row", "data-key": `row ${shot.id}` }),
  );
}

export function contestedCard(session) {
  const { contested, shots } = session.game.page;
  const row = (id) => {
    const shot = shots.find((each) => each.id === id);
    return shotRow(session, shot, shot.stake);
  };
  return contested.length > 0 && card("contested-shots", "Contested shots", html("ul", {}, contested.map(row)));
}

/** The shots that could change the result, but for the one that is asked about. */
export function decisiveCard(session) {
  const { shots, question } = session.game.page;
  const rows = shots
    .filter(({ id, decisive }) => decisive && id !== question?.shot)
    .map((shot) => shotRow(session, shot, "", true));
  return rows.length > 0 && card("contested-shots", "These could change the result", html("ul", {}, rows));
}

export function newsCard(session) {
  const { page, photo, new: news } = session.game;
  if (photo.number === 1) return page.pending.some(({ is_known }) => is_known) && pendingDots(session);
  const shots = page.shots.filter(({ id }) => news.includes(id));
  const shapes = page.shapes.filter(({ id }) => news.includes(id));
  const fired = (shot) =>
    shotRow(session, shot, [`Fired by ${session.titleOf(shot.by)}`, shot.margin].filter(Boolean).join(", "));
  const drawn = (shape) => html("p", {}, `${session.titleOf(shape.owner)} has a new shape: ${shape.kind} ${shape.id}.`);
  return card(
    "news",
    `New in photo ${photo.number}`,
    page.pending.length > 0 && pendingDots(session),
    shots.length > 0 && html("ul", {}, shots.map(fired)),
    shapes.map(drawn),
    !news.length && !page.pending.length && html("p", {}, "Nothing is new since the photo before."),
  );
}

function pendingDots(session) {
  const { pending } = session.game.page;
  const drop = ({ id }) =>
    button(pending.length > 1 ? `${id} is not a dot` : "It is not a dot", () => session.correct({ kind: "drop", id }), { class: "quiet" });
  return html(
    "div",
    { class: "pending-dots" },
    pending.map(({ id, by }) => html("p", {}, html("strong", {}, `${session.titleOf(by)}’s dot${pending.length > 1 ? ` ${id}` : ""} is pending.`))),
    html("p", {}, "No mark shows yet. Fold and press, then take the next photo."),
    html(
      "div",
      { class: "row" },
      button("We folded: no mark", () => session.correct({ kind: "folded" })),
      pending.map(drop),
    ),
  );
}

export function playerCard(session, player) {
  const { shapes, shots, final } = session.game.page;
  const shapeButton = (shape) =>
    button([shapeIcon(shape), shape.id], () => openShape(session, shape.id), {
      class: "bare shape",
      "aria-label": `${shape.id}: ${shape.kind}, ${shape.taken ? "taken" : "standing"}`,
      "data-key": `shape ${shape.id}`,
    });
  return html(
    "section",
    { class: "card player", "--pen": player.colour },
    html(
      "div",
      { class: "name" },
      html("h2", {}, player.title),
      player.won && html("span", { class: "badge" }, final ? "Winner" : "Winner ?"),
    ),
    html(
      "p",
      { class: "small" },
      [`Player ${player.id}`, `${player.place} half`, player.pen].filter(Boolean).join(" · "),
    ),
    html("h3", {}, player.left),
    html("div", { class: "chips" }, shapes.filter(({ owner }) => owner === player.id).map(shapeButton)),
    html("h3", {}, player.tally),
    html(
      "div",
      { class: "chips" },
      shots.filter(({ by }) => by === player.id).map((shot) => shotChip(shot, () => openReplay(session, shot.id))),
    ),
  );
}

export function openShape(session, id) {
  const shape = session.game.page.shapes.find((each) => each.id === id);
  const correct = async (correction) => (await session.correct(correction)) && dialog.close();
  const drop = () => correct({ kind: "drop", id });
  const join = (other) =>
    button(
      [shapeIcon(other), other.id],
      () => correct({ kind: "join", ids: [other.id, id] }),
      { class: "bare shape", "aria-label": `Join it to ${other.id}` },
    );
  const others = session.game.page.shapes.filter((each) => each.owner === shape.owner && each.id !== id);
  const joining = others.length > 0 && [
    html("p", { class: "small" }, "If it is a part of another shape, tap that one:"),
    html("div", { class: "chips" }, others.map(join)),
  ];
  const state = shape.taken ? "has been hit" : "is still standing";
  const about = html(
    "div",
    { class: "about-shape" },
    shapeIcon(shape),
    html("p", {}, `${session.titleOf(shape.owner)}’s ${shape.kind} ${state}.`),
  );
  const dialog = openDialog(`Shape ${id}`, [about, button("Not a shape", drop), joining], { kind: "one-shape" });
}

export const pointButton = (session, label, kind, attributes) =>
  button(label, () => openPointing(session, kind), attributes);

export function correctionsCard(session) {
  return card(
    "",
    "Something not right?",
    html(
      "p",
      { class: "small" },
      "Tap a shot to overrule it, drop it or add a closer photo. Tap a shape to drop it or join it to another.",
      about.page.kept_days && " Only the sheet as it was found is kept, so if that is cut short or the wrong one, take it again.",
    ),
    html(
      "div",
      { class: "row" },
      pointButton(session, "Add a lost shot", "add-shot"),
      pointButton(session, "Add a lost shape", "add-shape"),
      button("Number of shapes", () => openCounting(session)),
      pointButton(session, "Move the corners", "corners"),
      pointButton(session, "Move the fold", "fold"),
      button("This ruling is wrong", () => reportWrongRuling(session)),
    ),
  );
}

export function keepingCard({ game, pile }) {
  const here = location.hash;
  const leaveOrReturn = (isDeleted) => goTo(isDeleted ? here.replace(/game=\w+|&sheet=\w+/, "") || "#" : here);
  return card(
    "",
    "This game is kept",
    html(
      "div",
      { class: "row" },
      game.page.kind !== "no-game" && [
        button("Save as picture", () => save(game, "pictures/verdict.png", "verdict.png")),
        button("Save as JSON", () => save(game, "verdict", "verdict.json")),
      ],
      button("Delete", () => askToDelete({ id: game.id, pile }, leaveOrReturn), { class: "danger" }),
    ),
  );
}
