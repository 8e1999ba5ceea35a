// Converts the server's timestamps to `performance.now()` times, even if the server's system clock jumps.

/** If a timestamp is off by more than this many milliseconds, the server's clock is assumed to have jumped. */
const JUMP_MS = 1000;

export class ServerTime {
  /** The server's system time minus `performance.now()`, in milliseconds. */
  #offset = 0;
  /** Until this time, a message with an old timestamp is assumed to be a replayed event. */
  #replayEndsAt = 0;
  /** Whether the last converted time may be wrong, because a network delay can look like a clock jump. */
  isUncertain = false;

  /**
   * Measures the offset again, from the timestamp of a `joined` message.
   * @param {number} timestamp
   * @param {boolean} isReplaying Whether the server will next replay events that the client missed.
   */
  reset(timestamp, isReplaying) {
    this.#offset = timestamp - performance.now();
    this.#replayEndsAt = isReplaying ? performance.now() + JUMP_MS : 0;
  }

  /**
   * Updates the offset from a new message's timestamp. Returns the timestamp as a `performance.now()` time.
   * @param {number} timestamp
   */
  observe(timestamp) {
    const now = performance.now();
    const delayMs = now + this.#offset - timestamp;
    if (now < this.#replayEndsAt && Math.abs(delayMs) > JUMP_MS) {
      // A replayed event has a future timestamp if the server's clock was set back after the event.
      this.isUncertain = delayMs < 0;
      return Math.min(now, now - delayMs);
    }
    this.isUncertain = delayMs > JUMP_MS;
    // Every message has some network delay, so the least delayed message provides the most accurate offset.
    if (delayMs < 0 || this.isUncertain) this.#offset = timestamp - now;
    return timestamp - this.#offset;
  }
}
