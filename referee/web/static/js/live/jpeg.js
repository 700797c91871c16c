// A video's newest frame as a JPEG. Where it can, a worker encodes it, so that replays stay smooth.

const QUALITY = 0.88; // a faint mark survives this

/** If the worker fails, `onFailure` is told, and the page does the work. */
export function jpegMaker(signal, onFailure) {
  let worker = window.OffscreenCanvas && new Worker(new URL("jpeg-worker.js", import.meta.url));
  signal.addEventListener("abort", () => worker?.terminate());
  let answer = () => null;
  worker?.addEventListener("message", ({ data }) => (data ? answer(data) : giveUp()));
  for (const kind of ["error", "messageerror"]) worker?.addEventListener(kind, giveUp);
  function giveUp() {
    worker?.terminate();
    if (worker) onFailure();
    worker = null;
    answer(null);
  }
  const canvas = document.createElement("canvas");

  return async (video, longestPx) => {
    const scale = Math.min(1, longestPx / Math.max(video.videoWidth, video.videoHeight));
    const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.floor(side * scale));
    if (!worker) {
      Object.assign(canvas, { width, height }).getContext("2d").drawImage(video, 0, 0, width, height);
      return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", QUALITY));
    }
    const frame = await createImageBitmap(video);
    return new Promise((resolve) => {
      if (!worker) return resolve(null);
      answer = resolve;
      worker.postMessage({ frame, width, height, quality: QUALITY }, [frame]);
    });
  };
}
