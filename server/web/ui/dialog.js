// The page's single modal dialog, which closes automatically when its `isRelevant` callback returns false.

import { PAGE } from "../text/general.js";
import { html } from "../vendor/lit-html/lit-html.js";
import { button } from "./button.js";
import { toastView } from "./notices.js";
import { isRunning, once } from "./once.js";
import { redraw } from "./redraw.js";

/**
 * @typedef {object} Dialog
 * @property {string} title
 * @property {() => unknown} body
 * @property {() => boolean} [isRelevant]
 */

/** @type {Dialog | null} */
let currentDialog = null;
/** @type {Dialog | null} The dialog that the <dialog> element was last opened for. */
let shownDialog = null;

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
  // Reopen the element when one dialog replaces another, so that focus moves into the new one.
  if (currentDialog !== shownDialog) element?.close();
  if (currentDialog && !element?.open) element?.showModal();
  shownDialog = currentDialog;
}

export const closeButton = () => button(PAGE.close, closeDialog);

/**
 * Renders a dialog's form, with its buttons. Submitting closes the dialog, unless that fails.
 * The form takes the focus itself, because a focused field would open a phone's keyboard.
 * @param {unknown} content
 * @param {object} options
 * @param {string} options.label The submit button's text.
 * @param {() => Promise<unknown>} options.submit
 * @param {import("./fields.js").Form} options.form Holds the error, if `submit` finds one in a field.
 * @param {boolean} [options.isDisabled]
 */
export function dialogForm(content, { label, submit, form, isDisabled = false }) {
  const onSubmit = async () => {
    if (isDisabled) return;
    const dialog = currentDialog;
    form.clearError();
    await submit();
    if (currentDialog === dialog && !form.error) closeDialog();
  };
  return html`
    <form
      class="stack"
      tabindex="-1"
      autofocus
      data-takes-focus
      novalidate
      @submit=${once("submitting", onSubmit)}
    >
      ${content}
      <div class="buttons">
        ${button(PAGE.cancel, closeDialog, { key: "submitting" })}
        <button class="primary" aria-disabled=${isDisabled || isRunning("submitting")}>
          ${label}
        </button>
      </div>
    </form>
  `;
}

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
