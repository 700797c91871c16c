// Fingers, the mouse and the arrow keys on the sheet, in its millimetres.

import { clamp, distance } from "../dom.js";
import { isSecondTap } from "../taps.js";

const TAP_PX = 8; // a finger that strays less than this has tapped
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STRIDE_MM = 8; // of an arrow key with Shift; without, it is 1

export const plus = ([x, y], [across, down], times = 1) => [x + times * across, y + times * down];
export const minus = (point, other) => plus(point, other, -1);

/** The step that a key asks for, or null. */
export function stepOf(event) {
  if (!ARROWS[event.key] || event.altKey || event.metaKey) return null;
  event.preventDefault();
  return plus([0, 0], ARROWS[event.key], event.shiftKey ? STRIDE_MM : 1);
}

/** Follow one pointer at a time. `onDown(point, isFinger)` may give `{ drag(point), end(dragged) }`. */
export function followPointer(canvas, onDown, signal) {
  let stroke = null;
  const pointOf = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(canvas.getScreenCTM().inverse());
    return [x, y];
  };
  const listen = (type, listener) => canvas.addEventListener(type, listener, { signal });
  listen("pointerdown", (event) => {
    if (stroke || event.button || isSecondTap(event)) return;
    const handlers = onDown(pointOf(event), event.pointerType === "touch");
    if (!handlers) return;
    canvas.setPointerCapture(event.pointerId);
    stroke = { ...handlers, id: event.pointerId, from: [event.clientX, event.clientY], dragged: false };
  });
  listen("pointermove", (event) => {
    if (stroke?.id !== event.pointerId) return;
    stroke.dragged ||= distance(stroke.from, [event.clientX, event.clientY]) > TAP_PX;
    if (stroke.dragged) stroke.drag(pointOf(event));
  });
  listen("lostpointercapture", (event) => {
    if (stroke?.id !== event.pointerId) return;
    const { end, dragged } = stroke;
    stroke = null;
    end(dragged);
  });
}

/** The point of a convex outline's inside that is nearest to this one. */
export function nearestWithin(outline, point) {
  const sides = outline.map((start, index) => [start, minus(outline[(index + 1) % outline.length], start)]);
  const turns = sides.map(([start, [x, y]]) => x * (point[1] - start[1]) - y * (point[0] - start[0]));
  if (turns.every((turn) => turn >= 0) || turns.every((turn) => turn <= 0)) return point;
  const feet = sides.map(([start, [x, y]]) => {
    const share = (x * (point[0] - start[0]) + y * (point[1] - start[1])) / (x * x + y * y || 1);
    return plus(start, [x, y], clamp(share, 0, 1));
  });
  return nearest(feet, (foot) => distance(foot, point));
}

export const nearest = (items, measure) => items.reduce((best, item) => (measure(item) < measure(best) ? item : best));
