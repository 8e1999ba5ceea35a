// What every long poll needs: how long to be held, and trying again through an outage.

import { longestPause } from "./backoff.js";
import { RequestError } from "./error.js";

export const WAIT = "30s";
const PASSING = ["disconnected", "unavailable", "rate_limited", "limit"];

/**
 * Tries for as long as waiting might help. Gives null once `signal` is aborted.
 * @template Answer
 * @param {() => Promise<Answer>} attempt
 * @param {AbortSignal} [signal]
 * @param {(error: RequestError) => void} [onRetry]
 */
export async function persist(attempt, signal, onRetry) {
  for (let failures = 0; !signal?.aborted; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof RequestError && PASSING.includes(error.code))) throw error;
      if (signal?.aborted) break;
      onRetry?.(error);
      const jittered = longestPause(failures) * (0.5 + Math.random() / 2);
      await pause(Math.max(jittered, error.retryAfterMs ?? 0), signal);
    }
  }
  return null;
}

/**
 * @param {number} ms
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function pause(ms, signal) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal?.addEventListener("abort", end);
    if (signal?.aborted) end();
  });
}
