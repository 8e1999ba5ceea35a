// Adapts an archived game to the interfaces that the room's components use.

/** @import { Client } from "../../../protocol/js/inarow.js" */
/** @import { GameRecord, State } from "../../../protocol/js/types.js" */

/**
 * The data that the move list and the player list need. Both a live room and a replay provide this data.
 * @typedef {object} GameContext
 * @property {Pick<Client, "room" | "seat" | "token" | "connection" | "stalled" | "clocks" | "turnLeft" | "on">} client
 * @property {State} state
 */

/**
 * Converts an archived game to the state of a room in which that game has just ended.
 * @param {GameRecord} record
 * @returns {State}
 */
export const stateOfRecord = ({ rules, status, players, moves, move_count }) => ({
  rules,
  status,
  game: 1,
  lineup: players,
  reserved: [],
  seats: players.map((player) => ({ ...player, online: true, out: Boolean(player.retired) })),
  moves: moves ?? [],
  move_count,
  offer: null,
  chat: [],
});

/**
 * Returns a fake spectator client for an archived game, so that the room's components can show a replay.
 * @param {GameRecord} record
 * @returns {GameContext["client"] & {state: State}}
 */
export const replayClient = (record) => ({
  state: stateOfRecord(record),
  room: null,
  seat: null,
  token: null,
  connection: "open",
  stalled: false,
  clocks: () => record.status.clocks_ms ?? null,
  turnLeft: () => null,
  on: () => () => {},
});
