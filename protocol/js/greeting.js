// Says `hello`, and makes sense of the answer.

/** @import { Credential } from './credential.js' */
/** @import { Refusal, Request } from './types.js' */

/**
 * @typedef {object} GreetingOwner
 * @property {(request: Request) => number} send Sends a request, and gives its id.
 * @property {() => void} done Other requests may follow.
 * @property {() => boolean} needsNoPlayer Whether the client is on its way back to a place that it has.
 * @property {(refusal?: Refusal) => void} failed With no refusal, there was no credential to be had.
 */

/** How long a credential's function may take. */
const PATIENCE_MS = 10_000;

export class Greeting {
  /** @type {string | null} */
  player = null;
  /** Whether this connection goes on as nobody, for want of a fresh credential. */
  hasLapsed = false;
  /** @type {{ id?: number, timer?: ReturnType<typeof setTimeout> } | null} The one under way. */
  #attempt = null;
  #credential;
  #owner;

  /**
   * @param {Credential | undefined} credential
   * @param {GreetingOwner} owner
   */
  constructor(credential, owner) {
    this.#credential = credential;
    this.#owner = owner;
  }

  get isUnderWay() {
    return this.#attempt !== null;
  }

  begin() {
    this.cancel();
    const source = this.#credential;
    if (typeof source === "function") return void this.#fetchFrom(source);
    this.#say(source);
    // With nothing to prove, no request need wait for the answer.
    if (source == null) this.#owner.done();
  }

  cancel() {
    clearTimeout(this.#attempt?.timer);
    this.#attempt = null;
  }

  /**
   * @param {number | null | undefined} id
   * @param {string | null} player
   */
  welcome(id, player) {
    if (id !== this.#attempt?.id) return;
    this.player = player;
    this.#finish({ hasLapsed: false });
  }

  /**
   * Takes note of a refusal, and tells whether it was of the `hello`.
   * @param {number | null | undefined} id
   * @param {Refusal} refusal
   */
  refuse(id, refusal) {
    if (id == null || id !== this.#attempt?.id) return false;
    // A server of release 0.1.0 does not know the request.
    if (refusal.code === "bad_request" && refusal.field !== "credential") this.welcome(id, null);
    else if (refusal.why === "expired") this.#lapse(refusal);
    else this.#owner.failed(refusal);
    return true;
  }

  /** @param {Extract<Credential, Function>} source */
  async #fetchFrom(source) {
    const attempt = { timer: setTimeout(() => this.#lapse(), PATIENCE_MS) };
    this.#attempt = attempt;
    let credential;
    try {
      credential = await source();
    } catch {
      if (this.#attempt === attempt) this.#lapse();
      return;
    }
    if (this.#attempt === attempt) this.#say(credential);
  }

  /** @param {string | null | undefined} credential */
  #say(credential) {
    this.cancel();
    this.#attempt = { id: this.#owner.send({ type: "hello", credential }) };
  }

  /** @param {Refusal} [refusal] */
  #lapse(refusal) {
    if (!this.#owner.needsNoPlayer()) return this.#owner.failed(refusal);
    // A seat in a room with an opening needs a `hello` that was accepted, even if it is nobody's.
    this.#owner.send({ type: "hello" });
    this.#finish({ hasLapsed: true });
  }

  /** @param {{ hasLapsed: boolean }} outcome */
  #finish({ hasLapsed }) {
    this.cancel();
    this.hasLapsed = hasLapsed;
    if (this.#credential != null) this.#owner.done();
  }
}
