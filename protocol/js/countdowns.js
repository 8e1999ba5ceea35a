// Counts down from the server's latest readings: the clocks, the turn's limit and the away graces.
// Each reading is kept with its `performance.now()`, so a later step of the date does not age it.

import { isInOpening, startLength } from "./opening.js";
import { ServerTime } from "./server-time.js";

/** @import { RoomEvent, State } from './types.js' */
/** @typedef {{ clocks_ms?: number[] | null, turn_ms?: number | null }} Reading */

export class Countdowns {
  time = new ServerTime();
  #state;
  /** @type {Reading & { at: number, isUntimely: boolean }} Untimely if its age is a guess. */
  #reading = { at: 0, isUntimely: false };
  /** Whether that reading came with a status, so that the turn may have used no time yet. */
  #mayBeginTurn = false;
  /** @type {Set<number>} The seats that are known to have had a mark undone in this game. */
  #undone = new Set();
  /** Whether every event of this game has been seen, so that `#undone` is complete. */
  #hasSeenStart = false;
  /** @type {Map<number, number>} For each seat, the time of its `claim_in_ms`. */
  #graceReadAt = new Map();

  /** @param {State} state The room's, which its owner keeps current. */
  constructor(state) {
    this.#state = state;
  }

  /**
   * Starts again from a state that has just been replaced whole.
   * @param {number} date
   */
  noteState(date) {
    this.#undone.clear();
    this.#hasSeenStart = false;
    const at = this.time.note(date);
    this.#restartGraces(at);
    this.#read(this.#state.status, at);
  }

  /** @param {number} date When the server gave the state's seats afresh. */
  noteSeats(date) {
    this.#restartGraces(this.time.note(date));
  }

  /** @param {RoomEvent} event One that is about to be applied to the state. */
  noteEvent(event) {
    const at = this.time.note(event.at);
    if (event.type === "started") {
      this.#undone.clear();
      this.#hasSeenStart = true;
      this.#restartGraces(at);
    } else if (event.type === "undone") {
      for (const [seat] of this.#state.moves.slice(-event.count)) this.#undone.add(seat);
    } else if (event.type === "presence") {
      this.#graceReadAt.set(event.seat, at);
    }
    if ("status" in event) {
      this.#read(event.status, at);
      this.#mayBeginTurn = true;
    } else if (event.clocks_ms) {
      this.#read(event, at);
    }
  }

  /** @param {Reading & { at: number }} answer The answer to `clocks`. */
  noteReading(answer) {
    this.#read(answer, this.time.note(answer.at));
  }

  /**
   * @param {Reading} reading
   * @param {number} at
   */
  #read({ clocks_ms, turn_ms }, at) {
    this.#reading = { at, clocks_ms, turn_ms, isUntimely: this.time.isInDoubt };
    this.#mayBeginTurn = false;
  }

  /** @returns {number[] | null} */
  clocks() {
    const { at, clocks_ms } = this.#reading;
    const charged = this.#chargedSeat();
    return clocks_ms?.map((ms, index) => (index + 1 === charged ? this.#left(ms, at) : ms)) ?? null;
  }

  /** @returns {number | null} */
  turnLeft() {
    const { at, turn_ms } = this.#reading;
    if (turn_ms == null) return null;
    return this.#timedSeat() ? this.#left(turn_ms, at) : turn_ms;
  }

  /**
   * @param {number} seat
   * @returns {number | null}
   */
  graceLeft(seat) {
    const ms = this.#state.seats.find((taken) => taken.seat === seat)?.claim_in_ms;
    return ms == null ? null : this.#left(ms, this.#graceReadAt.get(seat) ?? 0);
  }

  /**
   * How far the latest reading can be trusted; null while no turn is being timed.
   * @returns {{ ageMs: number, allowedMs: number, isInDoubt: boolean } | null} `allowedMs` is what
   *   the turn had left when it was read. `isInDoubt` says that its age is a guess, or that the turn
   *   is taken to be free, although an undo that this client never saw may have used that up.
   */
  outlook() {
    const { at, clocks_ms, turn_ms, isUntimely } = this.#reading;
    if (!clocks_ms || !this.#timedSeat()) return null;
    const charged = this.#chargedSeat();
    const allowedMs = Math.min(turn_ms ?? Infinity, charged ? clocks_ms[charged - 1] : Infinity);
    const hasOneLimit = !this.#state.rules.clock?.turn_ms;
    const mayBeCharged = !charged && !hasOneLimit && !this.#hasSeenStart && this.#mayBeginTurn;
    return { ageMs: this.#since(at), allowedMs, isInDoubt: isUntimely || mayBeCharged };
  }

  /** @param {number} at */
  #restartGraces(at) {
    this.#graceReadAt = new Map(this.#state.seats.map(({ seat }) => [seat, at]));
  }

  /** @param {number} at */
  #since(at) {
    return Math.max(0, Math.round(performance.now() - at));
  }

  /**
   * What is left now of a time that stood at `ms` at `at`.
   * @param {number} ms
   * @param {number} at
   */
  #left(ms, at) {
    return Math.max(0, ms - this.#since(at));
  }

  /** The seat whose turn is using time. A bot's does not while it waits for a person to return. */
  #timedSeat() {
    const { status, seats } = this.#state;
    if (status.state !== "playing") return null;
    const isBot = seats.some(({ seat, bot }) => seat === status.turn && bot);
    return isBot && !seats.some(({ online, bot }) => online && !bot) ? null : status.turn;
  }

  /** The seat whose clock is running. */
  #chargedSeat() {
    const seat = this.#timedSeat();
    return seat && !this.#hasFreeTurn(seat) ? seat : null;
  }

  /**
   * Under `first_turn_ms`, a turn is free until its seat has finished one or had a mark undone. The
   * server does not say so outright, but a free turn has a limit and an untouched clock.
   * @param {number} seat The one to move.
   */
  #hasFreeTurn(seat) {
    const { rules, status, moves } = this.#state;
    const { clocks_ms, turn_ms } = this.#reading;
    if (!rules.clock?.first_turn_ms || turn_ms == null || this.#undone.has(seat)) return false;
    if (clocks_ms?.[seat - 1] !== rules.clock.initial_ms) return false;
    const marksLeft = status.state === "playing" && status.marks_left;
    // In swap2, the two turns that place marks are the seats' first.
    if (rules.opening) return isInOpening(this.#state) && Boolean(marksLeft);
    const earlierTurnsEnd = moves.length - (rules.marks_per_turn - (marksLeft || 1));
    const given = startLength(this.#state);
    const firstMark = moves.findIndex(([mover], index) => index >= given && mover === seat);
    return firstMark < 0 || firstMark >= earlierTurnsEnd;
  }
}
