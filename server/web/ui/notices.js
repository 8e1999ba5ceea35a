// The ways that the page speaks up. They lie over the heading, and so never over a control or a clock.

import { html } from "./lit.js";
import { redraw } from "./redraw.js";

const TOAST_MS = 3500;
const notices = { toast: "", banner: "", announcement: "" };
let toastTimer = 0;

/**
 * @param {keyof notices} kind
 * @param {string} text
 */
function say(kind, text) {
  notices[kind] = text;
  redraw();
}

/**
 * @param {string} text
 * @param {number} [ms] How long it shows. It does not go while the tab is hidden.
 */
export function toast(text, ms = TOAST_MS) {
  say("toast", text);
  clearTimeout(toastTimer);
  const expire = () => (document.hidden ? toast(text, ms) : say("toast", ""));
  toastTimer = setTimeout(expire, ms);
}

/** @param {string} text Shown until it is replaced; empty for none. */
export const banner = (text) => say("banner", text);

/** @param {string} text For screen readers only. */
export const announce = (text) => say("announcement", text);

export const toastView = () =>
  html`<p class="toast" role="alert" data-shown=${!!notices.toast}>${notices.toast}</p>`;

/** @param {boolean} hasDialog A dialog lies over everything else, so it shows the toast itself. */
export const noticesView = (hasDialog) => html`
  <aside class="notices">
    <p class="banner" role="status" data-shown=${!!notices.banner}>${notices.banner}</p>
    ${hasDialog ? null : toastView()}
    <p class="unseen" aria-live="polite">${notices.announcement}</p>
  </aside>
`;
