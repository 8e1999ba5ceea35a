// Follows something that the server gives whole, with a `version` that rises at each change.

import { WAIT, pause, persist } from "./polling.js";

/** @import { RequestError } from './error.js' */

/** Changes that come closer together than this are given as one. */
const LEAST_GAP_MS = 500;

/**
 * @template {{ version: number }} Whole
 * @param {(query: { after?: string, wait?: string }) => Promise<Whole>} read
 * @param {AbortSignal} [signal]
 * @param {(error: RequestError) => void} [onRetry]
 * @returns {AsyncGenerator<Whole, void, void>}
 */
export async function* versions(read, signal, onRetry) {
  /** @type {number | null} */
  let known = null;
  let askedAt = -Infinity;
  const ask = async () => {
    const early = askedAt + LEAST_GAP_MS - performance.now();
    if (early > 0) await pause(early, signal);
    askedAt = performance.now();
    return read(known === null ? {} : { after: `${known}`, wait: WAIT });
  };
  /** @param {RequestError} error */
  const startOver = (error) => {
    // A server may come back from a backup, with a version that would not pass the known one.
    known = null;
    onRetry?.(error);
  };
  for (;;) {
    const whole = await persist(ask, signal, startOver);
    if (!whole || signal?.aborted) return;
    if (whole.version === known) continue;
    known = whole.version;
    yield whole;
  }
}
