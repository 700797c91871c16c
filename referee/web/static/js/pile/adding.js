// Sending many files to a pile, two at a time, while the rest of the screen stays in use.

import { about, upload } from "../api.js";
import { button, html, icon, replace } from "../dom.js";

const AT_ONCE = 2; // as many as the server reads at once
const REFRESH_MS = 2500; // for the pages of a PDF, which arrive one by one
const PAGES_MS = 3_600_000; // for the longest file, on a slow machine
const SYSTEM_FILE = /^(\.|~\$|thumbs\.db$|desktop\.ini$)/i;

/** A file input for many files, that looks like a button. */
export function filesButton(label, onFiles, attributes = {}) {
  const onchange = ({ target }) => {
    const files = [...target.files];
    target.value = "";
    if (files.length) onFiles(files);
  };
  const accept = "image/*,.heic,.heif,.tif,.tiff,.pdf,application/pdf";
  const input = html("input", { type: "file", multiple: true, accept, onchange });
  return html("label", { class: "button", ...attributes }, icon("plus"), label, input);
}

const adders = new Map(); // by pile, so that sending goes on while one of its games is looked at

/** The card that shows a pile's progress and what was not sent, and `add`, which takes files. */
export function adderFor(store) {
  if (!adders.has(store.pile.id)) adders.set(store.pile.id, makeAdder(store.path));
  return Object.assign(adders.get(store.pile.id), { store });
}

function makeAdder(pilePath) {
  const words = html("p", { role: "status" });
  const bar = html("progress", { "aria-label": "Progress" });
  const running = html("div", { class: "pile-progress" }, words, button("Stop", halt, { class: "quiet" }), bar);
  const troubles = html("div", { class: "pile-troubles", role: "alert" });
  const element = html("section", { class: "card", hidden: true, "aria-label": "Adding" }, running, troubles);
  const adder = { element, add, halt };
  const stops = new Set();
  let [queue, unsent, done, total, timer] = [[], [], 0, 0, null];
  let remarks = [];
  const holdPage = (event) => event.preventDefault();

  function draw() {
    const busy = done < total;
    [running.hidden, element.hidden] = [!busy, !busy && !unsent.length && !remarks.length];
    words.textContent = busy ? `Read ${done} of ${total} ${total === 1 ? "file" : "files"}` : "";
    Object.assign(bar, { max: total || 1, value: done });
    (busy ? addEventListener : removeEventListener)("beforeunload", holdPage);
    clearInterval(timer);
    if (busy) timer = setInterval(() => adder.store.waiting || adder.store.refresh(), REFRESH_MS);
    else done = total = 0;
  }

  function drawTroubles() {
    const again = () => add(unsent.splice(0).map(({ file }) => file));
    const note = ({ file, message }) => html("li", {}, html("strong", {}, file.name), `: ${message}`);
    const parts = [html("h2", {}, "Not added"), html("ul", { class: "notes" }, unsent.map(note))];
    const known = [html("h2", {}, "Added before"), html("ul", { class: "notes" }, remarks.map(note))];
    replace(troubles, unsent.length > 0 && [parts, button("Try again", again)], remarks.length > 0 && known);
  }

  async function send(file, stop) {
    try {
      if (file.size > about.most_photo_bytes) throw new Error(about.page.too_large);
      const path = `${pilePath}/sheets?${new URLSearchParams({ source: file.name })}`;
      const { remark } = await upload(path, file, { onProgress() {}, signal: stop.signal, patience: PAGES_MS });
      if (remark) remarks.push({ file, message: remark });
    } catch (error) {
      if (error.name !== "AbortError") unsent.push({ file, message: error.message });
    }
    drawTroubles();
    stops.delete(stop);
    next();
    await adder.store.refresh();
    done += 1;
    draw();
  }

  function next() {
    while (queue.length && stops.size < AT_ONCE) {
      const stop = new AbortController();
      stops.add(stop);
      send(queue.shift(), stop);
    }
  }

  function add(files) {
    const wanted = files.filter((file) => !SYSTEM_FILE.test(file.name));
    if (!total) remarks = [];
    queue.push(...wanted);
    total += wanted.length;
    drawTroubles();
    draw();
    next();
  }

  function halt() {
    total -= queue.splice(0).length;
    for (const stop of stops) stop.abort();
  }
  return adder;
}
