// Applies events to a room's state. Their results are in them, so this knows no rules of play.

/** @import { RoomEvent, SeatState, State, Status } from './types.js' */

/** As many as the server keeps. */
const CHAT_LINES_KEPT = 30;

/**
 * Changes `state` in place to what it is after `event`, which must be the room's next event.
 * `state.moves` grows and shrinks in place, and is a new array after `started`.
 * @param {State} state
 * @param {RoomEvent} event
 * @returns {void}
 */
export function applyEvent(state, event) {
  // Release 0.1.0 has neither in its states.
  state.lineup ??= [];
  state.reserved ??= [];
  change(/** @type {State & Required<Pick<State, "lineup" | "reserved">>} */ (state), event);
  state.move_count = state.moves.length;
  const { sides } = event;
  if (sides) for (const at of [...state.seats, ...state.lineup]) at.side = sides[at.seat - 1];
  if ("status" in event) {
    if (event.type === "undone") score(state, state.status, -1);
    score(state, event.status, 1);
    state.status = event.status;
    state.offer = null;
  } else if (event.clocks_ms) {
    state.status = { ...state.status, clocks_ms: event.clocks_ms };
    if (event.turn_ms != null) state.status.turn_ms = event.turn_ms;
  }
}

/**
 * Makes the change that is particular to the event.
 * @param {State & Required<Pick<State, "lineup" | "reserved">>} state
 * @param {RoomEvent} event
 */
function change(state, event) {
  const occupant = "seat" in event && state.seats.find(({ seat }) => seat === event.seat);
  switch (event.type) {
    case "created":
      state.rules = event.rules;
      break;
    case "seated": {
      const { seat, name, bot, player } = event;
      const side = sideOf(state, seat);
      state.seats.push({
        seat,
        side,
        name,
        online: true,
        out: false,
        ...(bot && { bot }),
        ...(player && { player }),
      });
      state.seats.sort(bySeat);
      for (const taken of state.seats) delete taken.wins;
      state.reserved = state.reserved.filter((kept) => kept.seat !== seat);
      state.offer = null;
      break;
    }
    case "unseated":
      state.seats = state.seats.filter((other) => other !== occupant);
      state.reserved = state.reserved.filter((kept) => kept.seat !== event.seat);
      if (occupant && event.reserved) {
        const { seat, side, name, player } = occupant;
        state.reserved = [...state.reserved, { seat, side, name, ...(player && { player }) }].sort(
          bySeat,
        );
      }
      state.offer = null;
      break;
    case "presence":
      if (occupant) setPresence(occupant, event.online, event.claim_in_ms);
      break;
    case "started":
      state.game = event.game;
      if (event.game_id) state.game_id = event.game_id;
      else delete state.game_id;
      state.moves = [];
      state.lineup = state.seats.map(({ seat, side, name, bot, player }) => ({
        seat,
        side,
        name,
        ...(bot && { bot }),
        ...(player && { player }),
      }));
      for (const player of state.seats) {
        player.out = false;
        setPresence(player, player.online, event.claim_in_ms);
      }
      break;
    case "moved":
      state.moves.push([event.seat, event.row, event.col]);
      break;
    case "undone":
      state.moves.length -= event.count;
      if (event.game_id) state.game_id = event.game_id;
      break;
    case "offered": {
      const earlier = state.offer?.what === event.what ? state.offer.seats : [];
      state.offer = { what: event.what, seats: [...earlier, event.seat] };
      break;
    }
    case "declined":
      state.offer = null;
      break;
    case "retired": {
      if (occupant) occupant.out = true;
      const entry = state.lineup.find(({ seat }) => seat === event.seat);
      if (entry) entry.retired = event.reason;
      break;
    }
    case "said": {
      const author = event.author ?? (occupant && occupant.name);
      state.chat.push({ seat: event.seat, text: event.text, ...(author && { author }) });
      if (state.chat.length > CHAT_LINES_KEPT) state.chat.shift();
      break;
    }
  }
}

/**
 * If `status` is a win, gives it to the players of its side, or takes it back.
 * @param {State} state
 * @param {Status} status
 * @param {1 | -1} change
 */
function score({ seats }, status, change) {
  if (status.state !== "won") return;
  for (const player of seats.filter(({ side }) => side === status.winner)) {
    player.wins = (player.wins ?? 0) + change;
    if (player.wins <= 0) delete player.wins;
  }
}

/**
 * @param {SeatState} player
 * @param {boolean} online
 * @param {number | null | undefined} claimInMs
 */
function setPresence(player, online, claimInMs) {
  player.online = online;
  if (online || claimInMs == null) delete player.claim_in_ms;
  else player.claim_in_ms = claimInMs;
}

/**
 * @param {{ seat: number }} a
 * @param {{ seat: number }} b
 */
function bySeat(a, b) {
  return a.seat - b.seat;
}

/**
 * Under an opening, a seat keeps the side that it had in the latest game, whoever sits down.
 * @param {State} state
 * @param {number} seat
 */
function sideOf({ rules: { teams, opening }, lineup }, seat) {
  if (opening) return lineup?.find((entry) => entry.seat === seat)?.side ?? seat;
  return teams ? teams.findIndex((team) => team.includes(seat)) + 1 : seat;
}
