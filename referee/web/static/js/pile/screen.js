// The screen of a pile: its standings, the calls in doubt, and a card for each sheet.

import { about } from "../api.js";
import { complain, openDialog } from "../dialog.js";
import { button, goTo, html, icon, keepingFocus, replace, toggle } from "../dom.js";
import { gameScreen } from "../game.js";
import { openGame } from "../session.js";
import { openSettings } from "../settings.js";
import { adderFor, filesButton } from "./adding.js";
import { callsIn, openCalls } from "./calls.js";
import { NAMES_LIST } from "./names.js";
import { sheetCard } from "./sheets.js";
import { standingsCard } from "./standings.js";
import { askToDeletePile, startScreen } from "./start.js";
import { openPile, startPile } from "./store.js";

let firstFiles = []; // of a pile that has just been started
let lastStore = null;
let lastOpened = null; // the sheet to come back to

export async function openScreen(address) {
  const [id, sheet] = [address.get("pile"), address.get("sheet")];
  if (!id) return takingFiles(startScreen(begin), begin);
  return sheet ? gameInPile(id, sheet) : pileScreen((lastStore = await openPile(id)));
}

async function begin(files) {
  try {
    const { id } = await startPile();
    firstFiles = files;
    location.hash = `pile=${id}`;
  } catch (error) {
    complain(error);
  }
}

function takingFiles(element, onFiles) {
  element.addEventListener("files", (event) => (event.preventDefault(), onFiles(event.detail)));
  return element;
}

async function gameInPile(id, sheet) {
  lastOpened = sheet;
  await lastStore?.settled(); // a name may just have been typed
  const back = html("a", { class: "button quiet back", href: `#pile=${id}` }, icon("back"), "Back to the pile");
  return html("div", {}, back, gameScreen(await openGame(sheet)));
}

function pileScreen(store) {
  const [adder, standings, cards] = [adderFor(store), standingsCard(store), new Map()];
  const [heading, summary] = [html("h1", { tabindex: "-1" }), html("p", { class: "lead", "aria-live": "polite" })];
  const [rules, calls] = [html("span"), html("section", { class: "card pile-calls" })];
  const alerts = html("div", { class: "pile-alerts", "aria-live": "polite" });
  const [list, names] = [html("ul", { class: "pile-sheets" }), html("datalist", { id: NAMES_LIST })];
  const changeRules = () =>
    openSettings({ game: { settings: store.pile.settings, page: {} }, changeSettings: (chosen) => store.change(chosen) });
  let only = null; // fixed when it is switched on, so that a card does not vanish under the typist
  const filter = toggle("Only those set apart or in doubt", false, (on) => {
    only = on ? store.pile.sheets.filter(({ status, doubtful }) => status === "set-apart" || doubtful).map(({ id }) => id) : null;
    draw();
  });
  const remove = () => askToDeletePile(store.pile.id, (isDeleted) => (adder.halt(), goTo(isDeleted ? "#pile" : `#pile=${store.pile.id}`)));
  const element = html(
    "div",
    { class: "pile pile-open" },
    html(
      "div",
      { class: "pile-top" },
      heading,
      summary,
      alerts,
      html("p", { class: "small" }, rules, " ", button("Change the rules", changeRules, { class: "inline" })),
      html(
        "div",
        { class: "pile-actions" },
        filesButton("Add more", adder.add, { class: "button primary" }),
        button("Rename", () => rename(store), { class: "quiet" }),
        button("Delete", remove, { class: "quiet", "aria-label": "Delete this pile" }),
      ),
    ),
    html("div", { class: "pile-side" }, adder.element, calls, standings.element),
    html("section", { class: "pile-list" }, html("div", { class: "pile-bar" }, html("h2", {}, "Sheets"), filter), list),
    names,
  );

  function drawSheets(sheets) {
    const ids = new Set(sheets.map(({ id }) => id));
    for (const [id, card] of cards) if (!ids.has(id)) card.element.remove();
    sheets.forEach((sheet, index) => {
      if (!cards.has(sheet.id)) cards.set(sheet.id, sheetCard(store, sheet.id));
      const card = cards.get(sheet.id);
      card.draw(sheet);
      card.element.hidden = only !== null && !only.includes(sheet.id);
      if (list.children[index] !== card.element) list.insertBefore(card.element, list.children[index] ?? null);
    });
  }

  function draw() {
    const { pile } = store;
    if (store.waiting && cards.size) return; // a later answer is on its way, and this one would undo what was typed
    document.title = `${pile.title} · Paper Referee`;
    heading.textContent = pile.title;
    summary.textContent = !pile.sheets.length ? "No sheets yet." : pile.summary + (pile.standings.length ? "" : " Name the players, and the standings follow.");
    if (alerts.textContent !== pile.alerts.join("")) replace(alerts, pile.alerts.map((text) => html("p", { class: "caveat" }, text)));
    rules.textContent = pile.rules.join(" ");
    if (names.dataset.all !== String(pile.names)) replace(names, pile.names.map((value) => html("option", { value })));
    names.dataset.all = pile.names;
    keepingFocus(calls, () => drawCalls(calls, store), () => heading);
    standings.draw();
    drawSheets(pile.sheets);
  }
  store.addEventListener("change", draw);
  const left = new AbortController();
  const saveNames = (now) => (now && store.flush(), cards.forEach((card) => card.saveNames(now)));
  const onSeen = () => (document.hidden ? saveNames(true) : store.refresh());
  document.addEventListener("visibilitychange", onSeen, { signal: left.signal });
  addEventListener("pagehide", () => saveNames(true), { signal: left.signal });
  element.addEventListener("leave", () => (saveNames(false), left.abort(), store.removeEventListener("change", draw)));
  draw();
  adder.add(firstFiles.splice(0));
  const returningTo = cards.get(lastOpened);
  requestAnimationFrame(() => returningTo?.element.scrollIntoView({ block: "center" }));
  lastOpened = null;
  return takingFiles(element, adder.add);
}

function drawCalls(card, store) {
  const toSettle = () => callsIn(store.pile.to_settle.map((id) => store.pile.sheets.find((sheet) => sheet.id === id)));
  const { length } = toSettle();
  card.hidden = !length;
  const title = `${length} ${length === 1 ? "call" : "calls"} could change a result`;
  if (card.firstChild?.textContent === title) return;
  const open = button("Step through the calls", () => openCalls(store, toSettle()));
  replace(card, html("h2", {}, title), open);
}

function rename(store) {
  const input = html("input", { value: store.pile.title, maxlength: about.page.longest_name, autocomplete: "off" });
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await store.change({ title: input.value })) dialog.close();
  };
  const field = html("label", { class: "field" }, "Title, which the report has too", input);
  const dialog = openDialog("Rename", html("form", { onsubmit }, field, html("button", { class: "primary" }, "Save")));
  input.select();
}
