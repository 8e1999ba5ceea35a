// Works out which games need a player: for a move, for the start, or to stay until the end.

import { isInGame, isUnhurried, takenSeats } from "../../../protocol/js/board/internals.js";

/** @import { PlayerRoom, State } from "../../../protocol/js/types.js" */

/** @type {(state: State, seat: number | null) => boolean} */
export const isWithPerson = ({ seats }, seat) =>
  seats.some((other) => other.seat !== seat && !other.bot);

/**
 * Whether a player who left a room could soon lose its game to another person, on time or by a claim.
 * @type {(state: State, seat: number | null) => boolean}
 */
export const mustStay = (state, seat) =>
  isInGame(state, seat) && !isUnhurried(state.rules) && isWithPerson(state, seat);

/**
 * Whether the player could soon lose a listed game to another person, by staying away.
 * `held` has this browser's seats in that room.
 * @type {(listed: PlayerRoom, me: string | null | undefined, held: {isOut?: boolean}[]) => boolean}
 */
export const cannotWait = ({ status, rules, players }, me, held) =>
  status?.state === "playing" &&
  held.some(({ isOut }) => !isOut) &&
  !isUnhurried(rules) &&
  players.some(({ player, bot }) => player !== me && !bot);

/**
 * Whether a game or a rematch has all its players, and cannot start until this one comes back.
 * @type {(state: State, seat: number) => boolean}
 */
export function startNeeds(state, seat) {
  const players = takenSeats(state).filter(({ invited }) => !invited);
  const isAway = players.some((at) => at.seat === seat && !at.online);
  const rematchers = state.offer?.what === "rematch" ? state.offer.seats : [];
  const ready = state.status.state === "waiting" ? players : rematchers;
  return ready.length === state.rules.players && isAway;
}

/**
 * Returns the games in which another person waits for the player's move, the earliest deadline first.
 * @param {PlayerRoom[]} rooms
 * @param {string | null | undefined} me
 */
export function gamesAwaitingMove(rooms, me) {
  const isAwaitingMove = (/** @type {PlayerRoom} */ { status, players }) =>
    status?.state === "playing" &&
    players.some(({ seat, player }) => seat === status.turn && me && player === me) &&
    players.some(({ seat, bot }) => seat !== status.turn && !bot);
  const deadline = (/** @type {PlayerRoom} */ room) => room.turn_ends_at ?? Number.MAX_VALUE;
  return rooms.filter(isAwaitingMove).sort((a, b) => deadline(a) - deadline(b));
}

/**
 * Whether a stored seat probably still belongs to this browser, judging by the occupant's name.
 * @param {import("./storage.js").HeldSeat} held
 * @param {State} state
 */
export const isStillHeld = ({ seat, name }, state) =>
  takenSeats(state).some((at) => at.seat === seat && at.name === (name ?? at.name));
