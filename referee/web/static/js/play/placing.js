// One player's placing of their shapes. The server says which may not stay where they are.

import { complain } from "../dialog.js";
import { button, distance, replace } from "../dom.js";
import { playerOf } from "./paper.js";
import { followPointer, minus, nearest, nearestWithin, plus, stepOf } from "./pointer.js";
import { move } from "./store.js";

const REACH_MM = 24; // from a shape's middle, for a finger to take it
const ON_TOP_MM = 4; // the shape that was moved last counts as this much nearer, so it can be lifted off another
const TURN_DEG = 30;

/** Resolves to the move that ends the placing. `unsent` are the places of one that the server did not get. */
export function place(view, { canvas, buttons, hint, say }, signal, unsent = null) {
  const { playable } = playerOf(view, view.turn);
  const shapes = view.shapes.map(({ id, place }) => ({
    id,
    drawn: place,
    at: place.slice(0, 2),
    turn: place[2],
    element: canvas.querySelector(`[data-id="${id}"]`),
  }));
  const places = () => Object.fromEntries(shapes.map(({ id, at, turn }) => [id, [...at, turn]]));
  let held;
  let checked = Promise.resolve();
  let waiting = false;

  function hold(shape) {
    held = shape;
    for (const each of shapes) each.element.classList.toggle("held", each === held);
  }

  function put(at, turn = held.turn) {
    Object.assign(held, { at: nearestWithin(playable, at), turn: turn % 360 });
    const [x, y, drawnTurn] = held.drawn;
    const transform = `translate(${held.at}) rotate(${held.turn - drawnTurn}) translate(${-x} ${-y})`;
    held.element.setAttribute("transform", transform);
  }

  // One request at a time, with the places as they are when its turn comes.
  function check() {
    if (waiting) return;
    waiting = true;
    checked = checked
      .then(async () => {
        waiting = false;
        if (!signal.aborted) show(await move(view, { kind: "place", places: places() }));
      })
      .catch(complain);
  }

  function show(answer) {
    const wrong = answer.shapes.filter(({ misplaced }) => misplaced).map(({ id }) => id);
    for (const { id, element } of shapes) element.classList.toggle("misplaced", wrong.includes(id));
    ready.disabled = wrong.length > 0;
    say(answer);
  }

  function onDown(start) {
    const shape = nearest(shapes, (each) => distance(each.at, start) - (each === held) * ON_TOP_MM);
    if (distance(shape.at, start) > REACH_MM) return null;
    hold(shape);
    const grip = minus(shape.at, start);
    return { drag: (point) => put(plus(point, grip)), end: (dragged) => dragged && check() };
  }

  function onKey(event) {
    const step = stepOf(event);
    if (step) (put(plus(held.at, step)), check());
    else if (event.key === "Enter") hold(shapes[(shapes.indexOf(held) + 1) % shapes.length]);
  }

  let finish;
  // The check of the last drag may still be on its way, and disable the button after it was pressed.
  const onReady = () => checked.then(() => ready.disabled || finish({ kind: "ready", places: places() }));
  const ready = button("Ready", onReady, { class: "primary large" });
  const turn = button("Turn", () => (put(held.at, held.turn + TURN_DEG), check()), { class: "large", "data-repeats": true });
  followPointer(canvas, onDown, signal);
  canvas.addEventListener("keydown", onKey, { signal });
  replace(buttons, view.can_turn_shapes && turn, ready);
  hint("The other half stays hidden until both are ready.");
  for (const shape of unsent ? shapes : []) {
    hold(shape);
    put(unsent[shape.id].slice(0, 2), unsent[shape.id][2]);
  }
  hold(shapes[0]);
  show(unsent ? { ...view, shapes: [] } : view); // they were all lawful, or Ready could not have been pressed
  return new Promise((resolve) => (finish = resolve));
}
