// Buttons, all of which act under the rule in `once.js`.

import { icon } from "./icons.js";
import { html, nothing } from "./lit.js";
import { isRunning, once } from "./once.js";

/** @import { IconName } from "./icons.js" */

/**
 * @param {string} label
 * @param {() => unknown} act
 * @param {object} [options]
 * @param {string} [options.key] Shared by buttons that must not act together. By default, the label.
 * @param {string} [options.look] Classes.
 * @param {string} [options.name] What a screen reader says, if the label is not enough.
 * @param {IconName} [options.icon]
 * @param {boolean} [options.isOff] Unlike a disabled button, it keeps the keyboard's focus.
 */
export function button(label, act, options = {}) {
  const { name, key = name ?? label, look = "", isOff = false } = options;
  return html`
    <button
      type="button"
      class=${look}
      aria-label=${name ?? nothing}
      aria-disabled=${isOff || isRunning(key)}
      @click=${isOff ? null : once(key, act)}
    >
      ${options.icon && icon(options.icon)}${label && html`<span>${label}</span>`}
    </button>
  `;
}
