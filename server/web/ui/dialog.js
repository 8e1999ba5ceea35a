// The page's single modal dialog, which closes automatically when its `isRelevant` callback returns false.

import { PAGE } from "../text/general.js";
import { button } from "./button.js";
import { html } from "./lit.js";
import { toastView } from "./notices.js";
import { once } from "./once.js";
import { redraw } from "./redraw.js";

/**
 * @typedef {object} Dialog
 * @property {string} title
 * @property {() => unknown} body
 * @property {() => boolean} [isRelevant]
 */

/** @type {Dialog | null} */
let currentDialog = null;

/** @param {Dialog} dialog */
export function openDialog(dialog) {
  currentDialog = dialog;
  redraw();
}

export function closeDialog() {
  currentDialog = null;
  redraw();
}

/** Whether a dialog is open. First drops the dialog if it is no longer relevant. */
export function hasDialog() {
  if (currentDialog?.isRelevant?.() === false) currentDialog = null;
  return currentDialog !== null;
}

export function dialogView() {
  const closeOnBackdropClick = (/** @type {Event} */ event) =>
    event.target === event.currentTarget && once("backdrop", closeDialog)(event);
  return html`
    <dialog aria-labelledby="dialog-title" @cancel=${closeDialog} @click=${closeOnBackdropClick}>
      ${
        currentDialog &&
        html`<div class="stack">
          <h2 id="dialog-title">${currentDialog.title}</h2>
          ${currentDialog.body()}
          <div class="notices">${toastView()}</div>
        </div>`
      }
    </dialog>
  `;
}

/** Opens or closes the <dialog> element, which a template cannot do. */
export function syncDialog() {
  const element = document.querySelector("dialog");
  if (currentDialog && !element?.open) element?.showModal();
  else if (!currentDialog) element?.close();
}

export const closeButton = () => button(PAGE.close, closeDialog);

/**
 * Asks for confirmation of an action that cannot be undone.
 * @param {{title: string, detail?: string, confirm: string, cancel?: string}} text
 * @param {() => Promise<unknown>} action If it fails, the dialog stays open.
 * @param {() => boolean} isRelevant
 */
export function confirmFirst({ title, detail, confirm, cancel = PAGE.cancel }, action, isRelevant) {
  const onConfirm = async () => {
    const dialog = currentDialog;
    await action();
    if (currentDialog === dialog) closeDialog();
  };
  openDialog({
    title,
    isRelevant,
    body: () => html`
      ${detail && html`<p class="muted">${detail}</p>`}
      <div class="buttons">
        ${button(cancel, closeDialog, { key: "confirming" })}
        ${button(confirm, onConfirm, { key: "confirming", classes: "danger" })}
      </div>
    `,
  });
}
