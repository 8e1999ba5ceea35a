// Notices within seconds that an open link has gone quiet, for someone who is watching a clock.
// Giving up on the link takes much longer, since a slow one is better than none.

const QUIET_MS = 2000;
const DOUBT_MS = 1500;

export class Pulse {
  isStalled = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #owner;

  /** @param {{ isWatched: () => boolean, ping: () => void, changed: () => void }} owner */
  constructor(owner) {
    this.#owner = owner;
  }

  /** Notes that a message has come. */
  heard() {
    const wasStalled = this.isStalled;
    this.stop();
    if (globalThis.document) this.#timer = setTimeout(() => this.#feel(), QUIET_MS);
    if (wasStalled) this.#owner.changed();
  }

  stop() {
    clearTimeout(this.#timer);
    this.isStalled = false;
  }

  #feel() {
    if (document.hidden || !this.#owner.isWatched()) return this.heard();
    this.#owner.ping();
    this.#timer = setTimeout(() => {
      this.isStalled = true;
      this.#owner.changed();
    }, DOUBT_MS);
  }
}
