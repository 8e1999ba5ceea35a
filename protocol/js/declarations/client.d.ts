// Generated from client.js by `scripts/js/run format`.

/**
 * A connection to an inarow server, which mends itself and keeps one room's state current.
 *
 * Requests go out in the order made. Each resolves once `state` shows its effect, or rejects with a
 * `RequestError`. While there is no connection, a request waits up to 30 seconds for one.
 */
export class Client {
  /**
   * Starts connecting.
   * @param {string | URL} [url] The server's http(s) or ws(s) address, with any path prefix. By
   *   default, the server that served this module.
   * @param {{ credential?: Credential, WebSocket?: new (url: string) => unknown }} [options] A
   *   `credential` that is a function is called for each connection. Node 20 has no `WebSocket` of
   *   its own; pass the one from the `ws` package.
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
  /**
   * The id of the player whom the credential proves. Null without one, and until the server has
   * accepted it.
   * @returns {string | null}
   */
  get player(): string | null;
  /**
   * The room's code; null outside a room.
   * @returns {string | null}
   */
  get room(): string | null;
  /**
   * The client's seat, from 1; null for a spectator and outside a room.
   * @returns {number | null}
   */
  get seat(): number | null;
  /**
   * The seat's secret, which `resume` takes; null without a seat.
   * @returns {string | null}
   */
  get token(): string | null;
  /**
   * The number of the last event that `state` shows; 0 outside a room.
   * @returns {number}
   */
  get seq(): number;
  /**
   * The room: one object, which events change in place. Null outside a room.
   * @returns {State | null}
   */
  get state(): State | null;
  /**
   * `open` only once any seat is resumed; `closed` is for good.
   * @returns {Connection}
   */
  get connection(): Connection;
  /**
   * Whether an open connection has stopped answering for now, so that `state` and the countdowns
   * may be behind. It is checked only during a game, in a browser's visible tab.
   * @returns {boolean}
   */
  get stalled(): boolean;
  /**
   * Why the client has stopped for good: a close code, or the error that kept it out.
   * Null until then, and after `close()`.
   * @returns {CloseReason | null}
   */
  get closeReason(): CloseReason | null;
  /**
   * A copy of all the properties that never changes. It is the same object until one of them does,
   * which is what React's `useSyncExternalStore` and its like compare.
   * @returns {Snapshot}
   */
  snapshot(): Snapshot;
  /**
   * Each seat's milliseconds left right now, seat 1 first; null if there are no clocks.
   * @returns {number[] | null}
   */
  clocks(): number[] | null;
  /**
   * The milliseconds left right now of the limit on the turn, which `first_turn_ms` or `turn_ms`
   * sets; null if none applies. The seat's clock may run out sooner.
   * @returns {number | null}
   */
  turnLeft(): number | null;
  /**
   * The milliseconds until an offline player's seat can be claimed or freed, and 0 once it can. Null
   * if the seat is online, empty or reserved, or if the server does not say.
   * @param {number} seat
   * @returns {number | null}
   */
  graceLeft(seat: number): number | null;
  /**
   * Listens for `change` (of any property), `event` (a room's, once applied) or `joined` (on
   * entering a room, after each resume, and when a match moves the client).
   * @template {keyof Notices} Name
   * @param {Name} name
   * @param {(...args: Notices[Name]) => void} listener
   * @returns {() => void} A function that stops listening.
   */
  on<Name extends keyof Notices>(
    name: Name,
    listener: (...args: Notices[Name]) => void,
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
   * Takes a seat among others who want equal rules. The game starts when they have all come.
   * @param {{ rules?: RulesSpec, name?: string }} [options]
   */
  match({ rules, name, ...unknown }?: { rules?: RulesSpec; name?: string }): Promise<void>;
  /**
   * Places a mark, exactly once even if the link fails. Under gravity, `row` is optional.
   * @param {{ row?: number, col: number }} cell
   */
  move({ row, col }: { row?: number; col: number }): Promise<void>;
  /**
   * Takes a side in an opening, when `status.choose` is true on this seat's turn. Side 2 moves next.
   * Like a move, it counts exactly once.
   * @param {1 | 2} side
   */
  choose(side: 1 | 2): Promise<void>;
  /**
   * Makes an offer, or consents to the open one.
   * @param {OfferKind} what
   */
  offer(what: OfferKind): Promise<void>;
  /** Declines or withdraws the open offer. */
  decline(): Promise<void>;
  /** Goes out of the running game, and keeps the seat. */
  resign(): Promise<void>;
  /**
   * Puts a player who has been away too long out of the running game.
   * @param {number} seat
   */
  claim(seat: number): Promise<void>;
  /**
   * Between games, frees the seat of a bot or of a player who has been away too long.
   * @param {number} seat
   */
  unseat(seat: number): Promise<void>;
  /**
   * Seats a computer opponent.
   * @param {BotLevel} [level] By default, `medium`.
   */
  addBot(level?: BotLevel): Promise<void>;
  /**
   * Says something to the room.
   * @param {string} text
   */
  chat(text: string): Promise<void>;
  /** Leaves the room, resigning any running game. The client can then enter another. */
  leave(): Promise<void>;
  /** Resolves when the server has answered this and every earlier request. */
  ping(): Promise<void>;
  /** Disconnects for good. Any seat stays held, for `resume`. */
  close(): void;
  #private;
}
import type { State } from "../types.js";
import type { Connection } from "./notices.js";
import type { CloseReason } from "./notices.js";
import type { Snapshot } from "./notices.js";
import type { Notices } from "./notices.js";
import type { RulesSpec } from "../types.js";
import type { OfferKind } from "../types.js";
import type { BotLevel } from "../types.js";
import type { Credential } from "./credential.js";
