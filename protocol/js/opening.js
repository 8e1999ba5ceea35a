// How far a game is through its start position or its opening.

/** @import { RoomEvent, State } from './types.js' */

/** @param {State} state */
export const startLength = ({ rules }) => rules.start?.length ?? 0;

/**
 * Whether marks of the start position are still to come. Nobody can move until they have.
 * @param {State} state
 */
export const isSettingUp = (state) =>
  state.status.state === "playing" && state.moves.length < startLength(state);

/**
 * Whether the server placed this mark, as part of the start position.
 * @param {RoomEvent} event
 * @param {State} state As it is after the event.
 */
export const isStartMark = (event, state) =>
  event.type === "moved" && state.moves.length <= startLength(state);

/**
 * Whether a running game's sides are yet to be chosen.
 * @param {State} state
 */
export const isInOpening = ({ rules, status }) =>
  Boolean(rules.opening && status.state === "playing" && (status.choose || status.marks_left));

/**
 * How many of the first marks are the start position's or the opening's, and so cannot be undone.
 * @param {State} state
 */
export function fixedMarks(state) {
  const { rules, moves } = state;
  if (!rules.opening) return startLength(state);
  if (isInOpening(state)) return moves.length;
  // Once sides are chosen, no seat places two marks running.
  return moves.length >= 5 && moves[3][0] === moves[4][0] ? 5 : 3;
}
