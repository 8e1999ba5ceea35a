// Finds the games in which it is a player's turn.

/** @import { PlayerRoom } from "../../../protocol/js/types.js" */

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
