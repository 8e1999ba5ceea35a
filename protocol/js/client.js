// The public WebSocket client: a method for each request, and the current state of the room.

import { socketUrl } from "./address.js";
import { randomKey } from "./credential.js";
import { RequestError } from "./error.js";
import { Session } from "./session.js";

/** @import { Credential } from './credential.js' */
/** @import { BotLevel, OfferKind, RoomEvent, RulesSpec, State } from './types.js' */

/** @typedef {Client['connection']} Connection */
/** @typedef {{ change: [], event: [event: RoomEvent], joined: [] }} ListenerArguments */
/**
 * A client's properties at one moment.
 * @typedef {Pick<Client, 'connection' | 'stalled' | 'closeReason' | 'player' | 'room' | 'seat'
 *   | 'token' | 'seq' | 'state'>} Snapshot
 */

const LISTENER_NAMES = ["change", "event", "joined"];

/**
 * A connection to an inarow server. Reconnects automatically, and keeps one room's state current.
 *
 * Requests are sent in order. Each resolves once `state` shows its effect, or rejects with a
 * `RequestError`. While there is no connection, a request waits up to 30 seconds for one.
 */
export class Client {
  #session;
  /** @type {Set<{ name: string, listener: Function }>} */
  #subscriptions = new Set();
  /** @type {string | null} Kept until a join succeeds, so a retried join takes the same seat. */
  #joinKey = null;
  /** @type {Snapshot | null} */
  #snapshot = null;

  /**
   * Starts connecting.
   * @param {string | URL} [url] The server's http(s) or ws(s) address, with any path prefix. By
   *   default, the server that served this module.
   * @param {{ credential?: Credential, WebSocket?: new (url: string) => unknown }} [options] A
   *   `credential` that is a function is called for each connection. Node 20 has no built-in
   *   `WebSocket`, so pass the one from the `ws` package.
   */
  constructor(url, { credential, WebSocket = globalThis.WebSocket } = {}) {
    if (!WebSocket)
      throw new TypeError("there is no WebSocket here: new Client(url, { WebSocket })");
    const Socket = /** @type {typeof globalThis.WebSocket} */ (WebSocket);
    this.#session = new Session(socketUrl(url), Socket, credential, this.#emit.bind(this));
  }

  /** The player's id; null until the server has accepted a credential. */
  get player() {
    return this.#session.player;
  }

  /** The room's code; null outside a room. */
  get room() {
    return this.#session.room?.code ?? null;
  }

  /** The client's seat, counted from 1; null for a spectator and outside a room. */
  get seat() {
    return this.#session.room?.seat ?? null;
  }

  /** The secret that `resume` needs to take the seat back; null without a seat. */
  get token() {
    return this.#session.room?.token ?? null;
  }

  /** The number of the last event applied to `state`; 0 outside a room. */
  get seq() {
    return this.#session.room?.seq ?? 0;
  }

  /** The room's state: one object, which events change in place. Null outside a room. */
  get state() {
    return this.#session.room?.state ?? null;
  }

  /** After a reconnect, `open` only once the client is back in its room. `closed` is permanent. */
  get connection() {
    return this.#session.connection;
  }

  /**
   * Whether an open connection has stopped responding, so that `state` and the countdowns may be
   * out of date. Detected only during a game, in a visible browser tab.
   */
  get stalled() {
    return this.#session.stallDetector.isStalled;
  }

  /** The close code or error that made the client stop. Null otherwise, even after `close()`. */
  get closeReason() {
    return this.#session.closeReason;
  }

  /**
   * Returns an unchanging copy of the client's properties. Returns the same object until a property
   * changes, as React's `useSyncExternalStore` requires.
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
      state: state && copyState(state),
    };
    return this.#snapshot;
  }

  /** Each seat's milliseconds left right now, seat 1 first; null if there are no clocks. */
  clocks() {
    return this.#session.room?.countdowns.clocks() ?? null;
  }

  /**
   * The milliseconds left until this turn's time limit (`first_turn_ms` or `turn_ms`); null if
   * there is no limit. The seat's clock may run out sooner.
   */
  turnLeft() {
    return this.#session.room?.countdowns.turnLeft() ?? null;
  }

  /**
   * The milliseconds until an offline player's seat can be claimed or freed, and then 0. Null
   * if the seat is online, empty or reserved.
   * @param {number} seat
   */
  graceLeft(seat) {
    return this.#session.room?.countdowns.graceLeft(seat) ?? null;
  }

  /**
   * Listens for `change` (of any property), `event` (a room's, once applied) or `joined` (on
   * entering a room, after each resume, and when a match moves the client).
   * @template {keyof ListenerArguments} Name
   * @param {Name} name
   * @param {(...args: ListenerArguments[Name]) => void} listener
   * @returns {() => void} A function that stops listening.
   */
  on(name, listener) {
    if (!LISTENER_NAMES.includes(name))
      throw new TypeError(`listen for one of: ${LISTENER_NAMES.join(", ")}`);
    const subscription = { name, listener };
    this.#subscriptions.add(subscription);
    return () => void this.#subscriptions.delete(subscription);
  }

  /**
   * @param {keyof ListenerArguments} name
   * @param {RoomEvent[]} args
   */
  #emit(name, ...args) {
    this.#snapshot = null;
    for (const subscription of [...this.#subscriptions]) {
      if (subscription.name !== name || !this.#subscriptions.has(subscription)) continue;
      try {
        subscription.listener(...args);
      } catch (error) {
        // Report the error as uncaught, without interrupting the client or the other listeners.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }

  /**
   * Opens a room and takes seat 1.
   * @param {{ rules?: RulesSpec, name?: string, public?: boolean }} [options]
   */
  async create({ rules, name, public: isPublic, ...unknown } = {}) {
    rejectUnknownOptions(unknown, "rules, name, public");
    return this.#session.request({ type: "create", rules, name, public: isPublic });
  }

  /**
   * Takes the player's own seat in a room, or else the lowest free one.
   * @param {{ room: string, name?: string, key?: string }} options `key` is a secret of your own
   *   choosing. Joining again with the same one takes the same seat back.
   */
  async join({ room, name, key, ...unknown }) {
    rejectUnknownOptions(unknown, "room, name, key");
    key ??= this.#joinKey ??= randomKey();
    await this.#session.request({ type: "join", room, name, key });
    this.#joinKey = null;
  }

  /**
   * Takes back the seat that `token` holds.
   * @param {{ room: string, token: string }} options
   */
  resume({ room, token }) {
    // A missing token is sent as "", because a join without one would take a new seat.
    return this.#session.request({ type: "join", room, token: token ?? "" });
  }

  /**
   * Enters a room as a spectator.
   * @param {{ room: string }} options
   */
  watch({ room }) {
    return this.#session.request({ type: "join", room, watch: true });
  }

  /**
   * Takes a seat with others who asked for the same rules. The game starts when the room is full.
   * @param {{ rules?: RulesSpec, name?: string }} [options]
   */
  async match({ rules, name, ...unknown } = {}) {
    rejectUnknownOptions(unknown, "rules, name");
    return this.#session.request({ type: "match", rules, name });
  }

  /**
   * Places a mark, exactly once even if the connection is lost. Under gravity, `row` is optional.
   * @param {{ row?: number, col: number }} cell
   */
  move({ row, col }) {
    return this.#session.request({ type: "move", row, col });
  }

  /**
   * Takes a side in an opening, when `status.choose` is true on this seat's turn. Side 2 moves
   * next. Like a move, a choice is applied exactly once.
   * @param {1 | 2} side
   */
  choose(side) {
    return this.#session.request({ type: "choose", side });
  }

  /**
   * Makes an offer, or accepts the open offer of the same kind.
   * @param {OfferKind} what
   */
  offer(what) {
    return this.#session.request({ type: "offer", what });
  }

  /** Declines or withdraws the open offer. */
  decline() {
    return this.#session.request({ type: "decline" });
  }

  /** Resigns the running game, and keeps the seat. */
  resign() {
    return this.#session.request({ type: "resign" });
  }

  /**
   * Removes a player from the running game, if they have been offline for too long.
   * @param {number} seat
   */
  claim(seat) {
    return this.#session.request({ type: "claim", seat });
  }

  /**
   * Between games, frees the seat of a bot or of a player who has been offline for too long.
   * @param {number} seat
   */
  unseat(seat) {
    return this.#session.request({ type: "unseat", seat });
  }

  /**
   * Seats a computer opponent.
   * @param {BotLevel} [level] By default, `medium`.
   */
  addBot(level) {
    return this.#session.request({ type: "add_bot", level });
  }

  /**
   * Sends a chat message to the room.
   * @param {string} text
   */
  chat(text) {
    return this.#session.request({ type: "chat", text });
  }

  /** Leaves the room, resigning any running game. The client can then enter another. */
  leave() {
    return this.#session.request({ type: "leave" });
  }

  /** Resolves when the server has answered this and every earlier request. */
  ping() {
    return this.#session.request({ type: "ping" });
  }

  /** Disconnects permanently. The server keeps any seat, which `resume` can take back. */
  close() {
    this.#session.close(null);
  }
}

/**
 * Copies a state deeply, except for its marks. Marks never change, and a game can have very many.
 * @param {State} state
 * @returns {State}
 */
function copyState({ moves, ...rest }) {
  return { ...structuredClone(rest), moves: [...moves] };
}

/** So that `create`, `join` and `match` can share one options object, or take a lobby entry. */
const IGNORED_OPTIONS = ["rules", "public", "room", "key", "game", "seats", "playing", "open"];

/**
 * Throws on an unknown option, so that a misspelt one is not silently ignored.
 * @param {object} options The options that remain after the known ones are removed.
 * @param {string} known The known options' names, for the error message.
 */
function rejectUnknownOptions(options, known) {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const field = given.map(([name]) => name).find((name) => !IGNORED_OPTIONS.includes(name));
  if (field === undefined) return;
  const message = `\`${field}\` is not a known option; expected ${known}`;
  throw new RequestError({ code: "bad_request", why: "unknown_field", field, message });
}
