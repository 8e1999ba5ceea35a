// What every part of the tournament screen is given.

/**
 * The values that stay the same while the screen is open.
 * @typedef {object} Setting
 * @property {import("../../app/navigation.js").Navigation} navigation
 * @property {AbortSignal} signal Aborted when the screen closes.
 * @property {import("../../app/following.js").Followed} followed
 * @property {boolean} isProjected Whether this is the big screen, for a projector.
 */

/**
 * Those values, and the data for one redraw.
 * @typedef {Setting & {
 *   tournament: import("../../../../protocol/js/types.js").Tournament,
 *   me: string | null,
 *   isOrganiser: boolean,
 *   nameOf: (player: string | null) => string,
 * }} Moment
 */

export {};
