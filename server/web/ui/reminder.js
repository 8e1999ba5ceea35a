// A bar at the foot of every screen, for something that is waiting for the player elsewhere.

import { button } from "./button.js";
import { html } from "./lit.js";
import { clickGuard } from "./once.js";

/**
 * @typedef {object} Reminder
 * @property {string} title Also shown as the tab's title.
 * @property {string} detail
 * @property {boolean} isUrgent
 * @property {string} label The button's label.
 * @property {() => unknown} action
 */

/** @type {() => Reminder | null} */
export let currentReminder = () => null;
const isNew = clickGuard();

/** @param {() => Reminder | null} source Called on every redraw. */
export function setReminderSource(source) {
  currentReminder = source;
}

/** @param {Reminder | null} reminder */
export function reminderView(reminder) {
  const isDisabled = isNew(reminder?.title ?? "");
  if (!reminder) return null;
  const { title, detail, isUrgent, label, action } = reminder;
  return html`
    <aside class="reminder row ${isUrgent ? "urgent" : ""}" aria-labelledby="reminder-title">
      <p>
        <strong id="reminder-title" class="ellipsis" role="status">${title}</strong>
        <span class="ellipsis">${detail}</span>
      </p>
      ${button(label, action, { classes: "primary", isDisabled })}
    </aside>
  `;
}
