// The replay of one shot: its flight over the fold, a dive onto the mark, the measurement, and then the call.

import { boxOf, clamp, distance, hatch, html, pathOf, replace, svg } from "./dom.js";

// When each part begins and ends, in milliseconds.
const FLIGHT = [150, 1050];
const DIVE = [950, 2050];
const LEAN = [2250, 2950];
const MEASURED_AT = 1950;
const CLOSE_MM = 0.6; // for a narrower margin than this, the camera leans in further and the call waits
const LEANED = 0.62; // of the enlarged view's width
const UNITS = 360; // the stage's width in the units of its lines and of its ruler
const TICKS_MM = [1, 2, 5, 10, 20, 50];

let made = 0; // two stages may be on the page at once, and each needs ids of its own

const ease = (share) => share * share * (3 - 2 * share);
const during = ([start, end], time) => clamp((time - start) / (end - start), 0, 1);
const between = (from, to, share) => from.map((value, axis) => value + (to[axis] - value) * share);
const viewOf = ([x, y, width, height], room = 1) => ({
  centre: [x + width / 2, y + height / 2],
  span: room * Math.max(width, height),
});

/** A view part of the way to another. The span shrinks by equal ratios, which looks like a steady approach. */
function towards(from, to, share) {
  const span = from.span * (to.span / from.span) ** share;
  const way = Math.abs(from.span - to.span) > 1e-6 ? (from.span - span) / (from.span - to.span) : share;
  return { centre: between(from.centre, to.centre, way), span };
}

/**
 * `shot` has `evidence`, `call`, `contested` and `margin`. With a `sheet` ({url, size, colour}) and a mark, it flies.
 * Gives the element, `play`, and `finish`, which goes straight to the call.
 */
export function stage(shot, patchUrl, sheet) {
  const { box, edge, inside, gauge, seen } = shot.evidence;
  const flies = Boolean(sheet && shot.mark);
  const near = viewOf(box);
  const wide = flies ? viewOf(boxOf([shot.dot, shot.mark])) : near;
  if (flies) wide.span = Math.max(1.3 * wide.span + 20, near.span);
  const close = gauge && distance(...gauge) < CLOSE_MM;
  const leaned = close
    ? { centre: between(gauge[0], viewOf(boxOf(edge)).centre, 0.4), span: LEANED * near.span }
    : near;
  const calledAt = close ? LEAN[1] : MEASURED_AT + 450;

  const patch = svg("image", { href: patchUrl, x: box[0], y: box[1], width: box[2], height: box[3] });
  const trail = flies && svg("path", { class: "trail", d: `M${shot.dot}Q${arcTop(shot)} ${shot.mark}`, pathLength: 1 });
  const ball = flies && svg("circle", { class: "ball" });
  const [mark, region] = [pathOf([edge]), pathOf(inside)];
  const [hatchId, clipId] = [`inside-${++made}`, `within-${made}`];
  const scene = svg(
    "svg",
    {
      role: "img",
      "aria-label": `${shot.mark === null ? "The dot" : "The mark against the outline"}, enlarged`,
      "--pen": sheet?.colour,
      "--hatching": `url(#${hatchId})`,
    },
    svg("defs", {}, hatch(hatchId, near.span / 26), svg("clipPath", { id: clipId }, svg("path", { d: region }))),
    flies &&
      svg("image", { href: sheet.url, width: sheet.size[0], height: sheet.size[1], preserveAspectRatio: "none" }),
    patch,
    trail,
    ball,
    svg(
      "g",
      { class: "measurement" },
      ["wash", "hatched", "halo", "boundary"].map((part) => svg("path", { class: part, d: region })),
      close && svg("path", { class: "overlap", d: mark, "clip-path": `url(#${clipId})` }),
      svg("path", { class: "halo", d: mark }),
      svg("path", { class: seen ? "edge" : "edge unseen", d: mark, pathLength: 1 }),
      gauge && svg("path", { class: "span", d: `M${gauge.join("L")}` }),
      gauge && svg("path", { class: "gauge", d: arrows(gauge, leaned.span / 24) }),
    ),
  );
  const ruler = svg("svg", {
    class: "ruler",
    viewBox: `0 0 ${UNITS} 34`,
    role: "img",
    "aria-label": "Scale in millimetres",
  });
  const isHigh = viewOf(boxOf(edge)).centre[1] < leaned.centre[1];
  const call = html(
    "p",
    { class: `call ${shot.call}${shot.contested ? " contested" : ""}${isHigh ? " low" : ""}` },
    html("strong", {}, shot.call + (shot.contested ? " ?" : "")),
    html("span", {}, shot.overruled ? "called by the players" : shot.margin),
  );
  const element = html("div", { class: "stage", onclick: finish }, scene, ruler, call);

  let request;
  function draw(time) {
    const dive = ease(during(DIVE, time));
    const { centre, span } =
      time < LEAN[0] ? towards(wide, near, dive) : towards(near, leaned, ease(during(LEAN, time)));
    scene.setAttribute("viewBox", [centre[0] - span / 2, centre[1] - span / 2, span, span].join(" "));
    scene.style.setProperty("--u", span / UNITS);
    patch.style.opacity = flies ? clamp(2 * dive - 0.8, 0, 1) : 1;
    replace(ruler, rulerFor(span));
    if (flies) {
      const flown = during(FLIGHT, time);
      const { x, y } = trail.getPointAtLength(flown * trail.getTotalLength());
      const radius = (span / UNITS) * (4 + 6 * Math.sin(Math.PI * flown));
      for (const [name, value] of Object.entries({ cx: x, cy: y, r: radius })) ball.setAttribute(name, value);
      trail.style.strokeDashoffset = 1 - flown;
      trail.style.opacity = ball.style.opacity = Math.max(0, 1 - 3 * dive);
    }
    element.classList.toggle("measured", time >= MEASURED_AT);
    element.classList.toggle("called", time >= calledAt);
  }

  function finish() {
    cancelAnimationFrame(request);
    draw(LEAN[1]);
  }

  function play() {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return finish();
    cancelAnimationFrame(request);
    const skipped = flies ? 0 : MEASURED_AT - 300;
    const start = performance.now() - skipped;
    const frame = () => {
      const time = performance.now() - start;
      draw(time);
      if (time < LEAN[1] && element.isConnected) request = requestAnimationFrame(frame);
    };
    draw(skipped);
    request = requestAnimationFrame(frame);
  }
  return { element, play, finish };
}

/** The control point of the flight, off to one side as if the ink were thrown. */
function arcTop({ dot, mark }) {
  const [x, y] = between(dot, mark, 0.5);
  const [dx, dy] = [mark[0] - dot[0], mark[1] - dot[1]];
  const lift = dx > 0 ? 0.3 : -0.3;
  return [x + dy * lift, y - dx * lift];
}

/** Two arrows with the margin between their tips. They stand outside it, so that a hair's breadth stays in view. */
function arrows([from, to], size) {
  const arrow = (tip, other) => {
    const [dx, dy] = [0, 1].map((axis) => ((tip[axis] - other[axis]) / (distance(tip, other) || 1)) * size);
    const outline = [
      [0, 0],
      [1, 0.5],
      [1, 0.14],
      [2.3, 0.14],
      [2.3, -0.14],
      [1, -0.14],
      [1, -0.5],
    ];
    return outline.map(([back, side]) => [tip[0] + back * dx - side * dy, tip[1] + back * dy + side * dx]);
  };
  return pathOf([arrow(from, to), arrow(to, from)]);
}

function rulerFor(span) {
  const step = TICKS_MM.find((mm) => span / mm <= 9) ?? TICKS_MM.at(-1);
  const gap = (step * UNITS) / span;
  const parts = gap > 60 ? 10 : 5;
  let ticks = "";
  const numbers = [];
  for (let index = 0, x = 14; x < UNITS - 10; index += 1, x += gap / parts) {
    const whole = index % parts === 0;
    ticks += `M${x} 34v${whole ? -12 : index % 5 === 0 ? -8 : -5}`;
    if (whole && x < UNITS - 24)
      numbers.push(svg("text", { x, y: 16 }, `${(index / parts) * step}${index === parts ? " mm" : ""}`));
  }
  return [svg("path", { d: ticks }), numbers];
}
