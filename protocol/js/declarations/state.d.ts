// Generated from state.js by `scripts/js/run format`.

/**
 * Applies `event`, which must be the room's next event, to `state` in place. The array
 * `state.moves` is also modified in place, except that a `started` event replaces the array.
 * @param {State} state
 * @param {RoomEvent} event
 */
export function applyEvent(state: State, event: RoomEvent): void;
import type { State } from "../types.js";
import type { RoomEvent } from "../types.js";
