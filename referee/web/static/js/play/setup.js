// Choosing a game on screen, or going back to the one under way.

import { about } from "../api.js";
import { complain } from "../dialog.js";
import { html, icon, replace, toggle } from "../dom.js";
import { begin, lastChoices } from "./store.js";

const GAME = "#play=game";

export function setupScreen(offer, underWay) {
  document.title = "Play on screen · Paper Referee";
  const chosen = { ...offer.usual };
  for (const [key, value] of Object.entries(lastChoices())) if (key in chosen) chosen[key] = value;

  const opponent = ({ robot, title, line }) =>
    html(
      "label",
      { class: "choice" },
      html("input", {
        type: "radio",
        name: "robot",
        checked: robot === chosen.robot,
        onchange: () => (chosen.robot = robot),
      }),
      html("span", {}, html("strong", {}, title), html("span", { class: "small" }, line)),
    );
  const select = (label, key, options) =>
    html(
      "label",
      { class: "field" },
      label,
      html(
        "select",
        { onchange: ({ target }) => (chosen[key] = options[target.selectedIndex][0]) },
        options.map(([value, words]) => html("option", { selected: value === chosen[key] }, words)),
      ),
    );
  const either = (label, key) => toggle(label, chosen[key], (on) => (chosen[key] = on));
  const rules = about.rules.map(({ name, title }) => [name, title]);
  const hitRule = html("p", { class: "small" });
  const opener = html("span");
  function explain() {
    replace(hitRule, `Here ${about.rules.find(({ name }) => name === chosen.rules)?.hit_rule}.`);
    replace(opener, `${chosen.robot ? "The robot" : "Red"} goes first`);
  }
  explain();
  const counts = offer.counts.map((count) => [count, String(count)]);

  const start = html("button", { class: "primary large" }, "Start a new game");
  async function onsubmit(event) {
    event.preventDefault();
    start.disabled = true;
    await begin(chosen).then(() => location.assign(GAME), complain);
    start.disabled = false;
  }

  return html(
    "div",
    { class: "play-setup" },
    html("h1", { tabindex: "-1" }, "Play on screen"),
    underWay && carryOn(underWay),
    html(
      "form",
      { onsubmit, onchange: explain },
      html(
        "div",
        { class: "card" },
        html("fieldset", { class: "play-pairs" }, html("legend", {}, "Against"), offer.opponents.map(opponent)),
        select("Rules", "rules", rules),
        hitRule,
        html(
          "div",
          { class: "play-pairs" },
          select("Shapes a side", "count", counts),
          select("Their size", "board", Object.entries(offer.sizes)),
        ),
        html(
          "div",
          {},
          either("Place your own shapes", "own_shapes"),
          either("A hit earns another shot", "extra_shot"),
          toggle(opener, chosen.first === "A", (on) => (chosen.first = on ? "A" : "B")),
        ),
      ),
      html("div", { class: "play-start" }, start),
    ),
  );
}

function carryOn({ phase, headline, players }) {
  const over = phase === "over";
  const score = players.map(({ title, left }) => `${title}: ${left}`).join(". ");
  const line = over ? headline : `${score}. A new game takes its place.`;
  const words = html(
    "span",
    {},
    html("strong", {}, over ? "See the last game" : "Carry on with your game"),
    html("span", { class: "small" }, line),
  );
  return html(
    "nav",
    { class: "ways", "aria-label": "Kept game" },
    html("a", { class: "card", href: GAME }, words, icon("forward")),
  );
}
