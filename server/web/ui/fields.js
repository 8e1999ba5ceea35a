// Labelled form controls and their error messages. Each control shows a value and reports changes.

import { info } from "../info.js";
import { PAGE } from "../text/general.js";
import { live } from "../vendor/lit-html/directives/live.js";
import { html, nothing } from "../vendor/lit-html/lit-html.js";
import { redraw } from "./redraw.js";

/**
 * @template Value
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {Value} value
 * @property {(value: any) => void} change
 * @property {string} [error]
 * @property {string} [classes] CSS classes.
 */

/** Returns the input element that fired an event. @param {Event} event */
export const inputOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/**
 * Renders a form control's error message, if it has one.
 * @param {string | undefined} text
 * @param {string} name The name of the control that has the error.
 */
export const errorNote = (text, name) =>
  text && html`<p id="${name}-error" class="error" role="alert">${text}</p>`;

/**
 * @param {Field<string>} field
 * @param {{type?: string, range?: number[], step?: string, maxLength?: number, placeholder?: string, isCode?: boolean}} options
 * `range` makes it a number input. `isCode` turns off spell checking and capitalising.
 */
export function inputField({ name, label, value, change, error, classes = "" }, options) {
  const { type = "text", range, step, maxLength, placeholder, isCode } = options;
  return html`
    <label class="field stack ${classes}">
      ${label}
      <input
        name=${name}
        type=${range ? "number" : type}
        min=${range?.[0] ?? nothing}
        max=${range?.[1] ?? nothing}
        step=${step ?? nothing}
        maxlength=${maxLength ?? nothing}
        placeholder=${placeholder ?? nothing}
        autocomplete=${name === "name" ? "nickname" : "off"}
        autocapitalize=${isCode ? "none" : nothing}
        spellcheck=${isCode ? "false" : nothing}
        aria-invalid=${Boolean(error)}
        aria-describedby=${error ? `${name}-error` : nothing}
        .value=${live(value)}
        @input=${(/** @type {Event} */ event) => change(inputOf(event).value)}
      />
    </label>
    ${errorNote(error, name)}
  `;
}

/**
 * The field for the player's name.
 * @param {Omit<Field<string>, "name" | "label">} field
 * @param {string} [placeholder]
 */
export const nameField = (field, placeholder) =>
  inputField(
    { ...field, name: "name", label: PAGE.yourName },
    { maxLength: info.max_name, placeholder },
  );

/**
 * @param {Field<string>} field
 * @param {(string | number)[][]} choices Each option's value and label.
 */
export const selectField = ({ name, label, value, change, error, classes = "" }, choices) => html`
  <label class="field stack ${classes}">
    <span>${label}</span>
    <select
      name=${name}
      aria-invalid=${Boolean(error)}
      aria-describedby=${error ? `${name}-error` : nothing}
      @input=${(/** @type {Event} */ event) => change(inputOf(event).value)}
    >
      ${choices.map(
        ([option, text]) =>
          html`<option value=${option} .selected=${live(`${option}` === value)}>${text}</option>`,
      )}
    </select>
  </label>
  ${errorNote(error, name)}
`;

/** @param {Field<boolean>} field */
export const checkField = ({ name, label, value, change, error }) => html`
  <label class="check row">
    <input
      name=${name}
      type="checkbox"
      aria-describedby=${error ? `${name}-error` : nothing}
      .checked=${live(value)}
      @input=${(/** @type {Event} */ event) => change(inputOf(event).checked)}
    />
    ${label}
  </label>
  ${errorNote(error, name)}
`;

/** @typedef {{field: string, text: string}} FieldError */

/** Holds a form's validation error, which is shown beside the invalid field until the next edit. */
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

  /** @type {<Value>(name: string, label: string, value: Value, save: (value: any) => void) => Field<Value>} */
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
