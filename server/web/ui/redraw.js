// Call `redraw` after changing any state. Calls made together are batched into one render.

let draw = () => {};
let isScheduled = false;

/** @param {() => void} renderer */
export function setRenderer(renderer) {
  draw = renderer;
}

export function redraw() {
  if (isScheduled) return;
  isScheduled = true;
  // Use `setTimeout`, because a hidden tab gets no animation frames but must still update its title.
  setTimeout(() => {
    isScheduled = false;
    draw();
  });
}

/**
 * Calls `action` every `ms` while the tab is visible, until `signal` is aborted.
 * @param {number} ms
 * @param {AbortSignal} signal
 * @param {() => unknown} action
 */
export function every(ms, signal, action) {
  const tick = () => document.hidden || action();
  const timer = setInterval(tick, ms);
  document.addEventListener("visibilitychange", tick, { signal });
  signal.addEventListener("abort", () => clearInterval(timer));
}
