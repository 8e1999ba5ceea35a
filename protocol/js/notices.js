// The types of what a client tells its user.

/** @typedef {'connecting' | 'open' | 'reconnecting' | 'closed'} Connection */
/**
 * @typedef {{
 *   code: number | import('./types.js').ErrorCode,
 *   message: string,
 *   why?: import('./types.js').Why,
 * }} CloseReason
 */
/** @typedef {{ change: [], event: [event: import('./types.js').RoomEvent], joined: [] }} Notices */

/**
 * A client's properties at one moment.
 * @typedef {object} Snapshot
 * @property {Connection} connection
 * @property {boolean} stalled
 * @property {CloseReason | null} closeReason
 * @property {string | null} player
 * @property {string | null} room
 * @property {number | null} seat
 * @property {string | null} token
 * @property {number} seq
 * @property {import('./types.js').State | null} state
 */

export {};
