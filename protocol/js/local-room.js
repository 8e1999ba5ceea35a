// The client's local copy of the room that the client is in.

import { Countdowns } from "./countdowns.js";
import { isSettingUp } from "./opening.js";
import { applyEvent } from "./state.js";

/** @import { RoomEvent, ServerMessage, State } from './types.js' */
/** @typedef {Extract<ServerMessage, { type: 'joined' }>} Joined */

export class LocalRoom {
  code = "";
  /** @type {number | null} */
  seat = null;
  /** @type {string | null} */
  token = null;
  seq = 0;
  /** @type {Joined['since_at']} The timestamp of event `seq`, sent as `since_at` on a rejoin. */
  seqTimestamp;
  state = /** @type {State} */ ({});
  countdowns = new Countdowns(this.state);

  /** @param {Joined} joined Contains the whole state, or no state if the server will replay missed events. */
  load(joined) {
    const { room, seat, token, seq, since_at, state } = joined;
    Object.assign(this, { code: room, seat, token, seq });
    if (state) {
      // Empty and refill the same object, because callers may hold a reference to `state`.
      for (const field of Object.keys(this.state)) Reflect.deleteProperty(this.state, field);
      Object.assign(this.state, state);
      this.seqTimestamp = since_at;
    }
    this.countdowns.onMessage(joined);
  }

  /** Updates the room's state and countdowns with an event. @param {RoomEvent} event */
  apply(event) {
    applyEvent(this.state, event);
    this.countdowns.onMessage(event);
    this.seq = event.seq;
    this.seqTimestamp = event.at;
  }

  /**
   * Replaces the room's players and chat with copies in which a player has been erased or renamed.
   * @param {Extract<ServerMessage, { type: 'redacted' }>} message
   */
  redact(message) {
    const { seats, reserved, lineup, chat } = message;
    Object.assign(this.state, { seats, reserved, lineup, chat });
    this.countdowns.onMessage(message);
  }

  /**
   * Whether the server has lost events or marks that this client has seen, as after a restore from a backup.
   * @param {Joined} joined
   */
  isRolledBackBy({ room, seq, state }) {
    if (!state || room !== this.code) return false;
    const hasLostMark = this.state.moves.some((mark, i) => `${mark}` !== `${state.moves[i]}`);
    return seq < this.seq || state.game < this.state.game || hasLostMark;
  }

  /**
   * Whether the server is about to send `started`, or more marks of the start position. The first game starts
   * once `seats` is full. That is also true with `wait_for_all`, because `seats` then omits offline players.
   */
  isGameStarting() {
    const { game, seats, rules } = this.state;
    return (game === 0 && seats.length === rules.players) || isSettingUp(this.state);
  }
}
