// Keeping the screen on. A browser lets go of the lock whenever the page is hidden.

// A page on plain HTTP, as a shared scoreboard is, has no lock. A video that plays has the same effect.
function playVideo(signal) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 16, height: 16 });
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, className: "awake" });
  video.setAttribute("aria-hidden", "true");
  video.srcObject = canvas.captureStream();
  document.body.append(video);
  const timer = setInterval(() => {
    canvas.getContext("2d").fillRect(0, 0, 16, 16);
    video.play().catch(() => null);
  }, 1000);
  signal.addEventListener("abort", () => (clearInterval(timer), video.remove()));
}

export function stayAwake(signal) {
  if (!navigator.wakeLock) return playVideo(signal);
  let lock;
  async function take() {
    if (document.hidden || (lock && !lock.released)) return;
    lock = await navigator.wakeLock.request("screen").catch(() => null); // a flat battery refuses
    if (signal.aborted) lock?.release();
  }
  document.addEventListener("visibilitychange", take, { signal });
  document.addEventListener("click", take, { signal }); // Safari may want a tap first
  signal.addEventListener("abort", () => lock?.release());
  take();
}
