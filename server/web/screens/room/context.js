// What every part of the room screen is given.

/**
 * @typedef {object} Room
 * @property {import("../../../../protocol/js/inarow.js").Client} client
 * @property {import("../../../../protocol/js/types.js").State} state
 * @property {import("../../app/navigation.js").Navigation} navigation
 * @property {AbortSignal} signal Ends the screen.
 * @property {() => string} code
 * @property {() => boolean} isSearching Whether this is a quick match that has yet to start.
 * @property {ReturnType<typeof import("./tournament.js").tournamentPart>} tournament
 */

/**
 * What is enough for the parts that a replay has too.
 * @typedef {object} Scene
 * @property {Omit<import("../../app/record.js").Viewpoint, "state">} client
 * @property {Room["state"]} state
 */

export {};
