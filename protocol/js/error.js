// Defines `RequestError`, the error of a failed request, and `CloseReason`, the reason a client closed.

/** @import { ErrorCode, Refusal, Why } from './types.js' */
/** @typedef {{ code: number | ErrorCode, message: string, why?: Why }} CloseReason */

/** A request that the server refused, or that got no answer. */
export class RequestError extends Error {
  /** @param {Omit<Refusal, 'code'> & { code: ErrorCode | 'disconnected' }} refusal */
  constructor({ code, message, field, retry_after_ms, why, ban }) {
    super(message);
    this.name = "RequestError";
    /** The server's error code, or `disconnected` if the outcome is unknown or the client is closed. */
    this.code = code;
    /** The specific cause of the error, if `code` has several possible causes. */
    this.why = why ?? null;
    /** The request's field that caused the error, such as `rules.win_length`. */
    this.field = field ?? null;
    /** How long to wait before retrying, if a retry could succeed. */
    this.retryAfterMs = retry_after_ms ?? null;
    /** The renju rule that the move breaks, if `code` is `forbidden`. */
    this.ban = ban ?? null;
  }
}

/** Creates the error for a request that got no answer. @param {string} message */
export const disconnected = (message) => new RequestError({ code: "disconnected", message });

/**
 * Whether an error means that the player's credential was rejected. False for a bad seat token.
 * @param {{code: string | number, why?: Why | null}} problem
 */
export const isCredentialError = ({ code, why }) =>
  (code === "bad_token" || code === "unauthorized") &&
  (why === "expired" || why === "erased" || why === "wrong_value");
