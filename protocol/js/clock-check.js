// Asks the server for the clocks now and then, while a turn is being timed.
//
// The server sends no event when it excuses a freeze or an outage, so a countdown is wrong from then
// until it is read again. These requests go out beside the user's own, and never hold them up.

/** @import { Countdowns } from './countdowns.js' */
/** @import { Refusal, Request } from './types.js' */

/** How old a reading may get. */
const TRUSTED_MS = 5000;
/** How long after a countdown reaches zero its time-out should have come. */
const TIME_OUT_DUE_MS = 750;
/** Long enough for a running clock to have fallen, which tells it from one in a free turn. */
const DOUBT_MS = 100;
const LEAST_GAP_MS = 1000;

export class ClockCheck {
  #send;
  #countdowns;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {number | null} The id of the request that is out. */
  #awaited = null;
  /** The earliest `performance.now()` for the next request. */
  #notBefore = 0;

  /**
   * @param {(request: Request) => number} send Sends a request, and gives its id.
   * @param {() => Countdowns | undefined} countdowns The room's, while the client is connected.
   */
  constructor(send, countdowns) {
    this.#send = send;
    this.#countdowns = countdowns;
  }

  /** Sets the time of the next request. Call it whenever the room may have changed. */
  plan() {
    clearTimeout(this.#timer);
    const outlook = this.#countdowns()?.outlook();
    if (!outlook || this.#awaited !== null || this.#notBefore === Infinity) return;
    const { ageMs, allowedMs, isInDoubt } = outlook;
    const timeOutMs = allowedMs > 0 ? allowedMs + TIME_OUT_DUE_MS : Infinity;
    const goodForMs = isInDoubt ? DOUBT_MS : Math.min(TRUSTED_MS, timeOutMs);
    const waitMs = Math.max(0, goodForMs - ageMs, this.#notBefore - performance.now());
    this.#timer = setTimeout(() => (this.#awaited = this.#send({ type: "clocks" })), waitMs);
  }

  /**
   * Takes note of an answer, if it is to this one's request.
   * @param {number | null | undefined} id
   * @param {Refusal} [refusal]
   */
  answer(id, refusal) {
    if (this.#awaited === null || id !== this.#awaited) return;
    this.#awaited = null;
    // A server of release 0.1.0 does not know the request.
    const isUnknown = refusal?.code === "bad_request";
    const gapMs = isUnknown ? Infinity : refusal ? TRUSTED_MS : LEAST_GAP_MS;
    this.#notBefore = performance.now() + gapMs;
  }

  /** Forgets the connection. The next may be to a server of another release. */
  reset() {
    clearTimeout(this.#timer);
    this.#awaited = null;
    this.#notBefore = 0;
  }
}
