// Sends the player's moves and colour choice, and tracks them until the server replies.

import { RequestError } from "../error.js";
import { isInGame, marksAllowed, mayChoose } from "./game.js";

/** @import { Client } from "../client.js" */
/** @import { Cell, State } from "../types.js" */
/** @import { Problem } from "./text.js" */

/** A move with no reply after this long is shown as "Sending…". */
const SLOW_MOVE_MS = 800;

export class MoveSender {
  /** @type {Cell[]} Moves that have been sent and have no reply yet. */
  pending = [];
  /** @type {Cell | null} A pending move that has waited longer than `SLOW_MOVE_MS`. */
  slowMove = null;
  /** @type {Cell | null} The last move that failed because the connection was down. */
  unsentMove = null;
  /** Whether a colour choice has been sent and has no reply yet. */
  isChoosing = false;
  #client;
  #callbacks;

  /**
   * @param {Client} client
   * @param {{onChange: () => void, onError: (problem: Problem) => void}} callbacks
   */
  constructor(client, callbacks) {
    this.#client = client;
    this.#callbacks = callbacks;
  }

  /**
   * Returns the error that any move would get now, so that such a move is never shown as pending.
   * @param {State} state
   * @returns {Problem | null}
   */
  moveError(state) {
    const { seat, connection, closeReason } = this.#client;
    if (connection === "closed") return { code: closeReason?.code ?? "disconnected" };
    if (!seat) return { code: "not_a_player" };
    if (state.status.state === "waiting") return { code: "not_started" };
    if (state.status.state !== "playing") return { code: "game_over" };
    if (!isInGame(state, seat)) return { code: "not_allowed", why: "seat_out" };
    if (this.isChoosing) return { code: "not_your_turn" };
    if (mayChoose(state, seat) && !state.status.marks_left)
      return { code: "not_allowed", why: "must_choose" };
    // A move's event is applied just before its request resolves, so do not count it twice.
    const [mover, row, col] = state.moves.at(-1) ?? [];
    const unapplied = this.pending.filter(
      (cell) => mover !== seat || cell.join() !== `${row},${col}`,
    );
    return unapplied.length < marksAllowed(state, seat) ? null : { code: "not_your_turn" };
  }

  /** @param {1 | 2} side */
  async choose(side) {
    if (this.isChoosing || this.pending.length) return;
    this.isChoosing = true;
    this.#callbacks.onChange();
    try {
      await this.#client.choose(side);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.#callbacks.onError(error);
    } finally {
      this.isChoosing = false;
      this.#callbacks.onChange();
    }
  }

  /**
   * @param {Cell} cell
   * @param {boolean} hasGravity
   */
  async play(cell, hasGravity) {
    const [row, col] = cell;
    this.pending = [...this.pending, cell];
    this.unsentMove = null;
    this.#callbacks.onChange();
    const timer = setTimeout(() => {
      this.slowMove = cell;
      this.#callbacks.onChange();
    }, SLOW_MOVE_MS);
    try {
      await this.#client.move(hasGravity ? { col } : { row, col });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (error.code === "disconnected") this.unsentMove = cell;
      this.#callbacks.onError(error);
    } finally {
      clearTimeout(timer);
      this.pending = this.pending.filter((other) => other !== cell);
      if (this.slowMove === cell) this.slowMove = null;
      this.#callbacks.onChange();
    }
  }
}
