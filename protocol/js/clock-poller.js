// Polls the server for the clocks while a turn or an absence is being timed. The server does not charge for its
// own outages, and sends no event about them, so the client's countdown could otherwise show too little time.

/** @import { Send } from './request-queue.js' */

const MIN_INTERVAL_MS = 1000;
const INTERVAL_AFTER_ERROR_MS = 5000;

export class ClockPoller {
  #send;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #isInFlight = false;
  /** The earliest `performance.now()` for the next request. */
  #notBefore = 0;

  /** @param {Send} send Sends a request without queueing it, so that polling never delays a move. */
  constructor(send) {
    this.#send = send;
  }

  /** @param {number | null | undefined} delayMs When to poll next, or null to cancel the poll. */
  schedule(delayMs) {
    clearTimeout(this.#timer);
    if (delayMs == null || this.#isInFlight) return;
    const waitMs = Math.max(delayMs, this.#notBefore - performance.now());
    this.#timer = setTimeout(() => this.#requestClocks(), waitMs);
  }

  stop() {
    clearTimeout(this.#timer);
    this.#isInFlight = false;
    this.#notBefore = 0;
  }

  #requestClocks() {
    this.#isInFlight = true;
    this.#send({ type: "clocks" }, (refusal) => {
      this.#isInFlight = false;
      this.#notBefore = performance.now() + (refusal ? INTERVAL_AFTER_ERROR_MS : MIN_INTERVAL_MS);
    });
  }
}
