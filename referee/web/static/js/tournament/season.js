// A season's screens: its table and its events, and a page for each player.

import { call, READING_MS } from "../api.js";
import { card } from "../cards.js";
import { complain, confirmThen } from "../dialog.js";
import { button, goTo, html, icon } from "../dom.js";
import { decimal, standingsTable } from "../pile/table.js";
import { download } from "../saving.js";
import { TOURNAMENTS } from "./store.js";

/** @typedef {{event: string, date: string, place: number | null, points: number, games: string[]}} Entered */
/** @typedef {{name: string, place: number, points: number, history: Entered[]}} Player */
/** @typedef {{id: string, title: string, headline: string}} Listed */

/**
 * A row that leads to another screen.
 * @param {Record<string, string>} address
 * @param {string} title
 * @param {string} line
 */
function link(address, title, line) {
  const words = html("span", {}, html("strong", {}, title), html("span", { class: "small" }, line));
  return html("li", {}, html("a", { href: `#${new URLSearchParams(address)}` }, words, icon("forward")));
}

/**
 * @param {string} title
 * @param {unknown[]} rows
 */
const linkList = (title, rows) => [html("h2", {}, title), html("ul", { class: "card" }, rows)];

/** @param {{points: number}} line */
const pointsOf = ({ points }) => `${points} ${points === 1 ? "point" : "points"}`;

/**
 * The kept seasons, each given by its latest event.
 * @param {{id: string, title: string, season: string}[]} seasons
 */
export function seasonList(seasons) {
  const rows = seasons.map(({ id, title, season }) => link({ season: id }, season, `Latest: ${title}`));
  return rows.length > 0 && linkList("Seasons", rows);
}

/**
 * Open the season of the event that an address names.
 * @param {URLSearchParams} address
 */
export async function openScreen(address) {
  const id = address.get("season") ?? "";
  const path = `${TOURNAMENTS}/${encodeURIComponent(id)}/season`;
  const season = await call("GET", path, undefined, { patience: READING_MS });
  /** @type {Player | undefined} */
  const player = season.players.find((/** @type {Player} */ { name }) => name === address.get("player"));
  document.title = `${player?.name ?? season.title} · Paper Referee`;
  return html("div", { class: "home pile season" }, player ? playerParts(id, player) : seasonParts(id, path, season));
}

/**
 * @param {string} id
 * @param {Player} player
 */
function playerParts(id, player) {
  const events = player.history.map((each) => {
    const games = each.games.map((game) => html("li", {}, game));
    const line = html(
      "p",
      { class: "small" },
      `${each.date}. ${each.place ? `Place ${each.place}` : "Under way"}, with ${pointsOf(each)}.`,
    );
    return card("", each.event, line, html("ul", { class: "notes" }, games));
  });
  return [
    html("a", { class: "button quiet back", href: `#season=${id}` }, icon("back"), "Back to the season"),
    html("h1", { tabindex: "-1" }, player.name),
    html("p", { class: "lead" }, `Place ${player.place}, with ${pointsOf(player)}.`),
    events.reverse(),
  ];
}

/**
 * @param {string} id
 * @param {string} path
 * @param {any} season
 */
function seasonParts(id, path, season) {
  /** @type {{events: Listed[], players: Player[], notices: string[]}} */
  const { events, players, notices } = season;
  /** @param {string} ending */
  const save = (ending) => download(`${path}/season.${ending}?decimal=${decimal}`, `${season.title}.${ending}`);
  const first = `${TOURNAMENTS}/${events[events.length - 1].id}`; // the link is drawn from its secret
  const renew = () =>
    call("PATCH", first, { kind: "renew-link", link: "season" }).then(() => goTo(`#season=${id}`), complain);
  const askToRenew = () => confirmThen("Replace the link?", "The old one stops working.", "Replace it", renew);
  const next = `#${new URLSearchParams({ tournament: "", in: season.title })}`;
  const files = [button("Save the printout", () => save("html")), button("Save as spreadsheet", () => save("csv"))];
  const eventRows = events.map((event) => link({ tournament: event.id }, event.title, event.headline));
  const playerRows = players.map((each) => link({ season: id, player: each.name }, each.name, pointsOf(each)));
  return [
    html("h1", { tabindex: "-1" }, season.title),
    html("p", { class: "lead" }, season.headline),
    html(
      "div",
      { class: "pile-actions" },
      html("a", { class: "button primary", href: next }, "Start the next event"),
      html("a", { class: "button", href: season.room, target: "_blank" }, "Open the projector’s view"),
      button("Replace its link", askToRenew, { class: "quiet" }),
    ),
    notices.map((notice) => html("p", { class: "caveat" }, notice)),
    card(
      "pile-standings",
      "Standings",
      standingsTable(season),
      html("p", { class: "small" }, season.tie_breaks),
      html("div", { class: "row" }, files),
    ),
    html("section", { class: "games" }, linkList("Events", eventRows)),
    html("section", { class: "games" }, linkList("Players", playerRows)),
  ];
}
