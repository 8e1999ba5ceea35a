// The types of the arguments that the tournament screen's components take.

/**
 * The values that stay the same while the screen is open.
 * @typedef {object} TournamentContext
 * @property {import("../../app/navigation.js").Navigation} navigation
 * @property {AbortSignal} signal Aborted when the screen closes.
 * @property {import("../../app/tournament-updates.js").TournamentSubscription} subscription
 * @property {boolean} isProjector Whether this is the big screen, for a projector.
 */

/**
 * `TournamentContext`, plus the data for one redraw.
 * @typedef {TournamentContext & {
 *   tournament: import("../../../../protocol/js/types.js").Tournament,
 *   me: string | null,
 *   isOrganiser: boolean,
 *   nameOf: (player: string | null) => string,
 * }} TournamentData
 */

export {};
