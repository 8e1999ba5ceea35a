// Secrets: the credentials that identify a player, and the keys that take a seat back.

/**
 * A guest's secret or a site's JWT, or a function that returns a fresh one on each call.
 * @typedef {string | null | (() => string | null | Promise<string | null>)} Credential
 */

/** Creates the secret of a new guest. Anyone who has the secret can play as that guest. */
export function guestCredential() {
  return `g_${randomKey()}`;
}

/** Returns 128 random bits in hex. Avoids `crypto.randomUUID`, which plain HTTP pages lack. */
export function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
