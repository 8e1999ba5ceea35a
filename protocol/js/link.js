// Keeps a WebSocket to the server open: reconnects when it closes, and notices when it dies.

import { routesUrl } from "./address.js";
import { longestPause } from "./backoff.js";
import { Scout } from "./scout.js";

/** @import { CloseReason } from './notices.js' */
/** @import { Request, ServerMessage } from './types.js' */

/**
 * @typedef {object} LinkOwner
 * @property {() => void} opened
 * @property {(message: ServerMessage) => void} received
 * @property {() => void} lost The socket is gone, and another will be tried.
 * @property {(reason: CloseReason) => void} dismissed Trying again is futile.
 * @property {() => boolean} isLoading Whether a large message may be on its way.
 */

// Silence is counted in beats of a timer, not in elapsed time. A tab that is throttled or asleep
// has fewer beats, so it cannot mistake its own absence for the server's.
const BEAT_MS = 5000;
const BEATS_BEFORE_PING = 2;
const BEATS_BEFORE_GIVING_UP = 4;
// A socket shows nothing of a message until all of it is there.
const BEATS_BEFORE_GIVING_UP_A_LOAD = 12;

const CLOSING = 2;

/** @type {CloseReason[]} */
const FINAL_CLOSES = [
  { code: 1008, message: "the host has banned this player or address", why: "banned" },
  { code: 1009, message: "a request was too large" },
  { code: 4001, message: "a newer connection took the seat" },
  { code: 4002, message: "the room has expired" },
];

export class Link {
  #url;
  #WebSocket;
  #owner;
  /** @type {(WebSocket & { terminate?: () => void }) | null} */
  #socket = null;
  /** Sockets lost since one last proved sound. Opening is no proof: a full server opens, too. */
  #failures = 0;
  #silentBeats = 0;
  /** Only a browser needs one. */
  #scout;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #heartbeat;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retry;

  /**
   * @param {string} url
   * @param {typeof WebSocket} WebSocket
   * @param {LinkOwner} owner
   */
  constructor(url, WebSocket, owner) {
    this.#url = url;
    this.#WebSocket = WebSocket;
    this.#owner = owner;
    this.#scout = globalThis.location ? new Scout(routesUrl(url)) : null;
    this.#connect();
    globalThis.addEventListener?.("online", this.#hurry);
    globalThis.addEventListener?.("offline", this.#abandon);
  }

  /** @param {Request} request */
  send(request) {
    if (this.#isOpen()) this.#socket?.send(JSON.stringify(request));
  }

  /** Notes that the socket has done useful work, so that losing it is retried at once. */
  trust() {
    this.#failures = 0;
  }

  /** Gives up on this socket, and opens another after the back-off or `atLeastMs`. */
  reconnect(atLeastMs = 0) {
    const socket = this.#release();
    // Node's `ws` would keep the process alive, waiting for a dead link to say goodbye.
    if (socket?.terminate) socket.terminate();
    else socket?.close();
    const ceiling = longestPause(this.#failures++);
    const jittered = ceiling * (0.5 + Math.random() / 2);
    this.#retry = setTimeout(() => this.#tryAgain(), Math.max(jittered, atLeastMs));
    this.#owner.lost();
  }

  close() {
    globalThis.removeEventListener?.("online", this.#hurry);
    globalThis.removeEventListener?.("offline", this.#abandon);
    this.#release()?.close(1000);
  }

  #connect() {
    this.#release();
    const socket = new this.#WebSocket(this.#url);
    this.#socket = socket;
    this.#silentBeats = 0;
    this.#heartbeat = setInterval(() => this.#beat(), BEAT_MS);
    let hasOpened = false;
    socket.onopen = () => {
      hasOpened = true;
      this.#silentBeats = 0;
      if (!this.#scout?.hasReached) this.#scout?.ask();
      this.#owner.opened();
    };
    socket.onmessage = ({ data }) => {
      this.#silentBeats = 0;
      this.#owner.received(JSON.parse(data));
    };
    socket.onclose = ({ code }) => {
      const reason = FINAL_CLOSES.find((final) => final.code === code);
      if (reason) this.#owner.dismissed({ ...reason });
      else this.reconnect();
    };
    // Node 22's own WebSocket fires no close when it fails to connect. On a socket that has opened,
    // the close does follow, and has the code.
    socket.onerror = () => {
      if (hasOpened || socket !== this.#socket) return;
      this.reconnect();
      this.#ask();
    };
  }

  /**
   * Firefox holds back each new socket for longer after one fails, by up to a minute. So a browser
   * waits until the server answers over HTTP.
   */
  async #tryAgain() {
    const retry = this.#retry;
    const mayOpen = this.#failures < 2 || !this.#scout?.hasReached || (await this.#ask());
    if (retry !== this.#retry) return;
    if (mayOpen) this.#connect();
    else this.reconnect();
  }

  /** Says whether the server is up, and gives up for good if it refuses this page. */
  async #ask() {
    const { isUp, refusal } = (await this.#scout?.ask()) ?? {};
    if (refusal) this.#owner.dismissed({ code: refusal.code, message: refusal.message });
    return isUp;
  }

  /** Stops the timers and stops listening to the socket, which is returned. */
  #release() {
    clearInterval(this.#heartbeat);
    clearTimeout(this.#retry);
    this.#retry = undefined;
    const socket = this.#socket;
    this.#socket = null;
    if (socket) socket.onopen = socket.onmessage = socket.onclose = null;
    return socket;
  }

  #isOpen() {
    return this.#socket?.readyState === this.#WebSocket.OPEN;
  }

  #beat() {
    const isLoading = this.#isOpen() && this.#owner.isLoading();
    const patience = isLoading ? BEATS_BEFORE_GIVING_UP_A_LOAD : BEATS_BEFORE_GIVING_UP;
    this.#silentBeats += 1;
    if (this.#silentBeats >= patience) this.reconnect();
    else if (this.#silentBeats === BEATS_BEFORE_PING) this.send({ type: "ping" });
    else if (this.#silentBeats === 1 && this.#isOpen()) this.trust();
  }

  /** The network is gone, which its socket would take long to notice. */
  #abandon = () => {
    if (this.#isOpen()) this.reconnect();
  };

  /** The network is back. An open socket may be from the network before, which a write reveals. */
  #hurry = () => {
    if (this.#isOpen()) return this.send({ type: "ping" });
    // A closing socket has yet to say why, and its owner has yet to hear that it is lost.
    if (this.#socket?.readyState === CLOSING) return;
    this.#release()?.close();
    this.#connect();
  };
}
