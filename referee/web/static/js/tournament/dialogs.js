// The organiser's lesser tools, each in a dialog.

import { call } from "../api.js";
import { complain, notify, openDialog } from "../dialog.js";
import { button, html, keepingFocus, replace, WHEN } from "../dom.js";
import { field, form, optionFields, roundsField, select } from "./fields.js";

const PRESENCES = { in: "Plays", "sits-out": "Sits the next round out", left: "Has left" };

/** A dialog whose form makes one change. */
function asking(store, title, kind, fields, label, ...more) {
  async function send(values) {
    if (!(await store.change({ kind, ...(kind === "options" && { season: "" }), ...values }))) return;
    dialog.close();
    notify(store.pile.changes[0].words);
  }
  const dialog = openDialog(title, [form(send, fields, html("button", { class: "primary" }, label)), more]);
  return dialog;
}

export function openPlayers(store) {
  const list = html("ul", { class: "tournament-players" });
  const change = async (request) => (await store.change(request), draw());
  const row = ({ name, presence }, index) =>
    html(
      "li",
      { class: "field" },
      html("input", { value: name, dir: "auto", "aria-label": `Name ${index + 1}`, "data-key": `name ${index}`, onchange: ({ target }) => change({ kind: "rename", player: name, name: target.value }) }),
      select(PRESENCES, presence, { "aria-label": name, "data-key": `presence ${index}`, onchange: ({ target }) => change({ kind: "presence", player: name, presence: target.value }) }),
    );
  const draw = () => keepingFocus(list, () => replace(list, store.pile.players.map(row)), () => null);
  draw();
  const late = field("Someone who came late", html("input", { name: "player", required: true, autocomplete: "off" }));
  asking(store, "Players", "add", late, "Add", html("p", { class: "small" }, "Changes hold from the next round."), list);
}

export function openSwap(store) {
  const names = store.pile.players.map(({ name }) => name);
  const picker = (name, chosen) => html("select", { name }, names.map((each, index) => html("option", { value: each, selected: index === chosen }, each)));
  const unpair = async () => (await store.change({ kind: "unpair" })) && dialog.close();
  const fields = [field("This player", picker("player", 0)), field("changes places with", picker("other", 1))];
  const dialog = asking(store, "Swap two players", "swap", fields, "Swap", button("Take the whole round back", unpair));
}

export function openClock(store) {
  const minutes = html("input", { type: "number", name: "minutes", min: 0, max: 600, value: 10, required: true });
  asking(store, "The round’s clock", "clock", field("Minutes, or 0 to stop it. It shows on the projector.", minutes), "Set the clock");
}

export function openOptions(store) {
  const { options } = store.pile;
  asking(store, "Options", "options", [optionFields(options), "rounds" in options && roundsField(options.rounds || null), field("Season, if any", html("input", { name: "season", value: options.season, autocomplete: "off" }))], "Save");
}

export function openRecord(store) {
  const line = ({ at, by, words }) => html("li", {}, words, html("p", { class: "small" }, `${WHEN.format(new Date(at))}, ${by}`));
  openDialog("Who changed what", html("ul", { class: "notes" }, store.pile.changes.map(line)));
}

export async function openLinks(store) {
  const { room, send, qr } = (await call("GET", `${store.path}/links`).catch(complain)) ?? {};
  if (!room) return;
  const phones = send
    ? [html("p", {}, "Each table can scan this, and send its own sheet."), html("img", { src: qr, alt: "QR code of the link", width: 240, height: 240 }), html("p", { class: "small link" }, send)]
    : html("p", {}, "To let each table send its sheet from a phone, start the referee with --share.");
  const renew = (link) => async () => (await store.change({ kind: "renew-link", link })) && (dialog.close(), notify("The old link no longer works."), openLinks(store));
  const dialog = openDialog("Projector and phones", [
    html("p", {}, "The projector’s view shows the tables, the clock and the standings, and can change nothing."),
    html("a", { class: "button primary", href: room, target: "_blank" }, "Open the projector’s view"),
    html("div", { class: "link-sharing" }, phones),
    html("div", { class: "row" }, button("Replace the projector’s link", renew("room"), { class: "quiet" }), send && button("Replace the phones’ link", renew("send"), { class: "quiet" })),
  ]);
}
