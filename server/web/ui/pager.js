// Shows a long list a page at a time.

import { PAGER } from "../text/words.js";
import { button } from "./button.js";
import { html } from "./lit.js";

const TURN_MS = 8000;

/**
 * The first page, which has the leaders, comes back between each two of the others.
 * @param {number} ms
 * @param {number} count
 */
function pageAfter(ms, count) {
  const turn = Math.floor(ms / TURN_MS);
  return turn % 2 && count > 1 ? 1 + (Math.floor(turn / 2) % (count - 1)) : 0;
}

/** @param {boolean} turnsItself On a screen that nobody touches. */
export function pager(turnsItself) {
  const openedAt = performance.now();
  let chosen = 0;
  /**
   * @template Item
   * @param {Item[]} items
   * @param {number} size
   * @param {string} name Of the list.
   */
  return (items, size, name) => {
    const count = Math.ceil(items.length / size) || 1;
    const page = turnsItself
      ? pageAfter(performance.now() - openedAt, count)
      : Math.min(chosen, count - 1);
    const shown = items.slice(page * size, (page + 1) * size);
    /** @type {(way: "previous" | "next", to: number) => unknown} */
    const turn = (way, to) =>
      turnsItself
        ? null
        : button("", () => (chosen = to), {
            name: PAGER[way](name),
            icon: way,
            look: "bare",
            isOff: to < 0 || to >= count,
          });
    const range = PAGER.range(page * size + 1, page * size + shown.length, items.length);
    const controls =
      count > 1
        ? html`<div class="pager">
            ${turn("previous", page - 1)}<span class="muted">${range}</span
            >${turn("next", page + 1)}
          </div>`
        : null;
    return { shown, controls };
  };
}
