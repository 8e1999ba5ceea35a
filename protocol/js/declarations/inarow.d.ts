// Generated from inarow.js by `scripts/js/run format`.

export { Api } from "./api.js";
export { Client } from "./client.js";
export { guestCredential } from "./credential.js";
export { RequestError } from "./error.js";
export { applyEvent } from "./state.js";
export { Subscription } from "./subscription.js";
export type CloseReason = import("./error.js").CloseReason;
export type Connection = import("./client.js").Connection;
export type Credential = import("./credential.js").Credential;
export type Snapshot = import("./client.js").Snapshot;
