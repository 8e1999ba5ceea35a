// Keeps the screen on while any part of the page needs that. Browsers offer this only in a secure context.

/** The screen is kept on for a game or a round that is at most this far off. */
export const MAX_AWAKE_WAIT_MS = 30 * 60_000;

/** @type {Set<() => boolean>} */
const conditions = new Set();
/** @type {Promise<WakeLockSentinel | null> | null} The current request. It gives null if it was refused. */
let request = null;

/**
 * Keeps the screen on whenever `isNeeded` returns true. The condition is checked after each redraw.
 * @param {() => boolean} isNeeded
 * @param {AbortSignal} [signal] Removes the condition.
 */
export function keepAwakeWhile(isNeeded, signal) {
  conditions.add(isNeeded);
  signal?.addEventListener("abort", () => conditions.delete(isNeeded));
}

/** Requests or releases the wake lock, as the conditions now require. */
export function syncWakeLock() {
  if (!document.hidden && [...conditions].some((isNeeded) => isNeeded())) {
    request ??= navigator.wakeLock?.request("screen").catch(() => null);
  } else {
    request?.then((lock) => lock?.release());
    request = null;
  }
}

/** Asks again if the browser refused the lock or took it back, as it may to save the battery. */
async function retryIfLost() {
  const earlier = request;
  const lock = await earlier;
  if (request === earlier && (!lock || lock.released)) request = null;
  syncWakeLock();
}

document.addEventListener("visibilitychange", syncWakeLock);
addEventListener("pointerup", retryIfLost);
