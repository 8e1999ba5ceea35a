// A WebSocket that reconnects, with backoff, when it closes or stays silent for too long.

import { httpBaseUrl } from "./address.js";
import { probe } from "./http-probe.js";
import { backoffMs } from "./retry.js";

/** @import { CloseReason } from './error.js' */
/** @import { Request, ServerMessage } from './types.js' */

/**
 * @typedef {object} SocketHandlers
 * @property {() => void} onOpen
 * @property {(message: ServerMessage) => void} onMessage
 * @property {() => void} onDisconnect The connection is lost, and a reconnect is scheduled.
 * @property {(reason: CloseReason) => void} onFatal The server has refused the client for good.
 * @property {() => boolean} expectsLargeMessage
 */

// Silence is counted in timer ticks, not in elapsed time. A throttled or sleeping tab gets fewer
// ticks, so the time that it spends suspended does not count as the server's silence.
const TICK_MS = 5000;
const PING_AFTER_TICKS = 2;
const TIMEOUT_TICKS = 4;
/** Longer, because a WebSocket reports no progress while a large message is downloading. */
const LARGE_MESSAGE_TIMEOUT_TICKS = 12;

/** @type {CloseReason[]} The close codes after which the client must not reconnect. */
const FATAL_CLOSES = [
  { code: 1008, message: "the host has banned this player or address", why: "banned" },
  { code: 1009, message: "a request was too large" },
  { code: 4001, message: "a newer connection took the seat" },
  { code: 4002, message: "the room has expired" },
];

export class ReconnectingSocket {
  #url;
  #WebSocket;
  #handlers;
  /** @type {(WebSocket & { terminate?: () => void }) | null} */
  #socket = null;
  /** Failed connections in a row. Not reset on open, since a full server accepts and then closes. */
  #failures = 0;
  #silentTicks = 0;
  /** Until a probe has got a response, the page's Content Security Policy may be blocking them. */
  #canProbe = false;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #tickTimer;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retryTimer;

  /**
   * @param {string} url
   * @param {typeof WebSocket} WebSocket
   * @param {SocketHandlers} handlers
   */
  constructor(url, WebSocket, handlers) {
    this.#url = url;
    this.#WebSocket = WebSocket;
    this.#handlers = handlers;
    this.#connect();
    globalThis.addEventListener?.("online", this.#onOnline);
    globalThis.addEventListener?.("offline", this.#onOffline);
  }

  /** @param {Request} request Dropped unless the socket is open. */
  send(request) {
    if (this.#isOpen()) this.#socket?.send(JSON.stringify(request));
  }

  resetBackoff() {
    this.#failures = 0;
  }

  /** Drops the connection, and opens another after the backoff, but no sooner than `minDelayMs`. */
  reconnect(minDelayMs = 0) {
    const socket = this.#detach();
    // On a dead connection, `close()` in Node's `ws` keeps the process alive, waiting for a reply.
    if (socket?.terminate) socket.terminate();
    else socket?.close();
    const delayMs = Math.max(backoffMs(this.#failures++), minDelayMs);
    this.#retryTimer = setTimeout(() => this.#retry(), delayMs);
    this.#handlers.onDisconnect();
  }

  close() {
    globalThis.removeEventListener?.("online", this.#onOnline);
    globalThis.removeEventListener?.("offline", this.#onOffline);
    this.#detach()?.close(1000);
  }

  #connect() {
    this.#detach();
    const socket = new this.#WebSocket(this.#url);
    this.#socket = socket;
    this.#silentTicks = 0;
    this.#tickTimer = setInterval(() => this.#tick(), TICK_MS);
    let hasOpened = false;
    socket.onopen = () => {
      hasOpened = true;
      this.#silentTicks = 0;
      if (!this.#canProbe) this.#probeServer();
      this.#handlers.onOpen();
    };
    socket.onmessage = ({ data }) => {
      this.#silentTicks = 0;
      this.#handlers.onMessage(JSON.parse(data));
    };
    socket.onclose = ({ code }) => {
      const reason = FATAL_CLOSES.find((fatal) => fatal.code === code);
      if (reason) this.#handlers.onFatal({ ...reason });
      else this.reconnect();
    };
    // Node 22's WebSocket fires only `error` when it fails to connect. Once a socket has opened, an
    // `error` is always followed by `close`, which has the close code.
    socket.onerror = () => {
      if (hasOpened || socket !== this.#socket) return;
      this.reconnect();
      this.#probeServer();
    };
  }

  /**
   * Firefox delays each new WebSocket for longer after one fails, by up to a minute. So after two
   * failures, a browser opens no socket until the server responds over HTTP.
   */
  async #retry() {
    const timer = this.#retryTimer;
    const needsProbe = this.#failures >= 2 && this.#canProbe;
    const mayConnect = !needsProbe || (await this.#probeServer());
    if (timer !== this.#retryTimer) return;
    if (mayConnect) this.#connect();
    else this.reconnect();
  }

  /** In a browser, returns whether the server is up, and calls `onFatal` if it refuses the origin. */
  async #probeServer() {
    const result = globalThis.location && (await probe(httpBaseUrl(this.#url)));
    if (!result) return false;
    this.#canProbe = true;
    const { isUp, originRefusal: refusal } = result;
    if (refusal && !this.#isOpen())
      this.#handlers.onFatal({ code: refusal.code, message: refusal.message });
    return isUp;
  }

  /** Stops the timers, removes the current socket's handlers, and returns that socket. */
  #detach() {
    clearInterval(this.#tickTimer);
    clearTimeout(this.#retryTimer);
    this.#retryTimer = undefined;
    const socket = this.#socket;
    this.#socket = null;
    if (socket) socket.onopen = socket.onmessage = socket.onclose = null;
    return socket;
  }

  #isOpen() {
    return this.#socket?.readyState === this.#WebSocket.OPEN;
  }

  #tick() {
    const isDownloading = this.#isOpen() && this.#handlers.expectsLargeMessage();
    const timeoutTicks = isDownloading ? LARGE_MESSAGE_TIMEOUT_TICKS : TIMEOUT_TICKS;
    this.#silentTicks += 1;
    if (this.#silentTicks >= timeoutTicks) this.reconnect();
    else if (this.#silentTicks === PING_AFTER_TICKS) this.send({ type: "ping" });
    else if (this.#silentTicks === 1 && this.#isOpen()) this.resetBackoff();
  }

  /** Drops the connection at once, because the socket would be slow to notice the lost network. */
  #onOffline = () => {
    if (this.#isOpen()) this.reconnect();
  };

  #onOnline = () => {
    // An open socket may belong to the previous network. If so, writing to it makes it close.
    if (this.#isOpen()) return this.send({ type: "ping" });
    // Let a closing socket fire `close`, since its close code may forbid reconnecting.
    if (this.#socket?.readyState === this.#WebSocket.CLOSING) return;
    this.#detach()?.close();
    this.#connect();
  };
}
