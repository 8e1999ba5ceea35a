// What proves who a player is.

import { randomKey } from "./key.js";

/**
 * A guest's secret or a site's JWT, or a function that gives a fresh one whenever it is needed.
 * @typedef {string | null | (() => string | null | Promise<string | null>)} Credential
 */

/**
 * Makes a new guest's secret. Whoever keeps it is that player.
 * @returns {string}
 */
export function guestCredential() {
  return `g_${randomKey()}`;
}
