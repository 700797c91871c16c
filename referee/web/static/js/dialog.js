// Dialogs, and the messages that must show above them.

import { button, html, iconButton } from "./dom.js";

const NOTICE_MS = 5000;

/** Show a modal dialog, which is a bottom sheet on a phone. It leaves the page when it closes. */
export function openDialog(title, content, { kind = "", onClose } = {}) {
  const opener = document.activeElement?.dataset.key;
  const heading = html("h2", { tabindex: "-1", autofocus: true }, title);
  const close = iconButton("close", "Close", () => dialog.close());
  const body = html("div", { class: "body", tabindex: "-1" }, content);
  const dialog = html(
    "dialog",
    { class: kind, "aria-label": title },
    html("div", { class: "head" }, heading, close),
    body,
  );
  dialog.addEventListener("close", () => {
    dialog.remove();
    onClose?.();
    // What opened it may have been drawn anew meanwhile.
    if (document.activeElement !== document.body) return;
    const again = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === opener);
    (again ?? document.querySelector("h1"))?.focus({ preventScroll: true });
  });
  let isOutside; // a drag that began within it may end outside
  dialog.addEventListener("pointerdown", ({ target }) => (isOutside = target === dialog && kind !== "busy"));
  dialog.addEventListener("click", ({ target }) => isOutside && target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** Ask before something that would be a shock. */
export function confirmThen(title, text, label, action) {
  const agree = button(label, () => (dialog.close(), action()), { class: "danger" });
  const choices = html(
    "div",
    { class: "row" },
    button("Keep it", () => dialog.close()),
    agree,
  );
  const dialog = openDialog(title, [html("p", {}, text), choices]);
}

export function clearMessages() {
  for (const message of document.querySelectorAll(".toast")) message.remove();
}

function show(text, role, control) {
  clearMessages();
  const words = html("p", { role });
  const toast = html(
    "div",
    { class: `toast ${role}` },
    words,
    control,
    iconButton("close", "Dismiss", () => toast.remove()),
  );
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.querySelector("main")).append(toast);
  // Screen readers speak a change to a region, and not one that arrives filled.
  requestAnimationFrame(() => words.append(text));
  return toast;
}

/** Say what went wrong. It stays until it is dismissed or something else is done. */
export function complain(error) {
  if (error.name !== "AbortError") show(error.message, "alert");
}

export function notify(text, control) {
  const toast = show(text, "status", control);
  control?.addEventListener("click", () => toast.remove());
  setTimeout(() => toast.remove(), control ? 4 * NOTICE_MS : NOTICE_MS);
}
