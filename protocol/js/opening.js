// Tests whether a game's start position is still being placed, or its swap2 opening is still running.

/** @import { RoomEvent, State } from './types.js' */

/** Returns how many marks are on the board when a game starts. @param {State} state */
export const startLength = ({ rules }) => rules.start?.length ?? 0;

/**
 * Whether the server is still placing the start position. Nobody can move until it has finished.
 * @param {State} state
 */
export const isSettingUp = (state) =>
  state.status.state === "playing" && state.moves.length < startLength(state);

/**
 * Whether `event` is a mark that the server placed as part of the start position.
 * @param {RoomEvent} event
 * @param {State} state The state after the event.
 */
export const isStartMark = (event, state) =>
  event.type === "moved" && state.moves.length <= startLength(state);

/**
 * Whether a swap2 game is running, and the players have not yet chosen sides.
 * @param {State} state
 */
export const isInOpening = ({ rules, status }) =>
  Boolean(rules.opening && status.state === "playing" && (status.choose || status.marks_left));
