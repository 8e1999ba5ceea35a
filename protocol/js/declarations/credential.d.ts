// Generated from credential.js by `scripts/js/run format`.

/** Creates the secret of a new guest. Anyone who has the secret can play as that guest. */
export function guestCredential(): string;
/** Returns 128 random bits in hex. `crypto.randomUUID` is not used, because it requires HTTPS. */
export function randomKey(): string;
/**
 * Reads a JWT's claims without verifying the signature. Only the server has the key to verify it.
 * @param {string} jwt
 * @returns {{player: string, name: string}} Empty strings for missing claims.
 */
export function claimsOf(jwt: string): {
  player: string;
  name: string;
};
/**
 * Returns a `hello` with a fresh credential, or nothing if the credential function throws or takes too long.
 * @param {Credential} source
 * @param {AbortSignal} signal Abort it afterwards, to stop the timer.
 * @returns {Promise<import('../types.js').Request | void>}
 */
export function helloWith(
  source: Credential,
  signal: AbortSignal,
): Promise<import("../types.js").Request | void>;
/**
 * A guest's secret or a site's JWT, or a function that returns a fresh one on each call.
 */
export type Credential = string | null | (() => string | null | Promise<string | null>);
