// Building elements. Text always goes in as text, so a name can never become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  replace(element, children);
  return element;
}

/** An HTML element. Attributes named `on…` are listeners, and those named `--…` are style variables. */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replace an element's children, leaving out any that are false or null. */
export function replace(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean).map(isolated));
}

// A name that runs from right to left would draw the next name or number into itself. A left-to-right mark ends it.
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufefc](?=[:,.] )/gu;
const isolated = (child) => (typeof child === "string" ? child.replace(RIGHT_TO_LEFT, "$&\u200e") : child);

/** Go to another screen, in place of this one. Resolves when it is shown. */
export function goTo(hash) {
  history.replaceState(null, "", hash);
  const shown = new Promise((resolve) => addEventListener("shown", resolve, { once: true }));
  dispatchEvent(new Event("hashchange"));
  return shown;
}

export const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Redraw a part of the page, and put the focus back on the control with the same `data-key`. */
export function keepingFocus(root, redraw, fallback) {
  const had = root.contains(document.activeElement) && document.activeElement;
  redraw();
  if (!had || had.isConnected) return;
  const same = [...root.querySelectorAll("[data-key]")].find((each) => each.dataset.key === had.dataset.key);
  (same ?? fallback())?.focus({ preventScroll: true });
}

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, "data-key": typeof label === "string" && label, ...attributes }, label);

/** A file input that looks like a button. With `capture` it opens the camera, which Android otherwise does not offer. */
export function photoButton(label, onPhoto, { capture, isRound, ...attributes } = {}) {
  const onchange = ({ target }) => {
    const [file] = target.files;
    target.value = "";
    if (file) onPhoto(file);
  };
  const own = { accept: capture ? "image/*" : "image/*,.heic,.heif", capture: capture && "environment" };
  const input = html("input", { type: "file", ...own, onchange, "data-key": label, "aria-label": isRound && label });
  return html("label", { class: "button", ...attributes }, icon(capture ? "camera" : "picture"), !isRound && label, input);
}

/** One that takes a photo and, on a phone, a small one beside it that chooses one. */
export const photoButtons = (label, onPhoto, attributes = {}) => [
  photoButton(label, onPhoto, { capture: true, ...attributes }),
  photoButton("Choose from your photos", onPhoto, { isRound: true, class: "button with-touch" }),
];

export function toggle(label, checked, onChange) {
  const onchange = ({ target }) => onChange(target.checked);
  return html(
    "label",
    { class: "toggle" },
    html("input", { type: "checkbox", role: "switch", checked, onchange }),
    label,
  );
}

const ICONS = {
  camera:
    "M3 8.5A1.5 1.5 0 0 1 4.5 7H7l2-2.5h6L17 7h2.5A1.5 1.5 0 0 1 21 8.5V18a1.5 1.5 0 0 1-1.5 1.5h-15A1.5 1.5 0 0 1 3 18zM12 9.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7z",
  picture: "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 5M15.5 9h.01",
  close: "M6 6l12 12M18 6 6 18",
  back: "m15 5-7 7 7 7",
  forward: "m9 5 7 7-7 7",
  redo: "m16 5 4 4-4 4M20 9H10a5 5 0 0 0 0 10h4",
  undo: "M8 5 4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
  play: "M8 5v14l11-7z",
  pause: "M9 5v14M15 5v14",
  plus: "M5 12h14M12 5v14",
  minus: "M5 12h14",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

export const iconButton = (name, label, onclick) =>
  button(icon(name), onclick, { class: "round", "aria-label": label, title: label, "data-key": label });

/** The path data of closed outlines. */
export const pathOf = (rings) =>
  rings
    .filter((ring) => ring.length)
    .map((ring) => `M${ring.join("L")}Z`)
    .join("");

/** A group at a point of a zoomable picture, whose contents keep their size on the screen. */
export const pin = ([x, y], attributes, ...children) =>
  svg("g", { transform: `translate(${x} ${y})`, ...attributes }, svg("g", { class: "unzoomed" }, children));

/** Slanted lines `gap` apart, to fill with as `url(#id)`. */
export const hatch = (id, gap, attributes = {}) =>
  svg(
    "pattern",
    { id, width: gap, height: gap, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)", ...attributes },
    svg("rect", { width: gap / 8, height: gap }),
  );

/** The box round some points, as [x, y, width, height]. */
export function boxOf(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return [x, y, Math.max(...xs) - x, Math.max(...ys) - y];
}

export const distance = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);
export const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
