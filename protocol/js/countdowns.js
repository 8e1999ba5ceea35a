// Counts down from the times that the server last reported: the clocks, the turn's limit, a hosted room's
// wait and each offline player's grace period. Reports are timed by `performance.now()`, which never jumps.

import { ServerTime } from "./server-time.js";

/** @import { ServerMessage, State, Status } from './types.js' */
/** @typedef {Pick<Status, 'clocks_ms' | 'turn_ms' | 'running' | 'paused'>} ClockReport */

const CLOCK_REFRESH_INTERVAL_MS = 5000;
/** How long to wait for the server's timeout event after a countdown reaches zero, before polling. */
const TIMEOUT_EVENT_DELAY_MS = 750;
/** The longest delay that `setTimeout` accepts. A grace period can be longer. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export class Countdowns {
  #serverTime = new ServerTime();
  #state;
  /** @type {ClockReport} */
  #report = {};
  #reportedAt = 0;
  #isReportTimeUncertain = false;
  #stateReportedAt = 0;
  #joinedAt = 0;
  /** @type {Map<number, {ms: number, at: number}>} For each seat, its latest `claim_in_ms` and when that held. */
  #graces = new Map();

  /** @param {State} state The room's state, which the caller keeps up to date. */
  constructor(state) {
    this.#state = state;
  }

  /** @param {Extract<ServerMessage, { at: number }>} message A message already applied to the state. */
  onMessage(message) {
    if (message.type === "joined") this.#serverTime.reset(message.at, !message.state);
    const sentAt = this.#serverTime.observe(message.at);
    const hasState = message.type === "joined" && message.state;
    if (hasState || ["status", "clocks_ms", "turn_ms"].some((field) => field in message)) {
      this.#report = message.type === "clocks" ? message : this.#state.status;
      this.#reportedAt = sentAt;
      this.#isReportTimeUncertain = this.#serverTime.isUncertain;
    }
    if (hasState) this.#stateReportedAt = sentAt;
    if (message.type === "joined") this.#joinedAt = sentAt;
    const reportsAllGraces = hasState || message.type === "started" || message.type === "redacted";
    const earlier = this.#graces;
    this.#graces = new Map();
    for (const { seat, claim_in_ms } of this.#state.seats) {
      if (claim_in_ms == null) continue;
      const isReported = reportsAllGraces || (message.type === "presence" && message.seat === seat);
      const known = (!isReported && earlier.get(seat)) || { ms: claim_in_ms, at: sentAt };
      const ms = message.type === "clocks" ? message.claim_in_ms?.[seat - 1] : null;
      this.#graces.set(seat, ms == null ? known : { ms, at: sentAt });
    }
  }

  /** Returns the milliseconds left on each seat's clock, or null if there are no clocks. */
  clocks() {
    const { clocks_ms, running } = this.#report;
    if (!clocks_ms) return null;
    return clocks_ms.map((ms, i) => (i + 1 === running ? remaining(ms, this.#reportedAt) : ms));
  }

  /** Returns the milliseconds left for this turn, or null if turns have no limit. */
  turnLeft() {
    const { turn_ms, paused } = this.#report;
    if (turn_ms == null) return null;
    return paused ? turn_ms : remaining(turn_ms, this.#reportedAt);
  }

  /** Returns the milliseconds that a hosted room still waits for its players, or null if it is not waiting. */
  startLeft() {
    const ms = this.#state.start_in_ms;
    return ms == null ? null : remaining(ms, this.#stateReportedAt);
  }

  /**
   * Returns the milliseconds that an offline player has left to return. The result is 0 only once the server
   * has reported 0, because the server's outages lengthen the grace period.
   * @param {number} seat
   */
  graceLeft(seat) {
    const grace = this.#graces.get(seat);
    return grace ? grace.ms && Math.max(1, remaining(grace.ms, grace.at)) : null;
  }

  /** Returns how soon to ask the server for the clocks again, or null if nothing is counting down. */
  msUntilRefresh() {
    // A report from before this connection began misses any outage that ended the previous connection.
    const waits = [...this.#graces.values()]
      .filter(({ ms }) => ms > 0)
      .map(({ ms, at }) => (at < this.#joinedAt ? 0 : remaining(ms, at)))
      .concat(this.#msUntilClocksRefresh() ?? []);
    return waits.length ? Math.min(...waits, MAX_TIMER_MS) : null;
  }

  /** Returns how soon the clocks or the turn's limit need a new report, or null if no turn is being timed. */
  #msUntilClocksRefresh() {
    const { clocks_ms, turn_ms, running, paused } = this.#report;
    if ((!clocks_ms && turn_ms == null) || paused || this.#state.status.state !== "playing")
      return null;
    if (this.#isReportTimeUncertain) return 0;
    const leftMs = Math.min(turn_ms ?? Infinity, clocks_ms?.[(running ?? 0) - 1] ?? Infinity);
    const timeoutOverdueMs = leftMs > 0 ? leftMs + TIMEOUT_EVENT_DELAY_MS : Infinity;
    return remaining(Math.min(CLOCK_REFRESH_INTERVAL_MS, timeoutOverdueMs), this.#reportedAt);
  }
}

/**
 * Returns the milliseconds now left of a countdown that had `ms` left at the time `since`.
 * @param {number} ms
 * @param {number} since
 */
function remaining(ms, since) {
  const elapsedMs = Math.max(0, Math.round(performance.now() - since));
  return Math.max(0, ms - elapsedMs);
}
