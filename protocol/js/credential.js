// A player's secrets: credentials that identify them, and keys that reclaim a seat.

import { sleep } from "./retry.js";

/**
 * A guest's secret or a site's JWT, or a function that returns a fresh one on each call.
 * @typedef {string | null | (() => string | null | Promise<string | null>)} Credential
 */

const CREDENTIAL_TIMEOUT_MS = 10_000;

/** Creates the secret of a new guest. Anyone who has the secret can play as that guest. */
export function guestCredential() {
  return `g_${randomKey()}`;
}

/** Returns 128 random bits in hex. `crypto.randomUUID` is not used, because it requires HTTPS. */
export function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Reads a JWT's claims without verifying the signature. Only the server has the key to verify it.
 * @param {string} jwt
 * @returns {{player: string, name: string}} Empty strings for missing claims.
 */
export function claimsOf(jwt) {
  const stringOrEmpty = (/** @type {unknown} */ value) => (typeof value === "string" ? value : "");
  try {
    const binary = atob(jwt.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    const { sub, name } = JSON.parse(new TextDecoder().decode(bytes));
    return { player: stringOrEmpty(sub), name: stringOrEmpty(name) };
  } catch {
    return { player: "", name: "" };
  }
}

/**
 * Returns a `hello` with a fresh credential, or nothing if the credential function throws or takes too long.
 * @param {Credential} source
 * @param {AbortSignal} signal Abort it afterwards, to stop the timer.
 * @returns {Promise<import('./types.js').Request | void>}
 */
export function helloWith(source, signal) {
  const read = async () => (typeof source === "function" ? source() : source);
  const hello = read().then(
    (credential) => /** @type {const} */ ({ type: "hello", credential }),
    () => {},
  );
  return Promise.race([hello, sleep(CREDENTIAL_TIMEOUT_MS, signal)]);
}
