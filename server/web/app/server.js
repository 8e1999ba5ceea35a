// The page's HTTP requests that need no credential.

import { Api } from "../../../protocol/js/inarow.js";
import { info } from "../info.js";
import { redraw } from "../ui/redraw.js";

/** @import { State } from "../../../protocol/js/types.js" */

export const SERVER = new URL(".", location.href);
/** The HTTP client for requests that need no credential. */
export const publicApi = new Api(SERVER);

const INFO_RETRY_DELAY_MS = 3000;

/** A smaller difference from the server's clock is ignored, because the `Date` header is imprecise. */
const MIN_SKEW_MS = 3000;
let serverClockOffsetMs = 0;

/**
 * @param {string} path
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>} The JSON, or null on a 404.
 */
async function fetchJson(path, signal) {
  const response = await fetch(`v1/${path}`, { signal, cache: "no-store" });
  const skew = Date.parse(response.headers.get("Date") ?? "") + 500 - Date.now();
  serverClockOffsetMs = Math.abs(skew) > MIN_SKEW_MS ? skew : 0;
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response.json();
}

/** Returns the time until a date by the server's clock. @param {number} date */
export const msUntil = (date) => date - (Date.now() + serverClockOffsetMs);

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

/** Fetches the server's presets and limits into `info`, retrying until that succeeds. */
export async function loadInfo() {
  Object.assign(info, await fetchJson("info").catch(() => null), { isSettled: true });
  if (!info.presets) setTimeout(loadInfo, INFO_RETRY_DELAY_MS);
  redraw();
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
