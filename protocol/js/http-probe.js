// Requests `/v1/info` to find out whether the server is up, and whether it refuses this page's
// origin. Browsers do not reveal why a WebSocket or a CORS request failed.

/** @import { Refusal } from './types.js' */

const TIMEOUT_MS = 5000;

/**
 * Checks whether the server is up and accepts this page's origin. Returns null if there is no response.
 * @param {URL} baseUrl The URL of the server's `/v1/`.
 * @returns {Promise<{ isUp: boolean, originRefusal?: Refusal } | null>}
 */
export async function probe(baseUrl) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(new URL("info", baseUrl), { signal }).catch(() => null);
  if (!response) return null;
  const body = await response.json().catch(() => null);
  // A proxy answers with a 5xx status when the server behind it is down.
  return { isUp: response.status < 500, originRefusal: body?.why === "origin" ? body : undefined };
}
