// What the server says of itself in `GET /v1/info`: its presets, limits and settings, and its clock.

import { redraw } from "./ui/redraw.js";

/** @import { Info } from "../../protocol/js/types.js" */

/** @type {Partial<Info> & {isSettled: boolean}} `isSettled` is true once the first fetch succeeds or fails. */
export const info = { isSettled: false };

const INFO_RETRY_DELAY_MS = 3000;

/** A smaller difference from the server's clock is ignored, because the `Date` header is imprecise. */
const MIN_SKEW_MS = 3000;
let serverClockOffsetMs = 0;

/**
 * Fetches from under `/v1/`, and notes the server's time.
 * @param {string} path
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>} The JSON, or null on a 404.
 */
export async function fetchJson(path, signal) {
  const response = await fetch(`v1/${path}`, { signal, cache: "no-store" });
  const skew = Date.parse(response.headers.get("Date") ?? "") + 500 - Date.now();
  serverClockOffsetMs = Math.abs(skew) > MIN_SKEW_MS ? skew : 0;
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response.json();
}

/** Returns the time until a date by the server's clock. @param {number} date */
export const msUntil = (date) => date - (Date.now() + serverClockOffsetMs);

/** Fetches the server's presets and limits into `info`, retrying until that succeeds. */
export async function loadInfo() {
  Object.assign(info, await fetchJson("info").catch(() => null), { isSettled: true });
  if (!info.presets) setTimeout(loadInfo, INFO_RETRY_DELAY_MS);
  redraw();
}
