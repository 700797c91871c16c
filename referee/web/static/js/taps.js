// A double tap acts once. Its second tap would repeat the first, or press whatever has just taken that button's place.

const DOUBLE_MS = 400; // nobody reads a new screen and taps it sooner
const SAME_PLACE_PX = 32;
const LONG_DOUBLE_MS = 900; // systems let people set a slow double click, and then count its clicks themselves

let last = { timeStamp: -Infinity };

/** Whether this is the second tap of a double one, whose first was on a button. */
export function isSecondTap({ timeStamp, clientX, clientY, detail, pointerType, target }) {
  const isSwapped = last.control?.isConnected === false && target?.closest("button, a");
  const within = detail > 1 ? LONG_DOUBLE_MS : pointerType === "mouse" ? 0 : isSwapped ? LONG_DOUBLE_MS : DOUBLE_MS;
  return timeStamp - last.timeStamp < within && Math.hypot(clientX - last.clientX, clientY - last.clientY) < SAME_PLACE_PX;
}

function onClick(event) {
  if (!event.isTrusted) return;
  const control = event.target.closest("button, a");
  const { timeStamp, clientX, clientY, detail } = event;
  const key = control?.dataset.key;
  if ((detail && isSecondTap(event)) || (key && key === last.key && timeStamp - last.timeStamp < DOUBLE_MS)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (control && !control.matches(".round, [data-repeats]")) last = { timeStamp, clientX, clientY, key, control };
  else if (!control) last = { timeStamp: -Infinity };
}

addEventListener("click", onClick, { capture: true });

/** Makes a function that runs work unless the same is still under way, which it then only waits for. */
export function onceAtATime() {
  const underWay = new Map();
  return (what, work) => {
    const key = JSON.stringify(what);
    if (!underWay.has(key)) underWay.set(key, work().finally(() => underWay.delete(key)));
    return underWay.get(key);
  };
}
