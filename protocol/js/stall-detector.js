// Detects within seconds that an open connection has stopped responding, so that a page can warn that the
// game clocks may be wrong. The client waits much longer before it reconnects, to tolerate slow networks.

const SILENCE_BEFORE_PING_MS = 2000;
const PONG_TIMEOUT_MS = 1500;

export class StallDetector {
  isStalled = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #session;

  /** @param {{ isPlaying: () => boolean, ping: () => void, onChange: () => void }} session */
  constructor(session) {
    this.#session = session;
  }

  /** Clears `isStalled`. In a browser, also restarts the timer that detects a lack of messages. */
  restart() {
    const wasStalled = this.isStalled;
    this.stop();
    if (globalThis.document) this.#timer = setTimeout(() => this.#ping(), SILENCE_BEFORE_PING_MS);
    if (wasStalled) this.#session.onChange();
  }

  stop() {
    clearTimeout(this.#timer);
    this.isStalled = false;
  }

  #ping() {
    if (document.hidden || !this.#session.isPlaying()) return this.restart();
    this.#session.ping();
    this.#timer = setTimeout(() => {
      this.isStalled = true;
      this.#session.onChange();
    }, PONG_TIMEOUT_MS);
  }
}
