// The fields that a tournament's forms share.

import { html } from "../dom.js";

export const field = (label, control) => html("label", { class: "field" }, label, control);

/** `choices` maps each value to its words. */
export const select = (choices, chosen, attributes = {}) =>
  html("select", attributes, Object.entries(choices).map(([value, words]) => html("option", { value, selected: value === chosen }, words)));

export const optionFields = ({ time_up, close_calls }) => [
  field("When time is up", select({ shapes: "Most shapes left wins", draw: "It is a draw" }, time_up, { name: "time_up" })),
  field("On a close call", select({ stand: "The referee’s ruling stands", look: "I look at it" }, close_calls, { name: "close_calls" })),
];

export const roundsField = (value) =>
  field("Rounds, unless a knockout", html("input", { type: "number", name: "rounds", min: 1, max: 50, value, placeholder: "Enough for a winner" }));

/** A form whose filled fields go to `onValues`, with numbers as numbers. */
export function form(onValues, ...children) {
  function onsubmit(event) {
    event.preventDefault();
    const filled = [...new FormData(event.target)].filter(([, value]) => value !== "");
    onValues(Object.fromEntries(filled.map(([name, value]) => [name, event.target.elements[name].type === "number" ? Number(value) : value])));
  }
  return html("form", { class: "tournament-form", onsubmit }, children);
}
