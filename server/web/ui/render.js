// Renders the current screen, the notices and the dialog.

import { PAGE } from "../text/general.js";
import { closeDialog, dialogView, hasDialog, syncDialog } from "./dialog.js";
import { html, nothing, render, repeat } from "./lit.js";
import { noticesView } from "./notices.js";
import { redraw, setRenderer } from "./redraw.js";
import { currentReminder, reminderView } from "./reminder.js";
import { syncWakeLock } from "./wake-lock.js";

/**
 * @typedef {object} Screen
 * @property {() => unknown} view
 * @property {() => string} [title]
 * @property {() => void} [beforeRender] Called before each redraw, to measure the DOM.
 * @property {() => void} [afterRender] Called after each redraw, for DOM work such as scrolling.
 */

/** @type {Screen} */
let screen = { view: () => nothing };

/** Replaces the current screen, and closes any dialog. @param {Screen} next */
export function show(next) {
  screen = next;
  closeDialog();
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
  const reminder = currentReminder();
  render(
    html`${main}${noticesView(hasDialog())}${reminderView(reminder)}${dialogView()}`,
    document.body,
  );
  syncDialog();
  syncWakeLock();
  const needsPlayer = reminder && reminder.tone !== "quiet";
  const title = needsPlayer ? `● ${reminder.title}` : screen.title?.() || reminder?.title;
  document.title = title ? `${title} · ${PAGE.name}` : PAGE.name;
  // A dialog that closes gives the focus back to the button that opened it, if that button is still there.
  const isFocusLost = [focused, document.body].includes(document.activeElement);
  if (isFocusLost && focused && !focused.getClientRects().length && !hasDialog()) {
    const fallback = /** @type {HTMLElement | null} */ (
      document.querySelector("[data-takes-focus]")
    );
    fallback?.focus({ preventScroll: true });
  }
  screen.afterRender?.();
});
