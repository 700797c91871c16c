// The buttons under the scoreboard, and the cards further down.

import { card } from "../cards.js";
import { confirmThen, notify } from "../dialog.js";
import { button, html, icon, toggle } from "../dom.js";
import { namesCard, namesToOffer } from "../names.js";
import { openReplay } from "../replay.js";
import { openSettings } from "../settings.js";
import { shotChip } from "../signs.js";
import { openLinks } from "./links.js";
import { foulNote } from "./notes.js";

const NO_VOICE = "This device has no English voice of its own, so calls are shown and not spoken.";

const row = (...controls) => html("div", { class: "row" }, controls);
const tool = (name, label, action) => button([icon(name), label], action, { "data-key": name });

export const toolsData = ({ board, paused, game, is_kept, has_page }, voice) => ({
  paused,
  hasGame: Boolean(board),
  last: board?.shots.at(-1)?.id,
  isPending: game.page.pending?.length > 0,
  kept: is_kept && game.id,
  has_page,
  muted: voice.hasVoice() ? voice.isMuted() : null,
});

export function toolsContent(session, voice, { paused, hasGame, last, isPending, kept, has_page, muted }) {
  const send = (word) => () => session.correct(word);
  const pause = { "data-key": "pause", class: paused && "primary" };
  return [
    has_page && html("a", { class: "button primary", href: `#game=${kept}` }, "Kept game"),
    (paused || (hasGame && !kept)) &&
      button(
        [icon(paused ? "play" : "pause"), paused ? "Resume" : "Pause"],
        send({ kind: "pause", paused: !paused }),
        pause,
      ),
    hasGame && !last && !isPending && button("Toss a coin", send({ kind: "toss" })),
    last && tool("undo", `Undo ${last}`, send({ kind: "drop", id: last })),
    isPending
      ? button("We have folded", send({ kind: "folded" }))
      : last && button("Overrule", () => openReplay(session, last)),
    muted !== null && button(muted ? "Unmute" : "Mute", voice.toggle, { "data-key": "mute" }),
  ];
}

const restoring = (id) => (id.startsWith("maybe") ? "Ask about the dismissed ink again" : `Count ${id} again`);

export const cardsData = ({ game, open_fouls = [], undone = [], is_kept }, voice, camera) => ({
  names: !is_kept && namesToOffer(game),
  id: game.id,
  shots: game.page.shots?.map(({ evidence, ...shot }) => shot) ?? [],
  players: game.page.players?.map(({ id, title }) => ({ id, title })) ?? [],
  isPending: game.page.pending?.length > 0,
  rule: game.page.rule,
  fouls: open_fouls.filter(({ in_view }) => !in_view),
  undone,
  silence: !voice.hasVoice() && NO_VOICE,
  cameras: camera?.devices.map(({ deviceId, label }, index) => [deviceId, label || `Camera ${index + 1}`]) ?? [],
  inUse: camera?.deviceId,
});

export function cardsContent(session, camera, data) {
  const send = (word) => () => session.correct(word);
  const { shots, players, isPending, fouls, undone } = data;
  const chips = ({ id, title }) => [
    html("h3", {}, title),
    html(
      "div",
      { class: "chips" },
      shots.filter(({ by }) => by === id).map((shot) => shotChip(shot, () => openReplay(session, shot.id))),
    ),
  ];
  return [
    namesCard(session, data.names),
    isPending &&
      card(
        "",
        "A dot is pending",
        html("p", { class: "small" }, "It is ruled when the referee has seen the sheet folded and opened."),
        row(button("That dot is not meant", send({ kind: "withdraw" }))),
      ),
    fouls.length > 0 &&
      card(
        "",
        "Earlier fouls",
        fouls.map((foul) => foulNote(session, foul)),
      ),
    shots.length + undone.length > 0 &&
      card(
        "",
        "Shots",
        html("p", { class: "small" }, "Tap one to replay it, overrule it or take it back."),
        players.filter(({ id }) => shots.some(({ by }) => by === id)).map(chips),
        undone.length > 0 && row(undone.map((id) => button(restoring(id), send({ kind: "restore", id })))),
      ),
    tableCard(session, camera, data),
  ];
}

/** After a result, it is likelier the next pair who are at the screen. */
function changeTerms(session) {
  if (!session.view.is_kept) return openSettings(session, { doneLabel: "Use these" });
  const too = toggle("Rule the finished game again by these", false, () => null);
  const words = "These are for the next game. Its players can be named once their sheet is on the table.";
  const changeSettings = (changes) =>
    session.changeSettings(changes, too.control.checked).then((made) => (made && setTimeout(notify, 0, "The next game will use these."), made));
  const first = html("div", {}, html("p", {}, words), too);
  openSettings({ game: session.game, changeSettings }, { doneLabel: "Use these", first, named: false });
}

function tableCard(session, camera, { rule, players, silence, cameras, inUse }) {
  const startAfresh = () =>
    confirmThen(
      "Read the sheet anew?",
      "This game ends as it stands, and is kept if it has a shot. The referee then starts from the sheet that it sees.",
      "End this game",
      () => session.correct({ kind: "afresh" }),
    );
  const options = cameras.map(([value, label]) => html("option", { value, selected: value === inUse }, label));
  const onchange = ({ target }) => camera.start(target.value);
  const page = document.documentElement;
  const fill = () => (document.fullscreenElement ? document.exitFullscreen() : page.requestFullscreen());
  return card(
    "",
    "This table",
    [rule, silence].map((text) => text && html("p", { class: "small" }, text)),
    cameras.length > 1 &&
      html("label", { class: "field" }, "Camera", html("select", { onchange, "data-key": "camera" }, options)),
    row(
      button("Rules and names", () => changeTerms(session)),
      button("Scoreboard link", openLinks),
      document.fullscreenEnabled && button("Full screen", fill),
      players.length > 0 && button("Start afresh", startAfresh),
    ),
  );
}
