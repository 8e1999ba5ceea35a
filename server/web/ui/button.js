// Buttons. Each button wraps its action in `once`, so that a double click runs the action only once.

import { html, nothing } from "../vendor/lit-html/lit-html.js";
import { isRunning, once } from "./once.js";

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {object} [options]
 * @param {string} [options.key] Buttons with the same key cannot run at once. Default: the label.
 * @param {string} [options.classes] CSS classes.
 * @param {string} [options.name] The name for screen readers, if the label is not enough.
 * @param {unknown} [options.icon] From `icons.js`.
 * @param {boolean} [options.isPressed] Makes it a toggle button.
 * @param {boolean} [options.isDisabled] Uses `aria-disabled`, so the button keeps keyboard focus.
 */
export function button(label, action, options = {}) {
  const { name, key = name ?? label, classes = "", isDisabled = false } = options;
  return html`
    <button
      type="button"
      class=${classes}
      aria-label=${name ?? nothing}
      aria-pressed=${options.isPressed ?? nothing}
      aria-disabled=${isDisabled || isRunning(key)}
      @click=${isDisabled ? null : once(key, action)}
    >
      ${options.icon}${label && html`<span class="ellipsis">${label}</span>`}
    </button>
  `;
}
