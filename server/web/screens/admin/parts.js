// The rows and the small forms that the operator's sections are built from.

import { ADMIN } from "../../text/admin.js";
import { Form, inputField } from "../../ui/fields.js";
import { once } from "../../ui/once.js";
import { repeat } from "../../vendor/lit-html/directives/repeat.js";
import { html } from "../../vendor/lit-html/lit-html.js";

/**
 * @typedef {object} Row
 * @property {string} title
 * @property {unknown[]} details Those that are empty are left out.
 * @property {unknown} buttons
 * @property {unknown} [below]
 */

/** @param {Row} row */
const rowView = ({ title, details, buttons, below }) => html`
  <div class="item row">
    <div class="subject">
      <bdi>${title}</bdi>
      <p class="muted">${details.filter(Boolean).join(" · ")}</p>
    </div>
    <div class="actions row">${buttons}</div>
  </div>
  ${below}
`;

/** @param {(Row & {key: unknown})[]} rows */
export const rowsView = (rows) => html`
  <ul>
    ${repeat(
      rows,
      ({ key }) => key,
      (row) => html`<li>${rowView(row)}</li>`,
    )}
  </ul>
`;

/**
 * A link that opens in a new tab, so that the operator keeps their place in a list.
 * @type {(label: string, subject: string, query: string) => unknown}
 */
export const newTabLink = (label, subject, query) =>
  html`<a class="button" href=${query} target="_blank" aria-label=${ADMIN.actionOn(label, subject)}
    >${label}</a
  >`;

/**
 * A form with one field, for acting on something that is in no list. Enter runs the first action.
 * @param {object} field
 * @param {string} field.name
 * @param {string} field.label
 * @param {(text: string) => string | null} field.parse Returns null if the text is not valid.
 * @param {string} field.invalid
 * @param {[label: string, action: (value: string) => unknown][]} actions
 */
export function actionForm({ name, label, parse, invalid }, actions) {
  const form = new Form();
  let typed = "";
  const submit = once(name, (event) => {
    const value = parse(typed.trim());
    if (!value) return form.showError({ field: name, text: invalid });
    const pressed = /** @type {HTMLButtonElement | null} */ (
      /** @type {SubmitEvent} */ (event).submitter
    );
    const [, action] = actions[Number(pressed?.value ?? 0)];
    return action(value);
  });
  const field = () => form.field(name, label, typed, (text) => (typed = text));
  return () => html`
    <form class="action-form" aria-label=${label} @submit=${submit}>
      ${inputField(field(), { isCode: true })}
      <div class="actions row">
        ${actions.map(([text], index) => html`<button value=${index}>${text}</button>`)}
      </div>
    </form>
  `;
}
