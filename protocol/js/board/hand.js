// A player's own marks and choice of side, from the press to the server's answer.

import { RequestError } from "../error.js";
import { isInGame, marksAllowed, mayChoose } from "./game.js";

/** @import { Client } from "../client.js" */
/** @import { Cell, State } from "../types.js" */
/** @import { Problem } from "./words.js" */

/** A move that takes longer than this is said to be on its way. */
const PROMPT_MS = 800;

export class Hand {
  /** @type {Cell[]} Sent, and not yet answered. */
  pending = [];
  /** @type {Cell | null} A pending mark that is taking long. */
  slow = null;
  /** @type {Cell | null} The mark that was given up for want of a connection. */
  unsent = null;
  /** Whether a choice of side is sent, and not yet answered. */
  isChoosing = false;
  #client;
  #owner;

  /**
   * @param {Client} client
   * @param {{changed: () => void, refused: (problem: Problem) => void}} owner
   */
  constructor(client, owner) {
    this.#client = client;
    this.#owner = owner;
  }

  /**
   * What the server would plainly answer to any move, so that none need show as pending first.
   * @param {State} state
   * @returns {Problem | null}
   */
  objection(state) {
    const { seat, connection, closeReason } = this.#client;
    if (connection === "closed") return { code: closeReason?.code ?? "disconnected" };
    if (!seat) return { code: "not_a_player" };
    if (state.status.state === "waiting") return { code: "not_started" };
    if (state.status.state !== "playing") return { code: "game_over" };
    if (!isInGame(state, seat)) return { code: "not_allowed", why: "seat_out" };
    if (this.isChoosing) return { code: "not_your_turn" };
    if (mayChoose(state, seat) && !state.status.marks_left)
      return { code: "not_allowed", why: "must_choose" };
    // A mark is on the board a moment before its answer is taken up, and must not count twice.
    const [mover, row, col] = state.moves.at(-1) ?? [];
    const coming = this.pending.filter((cell) => mover !== seat || cell.join() !== `${row},${col}`);
    return coming.length < marksAllowed(state, seat) ? null : { code: "not_your_turn" };
  }

  /** @param {1 | 2} side */
  async choose(side) {
    if (this.isChoosing || this.pending.length) return;
    this.isChoosing = true;
    this.#owner.changed();
    try {
      await this.#client.choose(side);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.#owner.refused(error);
    } finally {
      this.isChoosing = false;
      this.#owner.changed();
    }
  }

  /**
   * @param {Cell} cell
   * @param {boolean} falls
   */
  async play(cell, falls) {
    const [row, col] = cell;
    this.pending = [...this.pending, cell];
    this.unsent = null;
    this.#owner.changed();
    const timer = setTimeout(() => {
      this.slow = cell;
      this.#owner.changed();
    }, PROMPT_MS);
    try {
      await this.#client.move(falls ? { col } : { row, col });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (error.code === "disconnected") this.unsent = cell;
      this.#owner.refused(error);
    } finally {
      clearTimeout(timer);
      this.pending = this.pending.filter((other) => other !== cell);
      if (this.slow === cell) this.slow = null;
      this.#owner.changed();
    }
  }
}
