// A picture that can be pinched, panned and tapped, by touch, mouse, wheel or keyboard.

import { clamp, distance, html, iconButton, svg } from "./dom.js";

const MOST_ZOOM = 12;
const STEP = 1.6; // of one press of a zoom button
const TAP_PX = 8; // a finger that moves further than this is panning
const KEY_PX = 48;
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Draw into `canvas`, in the units of the box given to `fit`. Its `--u` is the length of one screen pixel. */
export class Viewport {
  #box = [0, 0, 1, 1];
  #centre = [0, 0];
  #zoom = 1;
  #pointers = new Map();
  #travel = 0;

  constructor(label, onTap) {
    this.canvas = svg("svg", {
      tabindex: "0",
      role: "group",
      "aria-label": `${label} Plus and minus zoom, and the arrow keys pan.`,
    });
    this.element = html("div", { class: "viewport" }, this.canvas);
    this.buttons = html(
      "div",
      { class: "zoom" },
      iconButton("minus", "Zoom out", () => this.#zoomBy(1 / STEP)),
      iconButton("plus", "Zoom in", () => this.#zoomBy(STEP)),
    );
    this.#listen(onTap);
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  fit(box) {
    [this.#box, this.#zoom] = [box, 1];
    this.element.style.setProperty("--shape", box[2] / box[3]);
    this.#draw();
  }

  /** Zoom in on a box, until it nearly fills the view. */
  closeOn([x, y, width, height]) {
    this.#zoom = clamp(Math.min(this.#box[2] / width, this.#box[3] / height), 1, MOST_ZOOM);
    this.#centre = [x + width / 2, y + height / 2];
    this.#draw();
  }

  get unit() {
    const { width, height } = this.element.getBoundingClientRect();
    return Math.max(this.#box[2] / (width || 1), this.#box[3] / (height || 1)) / this.#zoom;
  }

  pointAt([x, y]) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return [x - left - width / 2, y - top - height / 2].map((offset, axis) => this.#centre[axis] + offset * this.unit);
  }

  #draw() {
    const { width, height } = this.element.getBoundingClientRect();
    const unit = this.unit;
    const span = [width * unit, height * unit];
    this.#centre = this.#centre.map((place, axis) => {
      const middle = this.#box[axis] + this.#box[axis + 2] / 2;
      const room = Math.max(0, (this.#box[axis + 2] - span[axis]) / 2);
      return clamp(place, middle - room, middle + room);
    });
    this.canvas.setAttribute(
      "viewBox",
      [...this.#centre.map((place, axis) => place - span[axis] / 2), ...span].join(" "),
    );
    this.canvas.style.setProperty("--u", unit);
    this.element.classList.toggle("zoomed", this.#zoom > 1);
    this.element.classList.toggle("roomy", unit < 0.52); // in millimetres: enough for every label
  }

  #panBy(offset) {
    this.#centre = this.#centre.map((place, axis) => place + offset[axis] * this.unit);
    this.#draw();
  }

  #zoomBy(factor, about) {
    const fixed = about ? this.pointAt(about) : this.#centre;
    const zoom = clamp(this.#zoom * factor, 1, MOST_ZOOM);
    this.#centre = this.#centre.map((place, axis) => fixed[axis] + ((place - fixed[axis]) * this.#zoom) / zoom);
    this.#zoom = zoom;
    this.#draw();
  }

  #listen(onTap) {
    const on = (type, listener) => this.canvas.addEventListener(type, listener, { passive: false });
    const place = (event) => [event.clientX, event.clientY];
    on("pointerdown", (event) => {
      this.#travel = this.#pointers.size ? Infinity : 0;
      this.#pointers.set(event.pointerId, place(event));
      this.canvas.setPointerCapture(event.pointerId);
    });
    on("pointermove", (event) => this.#pointers.has(event.pointerId) && this.#move(event.pointerId, place(event)));
    for (const end of ["pointerup", "pointercancel"]) on(end, (event) => this.#pointers.delete(event.pointerId));
    on("click", (event) => this.#travel < TAP_PX && onTap(this.pointAt(place(event))));
    // One finger on the whole picture scrolls the page. Two must not.
    on("touchmove", (event) => event.touches.length > 1 && event.cancelable && event.preventDefault());
    on("wheel", (event) => {
      if (!event.ctrlKey && this.#zoom === 1) return;
      event.preventDefault();
      this.#zoomBy(Math.exp(clamp(-event.deltaY / (event.ctrlKey ? 100 : 400), -0.4, 0.4)), place(event));
    });
    on("keydown", (event) => {
      const factor = { "+": STEP, "=": STEP, "-": 1 / STEP }[event.key];
      if (event.ctrlKey || event.metaKey || !(factor || (ARROWS[event.key] && this.#zoom > 1))) return;
      event.preventDefault();
      if (factor) this.#zoomBy(factor);
      else this.#panBy(ARROWS[event.key].map((way) => way * KEY_PX));
    });
  }

  #move(id, to) {
    const from = this.#pointers.get(id);
    const other = [...this.#pointers].find(([key]) => key !== id)?.[1];
    this.#pointers.set(id, to);
    this.#travel += distance(from, to);
    if (other) this.#zoomBy(distance(to, other) / (distance(from, other) || 1), other);
    else this.#panBy([from[0] - to[0], from[1] - to[1]]);
  }
}
