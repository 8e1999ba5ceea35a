// Requests `/v1/info` to learn what a browser hides about a failed WebSocket or CORS request:
// whether the server is up, and whether it refuses this page's origin.

/** @import { Refusal } from './types.js' */
/** @typedef {{ isUp: boolean, originRefusal?: Refusal }} ProbeResult */

const TIMEOUT_MS = 5000;

export class HttpProbe {
  /** Until a probe has got a response, the page's Content Security Policy may be blocking them. */
  hasHadResponse = false;
  /** @type {Promise<ProbeResult> | null} */
  #inFlight = null;
  #url;

  /** @param {URL} baseUrl The URL of the server's `/v1/`. */
  constructor(baseUrl) {
    this.#url = new URL("info", baseUrl);
  }

  /** @returns {Promise<ProbeResult>} From a new probe, or from the one already in flight. */
  check() {
    return (this.#inFlight ??= this.#fetch()
      .catch(() => ({ isUp: false }))
      .finally(() => (this.#inFlight = null)));
  }

  async #fetch() {
    const response = await fetch(this.#url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    this.hasHadResponse = true;
    const body = await response.json().catch(() => null);
    // A proxy answers with a 5xx status when the server behind it is down.
    const isUp = response.status < 500;
    return { isUp, originRefusal: body?.why === "origin" ? body : undefined };
  }
}
