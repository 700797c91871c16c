// Pointing at things in the photo: the corners, the fold, a lost dot or shape, or the mark in question.

import { pictureUrl } from "./api.js";
import { openDialog } from "./dialog.js";
import { boxOf, button, clamp, distance, html, pathOf, pin, svg } from "./dom.js";
import { sign } from "./signs.js";
import { ARROWS, Viewport } from "./viewport.js";

const LOUPE = 1 / 14; // of the photo's longer side
const BORDER = 0.05; // of that side, round the photo, so that a handle at its edge can be held
const KEY_PX = { plain: 2, shift: 20 };

const TASKS = {
  corners: {
    title: "Place the corners",
    advice: "Drag each handle to a corner of the sheet.",
    handle: "Corner",
    start: (page, at) => page.corners_px ?? [at(0.12, 0.12), at(0.88, 0.12), at(0.88, 0.88), at(0.12, 0.88)],
    confirm: "Use these corners",
  },
  fold: {
    title: "Place the fold",
    advice: "Drag both handles onto the fold, far apart.",
    handle: "End of the fold",
    start: (page, at) => page.fold_px ?? [at(0.12, 0.5), at(0.88, 0.5)],
    confirm: "Use this fold",
  },
  "add-shot": {
    title: "Add a lost shot",
    advice: "Tap the dot that the player inked, not its mark. Dots that were found are boxed.",
    handle: "The dot",
    start: (page, at) => [at(0.5, 0.5)],
    confirm: "Add this shot",
  },
  "add-shape": {
    title: "Add a lost shape",
    advice: "Tap in the shape, or on its ink. Shapes that were found are outlined.",
    handle: "The shape",
    start: (page, at) => [at(0.5, 0.5)],
    confirm: "Add this shape",
  },
  spot: {
    title: "Is this one in?",
    advice: "Tap the mark in question. Its whole shape must be in the photo.",
    handle: "The mark",
    start: (page, at) => [at(0.5, 0.5)],
    confirm: "Rule on this mark",
  },
};

export function openPointing(session, kind) {
  const { game } = session;
  const task = TASKS[kind];
  const [width, height] = game.photo.size_px;
  const longer = Math.max(width, height);
  const points = task.start(game.page, (x, y) => [x * width, y * height]).map((point) => [...point]);
  const [left, top, across, down] = boxOf([[0, 0], [width, height], ...points]);
  const border = BORDER * longer;
  const room = [left - border, top - border, across + 2 * border, down + 2 * border];

  const photo = () =>
    svg("image", { href: pictureUrl(game, "photo.jpg"), x: -0.5, y: -0.5, width, height, preserveAspectRatio: "none" });
  const line = svg("path", { class: "guide" });
  const lens = svg("svg", {}, photo());
  const loupe = html("div", { class: "loupe", "aria-hidden": "true" }, lens);
  const viewport = new Viewport("The photo.", (point) => {
    const gaps = points.map((each) => distance(each, point));
    place(gaps.indexOf(Math.min(...gaps)), point);
  });
  const send = async () => (await session.correct({ kind, points_px: points })) && dialog.close();
  const confirm = button(task.confirm, send, { class: "primary" });
  const handles = points.map((point, index) => {
    const name = `${task.handle}${points.length > 1 ? ` ${index + 1}` : ""}. The arrow keys move it, and faster with Shift.`;
    const drawing = [svg("circle", { class: "grip", r: 24 }), svg("path", { d: "M-11 0h7M4 0h7M0-11v7M0 4v7" })];
    const handle = pin(point, { class: "handle", tabindex: "0", role: "application", "aria-label": name }, drawing);
    makeMovable(
      handle,
      viewport,
      () => points[index],
      (to) => place(index, to),
    );
    return handle;
  });

  function place(index, point) {
    const [x, y] = (points[index] = point.map((value, axis) => clamp(value, room[axis], room[axis] + room[axis + 2])));
    const span = LOUPE * longer;
    confirm.disabled = points.length === 1 && x === width / 2 && y === height / 2;
    handles[index].setAttribute("transform", `translate(${x} ${y})`);
    line.setAttribute("d", `M${points.join("L")}Z`);
    lens.setAttribute("viewBox", [x - span / 2, y - span / 2, span, span].join(" "));
  }

  const found = kind === "add-shot" ? [...game.verdict.shots, ...game.pending] : [];
  const outlines = kind === "add-shape" ? game.verdict.shapes.map((shape) => shape.outline_px) : [];
  viewport.canvas.append(photo(), svg("path", { class: "guide", d: pathOf(outlines) }));
  viewport.canvas.append(line, ...found.map((shot) => pin(shot.dot_px, {}, sign("dot"))), ...handles);
  const content = [
    html("div", { class: "advice" }, html("p", {}, task.advice), loupe),
    viewport.element,
    html("div", { class: "sheet-tools" }, viewport.buttons, confirm),
  ];
  const dialog = openDialog(task.title, content, { kind: "pointing" });
  viewport.fit(room);
  place(0, points[0]);
}

/** A handle keeps its distance from the finger that drags it, so that it does not jump when it is touched. */
function makeMovable(handle, viewport, where, moveTo) {
  let grip = null;
  const under = (event) => viewport.pointAt([event.clientX, event.clientY]);
  handle.addEventListener("pointerdown", (event) => {
    event.stopPropagation();
    handle.setPointerCapture(event.pointerId);
    grip = under(event).map((value, axis) => where()[axis] - value);
    moveTo(where());
  });
  handle.addEventListener(
    "pointermove",
    (event) => grip && moveTo(under(event).map((value, axis) => value + grip[axis])),
  );
  handle.addEventListener("lostpointercapture", () => (grip = null));
  handle.addEventListener("click", (event) => event.stopPropagation());
  handle.addEventListener("focus", () => moveTo(where()));
  handle.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    const step = KEY_PX[event.shiftKey ? "shift" : "plain"] * viewport.unit;
    moveTo(where().map((value, axis) => value + ARROWS[event.key][axis] * step));
  });
}
