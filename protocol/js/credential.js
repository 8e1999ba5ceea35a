// Generates secrets: credentials that identify a guest player, and keys that reclaim a seat.

/**
 * A guest's secret or a site's JWT, or a function that returns a fresh one on each call.
 * @typedef {string | null | (() => string | null | Promise<string | null>)} Credential
 */

/** Creates the secret of a new guest. Anyone who has the secret can play as that guest. */
export function guestCredential() {
  return `g_${randomKey()}`;
}

/** Returns 128 random bits in hex. `crypto.randomUUID` is not used, because it requires HTTPS. */
export function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
