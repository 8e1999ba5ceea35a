// `<inarow-board>`: a room's board, to play on or to watch, in any page.

import { watchPalette } from "./board/palette.js";
import { enter } from "./board/seat.js";
import { Shell } from "./board/shell.js";
import { Table } from "./board/table.js";
import { explain } from "./board/words.js";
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
 * Frameworks import their components on the server too, where there are no elements.
 * @type {typeof HTMLElement}
 */
const Base = globalThis.HTMLElement ?? Object;

export class InarowBoard extends Base {
  /** @ignore */
  static observedAttributes = [...ROOM_ATTRIBUTES, "confirm", "numbers"];

  #root = this.attachShadow({ mode: "open", delegatesFocus: true });
  #shell = new Shell(this.#root);
  #palette = watchPalette(this.#root, () => this.#table?.recolour());
  /** @type {Client | null} */
  #given = null;
  /** @type {Client | null} The one that the attributes led to. */
  #own = null;
  /** @type {Table | null} */
  #table = null;
  /** @type {number | null} */
  #shown = null;
  /** @type {unknown[]} What the table was set up from. */
  #source = [];

  /**
   * The connection, for offers, chat and all else. Set it to show a client of your own, which the
   * board then neither takes into a room nor closes.
   * @returns {Client | null}
   */
  get client() {
    return this.#given ?? this.#own;
  }

  set client(client) {
    this.#given = client ?? null;
    this.#settleSoon();
  }

  /**
   * How many of the game's marks show; null for all of them.
   * @returns {number | null}
   */
  get shown() {
    return this.#shown;
  }

  set shown(count) {
    this.#shown = count == null ? null : Math.max(0, Math.floor(count) || 0);
    this.#table?.show();
  }

  /** @ignore */
  connectedCallback() {
    // What a page set before this module had loaded would hide the accessors.
    for (const name of /** @type {const} */ (["client", "shown"])) {
      const early = Object.getOwnPropertyDescriptor(this, name);
      if (early && delete this[name]) this[name] = early.value;
    }
    this.#settleSoon();
  }

  /** @ignore */
  disconnectedCallback() {
    this.#settleSoon();
  }

  /** @ignore */
  attributeChangedCallback() {
    this.#settleSoon();
  }

  /** Waiting lets several attributes change together, and the element move, on one connection. */
  #settleSoon() {
    queueMicrotask(() => this.#settle());
  }

  #settle() {
    const wish = this.#given ?? JSON.stringify(ROOM_ATTRIBUTES.map((name) => this.#text(name)));
    const source = [this.isConnected, wish, this.#isOn("play")];
    if (source.every((part, index) => part === this.#source[index])) return this.#table?.show();
    this.#source = source;
    this.#table?.close();
    this.#own?.close();
    this.#table = this.#own = null;
    if (!this.isConnected) return;
    const room = this.#text("room");
    if (this.#given) this.#open(this.#given);
    else if (room) this.#connect(room);
    else this.#shell.clear();
  }

  /** @param {string} room */
  #connect(room) {
    const credential = this.#text("credential");
    try {
      this.#own = new Client(this.#text("server"), { credential });
    } catch {
      const text = explain({ code: "bad_server" });
      this.#shell.status(text);
      this.#report("problem", { code: "bad_server", why: null, text });
      return;
    }
    const [client, table] = [this.#own, this.#open(this.#own)];
    const [name, token] = [this.#text("name"), this.#text("token")];
    const wish = { room, name, token, plays: this.#isOn("play"), isKnown: Boolean(credential) };
    const knock = () =>
      enter(client, wish, (error) => table.refuse(error)).catch((error) => {
        if (!(error instanceof RequestError)) throw error;
        if (error.code === "disconnected" && client.connection !== "closed") knock();
        else table.fail(error);
      });
    knock();
  }

  /** @param {Client} client */
  #open(client) {
    return (this.#table = new Table(client, {
      shell: this.#shell,
      palette: this.#palette,
      settings: () => ({
        shown: this.#shown,
        isNumbered: this.#isOn("numbers"),
        confirms: this.#isOn("confirm"),
      }),
      report: (name, detail) => this.#report(name, detail),
    }));
  }

  /**
   * @param {string} name
   * @param {object} detail
   */
  #report(name, detail) {
    const options = { detail, bubbles: true, composed: true, cancelable: name === "problem" };
    return this.dispatchEvent(new CustomEvent(`inarow-${name}`, options));
  }

  /** @param {string} name */
  #text(name) {
    return this.getAttribute(name)?.trim() || undefined;
  }

  /**
   * React 18 writes a false value out as a word.
   * @param {string} name
   */
  #isOn(name) {
    return this.hasAttribute(name) && this.#text(name)?.toLowerCase() !== "false";
  }
}

if (globalThis.customElements && !customElements.get("inarow-board"))
  customElements.define("inarow-board", InarowBoard);
