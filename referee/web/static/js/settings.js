// The dialog for rules and names.

import { about } from "./api.js";
import { openDialog } from "./dialog.js";
import { html, toggle } from "./dom.js";

/** `first` is shown above the rest. */
export function openSettings(session, { doneLabel = "Rule again", first, named = true } = {}) {
  const { settings, page } = session.game;
  // Only what is touched is sent, so that a printed board's own rules stay in force.
  const chosen = {};
  const players = (named && page.players) || [];
  const unchosen = { name: null, title: "As the sheet shows", hit_rule: "By a board’s code, or else by the pens and the play" };
  const inputs = players.map(({ id }) =>
    html("input", { value: settings.names[id], maxlength: about.page.longest_name, autocomplete: "off" }),
  );
  const nameField = ({ place, pen }, index) =>
    html("label", { class: "field" }, `Name on the ${place} half${pen ? ` (${pen})` : ""}`, inputs[index]);
  const ruleChoice = ({ name, title, hit_rule }) =>
    html(
      "label",
      { class: "choice" },
      html("input", {
        type: "radio",
        name: "rules",
        checked: name === (page.rules_are_inferred ? null : settings.rules),
        onclick: () => (chosen.rules = name),
      }),
      html("span", {}, html("strong", {}, title), html("span", { class: "small" }, `${hit_rule}.`)),
    );
  const onsubmit = async (event) => {
    event.preventDefault();
    const names = players.map(({ id }, index) => [id, inputs[index].value.trim()]).filter(([, name]) => name);
    if (players.length) chosen.names = Object.fromEntries(names);
    if (await session.changeSettings(chosen)) dialog.close();
  };
  const form = html(
    "form",
    { onsubmit },
    first,
    players.map(nameField),
    html("fieldset", {}, html("legend", {}, "Rules"), [unchosen, ...about.rules].map(ruleChoice)),
    html(
      "div",
      {},
      toggle("A hit earns another shot", settings.extra_shot, (on) => (chosen.extra_shot = on)),
      toggle("A mark that touches the line hits", settings.touch, (on) => (chosen.touch = on)),
      toggle(
        "A mark that does not show is a miss",
        settings.unseen === "miss",
        (on) => (chosen.unseen = on ? "miss" : session.pile || !page.kind ? "mirror" : "ask"),
      ),
    ),
    html("button", { class: "primary pinned" }, doneLabel),
  );
  const dialog = openDialog("Rules and names", form);
}
