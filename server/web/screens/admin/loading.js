// Fetches what a section shows. Nothing reloads by itself, so no row moves just before a press.

import { Loader as ValueLoader } from "../../app/loader.js";
import { ADMIN } from "../../text/admin.js";
import { PAGER } from "../../text/general.js";
import { button } from "../../ui/button.js";
import { iconButton } from "../../ui/icons.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { failureView } from "../error.js";

/** @typedef {() => Promise<void>} Refresh Fetches a section's data again. */
/** @typedef {{refresh: Refresh, view: () => unknown}} Loader */

/**
 * Calls `fetchValue` now and at each `refresh`. `view` shows the latest value, or why there is none.
 * @template Value
 * @param {() => Promise<Value>} fetchValue
 * @param {(value: Value) => unknown} valueView
 */
export function loader(fetchValue, valueView) {
  const fetched = new ValueLoader(fetchValue);
  function view() {
    const { value, failure, load } = fetched;
    if (failure) return failureView(failure, load);
    return value === undefined ? html`<p class="muted">${ADMIN.loading}</p>` : valueView(value);
  }
  return { refresh: fetched.load, view };
}

/** @type {(title: string, refresh: Refresh, content: unknown) => unknown} */
export const refreshableCard = (title, refresh, content) => html`
  <section class="card" aria-label=${title}>
    <div class="row card-heading">
      <h2>${title}</h2>
      ${button(ADMIN.refresh, refresh)}
    </div>
    ${content}
  </section>
`;

/**
 * A card that shows one of the server's lists, a page at a time.
 * @template Item
 * @param {{title: string, empty: string}} text
 * @param {(after?: string) => Promise<{items: Item[], next?: string | null}>} fetchPage
 * @param {(items: Item[]) => unknown} itemsView
 */
export function pagedList({ title, empty }, fetchPage, itemsView) {
  /** @type {string[]} The cursor of each page after the first, up to the one that was last asked for. */
  let wanted = [];

  async function fetchWantedPage() {
    const cursors = wanted;
    return { ...(await fetchPage(cursors.at(-1))), cursors };
  }

  /** @param {string[]} cursors */
  async function turnTo(cursors) {
    wanted = cursors;
    await refresh();
    scrollTo(0, 0);
  }

  /** @type {(cursors: string[], next?: string | null) => unknown} */
  const pagerView = (cursors, next) => html`
    <div class="pager row">
      ${iconButton("previous", PAGER.previous(title), () => turnTo(cursors.slice(0, -1)), !cursors.length)}
      <span class="muted">${ADMIN.page(cursors.length + 1)}</span>
      ${iconButton("next", PAGER.next(title), () => next && turnTo([...cursors, next]), !next)}
    </div>
  `;
  const { refresh, view } = loader(fetchWantedPage, ({ items, next, cursors }) => [
    items.length
      ? itemsView(items)
      : html`<p>${cursors.length || next ? ADMIN.emptyPage : empty}</p>`,
    cursors.length || next ? pagerView(cursors, next) : null,
  ]);
  return { refresh, view: () => refreshableCard(title, refresh, view()) };
}
