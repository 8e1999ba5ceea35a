// Keeps a copy of the lobby, and of a player's rooms and tournaments, which the server sends as they change.

import { socketUrl } from "./address.js";
import { helloWith } from "./credential.js";
import { Listeners } from "./listeners.js";
import { ReconnectingSocket } from "./reconnecting-socket.js";
import { RETRYABLE_CODES, sleep } from "./retry.js";

/** @import { Credential } from './credential.js' */
/** @import { CloseReason } from './error.js' */
/** @import { LiveList, ServerMessage } from './types.js' */

const HELLO_ID = 1;
const SUBSCRIBE_ID = 2;
const SUBSCRIBE_RETRY_MS = 1000;

/** Live lists, on a connection of their own that reconnects automatically. */
export class Subscription {
  /** @type {Extract<LiveList, { type: 'lobby' }> | null} Null until it arrives, or if it is not followed. */
  lobby = null;
  /** @type {Extract<LiveList, { type: 'mine' }> | null} Null until it arrives, or with no credential. */
  mine = null;

  /** @type {string | null} */
  #player = null;
  /** @type {import('./client.js').Connection} */
  #connection = "connecting";
  /** @type {CloseReason | null} */
  #closeReason = null;
  #socket;
  /** Aborted when the current connection ends. */
  #life = new AbortController();
  #listeners = new Listeners(["change"]);
  #wantsLobby;

  /**
   * Starts connecting. The player's own lists are followed if there is a `credential`.
   * @param {string | URL} [url] The server's address, as for a `Client`.
   * @param {{ credential?: Credential, lobby?: boolean, WebSocket?: new (url: string) => unknown }} [options]
   */
  constructor(url, { credential, lobby = false, WebSocket = globalThis.WebSocket } = {}) {
    this.#wantsLobby = lobby;
    this.#socket = new ReconnectingSocket(socketUrl(url), WebSocket, {
      onOpen: () => this.#sayHello(credential ?? null),
      onMessage: (message) => this.#onMessage(message),
      onDisconnect: () => {
        this.#life.abort();
        if (this.#connection === "open") this.#setConnection("reconnecting");
      },
      onFatal: (reason) => this.#close(reason),
      expectsLargeMessage: () => false,
    });
  }

  /** The player's id; null until the server has accepted a credential. */
  get player() {
    return this.#player;
  }

  /** The connection's status. The lists may be out of date unless it is `open`. */
  get connection() {
    return this.#connection;
  }

  /** The close code or error that stopped the subscription, if any. */
  get closeReason() {
    return this.#closeReason;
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
    this.#close(null);
  }

  /** @param {CloseReason | null} reason */
  #close(reason) {
    if (this.#connection === "closed") return;
    this.#closeReason = reason;
    this.#socket.close();
    this.#life.abort();
    this.#setConnection("closed");
  }

  /** @param {import('./client.js').Connection} connection */
  #setConnection(connection) {
    this.#connection = connection;
    this.#listeners.emit("change");
  }

  /** @param {Credential} credential */
  async #sayHello(credential) {
    const { signal } = (this.#life = new AbortController());
    const hello = await helloWith(credential, signal);
    if (signal.aborted) return;
    if (hello) this.#socket.send({ ...hello, id: HELLO_ID });
    else this.#socket.reconnect();
  }

  #sendSubscribe() {
    if (this.#connection === "open")
      this.#socket.send({ type: "subscribe", lobby: this.#wantsLobby, id: SUBSCRIBE_ID });
  }

  /** @param {number} ms */
  async #subscribeAfter(ms) {
    const { signal } = this.#life;
    await sleep(ms, signal);
    if (!signal.aborted) this.#sendSubscribe();
  }

  /** @param {ServerMessage | LiveList} message */
  #onMessage(message) {
    switch (message.type) {
      case "welcome":
        this.#player = message.player;
        this.#connection = "open";
        this.#sendSubscribe();
        break;
      case "mine":
        this.mine = message;
        break;
      case "lobby":
        if (this.#wantsLobby) this.lobby = message;
        break;
      case "subscribed":
        return this.#socket.resetBackoff();
      case "error":
        if (message.id === HELLO_ID) this.#socket.reconnectOrGiveUp(message);
        else if (message.id === SUBSCRIBE_ID && RETRYABLE_CODES.includes(message.code))
          this.#subscribeAfter(message.retry_after_ms ?? SUBSCRIBE_RETRY_MS);
        return;
      default:
        return;
    }
    this.#listeners.emit("change");
  }
}
