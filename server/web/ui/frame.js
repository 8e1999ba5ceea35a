// Draws the current screen, with the notices and the dialog that any screen may have.

import { PAGE } from "../text/words.js";
import { closeDialog, dialogView, hasDialog, syncDialog } from "./dialog.js";
import { html, nothing, render, repeat } from "./lit.js";
import { noticesView } from "./notices.js";
import { drawWith, redraw } from "./redraw.js";

/**
 * @typedef {object} Screen
 * @property {() => unknown} view
 * @property {() => string} [title]
 * @property {() => void} [drawn] Called after each redraw, for what a template cannot say.
 */

/** @type {Screen} */
let screen = { view: () => nothing };

/** @param {Screen} next */
export function show(next) {
  screen = next;
  closeDialog();
  scrollTo(0, 0);
  redraw();
}

drawWith(() => {
  const focused = document.activeElement;
  // Keyed by the screen, so that no element carries one room's state into the next.
  const main = repeat(
    [screen],
    (key) => key,
    ({ view }) => view(),
  );
  render(html`${main}${noticesView(hasDialog())}${dialogView()}`, document.body);
  syncDialog();
  const title = screen.title?.();
  document.title = title ? `${title} · ${PAGE.name}` : PAGE.name;
  if (focused && !focused.getClientRects().length && !document.querySelector("dialog[open]")) {
    const heir = /** @type {HTMLElement | null} */ (document.querySelector("[data-takes-focus]"));
    heir?.focus({ preventScroll: true });
  }
  screen.drawn?.();
});
