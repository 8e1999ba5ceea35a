// An archived game, in the shapes that the parts of a room are drawn from.

/** @import { Client } from "../../../protocol/js/inarow.js" */
/** @import { GameRecord, State } from "../../../protocol/js/types.js" */

/**
 * What the board, the list of moves and the list of players read from a client.
 * @typedef {Pick<Client, "room" | "seat" | "token" | "connection" | "stalled" | "clocks" | "on">
 *   & {state: State}} Viewpoint
 */

/**
 * @param {GameRecord} record
 * @returns {State}
 */
export const stateOf = ({ rules, status, players, moves, move_count }) => ({
  rules,
  status,
  game: 1,
  lineup: players,
  seats: players.map((player) => ({ ...player, online: true, out: Boolean(player.retired) })),
  moves: moves ?? [],
  move_count,
  offer: null,
  chat: [],
});

/**
 * A spectator's, of a game in which nothing more will happen.
 * @param {GameRecord} record
 * @returns {Viewpoint}
 */
export const viewpointOf = (record) => ({
  state: stateOf(record),
  room: null,
  seat: null,
  token: null,
  connection: "open",
  stalled: false,
  clocks: () => record.status.clocks_ms ?? null,
  on: () => () => {},
});
