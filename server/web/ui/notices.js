// Toasts, the banner and screen reader announcements. Visible notices cover the heading, so they
// never hide a control or a clock.

import { html } from "./lit.js";
import { redraw } from "./redraw.js";

const TOAST_MS = 3500;
const notices = { toast: "", banner: "", announcement: "" };
let toastTimer = 0;

/**
 * @param {keyof notices} kind
 * @param {string} text
 */
function setNotice(kind, text) {
  notices[kind] = text;
  redraw();
}

/**
 * @param {string} text
 * @param {number} [ms] How long to show the toast. It stays while the tab is hidden.
 */
export function toast(text, ms = TOAST_MS) {
  setNotice("toast", text);
  clearTimeout(toastTimer);
  const expire = () => (document.hidden ? toast(text, ms) : setNotice("toast", ""));
  toastTimer = setTimeout(expire, ms);
}

/** @param {string} text Shown until it is replaced; empty for none. */
export const banner = (text) => setNotice("banner", text);

/** @param {string} text For screen readers only. */
export const announce = (text) => setNotice("announcement", text);

export const toastView = () =>
  html`<p class="toast" role="alert" data-shown=${!!notices.toast}>${notices.toast}</p>`;

/** @param {boolean} hasDialog If so, the dialog shows the toast, since it covers the page. */
export const noticesView = (hasDialog) => html`
  <aside class="notices">
    <p class="banner" role="status" data-shown=${!!notices.banner}>${notices.banner}</p>
    ${hasDialog ? null : toastView()}
    <p class="visually-hidden" aria-live="polite">${notices.announcement}</p>
  </aside>
`;
