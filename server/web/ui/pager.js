// Shows a long list a page at a time.

import { PAGER } from "../text/general.js";
import { html } from "../vendor/lit-html/lit-html.js";
import { iconButton } from "./icons.js";
import { placeOf, savePlace } from "./place.js";

const AUTO_PAGE_TURN_INTERVAL_MS = 8000;

/**
 * Returns which page to show after `ms`. Page 0, which lists the leaders, alternates with the other pages.
 * @param {number} ms
 * @param {number} count
 */
function pageAfter(ms, count) {
  const turn = Math.floor(ms / AUTO_PAGE_TURN_INTERVAL_MS);
  return turn % 2 && count > 1 ? 1 + (Math.floor(turn / 2) % (count - 1)) : 0;
}

/**
 * Returns a function that picks a list's current page, and renders its previous and next buttons.
 * @param {number} size
 * @param {boolean} autoAdvances Whether pages change on a timer, as on a projector.
 */
export function pager(size, autoAdvances) {
  const openedAt = performance.now();
  /**
   * @template Item
   * @param {Item[]} items
   * @param {string} name The list's name, for screen readers. The chosen page is remembered under it.
   */
  return (items, name) => {
    const count = Math.ceil(items.length / size) || 1;
    const page = autoAdvances
      ? pageAfter(performance.now() - openedAt, count)
      : Math.min(placeOf(name, 0), count - 1);
    const shown = items.slice(page * size, (page + 1) * size);
    /** @type {(direction: "previous" | "next", to: number) => unknown} */
    const pageTurnButton = (direction, to) =>
      iconButton(
        direction,
        PAGER[direction](name),
        () => savePlace(name, to),
        to < 0 || to >= count,
      );
    const range = PAGER.range(page * size + 1, page * size + shown.length, items.length);
    const controls = html`<div class="pager row">
      ${autoAdvances ? null : pageTurnButton("previous", page - 1)}
      <span class="muted">${range}</span>
      ${autoAdvances ? null : pageTurnButton("next", page + 1)}
    </div>`;
    return { shown, controls: count > 1 ? controls : null };
  };
}
