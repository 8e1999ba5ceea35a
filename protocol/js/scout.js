// Asks over HTTP what a browser's WebSocket cannot tell: whether the server is there, and why it
// refuses.

/** @import { Refusal } from './types.js' */
/** @typedef {{ isUp: boolean, refusal?: Refusal }} Report */

const PATIENCE_MS = 5000;

export class Scout {
  /** Until it has, a failure may only mean that the page's own policy forbids the request. */
  hasReached = false;
  /** @type {Promise<Report> | null} */
  #asking = null;
  #url;

  /** @param {URL} routes The address of the server's `/v1/`. */
  constructor(routes) {
    this.#url = new URL("info", routes);
  }

  /** @returns {Promise<Report>} */
  ask() {
    return (this.#asking ??= this.#fetch()
      .catch(() => ({ isUp: false }))
      .finally(() => (this.#asking = null)));
  }

  async #fetch() {
    const response = await fetch(this.#url, { signal: AbortSignal.timeout(PATIENCE_MS) });
    this.hasReached = true;
    const answer = await response.json().catch(() => null);
    // A proxy with no server behind it answers in the 500s.
    return { isUp: response.status < 500, refusal: answer?.why === "origin" ? answer : undefined };
  }
}
