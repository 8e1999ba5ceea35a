// The type of the argument that every component of the room screen takes.

/**
 * @typedef {object} RoomContext
 * @property {import("../../../../protocol/js/inarow.js").Client} client
 * @property {import("../../../../protocol/js/types.js").State} state
 * @property {import("../../app/navigation.js").Navigation} navigation
 * @property {AbortSignal} signal Aborted when the screen closes.
 * @property {() => string} code
 * @property {() => boolean} isSearching Whether this is a quick match that has yet to start.
 * @property {ReturnType<typeof import("./tournament.js").tournamentPart>} tournament
 */

/**
 * The subset needed by the components that a replay also uses.
 * @typedef {object} GameContext
 * @property {Omit<import("../../app/record.js").ReadOnlyClient, "state">} client
 * @property {RoomContext["state"]} state
 */

export {};
