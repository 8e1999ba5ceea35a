// Generated from credential.js by `scripts/js/run format`.

/**
 * A guest's secret or a site's JWT, or a function that returns a fresh one on each call.
 * @typedef {string | null | (() => string | null | Promise<string | null>)} Credential
 */
/** Creates the secret of a new guest. Anyone who has the secret can play as that guest. */
export function guestCredential(): string;
/** Returns 128 random bits in hex. `crypto.randomUUID` is not used, because it requires HTTPS. */
export function randomKey(): string;
/**
 * A guest's secret or a site's JWT, or a function that returns a fresh one on each call.
 */
export type Credential = string | null | (() => string | null | Promise<string | null>);
