// One turn's aiming: a dot is put down, moved about, and committed.

import { boxOf, button, distance, replace } from "../dom.js";
import { playerOf, wetDot } from "./paper.js";
import { followPointer, minus, nearestWithin, plus, stepOf } from "./pointer.js";

const FINE = 0.5; // a dragged dot moves this share of the finger's way, and so is never hidden under it
const FORGIVEN_MM = 5; // a tap this near the half is meant for its edge

/** Resolves to the move. `dot` is one that was committed, but that the server did not get. */
export function aim(view, { canvas, overlay, buttons, hint }, signal, dot = null) {
  const { playable } = playerOf(view, view.turn);
  return new Promise((resolve) => {
    const commit = () => dot && resolve({ kind: "fire", dot });
    const fire = button("Fold and press", commit, { class: "primary large", disabled: true });
    function put(point) {
      dot = nearestWithin(playable, point);
      replace(overlay, wetDot(view, view.turn, dot));
      fire.disabled = false;
      hint("Tap again or drag to move the dot.");
    }

    function onDown(start, isFinger) {
      const was = isFinger && dot;
      const isOwn = distance(start, nearestWithin(playable, start)) < FORGIVEN_MM;
      if (isOwn && !was) put(start);
      return {
        drag: (point) => (was ? put(plus(was, minus(point, start), FINE)) : isOwn && put(point)),
        end: (dragged) => dragged || (isOwn ? put(start) : hint("The dot goes on your own half, which is tinted.")),
      };
    }

    function onKey(event) {
      const step = stepOf(event);
      const [x, y, width, height] = boxOf(playable);
      if (step) put(dot ? plus(dot, step) : [x + width / 2, y + height / 2]);
      else if (event.key === "Enter") commit();
    }

    followPointer(canvas, onDown, signal);
    canvas.addEventListener("keydown", onKey, { signal });
    replace(buttons, fire);
    hint("Tap your half to put a dot.");
    if (dot) put(dot);
  });
}
