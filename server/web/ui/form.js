// A form's validation error, which is shown at its field until the next edit.

import { redraw } from "./redraw.js";

/** @typedef {{field: string, text: string}} FieldError */

export class Form {
  /** @type {FieldError | undefined} */
  error;

  /** @param {FieldError} error */
  showError(error) {
    this.error = error;
    /** @type {HTMLElement | null} */ (document.querySelector(`[name=${error.field}]`))?.focus();
  }

  clearError() {
    this.error = undefined;
    redraw();
  }

  /** @type {<Value>(name: string, label: string, value: Value, save: (value: any) => void) => import("./fields.js").Field<Value>} */
  field = (name, label, value, save) => ({
    name,
    label,
    value,
    change: (value) => {
      save(value);
      this.clearError();
    },
    error: this.error?.field === name ? this.error.text : undefined,
  });
}
