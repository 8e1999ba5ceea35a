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
  if (current?.isRelevant?.() === false) current = null;
  return current !== null;
}

export function dialogView() {
  const onBackdrop = (/** @type {Event} */ event) =>
    event.target === event.currentTarget && once("backdrop", closeDialog)(event);
  return html`
    <dialog aria-labelledby="dialog-title" @cancel=${closeDialog} @click=${onBackdrop}>
      ${
        current &&
        html`<div class="stack">
          <h2 id="dialog-title">${current.title}</h2>
          ${current.body()}
          <div class="notices">${toastView()}</div>
        </div>`
      }
    </dialog>
  `;
}

/** Opens or closes the <dialog> element, which a template cannot do. */
export function syncDialog() {
  const element = document.querySelector("dialog");
  if (current && !element?.open) element?.showModal();
  else if (!current) element?.close();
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
    const dialog = current;
    await action();
    if (current === dialog) closeDialog();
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
