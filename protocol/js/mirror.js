// The client's copy of the room that it is in.

import { Countdowns } from "./countdowns.js";
import { isSettingUp } from "./opening.js";
import { applyEvent } from "./state.js";

/** @import { Mark, RoomEvent, ServerMessage, State } from './types.js' */
/** @typedef {Extract<ServerMessage, { type: 'joined' }>} Joined */

export class Mirror {
  /** @type {number | undefined} The `at` of event `seq`. A state from release 0.1.0 gives none. */
  seqAt;

  /** @param {Joined} joined With a whole state. */
  constructor(joined) {
    this.room = joined.room;
    this.seat = joined.seat;
    this.token = joined.token;
    this.seq = joined.seq;
    this.state = /** @type {State} */ ({});
    this.countdowns = new Countdowns(this.state);
    this.rejoin(joined);
  }

  /** @param {Joined} joined With a whole state, or none if the missed events are to follow. */
  rejoin({ room, seat, token, seq, at, since_at, state }) {
    Object.assign(this, { room, seat, token, seq });
    this.countdowns.time.reset(at, !state);
    if (state) {
      // The object must stay the same one, and a state leaves out the fields that it has no use for.
      for (const field of Object.keys(this.state)) Reflect.deleteProperty(this.state, field);
      Object.assign(this.state, { lineup: [], reserved: [] }, state);
      this.seqAt = since_at ?? undefined;
      this.countdowns.noteState(at);
    }
  }

  /** @param {RoomEvent} event */
  apply(event) {
    this.countdowns.noteEvent(event);
    applyEvent(this.state, event);
    this.seq = event.seq;
    this.seqAt = event.at;
  }

  /** @param {Extract<ServerMessage, { type: 'redacted' }>} notice */
  redact({ at, seats, reserved, lineup, chat }) {
    Object.assign(this.state, { seats, reserved, lineup, chat });
    this.countdowns.noteSeats(at);
  }

  /**
   * Whether `joined` takes back events or marks that this copy has, as after a restore from a backup.
   * @param {Joined} joined
   */
  isRewoundBy({ room, seq, state }) {
    if (!state || room !== this.room) return false;
    const isKept = (/** @type {Mark} */ mark, /** @type {number} */ index) =>
      mark.every((part, place) => part === state.moves[index]?.[place]);
    return seq < this.seq || state.game < this.state.game || !this.state.moves.every(isKept);
  }

  /**
   * The first game starts by itself, as soon as the seats are full. Under `wait_for_all`, a player
   * who is offline is not in `seats`, so this holds there too. A game with a start position is
   * ready only once all of that is on the board.
   */
  isAboutToStart() {
    const { game, seats, rules } = this.state;
    return (game === 0 && seats.length === rules.players) || isSettingUp(this.state);
  }
}

/** A `joined` whose marks may still be arriving, in pages. */
export class Arrival {
  /**
   * @param {Joined} joined
   * @param {number | null | undefined} id Of the request that it answers.
   */
  constructor(joined, id) {
    this.joined = joined;
    this.id = id;
  }

  /** @param {Mark[]} marks */
  add(marks) {
    this.joined.state?.moves.push(...marks);
  }

  isWhole() {
    const { state } = this.joined;
    return !state || state.moves.length >= state.move_count;
  }
}
