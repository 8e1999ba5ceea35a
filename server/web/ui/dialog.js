// The page's one dialog. It closes by itself when what it is about has passed.

import { html } from "./lit.js";
import { toastView } from "./notices.js";
import { once } from "./once.js";
import { redraw } from "./redraw.js";

/**
 * @typedef {object} Dialog
 * @property {string} title
 * @property {() => unknown} body
 * @property {() => boolean} [applies]
 */

/** @type {Dialog | null} */
let current = null;

/** @param {Dialog} dialog */
export function openDialog(dialog) {
  current = dialog;
  redraw();
}

export function closeDialog() {
  current = null;
  redraw();
}

export function hasDialog() {
  if (current?.applies?.() === false) current = null;
  return current !== null;
}

export function dialogView() {
  const onBackdrop = (/** @type {Event} */ event) =>
    event.target === event.currentTarget && once("backdrop", closeDialog)(event);
  return html`
    <dialog aria-labelledby="dialog-title" @cancel=${closeDialog} @click=${onBackdrop}>
      ${
        current &&
        html`<div>
          <h2 id="dialog-title">${current.title}</h2>
          ${current.body()}
          <div class="notices">${toastView()}</div>
        </div>`
      }
    </dialog>
  `;
}

/** Opens or closes the element, which only a call can do. */
export function syncDialog() {
  const element = document.querySelector("dialog");
  if (current && !element?.open) element?.showModal();
  else if (!current) element?.close();
}
