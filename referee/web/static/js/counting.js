// The dialog for the number of shapes that each side drew.

import { openDialog } from "./dialog.js";
import { html } from "./dom.js";

export function openCounting(session) {
  const { shapes_each, most_shapes } = session.game.page;
  const input = html("input", { type: "number", min: 1, max: most_shapes, required: true, value: shapes_each });
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await session.correct({ kind: "shapes", count: input.valueAsNumber })) dialog.close();
  };
  const form = html(
    "form",
    { onsubmit },
    html("label", { class: "field" }, "Shapes that each side drew", input),
    html("button", { class: "primary" }, "Look again"),
  );
  const dialog = openDialog("How many shapes?", form);
}
