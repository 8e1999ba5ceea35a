// Seats, turns and rematches for the Bun and Colyseus servers, whose frameworks lack them.

import { EMPTY, SIZE, moveError, wins } from "./board.js";

/**
 * @typedef {{ state: "waiting" | "drawn" }
 *   | { state: "playing", turn: number }
 *   | { state: "won", winner: number }} Status
 * @typedef {{ type: string, [field: string]: unknown }} Event
 */

/** One room's game. `move` and `rematch` return an error code, or null on success. */
export class Game {
  #cells = new Uint8Array(SIZE * SIZE);
  #marks = 0;
  #seats = 0;
  #games = 0;
  #seq = 0;
  /** @type {number | null} */
  #offerer = null;
  /** @type {Status} */
  #status = { state: "waiting" };
  #publish;

  /** @param {(event: Event) => void} publish Sends an event to everyone in the room. */
  constructor(publish) {
    this.#publish = publish;
  }

  get isFull() {
    return this.#seats === 2;
  }

  /** Takes the next seat, and returns its number. */
  takeSeat() {
    return ++this.#seats;
  }

  start() {
    this.#cells.fill(EMPTY);
    this.#marks = 0;
    this.#offerer = null;
    const status = (this.#status = { state: "playing", turn: (this.#games++ % 2) + 1 });
    this.#publish({ type: "started", game: this.#games, status, seq: ++this.#seq, at: Date.now() });
  }

  /**
   * Plays a move for `seat`. Returns an error code, or null on success.
   * @param {number} seat
   * @param {number} row
   * @param {number} col
   */
  move(seat, row, col) {
    if (this.#status.state === "waiting") return "not_started";
    if (this.#status.state !== "playing") return "game_over";
    if (this.#status.turn !== seat) return "not_your_turn";
    const error = moveError(this.#cells, row, col);
    if (error) return error;

    this.#cells[row * SIZE + col] = seat;
    if (wins(this.#cells, row, col)) this.#status = { state: "won", winner: seat };
    else if (++this.#marks === SIZE * SIZE) this.#status = { state: "drawn" };
    else this.#status = { state: "playing", turn: 3 - seat };
    const status = this.#status;
    this.#publish({ type: "moved", seat, row, col, status, seq: ++this.#seq, at: Date.now() });
    return null;
  }

  /** @param {number} seat The seat that offers a rematch, or accepts the other seat's offer. */
  rematch(seat) {
    const isOver = this.#status.state === "won" || this.#status.state === "drawn";
    if (!isOver || this.#offerer === seat) return "not_allowed";
    if (this.#offerer === null) {
      this.#offerer = seat;
      this.#publish({ type: "offered", seat, what: "rematch", seq: ++this.#seq, at: Date.now() });
    } else {
      this.start();
    }
    return null;
  }
}
