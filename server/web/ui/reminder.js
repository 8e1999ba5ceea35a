// A bar at the foot of every screen, for something that is waiting for the player elsewhere.

import { html } from "../vendor/lit-html/lit-html.js";
import { button } from "./button.js";
import { clickGuard } from "./once.js";

/**
 * @typedef {object} Reminder
 * @property {string} title
 * @property {string} detail
 * @property {"urgent" | "quiet"} [tone] A quiet reminder needs nothing from the player.
 * @property {string} label The button's label.
 * @property {() => unknown} action
 */

/** @type {(() => Reminder | null)[]} */
const sources = [];
const isNew = clickGuard();

/** @param {() => Reminder | null} source Called on every redraw. An earlier source hides a later one. */
export const addReminderSource = (source) => void sources.push(source);

export const currentReminder = () => sources.map((source) => source()).find(Boolean) ?? null;

/** @param {Reminder | null} reminder */
export function reminderView(reminder) {
  const isDisabled = isNew(reminder?.title ?? "");
  if (!reminder) return null;
  const { title, detail, tone = "", label, action } = reminder;
  return html`
    <aside class="reminder row ${tone}" aria-labelledby="reminder-title">
      <p>
        <strong id="reminder-title" class="ellipsis" role="status">${title}</strong>
        <span class="ellipsis">${detail}</span>
      </p>
      ${button(label, action, { classes: tone === "quiet" ? "" : "primary", isDisabled })}
    </aside>
  `;
}
