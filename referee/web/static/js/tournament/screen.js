// The organiser's screen: the next step first, then the round's tables and the standings.

import { card } from "../cards.js";
import { confirmThen } from "../dialog.js";
import { button, html, icon, keepingFocus, replace } from "../dom.js";
import { gameScreen } from "../game.js";
import { adderFor, filesButton } from "../pile/adding.js";
import { callsIn, openCalls } from "../pile/calls.js";
import { decimal, standingsTable } from "../pile/table.js";
import { download } from "../saving.js";
import { openGame } from "../session.js";
import { openCamera } from "./camera.js";
import { uncreditedCard } from "./crediting.js";
import { openClock, openLinks, openOptions, openPlayers, openRecord, openSwap } from "./dialogs.js";
import { roundsCards } from "./rounds.js";
import { startScreen } from "./start.js";
import { openTournament } from "./store.js";

const REFRESH_MS = 2000; // for sheets that come from guests' phones
const WIDE = matchMedia("(min-width: 1100px)"); // the standings then have a column of their own

export async function openScreen(address) {
  const [id, sheet] = [address.get("tournament"), address.get("sheet")];
  if (!id) return startScreen(address.get("in"));
  if (!sheet) return tournamentScreen(await openTournament(id));
  const back = html("a", { class: "button quiet back", href: `#tournament=${id}` }, icon("back"), "Back to the tournament");
  return html("div", {}, back, gameScreen(await openGame(sheet)));
}

const save = (store, name, what) => download(`${store.path}/files/${name}?decimal=${decimal}`, `${store.pile.title}, ${what}.${name.split(".")[1]}`);
const saveBoards = (store) => save(store, "boards.pdf", `round ${store.pile.round}`);

function nextSteps(store, adder) {
  const { can_pair, can_play_off, is_over, is_finished, options, round, tables } = store.pile;
  const playOff = async () => (await store.change({ kind: "play-off" })) && saveBoards(store);
  const later = tables.some(({ result }) => result) ? "A sheet that is still out can be added later." : `Round ${round} has no result, so it is taken back. If you have its sheets, add one first.`;
  const finish = () => confirmThen("Finish early?", `The standings are final as they are. ${later}`, "Finish", () => store.change({ kind: "finish" }));
  const pair = async () => (await store.change({ kind: "pair" })) && store.pile.tables.length && saveBoards(store);
  const isOut = !is_finished && tables.some(({ result }) => !result);
  return [
    can_pair && button(`Pair round ${round + 1} and get its boards`, pair, { class: "primary" }),
    can_play_off && button("Get the play-off board", playOff, { class: "primary" }),
    is_over && button("Certificates", () => save(store, "certificates.pdf", "certificates"), { class: "primary" }),
    isOut && button([icon("camera"), "Collect by camera"], () => openCamera(store), { class: "primary", "data-key": "camera" }),
    round > 0 && filesButton("Add photos", adder.add),
    isOut && button("Boards", () => saveBoards(store)),
    !is_over && store.pile.rounds.some(({ matches }) => matches.some(({ result }) => result)) && button("Finish early", finish),
    is_finished && button("Resume", () => store.change({ kind: "resume" })),
    options.season && html("a", { class: "button", href: `#season=${store.pile.id}` }, "The season"),
  ];
}

function doubtsCard(store) {
  const doubtful = store.pile.sheets.filter(({ doubtful }) => doubtful);
  const calls = callsIn(doubtful);
  const accept = () => store.change({ kind: "accept", sheets: doubtful.map(({ id }) => id) });
  const title = `${doubtful.length} ${doubtful.length === 1 ? "result is" : "results are"} in doubt`;
  const buttons = [button("Accept all as ruled", accept), calls.length > 0 && button("Look at the calls", () => openCalls(store, calls))];
  return doubtful.length > 0 && card("pile-calls", title, html("div", { class: "row" }, buttons));
}

function standingsCard(store) {
  const files = [
    button("Save the cross-table", () => save(store, "results.html", "results")),
    button("Save as spreadsheet", () => save(store, "results.csv", "results")),
  ];
  const notes = [store.pile.tie_breaks, store.pile.terms].map((text) => html("p", { class: "small" }, text));
  return card("pile-standings", "Standings", standingsTable(store.pile), notes, html("div", { class: "row" }, files));
}

function tournamentScreen(store) {
  const adder = adderFor(store);
  const [heading, lead] = [html("h1", { tabindex: "-1" }, store.pile.title), html("p", { class: "lead", "aria-live": "polite" })];
  const [steps, side, list] = [html("div", { class: "pile-actions" }), html("div", { class: "pile-lines" }), html("div", { class: "pile-list" })];
  const tools = { Players: openPlayers, "Swap two": openSwap, Clock: openClock, "Projector and phones": openLinks, Options: openOptions, Record: openRecord };
  const toolbar = Object.entries(tools).map(([label, open]) => button(label, () => open(store), { class: "quiet" }));
  const top = html("div", { class: "pile-top" }, heading, lead, steps, html("div", { class: "pile-actions" }, toolbar));
  const element = html("div", { class: "pile pile-open tournament" }, top, html("div", { class: "pile-side" }, adder.element, side), list);
  const opened = new Set();

  function draw() {
    const { alerts, headline, round, is_over } = store.pile;
    lead.textContent = headline;
    const wanted = nextSteps(store, adder).filter(Boolean);
    keepingFocus(
      element,
      () => {
        if (wanted.map(({ textContent }) => textContent).join("") !== steps.textContent) replace(steps, wanted);
        const isLeading = is_over || !round || WIDE.matches;
        replace(side, alerts.map((text) => html("p", { class: "caveat" }, text)), doubtsCard(store), uncreditedCard(store), isLeading && standingsCard(store));
        const [latest, ...earlier] = roundsCards(store, opened);
        replace(list, latest, !isLeading && standingsCard(store), earlier);
      },
      () => heading,
    );
  }
  document.title = `${store.pile.title} · Paper Referee`;
  store.addEventListener("change", draw);
  const timer = setInterval(() => document.hidden || store.waiting || store.refresh(), REFRESH_MS);
  element.addEventListener("leave", () => (clearInterval(timer), store.removeEventListener("change", draw)));
  element.addEventListener("files", (event) => (event.preventDefault(), adder.add(event.detail)));
  draw();
  return element;
}
