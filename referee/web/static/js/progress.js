// What people see while a photo is sent and read.

import { about } from "./api.js";
import { clearMessages, openDialog } from "./dialog.js";
import { html } from "./dom.js";

const READING = "Reading the sheet…";

/** Wait for `work`, which is given what an upload needs to report its progress and to be stopped. */
export async function withProgress(work, file) {
  if (file?.size > about.most_photo_bytes) throw Object.assign(new Error(about.page.too_large), { code: "too-large" });
  clearMessages();
  const source = file && URL.createObjectURL(file);
  const preview =
    file && html("div", { class: "scan" }, html("img", { src: source, alt: "", onerror: () => preview.remove() }));
  const words = html("p", { role: "status" }, file ? "Sending the photo…" : READING);
  const bar = html("progress", { "aria-label": "Progress", value: file && "0" });
  const stop = new AbortController();
  // Once all is sent the server will act on it, so its answer must still be taken.
  const onClose = () => bar.hasAttribute("value") && stop.abort();
  const options = { kind: "busy", onClose };
  const dialog = openDialog("One moment", [preview, words, bar], options);
  const onProgress = (share) => {
    if (share < 1) return (bar.value = share);
    bar.removeAttribute("value");
    words.textContent = READING;
  };
  try {
    return await work({ onProgress, signal: stop.signal });
  } finally {
    dialog.close();
    if (source) URL.revokeObjectURL(source);
  }
}
