// A close-up with several marks, of which one tap chooses the one in question.

import { pictureUrl } from "./api.js";
import { svg } from "./dom.js";

const RING = 0.045; // of the photo's longer side

/**
 * The photo, with a ring round each mark that was found. A tap anywhere else asks about that place.
 * @param {{ game: any, correct: (correction: object) => Promise<boolean> }} session
 */
export function markChooser(session) {
  const { game } = session;
  const [width, height] = game.photo.size_px;
  /** @param {number[]} point */
  const ask = (point) => session.correct({ kind: "spot", points_px: [point] });
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(chooser.getScreenCTM().inverse());
    ask([x, y]);
  };
  /**
   * @param {number[]} point
   * @param {number} index
   */
  const ring = ([cx, cy], index) =>
    svg("circle", {
      cx,
      cy,
      r: RING * Math.max(width, height),
      role: "button",
      tabindex: "0",
      "aria-label": `Mark ${index + 1}`,
      onclick: () => ask([cx, cy]),
      onkeydown: (/** @type {KeyboardEvent} */ { key }) => ["Enter", " "].includes(key) && ask([cx, cy]),
    });
  const photo = svg("image", { href: pictureUrl(game, "photo.jpg"), width, height, onclick });
  const rings = game.page.marks_px.map(ring);
  const chooser = svg("svg", { class: "marks", viewBox: `0 0 ${width} ${height}` }, photo, rings);
  return chooser;
}
