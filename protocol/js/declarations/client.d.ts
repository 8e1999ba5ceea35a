// Generated from client.js by `scripts/js/run format`.

/**
 * A connection to an inarow server. Reconnects automatically, and keeps one room's state current.
 *
 * Requests are sent in order. Each resolves once `state` shows its effect, or rejects with a
 * `RequestError`. While there is no connection, a request waits up to 30 seconds for one.
 */
export class Client {
  /**
   * Starts connecting.
   * @param {string | URL} [url] The server's http(s) or ws(s) address, with any path prefix. By
   *   default, the server that served this module.
   * @param {{ credential?: Credential, WebSocket?: new (url: string) => unknown }} [options] A
   *   `credential` that is a function is called for each connection. Node 20 has no built-in
   *   `WebSocket`, so pass the one from the `ws` package.
   */
  constructor(
    url?: string | URL,
    {
      credential,
      WebSocket,
    }?: {
      credential?: Credential;
      WebSocket?: new (url: string) => unknown;
    },
  );
  /** The player's id; null until the server has accepted a credential. */
  get player(): string | null;
  /** The room's code; null outside a room. */
  get room(): string | null;
  /** The client's seat, counted from 1; null for a spectator and outside a room. */
  get seat(): number | null;
  /** The secret that `resume` needs to take the seat back; null without a seat. */
  get token(): string | null;
  /** The number of the last event applied to `state`; 0 outside a room. */
  get seq(): number;
  /** The room's state: one object, which events change in place. Null outside a room. */
  get state(): State | null;
  /** After a reconnect, `open` only once the client is back in its room. `closed` is permanent. */
  get connection(): "connecting" | "open" | "reconnecting" | "closed";
  /**
   * Whether an open connection has stopped responding, so that `state` and the countdowns may be
   * out of date. Detected only during a game, in a visible browser tab.
   */
  get stalled(): boolean;
  /** The close code or error that made the client stop. Null otherwise, even after `close()`. */
  get closeReason(): import("./error.js").CloseReason | null;
  /**
   * Returns an unchanging copy of the client's properties. Returns the same object until a property
   * changes, as React's `useSyncExternalStore` requires.
   * @returns {Snapshot}
   */
  snapshot(): Snapshot;
  /** Each seat's milliseconds left right now, seat 1 first; null if there are no clocks. */
  clocks(): number[] | null;
  /**
   * The milliseconds left until this turn's time limit (`first_turn_ms` or `turn_ms`); null if
   * there is no limit. The seat's clock may run out sooner.
   */
  turnLeft(): number | null;
  /**
   * The milliseconds until an offline player's seat can be claimed or freed, and then 0. Null
   * if the seat is online, empty or reserved.
   * @param {number} seat
   */
  graceLeft(seat: number): number | null;
  /**
   * Listens for `change` (of any property), `event` (a room's, once applied) or `joined` (on
   * entering a room, after each resume, and when a match moves the client).
   * @template {keyof ListenerArguments} Name
   * @param {Name} name
   * @param {(...args: ListenerArguments[Name]) => void} listener
   * @returns {() => void} A function that stops listening.
   */
  on<Name extends keyof ListenerArguments>(
    name: Name,
    listener: (...args: ListenerArguments[Name]) => void,
  ): () => void;
  /**
   * Opens a room and takes seat 1.
   * @param {{ rules?: RulesSpec, name?: string, public?: boolean }} [options]
   */
  create({
    rules,
    name,
    public: isPublic,
    ...unknown
  }?: {
    rules?: RulesSpec;
    name?: string;
    public?: boolean;
  }): Promise<void>;
  /**
   * Takes the player's own seat in a room, or else the lowest free one.
   * @param {{ room: string, name?: string, key?: string }} options `key` is a secret of your own
   *   choosing. Joining again with the same one takes the same seat back.
   */
  join({
    room,
    name,
    key,
    ...unknown
  }: {
    room: string;
    name?: string;
    key?: string;
  }): Promise<void>;
  /**
   * Takes back the seat that `token` holds.
   * @param {{ room: string, token: string }} options
   */
  resume({ room, token }: { room: string; token: string }): Promise<void>;
  /**
   * Enters a room as a spectator.
   * @param {{ room: string }} options
   */
  watch({ room }: { room: string }): Promise<void>;
  /**
   * Takes a seat with others who asked for the same rules. The game starts when the room is full.
   * @param {{ rules?: RulesSpec, name?: string }} [options]
   */
  match({ rules, name, ...unknown }?: { rules?: RulesSpec; name?: string }): Promise<void>;
  /**
   * Places a mark, exactly once even if the connection is lost. Under gravity, `row` is optional.
   * @param {{ row?: number, col: number }} cell
   */
  move({ row, col }: { row?: number; col: number }): Promise<void>;
  /**
   * Takes a side in an opening, when `status.choose` is true on this seat's turn. Side 2 moves
   * next. Like a move, a choice is applied exactly once.
   * @param {1 | 2} side
   */
  choose(side: 1 | 2): Promise<void>;
  /**
   * Makes an offer, or accepts the open offer of the same kind.
   * @param {OfferKind} what
   */
  offer(what: OfferKind): Promise<void>;
  /** Declines or withdraws the open offer. */
  decline(): Promise<void>;
  /** Resigns the running game, and keeps the seat. */
  resign(): Promise<void>;
  /**
   * Removes a player from the running game, if they have been offline for too long.
   * @param {number} seat
   */
  claim(seat: number): Promise<void>;
  /**
   * Between games, frees the seat of a bot or of a player who has been offline for too long.
   * @param {number} seat
   */
  unseat(seat: number): Promise<void>;
  /**
   * Seats a computer opponent.
   * @param {BotLevel} [level] By default, `medium`.
   */
  addBot(level?: BotLevel): Promise<void>;
  /**
   * Sends a chat message to the room.
   * @param {string} text
   */
  chat(text: string): Promise<void>;
  /** Leaves the room, resigning any running game. The client can then enter another. */
  leave(): Promise<void>;
  /** Resolves when the server has answered this and every earlier request. */
  ping(): Promise<void>;
  /** Disconnects permanently. The server keeps any seat, which `resume` can take back. */
  close(): void;
  #private;
}
export type Connection = Client["connection"];
export type ListenerArguments = {
  change: [];
  event: [event: RoomEvent];
  joined: [];
};
/**
 * A client's properties at one moment.
 */
export type Snapshot = Pick<
  Client,
  "connection" | "stalled" | "closeReason" | "player" | "room" | "seat" | "token" | "seq" | "state"
>;
import type { State } from "../types.js";
import type { RulesSpec } from "../types.js";
import type { OfferKind } from "../types.js";
import type { BotLevel } from "../types.js";
import type { Credential } from "./credential.js";
import type { RoomEvent } from "../types.js";
