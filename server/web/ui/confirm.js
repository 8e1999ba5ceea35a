// The question before something that cannot be taken back.

import { PAGE } from "../text/words.js";
import { button } from "./button.js";
import { closeDialog, openDialog } from "./dialog.js";
import { html } from "./lit.js";

/**
 * @param {{title: string, detail: string, confirm: string}} words
 * @param {() => Promise<unknown>} act If it is refused, the question stays.
 * @param {() => boolean} applies
 */
export function confirmFirst({ title, detail, confirm }, act, applies) {
  const go = async () => {
    await act();
    closeDialog();
  };
  openDialog({
    title,
    applies,
    body: () => html`
      <p class="muted">${detail}</p>
      <div class="buttons">
        ${button(PAGE.cancel, closeDialog, { key: "confirming" })}
        ${button(confirm, go, { key: "confirming", look: "danger" })}
      </div>
    `,
  });
}
