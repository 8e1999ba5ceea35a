// Whatever changes some state calls `redraw`. Changes that come together are drawn once.

let draw = () => {};
let isDue = false;

/** @param {() => void} drawing */
export function drawWith(drawing) {
  draw = drawing;
}

export function redraw() {
  if (isDue) return;
  isDue = true;
  // A hidden tab gets no animation frames, and its title must still say whose turn it is.
  setTimeout(() => {
    isDue = false;
    draw();
  });
}

/**
 * Calls `act` at intervals while the page is in view, until `signal` ends it.
 * @param {number} ms
 * @param {AbortSignal} signal
 * @param {() => unknown} act
 */
export function every(ms, signal, act) {
  const tick = () => document.hidden || act();
  const timer = setInterval(tick, ms);
  document.addEventListener("visibilitychange", tick, { signal });
  signal.addEventListener("abort", () => clearInterval(timer));
}
