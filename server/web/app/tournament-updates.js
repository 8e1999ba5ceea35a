// Subscriptions to tournament updates. All parts of the page share one subscription per tournament.

import { RequestError } from "../../../protocol/js/inarow.js";
import { redraw } from "../ui/redraw.js";
import { myPlayerId } from "./identity.js";
import { localTimeOf, publicApi } from "./server.js";
import { onGuestChange } from "./storage.js";

/** @import { Tournament } from "../../../protocol/js/types.js" */

/** @type {Map<string, TournamentSubscription>} */
const subscriptions = new Map();
/** @type {((subscription: TournamentSubscription, before: Tournament | null) => void)[]} */
const updateListeners = [];

/**
 * Adds a listener for every update of every subscription. It is also given the tournament as it was before.
 * @param {typeof updateListeners[number]} listener
 */
export const onTournamentUpdate = (listener) => void updateListeners.push(listener);

export class TournamentSubscription {
  /** @type {Tournament | null} */
  tournament = null;
  /** The `performance.now()` time at which the first or next round starts, or 0 if no time is set. */
  nextRoundAt = 0;
  /** The `performance.now()` time at which `tournament` was fetched. */
  updatedAt = 0;
  /** @type {string | null} The player's id, or null if the server did not provide it. */
  me = null;
  /** @type {RequestError | null} The error that ended the subscription. */
  error = null;
  /** Whether the server is unreachable. */
  isOffline = false;
  /** @type {Map<() => void, () => boolean>} Each listener, and whether it now wants every change at once. */
  #listeners = new Map();
  #polling = new AbortController();

  /** @param {string} id */
  constructor(id) {
    this.id = id;
  }

  /** Whether a long poll reports each change at once. If not, only `restart` fetches the tournament. */
  get isLive() {
    return !document.hidden && [...this.#listeners.values()].some((isLive) => isLive());
  }

  /**
   * @param {() => void} listener Called after each change, and at once if the tournament has already loaded.
   * @param {AbortSignal} signal
   * @param {() => boolean} isLive
   */
  listen(listener, signal, isLive) {
    const wasLive = this.isLive;
    const callUnlessAborted = () => signal.aborted || listener();
    this.#listeners.set(callUnlessAborted, isLive);
    if (this.#listeners.size === 1 || this.error || this.isLive !== wasLive) this.restart();
    if (this.tournament) queueMicrotask(callUnlessAborted);
    signal.addEventListener("abort", () => {
      this.#listeners.delete(callUnlessAborted);
      // Defer stopping the polling, in case the next screen subscribes to the same tournament.
      queueMicrotask(() => {
        if (this.#listeners.size) return void (this.isLive || this.restart());
        this.#polling.abort();
        if (subscriptions.get(this.id) === this) subscriptions.delete(this.id);
      });
    });
  }

  /** Cancels the request in flight, and fetches the tournament: once, or for as long as it is live. */
  async restart() {
    this.#polling.abort();
    const { signal } = (this.#polling = new AbortController());
    const onRetry = () => this.#setAndNotify({ isOffline: true });
    const updates = publicApi.followTournament(this.id, { signal, onRetry });
    try {
      for await (const tournament of updates) {
        // Get the player's id on each update, because another tab can switch the browser to a different guest.
        const me = await myPlayerId().catch(() => null);
        const { state, paused, settings, next_round_at } = tournament;
        const date = state === "open" && !paused ? settings.starts_at : next_round_at;
        const nextRoundAt = date ? await localTimeOf(date, signal) : 0;
        if (signal.aborted) return;
        this.updatedAt = performance.now();
        this.#setAndNotify({ tournament, nextRoundAt, me, isOffline: false, error: null });
        if (!this.isLive) return;
      }
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.#setAndNotify({ error, isOffline: false });
    }
  }

  /** @param {Partial<TournamentSubscription>} changes */
  #setAndNotify(changes) {
    const before = this.tournament;
    Object.assign(this, changes);
    for (const listener of updateListeners) listener(this, before);
    for (const listener of [...this.#listeners.keys()]) listener();
    redraw();
  }
}

/**
 * Subscribes to a tournament until `signal` is aborted.
 * @param {string} id
 * @param {AbortSignal} signal
 * @param {() => void} [listener]
 * @param {() => boolean} [isLive] Whether the caller needs a long poll. Call `restart` when that becomes so.
 */
export function subscribeToTournament(id, signal, listener = () => {}, isLive = () => true) {
  const subscription = subscriptions.get(id) ?? new TournamentSubscription(id);
  subscriptions.set(id, subscription);
  subscription.listen(listener, signal, isLive);
  return subscription;
}

/** Restarts all polling, because a long poll may hang after a phone sleeps or changes network. */
export const restartSubscriptions = () =>
  subscriptions.forEach((subscription) => subscription.restart());

for (const name of ["online", "offline"]) addEventListener(name, restartSubscriptions);
onGuestChange(restartSubscriptions);
// A hidden tab gives up its long poll, because all tabs share the browser's six connections to a host.
document.addEventListener("visibilitychange", restartSubscriptions);
