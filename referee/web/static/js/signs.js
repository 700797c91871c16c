// The signs for shots and shapes, as in the saved picture. No meaning rests on a colour alone.

import { boxOf, button, html, pathOf, svg } from "./dom.js";

export const signOf = (shot) => (shot.contested ? "contested" : shot.call);

/** A shot's id, with a star if people called it, a tick for a hit, and a question mark if it is contested. */
export const tagOf = (shot) =>
  shot.id +
  (shot.overruled ? "*" : "") +
  { hit: " ✓", miss: "", void: " void" }[shot.call] +
  (shot.contested ? " ?" : "");

const OUTLINES = {
  hit: ["circle", { r: 8 }],
  miss: ["circle", { r: 6.5 }],
  contested: ["path", { d: "M0-12 12 0 0 12-12 0Z" }],
  void: ["path", { d: "M-7-7 7 7M7-7-7 7" }],
  dot: ["path", { d: "M-5-5H5V5H-5Z" }],
  pending: ["path", { d: "M-9-9H9V9H-9Z" }],
  new: ["circle", { r: 16 }],
};

/** A sign about the origin, in screen pixels. It is broken where its mark does not show. */
export function sign(name, seen = true) {
  const [tag, outline] = OUTLINES[name];
  return svg(
    "g",
    { class: `sign ${name}${seen ? "" : " unseen"}` },
    svg(tag, { class: "halo", ...outline }),
    svg(tag, outline),
  );
}

export function shotChip(shot, onclick, key = "chip") {
  const doubt = shot.contested ? ", contested" : "";
  const label = `${shot.id}: ${shot.title}${doubt}${shot.overruled ? ", called by the players" : ""}`;
  const chip = html("span", { class: `chip ${signOf(shot)}` }, tagOf(shot));
  return button(chip, onclick, { class: "bare", "aria-label": label, "data-key": `${key} ${shot.id}` });
}

export function shapeIcon(shape) {
  const [x, y, width, height] = boxOf(shape.rings.flat());
  const side = 1.12 * Math.max(width, height);
  const viewBox = [x + (width - side) / 2, y + (height - side) / 2, side, side].join(" ");
  const strike = shape.taken && svg("path", { d: `M${x} ${y + height}l${width} ${-height}` });
  const attributes = { class: `shape-icon ${shape.taken ? "taken" : "standing"}`, viewBox, "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: pathOf(shape.rings) }), strike);
}
