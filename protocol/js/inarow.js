// A client for inarow. What this module exports is the whole public API.

/** @typedef {import('./error.js').CloseReason} CloseReason */
/** @typedef {import('./client.js').Connection} Connection */
/** @typedef {import('./credential.js').Credential} Credential */
/** @typedef {import('./client.js').Snapshot} Snapshot */

export { Api } from "./api.js";
export { Client } from "./client.js";
export { guestCredential } from "./credential.js";
export { RequestError } from "./error.js";
export { applyEvent } from "./state.js";
export { Subscription } from "./subscription.js";
