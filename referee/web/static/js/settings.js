// The dialog for rules and names.

import { about } from "./api.js";
import { openDialog } from "./dialog.js";
import { html, toggle } from "./dom.js";

export function openSettings(session, doneLabel = "Rule again") {
  const { settings, page } = session.game;
  // The rules are sent only if they are picked, so that a printed board's own stay in force.
  const chosen = { ...settings, rules: undefined };
  const players = page.players ?? [];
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
        checked: name === settings.rules,
        onchange: () => (chosen.rules = name),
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
    players.map(nameField),
    html("fieldset", {}, html("legend", {}, "Rules"), about.rules.map(ruleChoice)),
    html(
      "div",
      {},
      toggle("A hit earns another shot", settings.extra_shot, (on) => (chosen.extra_shot = on)),
      toggle("A mark that touches the line hits", settings.touch, (on) => (chosen.touch = on)),
      toggle(
        "A mark that does not show is a miss",
        settings.unseen === "miss",
        (on) => (chosen.unseen = on ? "miss" : "mirror"),
      ),
    ),
    html("button", { class: "primary" }, doneLabel),
  );
  const dialog = openDialog("Rules and names", form);
}
