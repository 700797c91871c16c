// The choices of what to print.

import { about } from "../api.js";
import { complain } from "../dialog.js";
import { button, html } from "../dom.js";

const TYPING_MS = 400; // a pause this long ends a word
const KINDS = [
  ["board", "One board", "A single sheet."],
  ["booklet", "A booklet", "The rules, 25 boards from easy to hard, and a score sheet."],
];

/** The form, and a function that gives what it asks for. `onChange` is given the same after each change. */
export function orderForm(choices, first, newSeed, onChange) {
  const field = (label, control) => html("label", { class: "field" }, label, control);
  // An address may have been typed or cut short, and so ask for what is not offered.
  const isChosen = (name, options, value) =>
    String(value) === (options.some(([each]) => String(each) === first[name]) ? first : choices.usual)[name];
  const select = (name, options) =>
    html(
      "select",
      { name },
      options.map(([value, words]) => html("option", { value, selected: isChosen(name, options, value) }, words)),
    );
  const kind = ([value, title, line]) =>
    html(
      "label",
      { class: "choice" },
      html("input", { type: "radio", name: "kind", value, checked: isChosen("kind", KINDS, value) }),
      html("span", {}, html("strong", {}, title), html("span", { class: "small" }, line)),
    );
  const counts = [[0, "Your own"], ...choices.counts.map((count) => [count, String(count)])];
  const levels = choices.levels.map((name) => [name, name[0].toUpperCase() + name.slice(1)]);
  const rules = about.rules.map(({ name, title }) => [name, title]);
  const level = field("Level", select("level", levels));
  const angle = field(
    "Fold’s angle (°)",
    html("input", { name: "angle", type: "number", step: "any", value: first.angle, placeholder: "Any" }),
  );
  const seed = html("input", {
    name: "seed",
    value: first.seed,
    maxlength: choices.longest_seed,
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    dir: "auto",
  });

  function order() {
    const asked = Object.fromEntries(new FormData(element));
    level.hidden = asked.kind === "booklet";
    angle.hidden = level.hidden || choices.level_fold.includes(asked.rules);
    return { ...asked, level: level.hidden ? "" : asked.level, angle: angle.hidden ? "" : asked.angle };
  }

  let typing;
  const changed = () => (clearTimeout(typing), element.isConnected && onChange(order()));
  const oninput = ({ target }) => {
    clearTimeout(typing);
    typing = setTimeout(changed, target.matches("select, [type=radio]") ? 0 : TYPING_MS);
  };
  const dealAgain = () => newSeed().then((text) => ((seed.value = text), changed()), complain);
  const element = html(
    "form",
    { class: "card", oninput, onchange: changed, onsubmit: (event) => event.preventDefault() },
    html("fieldset", {}, html("legend", {}, "What to print"), KINDS.map(kind)),
    html(
      "div",
      { class: "fields" },
      field("Rules", select("rules", rules)),
      field("Shapes a side", select("shapes", counts)),
      field("Paper", select("paper", Object.entries(choices.papers))),
      level,
      angle,
    ),
    html("div", { class: "seed" }, field("Seed", seed), button("Deal again", dealAgain, { "data-repeats": true })),
    html("p", { class: "small" }, "A seed is any text. With the same choices, it always gives the same boards."),
  );
  return { element, order };
}
