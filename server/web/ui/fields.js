// Labelled controls, each of which shows a value and reports a new one.

import { info } from "../info.js";
import { PAGE } from "../text/words.js";
import { html, live, nothing } from "./lit.js";

/**
 * @template Value
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {Value} value
 * @property {(value: any) => void} change
 * @property {string} [mistake]
 * @property {string} [look] Classes.
 */

/** @param {Event} event */
export const controlOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/**
 * @param {string | undefined} text
 * @param {string} name Of the control that it is about.
 */
export const mistakeNote = (text, name) =>
  text && html`<p id="${name}-mistake" class="mistake" role="alert">${text}</p>`;

/**
 * @param {Field<string>} field
 * @param {{range?: number[], step?: string, maxLength?: number, placeholder?: string, isCode?: boolean}} options
 *   With a range, it takes a number. A code is not to be corrected as words are.
 */
export function inputField({ name, label, value, change, mistake, look = "" }, options) {
  const { range, step, maxLength, placeholder, isCode } = options;
  return html`
    <label class="field ${look}">
      ${label}
      <input
        name=${name}
        type=${range ? "number" : "text"}
        min=${range?.[0] ?? nothing}
        max=${range?.[1] ?? nothing}
        step=${step ?? nothing}
        maxlength=${maxLength ?? nothing}
        placeholder=${placeholder ?? nothing}
        autocomplete=${name === "name" ? "nickname" : "off"}
        autocapitalize=${isCode ? "none" : nothing}
        spellcheck=${isCode ? "false" : nothing}
        aria-invalid=${Boolean(mistake)}
        aria-describedby=${mistake ? `${name}-mistake` : nothing}
        .value=${live(value)}
        @input=${(/** @type {Event} */ event) => change(controlOf(event).value)}
      />
    </label>
    ${mistakeNote(mistake, name)}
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
 * @param {[string | number, string][]} choices Each value, with its words.
 */
export const selectField = ({ name, label, value, change, mistake, look = "" }, choices) => html`
  <label class="field ${look}">
    <span>${label}</span>
    <select
      name=${name}
      aria-invalid=${Boolean(mistake)}
      aria-describedby=${mistake ? `${name}-mistake` : nothing}
      @input=${(/** @type {Event} */ event) => change(controlOf(event).value)}
    >
      ${choices.map(
        ([own, words]) =>
          html`<option value=${own} .selected=${live(`${own}` === value)}>${words}</option>`,
      )}
    </select>
  </label>
  ${mistakeNote(mistake, name)}
`;

/** @param {Field<boolean>} field */
export const checkField = ({ name, label, value, change, mistake }) => html`
  <label class="check">
    <input
      name=${name}
      type="checkbox"
      aria-describedby=${mistake ? `${name}-mistake` : nothing}
      .checked=${live(value)}
      @input=${(/** @type {Event} */ event) => change(controlOf(event).checked)}
    />
    ${label}
  </label>
  ${mistakeNote(mistake, name)}
`;
