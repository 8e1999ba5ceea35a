// Retrying with exponential backoff, for both the WebSocket and the HTTP routes.

import { RequestError } from "./error.js";

const MIN_BACKOFF_MS = 100;
const MAX_BACKOFF_MS = 4000;

/** The error codes after which the same request may succeed later. */
export const RETRYABLE_CODES = ["disconnected", "unavailable", "rate_limited", "limit"];

/**
 * Whether a token may be signed with a key that the server has yet to fetch.
 * @param {{code: string, retry_after_ms?: number | null}} [refusal]
 */
export const isTooEarly = (refusal) =>
  refusal?.code === "bad_token" && refusal.retry_after_ms != null;

/**
 * Returns how long to wait before the next attempt, with random jitter.
 * @param {number} failures How many attempts in a row had failed before the latest one.
 */
export function backoffMs(failures) {
  return Math.min(MIN_BACKOFF_MS * 2 ** failures, MAX_BACKOFF_MS) * (0.5 + Math.random() / 2);
}

/**
 * Calls `attempt`, and repeats after each retryable error. Returns the result, or null if `signal` aborts.
 * @template Result
 * @param {() => Promise<Result>} attempt
 * @param {AbortSignal} [signal]
 * @param {(error: RequestError) => void} [onRetry]
 */
export async function retry(attempt, signal, onRetry) {
  for (let failures = 0; !signal?.aborted; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof RequestError && RETRYABLE_CODES.includes(error.code))) throw error;
      if (signal?.aborted) break;
      onRetry?.(error);
      await sleep(Math.max(backoffMs(failures), error.retryAfterMs ?? 0), signal);
    }
  }
  return null;
}

/**
 * Resolves after `ms`, or as soon as `signal` aborts.
 * @param {number} ms
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function sleep(ms, signal) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal?.addEventListener("abort", wake);
    if (signal?.aborted) wake();
  });
}
