// Links to the page's screens, and a field that shows a link for copying.

import { PAGE } from "../text/general.js";
import { button } from "./button.js";
import { inputOf } from "./fields.js";
import { html, nothing } from "./lit.js";
import { toast } from "./notices.js";

/**
 * A link to one of the page's screens, which `Navigation` opens without a reload.
 * @param {unknown} content
 * @param {string} query
 * @param {{classes?: string, name?: string}} [options] As for `button`.
 */
export const pageLink = (content, query, { classes = "", name } = {}) =>
  html`<a class=${classes} href="./${query}" aria-label=${name ?? nothing}>${content}</a>`;

/** @param {string} id The id of a `linkField`. */
export async function copyLink(id) {
  const input = /** @type {HTMLInputElement} */ (document.getElementById(id));
  try {
    await navigator.clipboard.writeText(input.value);
    toast(PAGE.copied);
  } catch {
    // The clipboard API is unavailable over plain HTTP, so fall back to `execCommand`.
    input.focus();
    input.select();
    toast(document.execCommand("copy") ? PAGE.copied : PAGE.selected);
  }
}

/** @type {(id: string, label: string, link: string) => unknown} */
export const linkField = (id, label, link) => html`
  <div class="input-row">
    <input
      id=${id}
      aria-label=${label}
      readonly
      .value=${link}
      @focus=${(/** @type {Event} */ event) => inputOf(event).select()}
    />
    ${button(PAGE.copy, () => copyLink(id), { classes: "primary" })}
  </div>
`;
