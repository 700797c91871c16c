// The shot itself: the shooter's half folds over, is pressed, and opens on the mark.

import { boxOf, clamp, html, pathOf, replace, svg } from "../dom.js";
import { canvasOf, drawing, playerOf, wetDot } from "./paper.js";

const QUARTER_MS = 210; // for each right angle of the fold
const PRESS_MS = 300;

export const isStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** A pause that gives the eye time to follow. Whoever asks for no motion has none. */
export const beat = (ms) => new Promise((resolve) => setTimeout(resolve, isStill() ? 0 : ms));

/** Fold the sheet as it was `before` the shot. `onPressed` draws it as it is after, while it is shut. */
export async function foldSheet(canvas, before, shot, onPressed) {
  if (isStill()) return onPressed();
  const [left, top, width, height] = boxOf(before.paper);
  const share = ([x, y]) => `${(100 * (x - left)) / width}% ${(100 * (y - top)) / height}%`;
  const cutTo = ({ leaf }) => `polygon(${leaf.map(share)})`;
  const own = playerOf(before, shot.by);
  const [[x0, y0], [x1, y1]] = before.fold;
  const hinge = share([(x0 + x1) / 2, (y0 + y1) / 2]);

  const leaf = canvasOf(before, { "aria-hidden": "true" });
  const shade = svg("path", { class: "play-shade", d: pathOf([own.leaf]) });
  replace(leaf, drawing({ ...before, turn: null }), shade, wetDot(before, shot.by, shot.dot));
  const flap = html("div", { class: "play-flap", "--hinge": hinge, "--cut": cutTo(own) }, leaf);
  const sheet = canvas.closest(".play-sheet");
  sheet.style.setProperty("perspective-origin", hinge);
  canvas.style.setProperty("clip-path", cutTo(before.players.find((player) => player !== own)));
  sheet.append(flap);

  // A's half is on the fold's left, so the two halves turn opposite ways to rise towards the eye.
  const turned = (degrees) => `rotate3d(${x1 - x0}, ${y1 - y0}, 0, ${shot.by === "A" ? -degrees : degrees}deg)`;
  const darkness = (degrees) => ({ 0: 0, 90: 0.3, 180: 0.06 })[degrees];
  function swing(from, to) {
    const timing = { duration: QUARTER_MS, easing: to === 90 ? "ease-in" : "ease-out", fill: "forwards" };
    flap.classList.toggle("back", from + to > 180);
    shade.animate({ fillOpacity: [from, to].map(darkness) }, timing);
    return flap.animate({ transform: [from, to].map(turned) }, timing).finished;
  }

  await swing(0, 90);
  await swing(90, 180);
  flap.classList.add("pressed");
  onPressed();
  await beat(PRESS_MS);
  await swing(180, 90);
  await swing(90, 0);
  flap.remove();
  canvas.style.removeProperty("clip-path");
}

/** A ripple at a new mark, with its ruling beside it. */
export function splash(view, shot) {
  const [left, top, width] = boxOf(view.paper);
  const [x, y] = shot.mark;
  const at = [clamp(x, left + 18, left + width - 18) - x, y - top > 34 ? -21 : 21];
  return svg(
    "g",
    {
      class: `play-splash ${shot.call}`,
      transform: `translate(${shot.mark})`,
      "--pen": playerOf(view, shot.by).colour,
    },
    svg("circle", { r: 14 }),
    svg(
      "g",
      { transform: `translate(${at})` },
      svg("rect", { x: -16, y: -7, width: 32, height: 14, rx: 7 }),
      svg("text", { y: 3.1 }, shot.call === "hit" ? "Hit" : "Miss"),
    ),
  );
}
