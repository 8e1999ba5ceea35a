// Generated from credential.js by `scripts/js/run format`.

/**
 * A guest's secret or a site's JWT, or a function that gives a fresh one whenever it is needed.
 * @typedef {string | null | (() => string | null | Promise<string | null>)} Credential
 */
/**
 * Makes a new guest's secret. Whoever keeps it is that player.
 * @returns {string}
 */
export function guestCredential(): string;
/**
 * A guest's secret or a site's JWT, or a function that gives a fresh one whenever it is needed.
 */
export type Credential = string | null | (() => string | null | Promise<string | null>);
