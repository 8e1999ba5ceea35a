// Applies events to a room's state. No game rules are needed, because each event includes its outcome.

/** @import { RoomEvent, SeatState, State, Status } from './types.js' */

/** How many chat messages a room's state holds. Must equal the server's limit. */
const CHAT_LINES_KEPT = 30;
const CLOCK_FIELDS = /** @type {const} */ (["clocks_ms", "turn_ms", "running", "paused"]);

/**
 * Applies `event`, which must be the room's next event, to `state` in place. The array
 * `state.moves` is also modified in place, except that a `started` event replaces the array.
 * @param {State} state
 * @param {RoomEvent} event
 */
export function applyEvent(state, event) {
  applyEventSpecificChanges(state, event);
  state.move_count = state.moves.length;
  if ("sides" in event && event.sides) {
    for (const entry of [...state.seats, ...state.lineup]) entry.side = event.sides[entry.seat - 1];
  }
  if ("status" in event) {
    if (event.type === "undone") addWins(state, state.status, -1);
    addWins(state, event.status, 1);
    state.status = event.status;
    state.offer = null;
  } else if ("clocks_ms" in event || "turn_ms" in event) {
    state.status = { ...state.status };
    for (const field of CLOCK_FIELDS) setOrDelete(state.status, field, event[field]);
  }
}

/** @type {(state: State, event: RoomEvent) => void} */
function applyEventSpecificChanges(state, event) {
  const occupant = "seat" in event && state.seats.find(({ seat }) => seat === event.seat);
  switch (event.type) {
    case "created":
      state.rules = event.rules;
      state.lineup = [];
      state.reserved = [];
      break;
    case "seated": {
      const side = sideOf(state, event.seat);
      state.seats.push({ ...identityOf({ ...event, side }), online: true, out: false });
      state.seats.sort((a, b) => a.seat - b.seat);
      for (const taken of state.seats) delete taken.wins;
      state.reserved = state.reserved.filter(({ seat }) => seat !== event.seat);
      state.offer = null;
      makeResultFinal(state);
      break;
    }
    case "unseated":
      state.seats = state.seats.filter((other) => other !== occupant);
      state.reserved = state.reserved.filter(({ seat }) => seat !== event.seat);
      if (occupant && event.reserved) {
        state.reserved.push({ ...identityOf(occupant), ...(event.invited && { invited: true }) });
      }
      state.reserved.sort((a, b) => a.seat - b.seat);
      state.offer = null;
      if (!event.reserved) makeResultFinal(state);
      break;
    case "presence":
      if (occupant) setOnlineStatus(occupant, event.online, event.claim_in_ms);
      break;
    case "started":
      state.game = event.game;
      delete state.start_in_ms;
      setOrDelete(state, "game_id", event.game_id);
      state.moves = [];
      state.lineup = state.seats.map(identityOf);
      for (const player of state.seats) {
        player.out = false;
        setOnlineStatus(player, player.online, event.claim_in_ms);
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
      // The text is empty if it was erased, or if this client may not read it.
      if (!event.text) break;
      // Chat events that were stored by earlier releases of the server may lack these two fields.
      const author = event.author ?? (occupant && occupant.name);
      const player = event.player ?? (occupant && occupant.player);
      const writer = { ...(author && { author }), ...(player && { player }) };
      state.chat.push({ seat: event.seat, text: event.text, ...writer });
      if (state.chat.length > CHAT_LINES_KEPT) state.chat.shift();
      break;
    }
  }
}

/**
 * Returns the fields that the entries of `seats`, `lineup` and `reserved` have in common.
 * @param {Pick<SeatState, 'seat' | 'side' | 'name' | 'bot' | 'player' | 'program'>} occupant
 */
function identityOf({ seat, side, name, bot, player, program }) {
  return {
    seat,
    side,
    name,
    ...(bot && { bot }),
    ...(player && { player }),
    ...(program && { program }),
  };
}

/**
 * Marks a finished game as `final`, because an undo cannot reopen a game after the players have changed.
 * @param {State} state
 */
function makeResultFinal(state) {
  const isOver = state.status.state === "won" || state.status.state === "drawn";
  if (isOver) state.status = { ...state.status, final: true };
}

/**
 * If `status` is a win, adds `count` to the `wins` of each player on the winning side.
 * @param {State} state
 * @param {Status} status
 * @param {1 | -1} count
 */
function addWins({ seats }, status, count) {
  if (status.state !== "won") return;
  for (const player of seats.filter(({ side }) => side === status.winner)) {
    player.wins = (player.wins ?? 0) + count;
    if (player.wins <= 0) delete player.wins;
  }
}

/** @type {(player: SeatState, online: boolean, claimInMs: number | null | undefined) => void} */
function setOnlineStatus(player, online, claimInMs) {
  player.online = online;
  setOrDelete(player, "claim_in_ms", online ? null : claimInMs);
}

/**
 * Sets a field, or deletes the field if `value` is null or undefined, because the server omits such fields.
 * @param {object} target
 * @param {string} field
 * @param {unknown} value
 */
function setOrDelete(target, field, value) {
  if (value == null) Reflect.deleteProperty(target, field);
  else Reflect.set(target, field, value);
}

/**
 * Returns the side of a newly taken seat. In swap2, a seat keeps its side from the latest game.
 * @param {State} state
 * @param {number} seat
 */
function sideOf({ rules: { teams, opening }, lineup }, seat) {
  if (opening) return lineup.find((entry) => entry.seat === seat)?.side ?? seat;
  return teams ? teams.findIndex((team) => team.includes(seat)) + 1 : seat;
}
