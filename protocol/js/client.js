// The client as its users see it.

import { socketUrl } from "./address.js";
import { RequestError } from "./error.js";
import { randomKey } from "./key.js";
import { Listeners } from "./listeners.js";
import { Session } from "./session.js";

/** @import { Credential } from './credential.js' */
/** @import { CloseReason, Connection, Notices, Snapshot } from './notices.js' */
/** @import { BotLevel, OfferKind, RoomEvent, RulesSpec, State } from './types.js' */

/** @type {(keyof Notices)[]} */
const NOTICES = ["change", "event", "joined"];

/**
 * A connection to an inarow server, which mends itself and keeps one room's state current.
 *
 * Requests go out in the order made. Each resolves once `state` shows its effect, or rejects with a
 * `RequestError`. While there is no connection, a request waits up to 30 seconds for one.
 */
export class Client {
  /** @type {Listeners<Notices>} */
  #listeners = new Listeners(NOTICES);
  #session;
  /** @type {string | null} Kept until a join works, so that trying again finds the same seat. */
  #key = null;
  /** @type {Snapshot | null} */
  #snapshot = null;

  /**
   * Starts connecting.
   * @param {string | URL} [url] The server's http(s) or ws(s) address, with any path prefix. By
   *   default, the server that served this module.
   * @param {{ credential?: Credential, WebSocket?: new (url: string) => unknown }} [options] A
   *   `credential` that is a function is called for each connection. Node 20 has no `WebSocket` of
   *   its own; pass the one from the `ws` package.
   */
  constructor(url, { credential, WebSocket = globalThis.WebSocket } = {}) {
    if (!WebSocket)
      throw new TypeError("there is no WebSocket here: new Client(url, { WebSocket })");
    const Socket = /** @type {typeof globalThis.WebSocket} */ (WebSocket);
    this.#session = new Session(socketUrl(url), Socket, this.#listeners, credential);
    // These listeners come first, so that those of the user find a fresh snapshot.
    for (const name of NOTICES) this.on(name, () => (this.#snapshot = null));
  }

  /**
   * The id of the player whom the credential proves. Null without one, and until the server has
   * accepted it.
   * @returns {string | null}
   */
  get player() {
    return this.#session.greeting.player;
  }

  /**
   * The room's code; null outside a room.
   * @returns {string | null}
   */
  get room() {
    return this.#session.mirror?.room ?? null;
  }

  /**
   * The client's seat, from 1; null for a spectator and outside a room.
   * @returns {number | null}
   */
  get seat() {
    return this.#session.mirror?.seat ?? null;
  }

  /**
   * The seat's secret, which `resume` takes; null without a seat.
   * @returns {string | null}
   */
  get token() {
    return this.#session.mirror?.token ?? null;
  }

  /**
   * The number of the last event that `state` shows; 0 outside a room.
   * @returns {number}
   */
  get seq() {
    return this.#session.mirror?.seq ?? 0;
  }

  /**
   * The room: one object, which events change in place. Null outside a room.
   * @returns {State | null}
   */
  get state() {
    return this.#session.mirror?.state ?? null;
  }

  /**
   * `open` only once any seat is resumed; `closed` is for good.
   * @returns {Connection}
   */
  get connection() {
    return this.#session.connection;
  }

  /**
   * Whether an open connection has stopped answering for now, so that `state` and the countdowns
   * may be behind. It is checked only during a game, in a browser's visible tab.
   * @returns {boolean}
   */
  get stalled() {
    return this.#session.pulse.isStalled;
  }

  /**
   * Why the client has stopped for good: a close code, or the error that kept it out.
   * Null until then, and after `close()`.
   * @returns {CloseReason | null}
   */
  get closeReason() {
    return this.#session.closeReason;
  }

  /**
   * A copy of all the properties that never changes. It is the same object until one of them does,
   * which is what React's `useSyncExternalStore` and its like compare.
   * @returns {Snapshot}
   */
  snapshot() {
    const { connection, stalled, closeReason, player, room, seat, token, seq, state } = this;
    this.#snapshot ??= {
      connection,
      stalled,
      closeReason,
      player,
      room,
      seat,
      token,
      seq,
      state: state && copyOf(state),
    };
    return this.#snapshot;
  }

  /**
   * Each seat's milliseconds left right now, seat 1 first; null if there are no clocks.
   * @returns {number[] | null}
   */
  clocks() {
    return this.#session.mirror?.countdowns.clocks() ?? null;
  }

  /**
   * The milliseconds left right now of the limit on the turn, which `first_turn_ms` or `turn_ms`
   * sets; null if none applies. The seat's clock may run out sooner.
   * @returns {number | null}
   */
  turnLeft() {
    return this.#session.mirror?.countdowns.turnLeft() ?? null;
  }

  /**
   * The milliseconds until an offline player's seat can be claimed or freed, and 0 once it can. Null
   * if the seat is online, empty or reserved, or if the server does not say.
   * @param {number} seat
   * @returns {number | null}
   */
  graceLeft(seat) {
    return this.#session.mirror?.countdowns.graceLeft(seat) ?? null;
  }

  /**
   * Listens for `change` (of any property), `event` (a room's, once applied) or `joined` (on
   * entering a room, after each resume, and when a match moves the client).
   * @template {keyof Notices} Name
   * @param {Name} name
   * @param {(...args: Notices[Name]) => void} listener
   * @returns {() => void} A function that stops listening.
   */
  on(name, listener) {
    return this.#listeners.add(name, listener);
  }

  /**
   * Opens a room and takes seat 1.
   * @param {{ rules?: RulesSpec, name?: string, public?: boolean }} [options]
   */
  async create({ rules, name, public: isPublic, ...unknown } = {}) {
    refuseUnknown(unknown, "rules, name, public");
    return this.#session.ask({ type: "create", rules, name, public: isPublic });
  }

  /**
   * Takes the player's own seat in a room, or else the lowest free one.
   * @param {{ room: string, name?: string, key?: string }} options `key` is a secret of your own
   *   choosing. Joining again with the same one takes the same seat back.
   */
  async join({ room, name, key, ...unknown }) {
    refuseUnknown(unknown, "room, name, key");
    await this.#session.ask({ type: "join", room, name, key: key ?? (this.#key ??= randomKey()) });
    this.#key = null;
  }

  /**
   * Takes back the seat that `token` holds.
   * @param {{ room: string, token: string }} options
   */
  resume({ room, token }) {
    // With no token at all, the server would hand out a new seat.
    return this.#session.ask({ type: "join", room, token: token ?? "" });
  }

  /**
   * Enters a room as a spectator.
   * @param {{ room: string }} options
   */
  watch({ room }) {
    return this.#session.ask({ type: "join", room, watch: true });
  }

  /**
   * Takes a seat among others who want equal rules. The game starts when they have all come.
   * @param {{ rules?: RulesSpec, name?: string }} [options]
   */
  async match({ rules, name, ...unknown } = {}) {
    refuseUnknown(unknown, "rules, name");
    return this.#session.ask({ type: "match", rules, name });
  }

  /**
   * Places a mark, exactly once even if the link fails. Under gravity, `row` is optional.
   * @param {{ row?: number, col: number }} cell
   */
  move({ row, col }) {
    return this.#session.ask({ type: "move", row, col });
  }

  /**
   * Takes a side in an opening, when `status.choose` is true on this seat's turn. Side 2 moves next.
   * Like a move, it counts exactly once.
   * @param {1 | 2} side
   */
  choose(side) {
    return this.#session.ask({ type: "choose", side });
  }

  /**
   * Makes an offer, or consents to the open one.
   * @param {OfferKind} what
   */
  offer(what) {
    return this.#session.ask({ type: "offer", what });
  }

  /** Declines or withdraws the open offer. */
  decline() {
    return this.#session.ask({ type: "decline" });
  }

  /** Goes out of the running game, and keeps the seat. */
  resign() {
    return this.#session.ask({ type: "resign" });
  }

  /**
   * Puts a player who has been away too long out of the running game.
   * @param {number} seat
   */
  claim(seat) {
    return this.#session.ask({ type: "claim", seat });
  }

  /**
   * Between games, frees the seat of a bot or of a player who has been away too long.
   * @param {number} seat
   */
  unseat(seat) {
    return this.#session.ask({ type: "unseat", seat });
  }

  /**
   * Seats a computer opponent.
   * @param {BotLevel} [level] By default, `medium`.
   */
  addBot(level) {
    return this.#session.ask({ type: "add_bot", level });
  }

  /**
   * Says something to the room.
   * @param {string} text
   */
  chat(text) {
    return this.#session.ask({ type: "chat", text });
  }

  /** Leaves the room, resigning any running game. The client can then enter another. */
  leave() {
    return this.#session.ask({ type: "leave" });
  }

  /** Resolves when the server has answered this and every earlier request. */
  ping() {
    return this.#session.ask({ type: "ping" });
  }

  /** Disconnects for good. Any seat stays held, for `resume`. */
  close() {
    this.#session.close(null);
  }
}

/**
 * A mark never changes, so copies share them. That keeps a copy of a huge game cheap.
 * @param {State} state
 * @returns {State}
 */
function copyOf({ moves, ...rest }) {
  return { ...structuredClone(rest), moves: [...moves] };
}

/** Programs pass one object to `create`, `join` and `match` alike, or a lobby's entry to `join`. */
const HARMLESS = ["rules", "public", "room", "key", "game", "seats", "playing", "open"];

/**
 * A misspelt option would otherwise be dropped without a word.
 * @param {object} options Those that are left once the known ones are taken out.
 * @param {string} known
 */
function refuseUnknown(options, known) {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const field = given.map(([name]) => name).find((name) => !HARMLESS.includes(name));
  if (field === undefined) return;
  const message = `\`${field}\` is not a known option; expected ${known}`;
  throw new RequestError({ code: "bad_request", why: "unknown_field", field, message });
}
