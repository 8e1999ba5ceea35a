// Links: one to a screen of this page, and one that is there to be copied.

import { PAGE } from "../text/words.js";
import { button } from "./button.js";
import { controlOf } from "./fields.js";
import { html, nothing } from "./lit.js";
import { toast } from "./notices.js";
import { once } from "./once.js";

/**
 * @param {unknown} content
 * @param {string} query
 * @param {{go: (query: string) => void}} navigation
 * @param {{look?: string, name?: string}} [options] As for a button.
 */
export function pageLink(content, query, navigation, { look = "", name } = {}) {
  const follow = once("link", () => navigation.go(query));
  // With one of these keys, the browser opens another tab.
  const onClick = (/** @type {MouseEvent} */ event) =>
    event.ctrlKey || event.metaKey || event.shiftKey || follow(event);
  return html`<a class=${look} href="./${query}" aria-label=${name ?? nothing} @click=${onClick}
    >${content}</a
  >`;
}

/** @param {string} id Of a `linkField`. */
export async function copyLink(id) {
  const input = /** @type {HTMLInputElement} */ (document.getElementById(id));
  try {
    await navigator.clipboard.writeText(input.value);
    toast(PAGE.copied);
  } catch {
    // Plain http has no clipboard API, and only this older way.
    input.focus();
    input.select();
    toast(document.execCommand("copy") ? PAGE.copied : PAGE.selected);
  }
}

/** @type {(id: string, label: string, link: string) => unknown} */
export const linkField = (id, label, link) => html`
  <div class="joined-up">
    <input
      id=${id}
      aria-label=${label}
      readonly
      .value=${link}
      @focus=${(/** @type {Event} */ event) => controlOf(event).select()}
    />
    ${button(PAGE.copy, () => copyLink(id), { look: "primary" })}
  </div>
`;
