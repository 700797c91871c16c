// The screen of one game: the answer first, then its evidence.

import { about, pictureUrl } from "./api.js";
import * as cards from "./cards.js";
import { coachCard } from "./coach.js";
import { button, html, icon, keepingFocus, photoButtons, replace } from "./dom.js";
import { recapCard } from "./live/recap.js";
import { markChooser } from "./marks.js";
import { namesCard, namesToOffer } from "./names.js";
import { sheetLinks } from "./neighbours.js";
import { questionCard } from "./question.js";
import { openReplay, replayOf } from "./replay.js";
import { openSettings } from "./settings.js";
import { shareCard } from "./share.js";
import { sheetCard } from "./sheet.js";
import { warningNotes } from "./warnings.js";

export function gameScreen(session) {
  const heading = html("h1", { tabindex: "-1" });
  const reasons = html("div");
  const [first, main, rest, actions] = ["first", "main", "rest", "actions"].map((name) => html("div", { class: name }));
  const answer = html("div", { class: "answer", "aria-live": "polite" }, heading, reasons);
  const element = html("div", { class: "game" }, answer, first, main, rest, actions);
  const details = html("details", { class: "details" });
  const summary = html("summary", {}, "Details");
  const sheet = sheetCard({ onShot: (id) => openReplay(session, id), onShape: (id) => cards.openShape(session, id) });

  function draw() {
    const { page } = session.game;
    const parts = { game: wholeGame, spot: loneMark, "no-game": noGame }[page.kind](session, sheet);
    document.title = `${page.headline} · Paper Referee`;
    heading.textContent = page.headline;
    replace(reasons, reasonsFor(session));
    replace(first, parts.first);
    if (main.firstChild !== parts.main) replace(main, parts.main);
    replace(rest, page.kind !== "no-game" && shareCard(session), parts.rest, parts.details && details, parts.last, cards.keepingCard(session));
    replace(details, summary, parts.details);
    replace(actions, actionsFor(session));
    parts.onShown?.();
  }
  let photo = session.game.page.photo;
  session.addEventListener("change", () => {
    keepingFocus(element, draw, () => heading);
    if (photo !== session.game.page.photo) window.scrollTo(0, 0);
    photo = session.game.page.photo;
  });
  draw();
  return element;
}

function reasonsFor(session) {
  const { kind, explanation, rule, rules, caveat, has_earlier_game, aside } = session.game.page;
  const change = button("Rules and names", () => openSettings(session), { class: "inline" });
  return [
    html("p", { class: "lead" }, explanation),
    kind !== "no-game" && html("p", { class: "rule" }, `${rules} rules`, html("span", {}, rule.slice(`${rules} rules`.length)), " ", change),
    caveat && html("p", { class: "caveat" }, caveat),
    aside && kind !== "no-game" && html("p", { class: "caveat" }, aside),
    has_earlier_game && html("p", { class: "rule" }, "The game so far is safe. Undo goes back to it."),
  ];
}

function actionsFor(session) {
  const { undo, redo, page, photo } = session.game;
  const label = page.kind === "game" ? "Next photo" : "Take it again";
  return [
    undo
      ? button([icon("undo"), !redo && "Undo"], () => session.undo(), {
          "aria-label": `Undo ${undo}`,
          title: `Undo ${undo}`,
          "data-key": "undo",
        })
      : html("a", { class: "button", href: "#", "aria-label": "Games" }, icon("back"), !redo && "Games"),
    redo && button(icon("redo"), () => session.redo(), { "aria-label": `Redo ${redo}`, title: `Redo ${redo}` }),
    photoButtons(label, (file) => session.addPhoto("turn", file), {
      class: "button primary",
      title: (page.kind === "game" || photo.number > 1) && "Photograph the same sheet again, after a turn or a few",
    }),
  ];
}

function wholeGame(session, sheet) {
  const { page } = session.game;
  const [near, far] = ["bottom", "right"].includes(page.players[0].place) ? [1, 0] : [0, 1];
  const question = questionCard(session, sheet.show);
  const warnings = (test) => warningNotes(session, test, sheet.show);
  return {
    first: [
      !session.pile && sheetLinks(session.game),
      !page.question?.on_score && question,
      recapCard(session),
      cards.newsCard(session),
      cards.notesCard("What leaves doubt", warnings(({ unsettles }) => unsettles)),
      cards.decisiveCard(session),
      !session.pile && namesCard(session, namesToOffer(session.game)),
    ],
    main: sheet.element,
    rest: [
      cards.notesCard("Warnings", warnings(({ unsettles, is_detail }) => !unsettles && !is_detail)),
      cards.notesCard("Changed by the players", page.changes),
    ],
    details: [
      page.question?.on_score && question,
      [near, far].map((index) => cards.playerCard(session, page.players[index])),
      cards.contestedCard(session),
      cards.notesCard("Doubtful ink", warnings(({ is_detail }) => is_detail)),
    ],
    last: [coachCard(session), cards.correctionsCard(session)],
    onShown: () => sheet.draw(session.game),
  };
}

function loneMark(session) {
  const { page } = session.game;
  const replay = replayOf(page, pictureUrl(session.game, "spot.jpg", page.evidence.box));
  return {
    main: html("section", { class: "card lone", "aria-label": "The mark" }, replay.element),
    rest: [cards.notesCard("Warnings", page.warnings), pointingCard(session, "Ask about another mark")],
    onShown: replay.play,
  };
}

function noGame(session) {
  const photo = html("img", { src: pictureUrl(session.game, "photo.jpg"), alt: "The photo as it was received" });
  const { marks_px, why } = session.game.page;
  if (marks_px.length)
    return {
      main: html("section", { class: "card lone", "aria-label": "The photo" }, markChooser(session)),
      rest: [cards.notesCard("If this is a whole sheet", [why]), pointingCard(session, "Point at it exactly")],
    };
  return {
    first: pointingCard(session, "Tap the mark in question"),
    main: html("section", { class: "card lone", "aria-label": "The photo" }, photo),
  };
}

function pointingCard(session, spotLabel) {
  const row = (...buttons) => html("div", { class: "row" }, buttons);
  return html(
    "section",
    { class: "card" },
    html("h2", {}, "Show the referee"),
    about.page.kept_days && html("p", { class: "small" }, "A photo with no game in it is forgotten in ten minutes."),
    html("p", { class: "small" }, "If the whole sheet is in the photo:"),
    row(
      cards.pointButton(session, "Place the corners", "corners"),
      cards.pointButton(session, "Place the fold", "fold"),
    ),
    html("p", { class: "small" }, "If it is a close-up of one shape:"),
    row(cards.pointButton(session, spotLabel, "spot")),
  );
}
