// What a board needs to open its own client: the server, and the player's credential and name.

import { httpBaseUrl } from "../address.js";
import { Client } from "../client.js";
import { claimsOf } from "../credential.js";
import { RequestError, isCredentialError } from "../error.js";
import { send } from "../http.js";
import { backoffMs, sleep } from "../retry.js";

/** @import { InarowBoard } from "../board.js" */
/** @import { Info } from "../types.js" */
/** @import { BoardDom } from "./dom.js" */

/** The most that any server's `--max-name` allows. */
const MAX_NAME = 100;
/** Refusals that pass by themselves. `limit` may not, so the board shows it. */
const PASSING_CODES = ["disconnected", "unavailable", "rate_limited"];

/** Two JWTs of one user give the same value. @param {string | null} credential */
const identityOf = (credential) => credential && (claimsOf(credential).player || credential);

/** @type {(name: string | undefined, length: number) => string | undefined} */
const fitName = (name, length) =>
  name && [...name.replace(/[\p{Cc}\p{Cs}]+/gu, " ")].slice(0, length).join("");

export class Connection {
  /** @type {Client | null} */
  client = null;
  /** @type {Promise<unknown>} Settles once the client has entered its room, or failed to. */
  entered = Promise.resolve();
  isClosed = false;
  /** @type {string | null | undefined} The credential that the client entered with; undefined until it has one. */
  #used;
  #hasWarned = false;
  #name;
  #base;
  #dom;
  #element;

  /**
   * Throws if the attribute `server` is not an address.
   * @param {BoardDom} dom
   * @param {InarowBoard} element
   */
  constructor(dom, element) {
    this.#base = httpBaseUrl(dom.attribute("server"));
    this.#name = dom.attribute("name");
    this.#dom = dom;
    this.#element = element;
  }

  close() {
    this.isClosed = true;
    this.client?.close();
  }

  async #readCredential() {
    const source = this.#element.credential;
    try {
      const credential = (await (typeof source === "function" ? source() : source)) ?? "";
      if (typeof credential !== "string") throw new TypeError("it must give a string");
      return credential.trim() || null;
    } catch (error) {
      // The client tries again in silence, which would hide a mistake in the site's function.
      if (!this.#hasWarned) console.warn("<inarow-board> cannot read its `credential`:", error);
      this.#hasWarned = true;
      throw error;
    }
  }

  /** The player that the client's JWT names, even if it has expired. */
  get claimedPlayer() {
    return claimsOf(this.#used ?? "").player;
  }

  /** Returns a client that reads the board's latest credential each time that it connects. */
  openClient() {
    /** @type {Client} */
    const client = new Client(this.#dom.attribute("server"), {
      credential: async () => {
        const credential = await this.#readCredential();
        if (!client.room) this.#used = credential;
        return credential;
      },
    });
    return client;
  }

  /** @returns {Promise<Info>} */
  fetchInfo() {
    return send({ base: this.#base }, "GET", ["info"]);
  }

  /**
   * Makes a request for a seat with the attribute `name`, cut to what the server accepts.
   * @param {(name: string | undefined) => Promise<void>} request
   */
  async withName(request) {
    const name = this.#dom.attribute("name");
    await request(fitName(name, MAX_NAME)).catch(async (error) => {
      if (error.field !== "name") throw error;
      const info = await this.fetchInfo().catch(() => null);
      return request(info ? fitName(name, info.max_name) : undefined);
    });
  }

  /**
   * Repeats `request` through an outage, for as long as the client is open.
   * @param {Client} client
   * @param {() => Promise<void>} request
   */
  async persist(client, request) {
    for (let failures = 0; ; failures++) {
      try {
        return await request();
      } catch (error) {
        const mayPass = error instanceof RequestError && PASSING_CODES.includes(error.code);
        if (!mayPass || client.connection === "closed") throw error;
        await sleep(Math.max(backoffMs(failures), error.retryAfterMs ?? 0));
      }
    }
  }

  /**
   * Call this when the credential or the name has changed. Returns whether the board needs a new
   * connection. It does not for the same player's fresh JWT, which the client uses when it next connects.
   */
  async adoptPlayer() {
    const fresh = await this.#readCredential().catch(() => undefined);
    await this.entered;
    if (fresh === undefined || this.isClosed) return false;
    const { client } = this;
    const used = this.#used;
    // Without a credential, the name says who is playing.
    if (!fresh && client && this.#name !== this.#dom.attribute("name")) return true;
    if (used === undefined || fresh === used) return false;
    if (!client || (client.closeReason && isCredentialError(client.closeReason))) return true;
    if (identityOf(fresh) === identityOf(used)) return false;
    if (used || !client.seat) return true;
    // The player signed in after taking a seat. Joining again would leave that seat taken, and its clock running.
    if (client.state?.status.state === "waiting" && !this.#dom.attribute("token")) {
      await client.leave().catch(() => {});
      return true;
    }
    this.#used = fresh;
    return false;
  }
}
