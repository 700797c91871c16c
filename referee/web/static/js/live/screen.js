// The live screen: a scoreboard that fills the window, and below it the sheet and all that the players can change.

import { call } from "../api.js";
import { openShape } from "../cards.js";
import { html, keepingFocus } from "../dom.js";
import { openReplay } from "../replay.js";
import { sheetCard } from "../sheet.js";
import { stayAwake } from "./awake.js";
import { redrawer, scoreboard } from "./board.js";
import { Camera } from "./camera.js";
import { cardsContent, cardsData, toolsContent, toolsData } from "./controls.js";
import { follow } from "./follow.js";
import { wasFilming } from "./kept.js";
import { notesContent, notesData } from "./notes.js";
import { explainHttps } from "./secure.js";
import { LiveSession, PATH } from "./session.js";
import { viewfinder } from "./viewfinder.js";
import { voice } from "./voice.js";

export async function openScreen() {
  const session = new LiveSession(await call("GET", PATH));
  const leaving = new AbortController();
  const { signal } = leaving;
  const isRemote = session.view.has_own_camera;
  const board = scoreboard(PATH);
  const finder = viewfinder({ isRemote, onTap: () => board.element.classList.toggle("framing"), signal });
  const canFilm = !isRemote && navigator.mediaDevices;
  const camera = canFilm ? new Camera(finder.video, session.view.longest_side_px, signal) : null;
  const speaker = voice(() => draw(), signal);
  const sheet = sheetCard({
    onShot: (id) => openReplay(session, id),
    onShape: (id) => openShape(session, id),
    urlOf: session.urlOf,
  });
  const [tools, cards] = [html("div", { class: "live-tools row" }), html("div", { class: "live-cards" })];
  board.element.append(finder.element, tools);
  const more = html("div", { class: "live-more" }, cards, sheet.element);
  const element = html("div", { class: "live", onleave: () => leaving.abort() }, board.element, more);

  function startCamera() {
    if (!camera) return explainHttps();
    board.element.classList.add("framing");
    camera.start();
  }
  const drawNotes = redrawer(board.notes, (data) => notesContent(session, startCamera, data));
  const drawTools = redrawer(tools, (data) => toolsContent(session, speaker, data));
  const drawCards = redrawer(cards, (data) => cardsContent(session, camera, data));
  let unreachable = null;

  function draw(news = []) {
    if (signal.aborted) return;
    const { view } = session;
    const state = isRemote ? "remote" : (camera?.state ?? "off");
    const redraw = () => {
      drawNotes(notesData(view, { state, trouble: unreachable ?? camera?.trouble, needsTap: speaker.needsTap() }));
      drawTools(toolsData(view, speaker));
      drawCards(cardsData(view, speaker, camera));
    };
    document.title = `${view.headline} · Paper Referee`;
    board.draw(view, news);
    if (news.some(({ shot }) => shot)) board.element.classList.remove("framing");
    board.element.classList.toggle("has-picture", state === "remote" || state === "on");
    finder.draw(view.guide);
    keepingFocus(element, redraw, () => element.querySelector("h1"));
    if (news.length) board.notes.querySelector(".question .asking")?.scrollIntoView({ block: "nearest" });
    for (const { say } of news) if (say) speaker.say(say);
  }

  function drawSheet() {
    more.classList.toggle("has-game", Boolean(session.view.board));
    if (session.view.board) sheet.draw(session.game);
  }

  session.addEventListener("view", ({ detail }) => draw(detail));
  session.addEventListener("change", ({ detail }) => {
    // Ids begin again in each game.
    if (detail.isOther) document.querySelector("dialog.replay, dialog.one-shape")?.close();
    drawSheet();
  });
  session.addEventListener("settings", () => (camera?.reconnect(), scrollTo(0, 0)));
  camera?.addEventListener("change", () => draw());
  follow(PATH, {
    onView(view) {
      if (view.has_own_camera !== isRemote) return location.reload(); // another command now serves this address
      unreachable = null;
      session.take(view);
    },
    onTrouble(message) {
      unreachable = message;
      draw();
    },
    signal,
  });
  stayAwake(signal);
  draw();
  drawSheet();
  if (wasFilming.get()) camera?.start();
  return element;
}
