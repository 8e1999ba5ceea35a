// Toasts, the banner and screen reader announcements. Toasts and the banner are drawn over the
// page's heading, so that they never hide a clock. During a game, `room.css` moves the toast lower.

import { html } from "../vendor/lit-html/lit-html.js";
import { redraw } from "./redraw.js";

const TOAST_DURATION_MS = 3500;
const notices = { toast: "", banner: "", announcement: "" };
let toastTimer = 0;

/** @type {(kind: keyof notices, text: string) => void} */
function setNotice(kind, text) {
  notices[kind] = text;
  redraw();
}

/**
 * @param {string} text
 * @param {number} [ms] How long to show the toast. It stays while the tab is hidden.
 */
export function toast(text, ms = TOAST_DURATION_MS) {
  setNotice("toast", text);
  clearTimeout(toastTimer);
  const hideToastIfTabVisible = () => (document.hidden ? toast(text, ms) : setNotice("toast", ""));
  toastTimer = setTimeout(hideToastIfTabVisible, ms);
}

/** @param {string} text The banner's text, shown until it is replaced. "" hides the banner. */
export const banner = (text) => setNotice("banner", text);

/** @param {string} text A message that only screen readers present. */
export const announce = (text) => setNotice("announcement", text);

export const toastView = () =>
  html`<p class="toast" role="alert" data-shown=${!!notices.toast}>${notices.toast}</p>`;

/** @param {boolean} hasDialog If true, the toast is omitted here, because the open dialog shows it. */
export const noticesView = (hasDialog) => html`
  <aside class="notices">
    <p class="banner" role="status" data-shown=${!!notices.banner}>${notices.banner}</p>
    ${hasDialog ? null : toastView()}
    <p class="visually-hidden" aria-live="polite">${notices.announcement}</p>
  </aside>
`;
