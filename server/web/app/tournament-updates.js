// Subscriptions to tournament updates. All parts of the page share one subscription per tournament.

import { RequestError } from "../../../protocol/js/inarow.js";
import { redraw } from "../ui/redraw.js";
import { myPlayerId } from "./identity.js";
import { localTimeOf, publicApi } from "./server.js";

/** @import { Tournament } from "../../../protocol/js/types.js" */

/** @type {Map<string, TournamentSubscription>} */
const subscriptions = new Map();

export class TournamentSubscription {
  /** @type {Tournament | null} */
  tournament = null;
  /** Between rounds, the `performance.now()` time at which the next round starts; otherwise 0. */
  nextRoundAt = 0;
  /** @type {string | null} The player's id, or null if the server did not provide it. */
  me = null;
  /** @type {RequestError | null} The error that ended the subscription. */
  error = null;
  /** Whether the server is unreachable. */
  isOffline = false;
  /** @type {Promise<unknown> | null} Updates are paused until this promise settles. */
  pausedUntil = null;
  /** @type {Set<() => void>} */
  #listeners = new Set();
  #polling = new AbortController();

  /** @param {string} id */
  constructor(id) {
    this.id = id;
  }

  /**
   * @param {() => void} listener Called after each change, and at once if the tournament has already loaded.
   * @param {AbortSignal} signal
   */
  listen(listener, signal) {
    const callUnlessAborted = () => signal.aborted || listener();
    this.#listeners.add(callUnlessAborted);
    if (this.tournament) queueMicrotask(callUnlessAborted);
    signal.addEventListener("abort", () => {
      this.#listeners.delete(callUnlessAborted);
      // Defer stopping the polling, in case the next screen subscribes to the same tournament.
      queueMicrotask(() => {
        if (this.#listeners.size) return;
        this.#polling.abort();
        if (subscriptions.get(this.id) === this) subscriptions.delete(this.id);
      });
    });
  }

  /** Cancels the request in flight, and starts polling again. */
  async restart() {
    this.#polling.abort();
    const { signal } = (this.#polling = new AbortController());
    const onRetry = () => this.#setAndNotify({ isOffline: true });
    const updates = publicApi.followTournament(this.id, { signal, onRetry });
    try {
      for await (const tournament of updates) {
        // Get the player's id on each update, because another tab can switch the browser to a different guest.
        const me = await myPlayerId().catch(() => null);
        const { next_round_at } = tournament;
        const nextRoundAt = next_round_at ? await localTimeOf(next_round_at, signal) : 0;
        if (signal.aborted) return;
        this.#setAndNotify({ tournament, nextRoundAt, me, isOffline: false, error: null });
        await this.pausedUntil;
      }
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.#setAndNotify({ error, isOffline: false });
    }
  }

  /** @param {Partial<TournamentSubscription>} changes */
  #setAndNotify(changes) {
    Object.assign(this, changes);
    for (const listener of [...this.#listeners]) listener();
    redraw();
  }
}

/**
 * Subscribes to a tournament until `signal` is aborted.
 * @param {string} id
 * @param {AbortSignal} signal
 * @param {() => void} [listener]
 */
export function subscribeToTournament(id, signal, listener = () => {}) {
  const existing = subscriptions.get(id);
  const subscription = existing ?? new TournamentSubscription(id);
  subscriptions.set(id, subscription);
  subscription.listen(listener, signal);
  if (!existing || existing.error) subscription.restart();
  return subscription;
}

/** Restarts all polling, because a long poll may hang after a phone sleeps or changes network. */
export const restartSubscriptions = () =>
  subscriptions.forEach((subscription) => subscription.restart());

for (const name of ["online", "offline"]) addEventListener(name, restartSubscriptions);
addEventListener("storage", ({ key }) => key?.endsWith(":guest") && restartSubscriptions());
document.addEventListener("visibilitychange", () => document.hidden || restartSubscriptions());
