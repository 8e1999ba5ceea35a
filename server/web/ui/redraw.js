// Call `redraw` after changing any state. Calls made together are batched into one render.

let renderPage = () => {};
let isScheduled = false;

/** @param {() => void} renderer */
export function setRenderer(renderer) {
  renderPage = renderer;
}

export function redraw() {
  if (isScheduled) return;
  isScheduled = true;
  // Use `setTimeout`, because a hidden tab gets no animation frames but must still update its title.
  setTimeout(() => {
    isScheduled = false;
    renderPage();
  });
}

/**
 * Calls `action` every `ms` while the tab is visible, until `signal` is aborted.
 * @param {number} ms
 * @param {AbortSignal} signal
 * @param {() => unknown} action
 */
export function every(ms, signal, action) {
  const runIfTabVisible = () => document.hidden || action();
  const timer = setInterval(runIfTabVisible, ms);
  document.addEventListener("visibilitychange", runIfTabVisible, { signal });
  signal.addEventListener("abort", () => clearInterval(timer));
}
