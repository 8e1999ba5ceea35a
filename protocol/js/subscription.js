// Keeps a copy of the lobby, and of a player's rooms and tournaments, which the server sends as they change.

import { socketUrl } from "./address.js";
import { RequestError } from "./error.js";
import { Listeners } from "./listeners.js";
import { sleep } from "./retry.js";
import { Session } from "./session.js";

/** @import { Credential } from './credential.js' */
/** @import { LiveList } from './types.js' */

/** Live lists, on a connection of their own that reconnects automatically. */
export class Subscription {
  /** @type {Extract<LiveList, { type: 'lobby' }> | null} Null until it arrives, or if it is not followed. */
  lobby = null;
  /** @type {Extract<LiveList, { type: 'mine' }> | null} Null until it arrives, or with no credential. */
  mine = null;

  #session;
  #listeners = new Listeners(["change"]);
  #wantsLobby;
  #wasOpen = false;

  /**
   * Starts connecting. The player's own lists are followed if there is a `credential`.
   * @param {string | URL} [url] The server's address, as for a `Client`.
   * @param {{ credential?: Credential, lobby?: boolean, WebSocket?: new (url: string) => unknown }} [options]
   */
  constructor(url, { credential, lobby = false, WebSocket = globalThis.WebSocket } = {}) {
    this.#wantsLobby = lobby;
    this.#session = new Session(socketUrl(url), WebSocket, { credential }, () => {
      const wasOpen = this.#wasOpen;
      this.#wasOpen = this.connection === "open";
      if (this.#wasOpen && !wasOpen) this.#sendSubscribe();
      this.#listeners.emit("change");
    });
    this.#session.onList = (list) => {
      if (list.type === "mine") this.mine = list;
      else if (this.#wantsLobby) this.lobby = list;
      this.#listeners.emit("change");
    };
  }

  /** The player's id; null until the server has accepted a credential. */
  get player() {
    return this.#session.player;
  }

  /** The connection's status. The lists may be out of date unless it is `open`. */
  get connection() {
    return this.#session.connection;
  }

  /** The close code or error that stopped the subscription, if any. */
  get closeReason() {
    return this.#session.closeReason;
  }

  /**
   * Calls `listener` after a list or the connection has changed. Returns a function that removes the listener.
   * @param {'change'} name
   * @param {() => void} listener
   */
  on(name, listener) {
    return this.#listeners.add(name, listener);
  }

  /**
   * Gets the lists afresh, and perhaps starts or stops following the lobby.
   * @param {{ lobby?: boolean }} [options]
   */
  subscribe({ lobby = this.#wantsLobby } = {}) {
    this.#wantsLobby = lobby;
    if (!lobby) this.lobby = null;
    this.#sendSubscribe();
  }

  close() {
    this.#session.close(null);
  }

  async #sendSubscribe() {
    while (this.connection === "open") {
      try {
        return void (await this.#session.request({ type: "subscribe", lobby: this.#wantsLobby }));
      } catch (error) {
        // After a lost connection, the next one subscribes again.
        if (!(error instanceof RequestError && error.code === "rate_limited")) return;
        await sleep(error.retryAfterMs ?? 0);
      }
    }
  }
}
