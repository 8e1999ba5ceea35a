// Places the server's dates on this device's monotonic clock, through steps of either's date.

/** A message that seems this much earlier or later than those before it shows a step. */
const STEP_MS = 1000;

export class ServerTime {
  /** The server's date less `performance.now()`. */
  #offset = 0;
  /** Until then, an old date is taken for that of a missed event. */
  #replayEnds = 0;
  /** Whether the latest message showed a step back. It may just have been very late instead. */
  isInDoubt = false;

  /**
   * Takes the server's date afresh, as on a new connection.
   * @param {number} at
   * @param {boolean} isReplaying Whether missed events follow.
   */
  reset(at, isReplaying) {
    this.#offset = at - performance.now();
    this.#replayEnds = isReplaying ? performance.now() + STEP_MS : 0;
  }

  /**
   * Takes in the date of a message that has just come, and gives its `performance.now()`.
   * @param {number} at
   */
  note(at) {
    const now = performance.now();
    const lateMs = now + this.#offset - at;
    if (now < this.#replayEnds && Math.abs(lateMs) > STEP_MS) {
      // The date may have stepped since a missed event, which then seems to lie ahead.
      this.isInDoubt = lateMs < 0;
      return Math.min(now, now - lateMs);
    }
    this.isInDoubt = lateMs > STEP_MS;
    // Every message is somewhat late, so the one that puts the server's date latest is the truest.
    if (lateMs < 0 || this.isInDoubt) this.#offset = at - now;
    return at - this.#offset;
  }
}
