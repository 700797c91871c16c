// The sheet of a game on screen, drawn in millimetres from a view.

import { boxOf, hatch, pathOf, svg } from "../dom.js";

const NUMBER_MM = 2; // to the right of its blot, and above
const NUMBER_ROOM_MM = [7, 6]; // the width and height of two digits, which must stay on the sheet

export const playerOf = (view, id) => view.players.find((player) => player.id === id);
export const canvasOf = (view, attributes) => svg("svg", { viewBox: boxOf(view.paper).join(" "), ...attributes });

/** All that is on the sheet. A dot and its mark have the same number, so that the pair can guide a later shot. */
export function drawing(view) {
  const pen = (id) => playerOf(view, id).colour;
  const latest = new Set(view.players.map(({ id }) => view.shots.findLast((shot) => shot.by === id)));
  const shape = ({ id, owner, rings, taken, misplaced }) =>
    svg("path", {
      class: `play-shape${taken ? " taken" : ""}${misplaced ? " misplaced" : ""}`,
      d: pathOf(rings),
      "data-id": id,
      "--pen": pen(owner),
    });
  const blot = (shot, kind) =>
    svg(
      "g",
      { class: `play-${kind}`, transform: `translate(${shot[kind]})`, "--pen": pen(shot.by) },
      latest.has(shot) && svg("circle", { class: "latest", r: 3 * view.dot_radius }),
      svg("circle", { r: view.dot_radius }),
    );
  const [left, top, width] = boxOf(view.paper);
  function number(shot, kind) {
    const [x, y] = shot[kind];
    const [across, up] = NUMBER_ROOM_MM;
    const fitsRight = x + NUMBER_MM + across <= left + width;
    const place = {
      x: fitsRight ? x + NUMBER_MM : x - NUMBER_MM,
      y: Math.max(y - NUMBER_MM, top + up),
      "text-anchor": fitsRight ? "start" : "end",
    };
    return svg("text", { ...place, "--pen": pen(shot.by) }, `${shot.number}`);
  }
  const mover = view.turn && playerOf(view, view.turn);
  return [
    svg("defs", {}, hatch("play-hatch", 2.4)),
    svg("path", { class: "play-paper", d: pathOf([view.paper]) }),
    svg(
      "g",
      { class: "play-ink" },
      mover && svg("path", { class: "play-half", d: pathOf([mover.playable]), "--pen": mover.colour }),
      svg("path", { class: "play-zone", d: pathOf(view.zones) }),
      svg("path", { class: "play-fold", d: `M${view.fold.join("L")}` }),
      view.shapes.map(shape),
      [number, blot].map((draw) => view.shots.map((shot) => [draw(shot, "dot"), draw(shot, "mark")])),
    ),
  ];
}

/** A dot that has not been fired. Nothing on the other half depends on it. */
export const wetDot = (view, player, point) =>
  svg(
    "g",
    { class: "play-wet", transform: `translate(${point})`, "--pen": playerOf(view, player).colour },
    svg("circle", { class: "halo", r: 4.5 * view.dot_radius }),
    svg("circle", { r: view.dot_radius }),
  );
