// Tournaments as they change. Each is followed once, however many parts of the page want it.

import { RequestError } from "../../../protocol/js/inarow.js";
import { redraw } from "../ui/redraw.js";
import { whoAmI } from "./identity.js";
import { localTimeOf, publicApi } from "./server.js";

/** @import { Tournament } from "../../../protocol/js/types.js" */

/** @type {Map<string, Followed>} */
const followed = new Map();

export class Followed {
  /** @type {Tournament | null} */
  tournament = null;
  /** In a break, the `performance.now()` at which the next round is due; otherwise 0. */
  nextRoundDue = 0;
  /** @type {string | null} The player's id, if the server accepts them. */
  me = null;
  /** @type {RequestError | null} Why it can no longer be followed. */
  refusal = null;
  /** Whether the server is out of reach. */
  isStale = false;
  /** @type {Promise<unknown> | null} While this is pending, no more is downloaded. */
  rest = null;
  /** @type {Set<() => void>} */
  #listeners = new Set();
  #attempt = new AbortController();

  /** @param {string} id */
  constructor(id) {
    this.id = id;
  }

  /**
   * @param {() => void} listener Called now if there is anything to show, and after each change.
   * @param {AbortSignal} signal
   */
  listen(listener, signal) {
    const own = () => signal.aborted || listener();
    this.#listeners.add(own);
    if (this.tournament) queueMicrotask(own);
    signal.addEventListener("abort", () => {
      this.#listeners.delete(own);
      // The next screen may want it too.
      queueMicrotask(() => {
        if (this.#listeners.size) return;
        this.#attempt.abort();
        if (followed.get(this.id) === this) followed.delete(this.id);
      });
    });
  }

  /** Drops any request that is under way, and asks anew. */
  async restart() {
    this.#attempt.abort();
    const { signal } = (this.#attempt = new AbortController());
    const onRetry = () => this.#change({ isStale: true });
    const updates = publicApi.followTournament(this.id, { signal, onRetry });
    try {
      for await (const tournament of updates) {
        // Another tab can make the browser someone else at any time.
        const me = await whoAmI(signal).catch(() => null);
        const { next_round_at } = tournament;
        const nextRoundDue = next_round_at ? await localTimeOf(next_round_at, signal) : 0;
        if (signal.aborted) return;
        this.#change({ tournament, nextRoundDue, me, isStale: false, refusal: null });
        await this.rest;
      }
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.#change({ refusal: error, isStale: false });
    }
  }

  /** @param {Partial<Followed>} changes */
  #change(changes) {
    Object.assign(this, changes);
    for (const listener of [...this.#listeners]) listener();
    redraw();
  }
}

/**
 * Follows a tournament until `signal` is aborted.
 * @param {string} id
 * @param {AbortSignal} signal
 * @param {() => void} [listener]
 */
export function follow(id, signal, listener = () => {}) {
  const known = followed.get(id);
  const one = known ?? new Followed(id);
  followed.set(id, one);
  one.listen(listener, signal);
  if (!known || known.refusal) one.restart();
  return one;
}

/** A request that was waiting when a phone slept, or changed its network, may never be answered. */
export const refreshFollowed = () => followed.forEach((one) => one.restart());

for (const name of ["online", "offline"]) addEventListener(name, refreshFollowed);
addEventListener("storage", ({ key }) => key?.endsWith(":guest") && refreshFollowed());
document.addEventListener("visibilitychange", () => document.hidden || refreshFollowed());
