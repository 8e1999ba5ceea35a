// `<inarow-board>`: a room's board, to play on or to watch, in any page.

import { Controller } from "./board/controller.js";
import { BoardDom } from "./board/dom.js";
import { enterRoom } from "./board/enter-room.js";
import { watchPalette } from "./board/palette.js";
import { explainError } from "./board/text.js";
import { Client } from "./client.js";
import { RequestError } from "./error.js";

/**
 * The `detail` of each event that the board fires.
 * @typedef {{
 *   "inarow-joined": { room: string, seat: number | null, token: string | null },
 *   "inarow-moved": { seat: number, row: number, col: number },
 *   "inarow-ended": { game: number, winner: number | null, reason: string },
 *   "inarow-problem": { code: string | number, why: string | null, text: string },
 * }} BoardEvents
 */

const ROOM_ATTRIBUTES = ["server", "room", "play", "name", "token", "credential"];

/**
 * Frameworks also import components on the server, where `HTMLElement` does not exist.
 * @type {typeof HTMLElement}
 */
const Base = globalThis.HTMLElement ?? Object;

export class InarowBoard extends Base {
  /** @ignore */
  static observedAttributes = [...ROOM_ATTRIBUTES, "confirm", "numbers"];

  #root = this.attachShadow({ mode: "open", delegatesFocus: true });
  #dom = new BoardDom(this.#root);
  #palette = watchPalette(this.#root, () => this.#controller?.recolour());
  /** @type {Client | null} */
  #suppliedClient = null;
  /** @type {Client | null} The client that the element opened from its attributes. */
  #ownClient = null;
  /** @type {Controller | null} */
  #controller = null;
  /** @type {number | null} */
  #shown = null;
  /** @type {unknown[]} The inputs of the current connection, to detect a change. */
  #connectionInputs = [];

  /**
   * The board's client, for offers, chat and other requests. Set it to show a client of your own,
   * which the board then neither takes into a room nor closes.
   * @returns {Client | null}
   */
  get client() {
    return this.#suppliedClient ?? this.#ownClient;
  }

  set client(client) {
    this.#suppliedClient = client ?? null;
    this.#scheduleUpdate();
  }

  /**
   * How many of the game's marks are shown; null for all of them.
   * @returns {number | null}
   */
  get shown() {
    return this.#shown;
  }

  set shown(count) {
    this.#shown = count == null ? null : Math.max(0, Math.floor(count) || 0);
    this.#controller?.show();
  }

  /** @ignore */
  connectedCallback() {
    // A property that was set before this module loaded would hide the accessor of that name.
    for (const name of /** @type {const} */ (["client", "shown"])) {
      const ownProperty = Object.getOwnPropertyDescriptor(this, name);
      if (ownProperty && delete this[name]) this[name] = ownProperty.value;
    }
    this.#scheduleUpdate();
  }

  /** @ignore */
  disconnectedCallback() {
    this.#scheduleUpdate();
  }

  /** @ignore */
  attributeChangedCallback() {
    this.#scheduleUpdate();
  }

  /** Defers the update, so that several attribute changes or a move cause at most one reconnect. */
  #scheduleUpdate() {
    queueMicrotask(() => this.#update());
  }

  #update() {
    const target =
      this.#suppliedClient ?? JSON.stringify(ROOM_ATTRIBUTES.map((name) => this.#attribute(name)));
    const inputs = [this.isConnected, target, this.#hasFlag("play")];
    if (inputs.every((part, index) => part === this.#connectionInputs[index]))
      return this.#controller?.show();
    this.#connectionInputs = inputs;
    this.#controller?.close();
    this.#ownClient?.close();
    this.#controller = this.#ownClient = null;
    if (!this.isConnected) return;
    const room = this.#attribute("room");
    if (this.#suppliedClient) this.#attach(this.#suppliedClient);
    else if (room) this.#connect(room);
    else this.#dom.clear();
  }

  /** @param {string} room */
  #connect(room) {
    const credential = this.#attribute("credential");
    try {
      this.#ownClient = new Client(this.#attribute("server"), { credential });
    } catch {
      const text = explainError({ code: "bad_server" });
      this.#dom.setStatus(text);
      this.#fire("problem", { code: "bad_server", why: null, text });
      return;
    }
    const client = this.#ownClient;
    const controller = this.#attach(client);
    const target = {
      room,
      name: this.#attribute("name"),
      token: this.#attribute("token"),
      wantsSeat: this.#hasFlag("play"),
      hasCredential: Boolean(credential),
    };
    const tryToEnter = () =>
      enterRoom(client, target, (error) => controller.showError(error)).catch((error) => {
        if (!(error instanceof RequestError)) throw error;
        if (error.code === "disconnected" && client.connection !== "closed") tryToEnter();
        else controller.fail(error);
      });
    tryToEnter();
  }

  /** @param {Client} client */
  #attach(client) {
    return (this.#controller = new Controller(client, {
      dom: this.#dom,
      palette: this.#palette,
      settings: () => ({
        shown: this.#shown,
        isNumbered: this.#hasFlag("numbers"),
        needsConfirming: this.#hasFlag("confirm"),
      }),
      fire: (name, detail) => this.#fire(name, detail),
    }));
  }

  /**
   * @param {string} name
   * @param {object} detail
   */
  #fire(name, detail) {
    const options = { detail, bubbles: true, composed: true, cancelable: name === "problem" };
    return this.dispatchEvent(new CustomEvent(`inarow-${name}`, options));
  }

  /** @param {string} name */
  #attribute(name) {
    return this.getAttribute(name)?.trim() || undefined;
  }

  /**
   * Reads a boolean attribute. React 18 writes a false value as the text "false".
   * @param {string} name
   */
  #hasFlag(name) {
    return this.hasAttribute(name) && this.#attribute(name)?.toLowerCase() !== "false";
  }
}

if (globalThis.customElements && !customElements.get("inarow-board"))
  customElements.define("inarow-board", InarowBoard);
