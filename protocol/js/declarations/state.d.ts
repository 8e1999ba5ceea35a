// Generated from state.js by `scripts/js/run format`.

/**
 * Changes `state` in place to what it is after `event`, which must be the room's next event.
 * `state.moves` grows and shrinks in place, and is a new array after `started`.
 * @param {State} state
 * @param {RoomEvent} event
 */
export function applyEvent(state: State, event: RoomEvent): void;
import type { State } from "../types.js";
import type { RoomEvent } from "../types.js";
