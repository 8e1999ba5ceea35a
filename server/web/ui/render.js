// Renders the current screen, and what lies over it.

import { PAGE } from "../text/general.js";
import { repeat } from "../vendor/lit-html/directives/repeat.js";
import { html, nothing, render } from "../vendor/lit-html/lit-html.js";
import { noticesView } from "./notices.js";
import { redraw, setRenderer } from "./redraw.js";

/**
 * @typedef {object} Screen
 * @property {() => unknown} view
 * @property {() => string} [title]
 * @property {() => void} [beforeRender] Called before each redraw, to measure the DOM.
 * @property {() => void} [afterRender] Called after each redraw, for DOM work such as scrolling.
 */

/**
 * @typedef {object} Overlays What lies over a screen, besides the notices.
 * @property {() => unknown} view
 * @property {() => boolean} hasDialog
 * @property {(own?: string) => string | undefined} title Returns the tab's title, given the screen's own.
 * @property {() => void} afterRender
 * @property {() => void} onNewScreen
 */

/** @type {Screen} */
let screen = { view: () => nothing };
/** @type {Overlays | undefined} A newcomer's home screen needs none, so they load later. */
let overlays;

/** @param {Overlays} loaded */
export function setOverlays(loaded) {
  overlays = loaded;
  redraw();
}

/** Replaces the current screen, and closes any dialog. @param {Screen} next */
export function show(next) {
  screen = next;
  overlays?.onNewScreen();
  scrollTo(0, 0);
  redraw();
}

setRenderer(() => {
  const focused = document.activeElement;
  screen.beforeRender?.();
  // Use the screen as the key, so that lit-html never reuses one screen's DOM elements for the next screen.
  const main = repeat(
    [screen],
    (key) => key,
    ({ view }) => view(),
  );
  const hasDialog = Boolean(overlays?.hasDialog());
  render(html`${main}${noticesView(hasDialog)}${overlays?.view()}`, document.body);
  overlays?.afterRender();
  const title = overlays ? overlays.title(screen.title?.()) : screen.title?.();
  document.title = title ? `${title} · ${PAGE.name}` : PAGE.name;
  // A dialog that closes gives the focus back to the button that opened it, if that button is still there.
  const isFocusLost = [focused, document.body].includes(document.activeElement);
  if (isFocusLost && focused && !focused.getClientRects().length && !hasDialog) {
    const fallback = /** @type {HTMLElement | null} */ (
      document.querySelector("[data-takes-focus]")
    );
    fallback?.focus({ preventScroll: true });
  }
  screen.afterRender?.();
});
