// Shows a long list a page at a time.

import { PAGER } from "../text/general.js";
import { button } from "./button.js";
import { html } from "./lit.js";

const AUTO_ADVANCE_MS = 8000;

/**
 * Returns the page to show after `ms`. The first page, with the leaders, shows every other time.
 * @param {number} ms
 * @param {number} count
 */
function pageAfter(ms, count) {
  const turn = Math.floor(ms / AUTO_ADVANCE_MS);
  return turn % 2 && count > 1 ? 1 + (Math.floor(turn / 2) % (count - 1)) : 0;
}

/** @param {boolean} autoAdvances Whether pages change on a timer, as on a projector. */
export function pager(autoAdvances) {
  const openedAt = performance.now();
  let chosen = 0;
  /**
   * @template Item
   * @param {Item[]} items
   * @param {number} size
   * @param {string} name The list's name, for screen readers.
   */
  return (items, size, name) => {
    const count = Math.ceil(items.length / size) || 1;
    const page = autoAdvances
      ? pageAfter(performance.now() - openedAt, count)
      : Math.min(chosen, count - 1);
    const shown = items.slice(page * size, (page + 1) * size);
    /** @type {(direction: "previous" | "next", to: number) => unknown} */
    const turn = (direction, to) =>
      autoAdvances
        ? null
        : button("", () => (chosen = to), {
            name: PAGER[direction](name),
            icon: direction,
            classes: "borderless",
            isDisabled: to < 0 || to >= count,
          });
    const range = PAGER.range(page * size + 1, page * size + shown.length, items.length);
    const controls =
      count > 1
        ? html`<div class="pager row">
            ${turn("previous", page - 1)}<span class="muted">${range}</span
            >${turn("next", page + 1)}
          </div>`
        : null;
    return { shown, controls };
  };
}
