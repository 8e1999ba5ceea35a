// The page's one dialog. It closes by itself when what it is about has passed.

import { PAGE } from "../text/words.js";
import { button } from "./button.js";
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

export const closeButton = () => button(PAGE.close, closeDialog);

/**
 * Asks for confirmation of an action that cannot be undone.
 * @param {{title: string, detail?: string, confirm: string, cancel?: string}} words
 * @param {() => Promise<unknown>} act If it is refused, the question stays.
 * @param {() => boolean} applies
 */
export function confirmFirst({ title, detail, confirm, cancel = PAGE.cancel }, act, applies) {
  const go = async () => {
    const dialog = current;
    await act();
    if (current === dialog) closeDialog();
  };
  openDialog({
    title,
    applies,
    body: () => html`
      ${detail && html`<p class="muted">${detail}</p>`}
      <div class="buttons">
        ${button(cancel, closeDialog, { key: "confirming" })}
        ${button(confirm, go, { key: "confirming", look: "danger" })}
      </div>
    `,
  });
}
