// Converts the server's timestamps to `performance.now()` times, even if the server's date jumps.

/** A message that seems this much earlier or later than expected means that the date has jumped. */
const JUMP_MS = 1000;

export class ServerTime {
  /** The server's date minus `performance.now()`. */
  #offset = 0;
  /** Until this time, a message with an old timestamp is assumed to be a replayed event. */
  #replayEndsAt = 0;
  /** Whether the latest conversion may be wrong, as a very late message looks like a jump back. */
  isUncertain = false;

  /**
   * Measures the offset again, from the timestamp of a `joined` message.
   * @param {number} timestamp
   * @param {boolean} isReplaying Whether missed events follow.
   */
  reset(timestamp, isReplaying) {
    this.#offset = timestamp - performance.now();
    this.#replayEndsAt = isReplaying ? performance.now() + JUMP_MS : 0;
  }

  /**
   * Updates the offset from a message that has just arrived. Returns its send time on our clock.
   * @param {number} timestamp
   */
  observe(timestamp) {
    const now = performance.now();
    const delayMs = now + this.#offset - timestamp;
    if (now < this.#replayEndsAt && Math.abs(delayMs) > JUMP_MS) {
      // A missed event seems to be in the future if the date has since been set back.
      this.isUncertain = delayMs < 0;
      return Math.min(now, now - delayMs);
    }
    this.isUncertain = delayMs > JUMP_MS;
    // Every message is delayed a little, so the least delayed one gives the most accurate offset.
    if (delayMs < 0 || this.isUncertain) this.#offset = timestamp - now;
    return timestamp - this.#offset;
  }
}
