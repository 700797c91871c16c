// Keeping the screen on. A browser lets go of the lock whenever the page is hidden.

export function stayAwake(signal) {
  let lock;
  async function take() {
    if (document.hidden || (lock && !lock.released)) return;
    lock = await navigator.wakeLock?.request("screen").catch(() => null); // a flat battery refuses
    if (signal.aborted) lock?.release();
  }
  document.addEventListener("visibilitychange", take, { signal });
  document.addEventListener("click", take, { signal }); // Safari may want a tap first
  signal.addEventListener("abort", () => lock?.release());
  take();
}
