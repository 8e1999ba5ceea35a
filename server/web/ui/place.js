// The reader's place on a screen, such as a list's page. It is kept in the browser's history, so that
// Back returns to it.

/** How long a screen may take to load, and still be scrolled back to where it was. */
const MAX_LOADING_MS = 5000;

/** @type {<Value>(key: string, initial: Value) => Value} */
export const placeOf = (key, initial) => history.state?.[key] ?? initial;

/** @type {(key: string, value: unknown) => void} */
export const savePlace = (key, value) =>
  history.replaceState({ ...history.state, [key]: value }, "");

/** Call this before leaving a screen. */
export const saveScroll = () => savePlace("scroll", scrollY);

/** Scrolls back to the saved position as the screen's parts load, until the reader does anything. */
export function restoreScroll() {
  const top = placeOf("scroll", 0);
  if (!top) return;
  savePlace("scroll", 0);
  const observer = new ResizeObserver(() => scrollTo(0, top));
  observer.observe(document.body);
  const signal = AbortSignal.timeout(MAX_LOADING_MS);
  const stop = () => observer.disconnect();
  signal.addEventListener("abort", stop);
  for (const name of ["pointerdown", "keydown", "wheel", "popstate"])
    addEventListener(name, stop, { signal, passive: true });
}
