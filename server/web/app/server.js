// The page's HTTP requests that need no credential.

import { Api } from "../../../protocol/js/inarow.js";
import { fetchJson, msUntil } from "../info.js";

/** @import { State } from "../../../protocol/js/types.js" */

export const SERVER = new URL(".", location.href);
/** The HTTP client for requests that need no credential. */
export const publicApi = new Api(SERVER);

/**
 * Converts a timestamp just received from the server to a `performance.now()` time, so that a
 * countdown is unaffected by later changes to the server's or the browser's system clock.
 * @param {number} date
 * @param {AbortSignal} signal
 */
export async function localTimeOf(date, signal) {
  // Measure the clock difference again, in case the server's clock has jumped.
  await fetchJson("info", signal).catch(() => null);
  return performance.now() + msUntil(date);
}

/**
 * @param {string} room
 * @param {AbortSignal} signal
 * @returns {Promise<State | null>} Null if the room has expired.
 */
export const fetchState = async (room, signal) =>
  (await fetchJson(`rooms/${room}`, signal))?.state ?? null;

/**
 * Yields the pages of a paged list, up to `maxPages`.
 * @template {{next?: string | null}} Page
 * @param {number} maxPages
 * @param {(cursor?: string) => Promise<Page>} fetchPage
 */
export async function* pages(maxPages, fetchPage) {
  let cursor;
  for (let count = 0; count < maxPages; count++) {
    const page = await fetchPage(cursor);
    yield page;
    if (!page.next) return;
    cursor = page.next;
  }
}
