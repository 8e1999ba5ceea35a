// Detects within seconds that an open connection has stopped responding, so that a page can warn
// that its clocks may be wrong. Reconnecting has a much longer timeout, to tolerate slow networks.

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

  /** Clears any stall and, in a browser page, starts timing the server's silence from now. */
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
