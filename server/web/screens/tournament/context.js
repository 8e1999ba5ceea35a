// What every part of the tournament screen is given.

/**
 * What lasts as long as the screen.
 * @typedef {object} Setting
 * @property {import("../../app/routes.js").Navigation} navigation
 * @property {AbortSignal} signal Ends the screen.
 * @property {import("../../app/following.js").Followed} followed
 * @property {boolean} isProjected Whether the screen is for a whole room to look at.
 */

/**
 * What each redraw shows.
 * @typedef {object} Moment
 * @property {import("../../../../protocol/js/types.js").Tournament} tournament
 * @property {string | null} me
 * @property {boolean} isOrganiser
 * @property {(player: string | null) => string} nameOf
 */

export {};
