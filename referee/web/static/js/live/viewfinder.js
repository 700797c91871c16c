// The camera's picture, with the sheet outlined where the referee sees it.

import { button, html, pathOf, svg } from "../dom.js";
import { redrawer } from "./board.js";
import { rest } from "./follow.js";
import { PATH } from "./session.js";

const PREVIEW_MS = 150;
const RETRY_MS = 1000;

/** With `isRemote` the picture is that of the command's camera. Otherwise `video` is for this device's. */
export function viewfinder({ isRemote, onTap, signal }) {
  const picture = isRemote
    ? html("img", { alt: "" })
    : Object.assign(html("video", { playsinline: true, "aria-hidden": "true" }), { muted: true });
  const outline = html("span");
  const element = button([picture, outline], onTap, { class: "live-camera", "aria-label": "The camera’s picture" });
  const drawOutline = redrawer(outline, ({ size_px, corners_px, advice }) =>
    corners_px && size_px
      ? svg(
          "svg",
          { viewBox: `0 0 ${size_px.join(" ")}`, class: advice ? "wanting" : "good", "aria-hidden": "true" },
          svg("path", { d: pathOf([corners_px]) }),
        )
      : [],
  );
  if (isRemote) preview(picture, signal);
  return { element, video: picture, draw: (guide) => drawOutline(guide ?? {}) };
}

async function preview(image, signal) {
  signal.addEventListener("abort", () => URL.revokeObjectURL(image.src));
  while (!signal.aborted) {
    const answer = !document.hidden && (await fetch(`${PATH}/frame.jpg`, { signal }).catch(() => null));
    const blob = answer?.ok && (await answer.blob().catch(() => null));
    if (blob) {
      const last = image.src;
      image.src = URL.createObjectURL(blob);
      await image.decode().catch(() => null);
      URL.revokeObjectURL(last);
    }
    await rest(blob ? PREVIEW_MS : RETRY_MS);
  }
}
