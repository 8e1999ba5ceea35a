// A WebSocket that reconnects, with backoff, when it closes or stays silent for too long.

import { httpBaseUrl } from "./address.js";
import { probe } from "./http-probe.js";
import { RETRYABLE_CODES, backoffMs, isTooEarly } from "./retry.js";

/** @import { CloseReason } from './error.js' */
/** @import { Refusal, Request, ServerMessage } from './types.js' */

/**
 * @typedef {object} SocketHandlers
 * @property {() => void} onOpen
 * @property {(message: ServerMessage) => void} onMessage
 * @property {() => void} onDisconnect The connection is lost, and a reconnect is scheduled.
 * @property {(reason: CloseReason) => void} onFatal Called when the server refuses the client permanently.
 * @property {() => boolean} expectsLargeMessage
 */

// The time without a message is counted in timer ticks, not in elapsed time. A throttled or
// sleeping tab gets fewer ticks, so a suspended tab does not wrongly time out its connection.
const SILENCE_CHECK_INTERVAL_MS = 5000;
const SILENT_TICKS_BEFORE_PING = 2;
const TIMEOUT_TICKS = 4;
/** A longer timeout, because a WebSocket reports no progress while a large message is downloading. */
const LARGE_MESSAGE_TIMEOUT_TICKS = 12;

/** @type {CloseReason[]} The close codes after which the client must not reconnect. */
const FATAL_CLOSES = [
  { code: 1008, message: "the host has banned this player or address", why: "banned" },
  { code: 1009, message: "a request was too large" },
  { code: 4001, message: "a newer connection took the seat" },
  { code: 4002, message: "the room has expired or been closed" },
];

export class ReconnectingSocket {
  #url;
  #WebSocket;
  #handlers;
  /** @type {(WebSocket & { terminate?: () => void }) | null} */
  #socket = null;
  /** Consecutive failed connections. Not reset on `open`, because a full server accepts and then closes. */
  #failures = 0;
  #silentTicks = 0;
  /** Whether an HTTP probe has ever been answered. If not, a Content Security Policy may block probes. */
  #canProbe = false;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #tickTimer;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retryTimer;

  /**
   * @param {string} url
   * @param {new (url: string) => unknown} WebSocket
   * @param {SocketHandlers} handlers
   */
  constructor(url, WebSocket, handlers) {
    if (!WebSocket)
      throw new TypeError("there is no WebSocket here: new Client(url, { WebSocket })");
    this.#url = url;
    this.#WebSocket = /** @type {typeof globalThis.WebSocket} */ (WebSocket);
    this.#handlers = handlers;
    this.#connect();
    globalThis.addEventListener?.("online", this.#onOnline);
    globalThis.addEventListener?.("offline", this.#onOffline);
  }

  /** @param {Request} request The request to send. It is discarded if the socket is not open. */
  send(request) {
    if (this.#isOpen()) this.#socket?.send(JSON.stringify(request));
  }

  resetBackoff() {
    this.#failures = 0;
  }

  /** Closes the connection, and reconnects after the backoff delay or `minDelayMs`, whichever is longer. */
  reconnect(minDelayMs = 0) {
    const socket = this.#detach();
    // Prefer `terminate()` from Node's `ws`, because `close()` waits for a reply and keeps the process alive.
    if (socket?.terminate) socket.terminate();
    else socket?.close();
    const delayMs = Math.max(backoffMs(this.#failures++), minDelayMs);
    this.#retryTimer = setTimeout(() => this.#retry(), delayMs);
    this.#handlers.onDisconnect();
  }

  /** Reconnects if a refusal may pass, and otherwise calls `onFatal`. @param {Refusal} refusal */
  reconnectOrGiveUp(refusal) {
    const { code, message, why, retry_after_ms } = refusal;
    if (RETRYABLE_CODES.includes(code) || isTooEarly(refusal)) this.reconnect(retry_after_ms ?? 0);
    else this.#handlers.onFatal({ code, message, ...(why && { why }) });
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
    this.#tickTimer = setInterval(() => this.#pingOrReconnectIfSilent(), SILENCE_CHECK_INTERVAL_MS);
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
   * Tries to reconnect. After two failures, a browser first waits for the server to respond over HTTP,
   * because each failed WebSocket makes Firefox delay the next attempt further, by up to a minute.
   */
  async #retry() {
    const timer = this.#retryTimer;
    const needsProbe = this.#failures >= 2 && this.#canProbe;
    const mayConnect = !needsProbe || (await this.#probeServer());
    if (timer !== this.#retryTimer) return;
    if (mayConnect) this.#connect();
    else this.reconnect();
  }

  /** In a browser, returns whether the server is up. Calls `onFatal` if the page's origin is refused. */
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

  #pingOrReconnectIfSilent() {
    const isDownloading = this.#isOpen() && this.#handlers.expectsLargeMessage();
    const timeoutTicks = isDownloading ? LARGE_MESSAGE_TIMEOUT_TICKS : TIMEOUT_TICKS;
    this.#silentTicks += 1;
    if (this.#silentTicks >= timeoutTicks) this.reconnect();
    else if (this.#silentTicks === SILENT_TICKS_BEFORE_PING) this.send({ type: "ping" });
    else if (this.#silentTicks === 1 && this.#isOpen()) this.resetBackoff();
  }

  /** Reconnects as soon as the browser goes offline, because the socket itself would be slow to fail. */
  #onOffline = () => {
    if (this.#isOpen()) this.reconnect();
  };

  #onOnline = () => {
    // The open socket may be using the previous network. If so, sending a ping makes the socket close.
    if (this.#isOpen()) return this.send({ type: "ping" });
    // Wait for a closing socket's `close` event, because the close code may forbid reconnecting.
    if (this.#socket?.readyState === this.#WebSocket.CLOSING) return;
    this.#detach()?.close();
    this.#connect();
  };
}
